//! The text of a webhook message: the wall's name, a count and a link. It never includes anything
//! that a visitor wrote or uploaded.

use tilewall_base::settings::Settings;
use tilewall_shared::messages::{self, server};
use tilewall_wall::notices::NoticeTopic;

pub struct Message {
    /// The machine-readable name of the event.
    pub event: &'static str,
    pub count: u64,
    pub text: String,
}

impl Message {
    pub(crate) fn about(
        topic: NoticeTopic,
        count: u64,
        settings: &Settings,
        address: Option<&str>,
    ) -> Self {
        let (sentence, page) = match topic {
            NoticeTopic::Waiting => (server::WebhookWaiting { count }.into(), "/review"),
            NoticeTopic::Reports => (server::WebhookReports { count }.into(), "/reports"),
            NoticeTopic::Quarantine => (server::WebhookQuarantine { count }.into(), "/quarantine"),
            NoticeTopic::LowDisk => (server::WEBHOOK_LOW_DISK.into(), "/status"),
            NoticeTopic::BackupFailed => (server::WEBHOOK_BACKUP_FAILED.into(), "/status"),
            NoticeTopic::CertificateFailed => {
                (server::WEBHOOK_CERTIFICATE_FAILED.into(), "/status")
            }
        };
        Self { event: topic.name(), count, text: line(settings, sentence, address, page) }
    }

    pub(crate) fn test(settings: &Settings, address: Option<&str>) -> Self {
        let text = line(settings, server::WEBHOOK_TEST.into(), address, "");
        Self { event: "test", count: 0, text }
    }
}

/// Writes the message in the wall's first language, which is English if the wall offers it.
fn line(
    settings: &Settings,
    sentence: messages::Message,
    address: Option<&str>,
    page: &str,
) -> String {
    let link = address.map(|address| format!(" {address}/moderate{page}")).unwrap_or_default();
    format!("{}: {}{link}", settings.title, settings.languages[0].format(sentence))
}
