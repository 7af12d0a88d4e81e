//! Uploads one queued picture, and tries again for as long as the cause of a failure may pass.
//! Idempotency keys ensure that retries never add a picture twice.

use gloo::timers::future::TimeoutFuture;
use js_sys::Date;
use leptos::prelude::*;
use tilewall_app_logic::contribute::{
    draft::{DraftPicture, DraftState, Submission},
    receipt::Receipt,
    recovery::Recovery,
};
use tilewall_shared::api::Uploaded;
use wasm_bindgen_futures::spawn_local;
use web_sys::FormData;

use super::{
    saved,
    state::{Draft, RetryWait, is_on_hold},
    upload_form,
};
use crate::{
    api,
    guest::is_event,
    problem::Problem,
    receipt::unconfirmed,
    site,
    source::SourceImage,
    transfer::{self, TransferControl, TransferError},
    words,
};

/// How often a wait checks whether it is over.
const TICK_MS: u32 = 250;
/// The time allowed for the settings to be reloaded, after a refusal that they will explain.
const HOLD_CHECK_MS: u32 = 1000;

impl Draft {
    /// Returns when the picture has arrived or has been refused, or this tab should stop sending it.
    pub(super) async fn send_picture(self, id: &str, control: &TransferControl) {
        let (mut form, mut failures) = (None::<(Submission, FormData)>, 0);
        loop {
            while is_on_hold() && self.should_send(id, control) {
                TimeoutFuture::new(TICK_MS).await;
            }
            // Another tab may have stopped, edited and resent the picture during a wait.
            let current = saved::picture(id).map(|picture| self.submission(&picture));
            form.take_if(|(built_for, _)| current.as_ref() != Some(built_for));
            if form.is_none() && self.should_send(id, control) {
                match self.build_form(id, control).await {
                    Ok(built) => form = Some(built),
                    Err(_) if control.abort_signal.aborted() => return,
                    Err(problem) => return self.skip(id, problem),
                }
            }
            let picture = saved::picture(id).filter(|_| self.should_send(id, control));
            let Some((picture, (submission, form))) = picture.zip(form.as_ref()) else { return };
            let TransferError { error, retry_after_s } =
                match self.upload(&picture, submission.clone(), form, control).await {
                    Ok(receipt) => return self.record_arrival(&picture.key, &receipt),
                    Err(_) if control.abort_signal.aborted() => return,
                    Err(failure) => failure,
                };
            failures += 1;
            self.progress.set(0.0);
            if error.status != 0 {
                // The cause may be a pause, a new access link or a changed licence.
                spawn_local(async { _ = site::reload().await });
            }
            match Recovery::choose(error.status, &error.body.code, retry_after_s, failures) {
                Recovery::RetryAfter(delay_ms) => {
                    let is_rate_limit = error.status == 429;
                    let wait = RetryWait { cause: error.into(), is_rate_limit, seconds_left: 0 };
                    self.wait_to_retry(wait, delay_ms, &|| self.should_send(id, control)).await;
                }
                Recovery::Hold => TimeoutFuture::new(HOLD_CHECK_MS).await,
                Recovery::Skip => return self.skip(id, error.into()),
                Recovery::Stop => {
                    saved::change_state(DraftState::Queued, DraftState::Editable);
                    return self.report(not_lost(error.into()));
                }
            }
        }
    }

    /// Ends the wait before the next try.
    pub fn retry_now(self) {
        self.wait.set(None);
    }

    pub(super) fn is_sender(self) -> bool {
        saved::sender() == *self.tab.read_value()
    }

    fn should_send(self, id: &str, control: &TransferControl) -> bool {
        let is_queued =
            untrack(|| self.picture(id)).is_some_and(|it| it.state == DraftState::Queued);
        is_queued && self.is_sender() && !control.abort_signal.aborted()
    }

    async fn wait_to_retry(self, wait: RetryWait, delay_ms: f64, is_wanted: &dyn Fn() -> bool) {
        let end = Date::now() + delay_ms;
        self.wait.set(Some(wait));
        while Date::now() < end && self.wait.read_untracked().is_some() && is_wanted() {
            let seconds_left = ((end - Date::now()) / 1000.0).ceil() as u32;
            self.wait.write().iter_mut().for_each(|wait| wait.seconds_left = seconds_left);
            TimeoutFuture::new(TICK_MS).await;
        }
        self.wait.set(None);
    }

    /// Leaves a picture that cannot be sent in the draft, so that the others can go.
    fn skip(self, id: &str, problem: Problem) {
        saved::edit(id, |picture| picture.state = DraftState::Editable);
        self.report(if saved::picture(id).is_some() { not_lost(problem) } else { problem });
    }

    /// Returns the form, and the crop and text that are in it.
    async fn build_form(
        self,
        id: &str,
        control: &TransferControl,
    ) -> Result<(Submission, FormData), Problem> {
        let terms = saved::terms().ok_or(words::UNREADABLE)?;
        let picture = || saved::picture(id).ok_or(words::UNREADABLE);
        if !self.is_decoded(id) {
            self.decoded.set(None);
            let original = self.load_original(id).await?;
            if picture()?.frame.is_none() {
                let submission = self.submission(&picture()?);
                let form = upload_form::for_file(&original.file, &submission, &terms);
                return Ok((submission, form.ok_or(words::UNREADABLE)?));
            }
            self.set_decoded(id.into(), SourceImage::open(original, control).await?);
        }
        self.select(id.into());
        let source = self.decoded.get_untracked().ok_or(words::UNREADABLE)?.source;
        let submission = self.submission(&picture()?);
        let form = upload_form::for_image(&source, &submission, &terms).await;
        Ok((submission, form.ok_or(words::UNREADABLE)?))
    }

    /// Returns the receipt of the upload with the picture's key, which may be an earlier one.
    async fn upload(
        self,
        picture: &DraftPicture,
        submission: Submission,
        form: &FormData,
        control: &TransferControl,
    ) -> Result<Receipt, TransferError> {
        let key = &picture.key;
        let look_up = || unconfirmed::look_up(key, Some(&control.abort_signal));
        if let Some(attempt) = &picture.attempt {
            match look_up().await {
                Ok(Some(receipt)) => return Ok(receipt),
                // If the earlier upload did arrive, the server would ignore this one's changes.
                Err(error) if *attempt != submission => return Err(error.into()),
                _ => {}
            }
        }
        // Save the attempt before sending, so that the upload can still be found after a reload.
        saved::edit(&picture.id, |saved| saved.attempt = Some(submission));
        unconfirmed::record(key);
        match transfer::post("/api/pictures", form, Some(key), control).await {
            Ok(reply) => Ok(api::parse::<Uploaded>(&transfer::text(&reply).await)?.into()),
            // The earlier upload arrived only after it was looked up.
            Err(failure) if failure.error.body.code == "key_reused" => {
                saved::edit(&picture.id, |saved| saved.attempt = picture.attempt.clone());
                look_up().await?.ok_or(failure)
            }
            Err(failure) => Err(failure),
        }
    }
}

/// Adds that the draft is kept. The guest's page shows that by itself, and has no crop to mention.
pub(super) fn not_lost(cause: Problem) -> Problem {
    if is_event() {
        return cause;
    }
    Problem::new(move || words::NotLost { problem: cause.message() }.get())
}
