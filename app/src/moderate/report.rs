//! How a visitor reports a picture.

use leptos::prelude::*;
use tilewall_shared::api::{
    PictureId,
    moderation::{NewReport, ReportReason},
};

use super::{
    calls::send,
    widgets::{self, choice, entry, field, filled, form, say},
};
use crate::{api, text::moderate as words, ui::toast};

pub fn opener(picture: PictureId) -> AnyView {
    widgets::opener("button small quiet", words::REPORT, move |open| {
        let (reason, details, contact) = (entry(""), entry(""), entry(""));
        let reasons = ReportReason::ALL.map(|reason| (reason.name(), words::report_reason(reason)));
        let fields = vec![
            choice(words::WHAT_IS_WRONG, &reasons, reason),
            field(words::DETAILS, "text", "", details),
            field(words::YOUR_CONTACT, "text", "email", contact),
            say("p", "muted small", words::REPORT_HINT),
        ];
        form(fields, words::SEND_REPORT, move || {
            let chosen =
                ReportReason::ALL.into_iter().find(|known| known.name() == reason.get_untracked());
            let report = NewReport {
                reason: chosen.unwrap_or(ReportReason::Other),
                details: filled(details),
                contact: filled(contact),
            };
            send(api::post(&format!("/api/pictures/{picture}/reports")).body(&report), move || {
                open.set(false);
                toast(words::REPORTED.get());
            });
        })
    })
}
