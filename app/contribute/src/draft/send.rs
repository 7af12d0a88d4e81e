//! Uploads the draft. Idempotency keys ensure that retries never add a picture twice.

use leptos::{prelude::*, task::spawn_local};
use tilewall_app_logic::contribute::receipt::Receipt;
use tilewall_shared::api::{Site, Uploaded};
use web_sys::FormData;

use super::{
    state::{Draft, DraftActivity, DraftCommand},
    upload_form,
};
use crate::{
    api::ApiError,
    browser::random_key,
    problem::Problem,
    receipt::unconfirmed,
    router,
    site::{self, site},
    transfer::{self, TransferControl},
    ui::toast,
    words,
};

impl Draft {
    /// Uploads the pictures in order until one fails. Does nothing while the draft is busy.
    pub fn send(self) {
        let ids: Vec<_> =
            self.entries.read_untracked().iter().map(|entry| entry.picture.id.clone()).collect();
        if self.activity.get_untracked().is_some() || ids.is_empty() {
            return;
        }
        // Use the licence and the settings that the page showed when the contributor pressed Send.
        let site = site();
        let control = self.new_control();
        self.problems.set(Vec::new());
        self.activity.set(Some(DraftActivity::Sending(1, ids.len())));
        spawn_local(async move {
            let all = async {
                for (index, id) in ids.iter().enumerate() {
                    self.activity.set(Some(DraftActivity::Sending(index + 1, ids.len())));
                    self.progress.set(0.0);
                    self.select(id, &control).await?;
                    self.send_selected(id, &site, &control).await?;
                }
                Ok(())
            };
            let outcome = all.await;
            self.activity.set(None);
            self.show_outcome(outcome.map_err(|problem| match control.abort_signal.aborted() {
                true => words::STOPPED.into(),
                false => problem,
            }));
        });
    }

    fn show_outcome(self, outcome: Result<(), Problem>) {
        let is_on_add_page = router::pathname() == "/add";
        match outcome {
            Ok(()) => match (&std::mem::take(&mut *self.sent.write())[..], is_on_add_page) {
                ([receipt], true) => router::navigate(&receipt.url()),
                (_, true) => router::navigate("/mine"),
                (sent, false) => toast(&words::Arrived { count: sent.len() }.get()),
            },
            Err(cause) => {
                let problem =
                    Problem::new(move || words::NotLost { problem: cause.message() }.get());
                if !is_on_add_page {
                    toast(&problem.message());
                }
                let first = self.entries.read_untracked().first().map(|it| it.picture.id.clone());
                self.enqueue(first.into_iter().map(DraftCommand::Select).collect());
                self.problems.set(vec![problem]);
                // Reload the site's settings, since the cause may be a pause or a changed licence.
                spawn_local(async { _ = site::reload().await });
            }
        }
    }

    async fn send_selected(
        self,
        id: &str,
        site: &Site,
        control: &TransferControl,
    ) -> Result<(), Problem> {
        let (mut picture, selected) =
            self.picture(id).zip(self.selected.get_untracked()).ok_or(words::UNREADABLE)?;
        let submission = self.submission(&picture);
        if self.mark_sent_if_arrived(&picture, control).await {
            return Ok(());
        }
        let form = upload_form::build(&selected.source, &submission, site)
            .await
            .ok_or(words::UNREADABLE)?;
        // The picture was edited after an earlier attempt: withdraw that one and use a new key.
        if picture.attempt.as_ref().is_some_and(|attempt| *attempt != submission) {
            unconfirmed::record(&picture.key);
            unconfirmed::abandon(&picture.key);
            unconfirmed::spawn_reconcile();
            picture.key = random_key().ok_or(words::UNREADABLE)?;
        }
        // Save the key before sending, so that the upload can still be found after a reload.
        self.edit(id, |saved| (saved.key, saved.attempt) = (picture.key.clone(), Some(submission)));
        unconfirmed::record(&picture.key);
        match post(&form, &picture.key, control).await {
            Ok(receipt) => self.mark_sent(&picture, receipt),
            Err(error) => {
                // Another tab has already uploaded this picture with a different crop.
                if let ("key_reused", Some(key)) = (error.body.code.as_str(), random_key()) {
                    self.edit(id, |saved| (saved.key, saved.attempt) = (key, None));
                    return Err(words::SENT_ELSEWHERE.into());
                }
                return Err(error.into());
            }
        }
        Ok(())
    }
}

async fn post(form: &FormData, key: &str, control: &TransferControl) -> Result<Receipt, ApiError> {
    let reply = transfer::post("/api/pictures", form, Some(key), control).await?;
    let uploaded = serde_json::from_str::<Uploaded>(&transfer::text(&reply).await);
    uploaded.map(Receipt::from).map_err(|_unexpected_json| ApiError::unreadable())
}
