//! Takes a picture out of the draft once the server is known to have received it.
//!
//! An upload that got no response may have arrived, and may already be on the wall. Whatever the
//! contributor has done to the draft since, that picture stays, and they get its receipt.

use leptos::prelude::*;
use tilewall_app_logic::contribute::{draft::DraftState, receipt::Receipt};
use wasm_bindgen_futures::spawn_local;

use super::{saved, state::Draft};
use crate::{
    browser::random_key,
    receipt::{saved as receipts, unconfirmed},
    words,
};

impl Draft {
    /// Asks the server about each upload that got no response. Any that it cannot answer for now
    /// are left for the next call.
    pub fn find_lost_replies(self) {
        spawn_local(async move {
            for key in unconfirmed::keys() {
                if let Ok(Some(receipt)) = unconfirmed::look_up(&key, None).await {
                    self.record_arrival(&key, &receipt);
                }
            }
        });
    }

    /// Handles the arrival of the upload with this key, unless another task or tab already has.
    pub(super) fn record_arrival(self, key: &str, receipt: &Receipt) {
        let picture = saved::pictures().into_iter().find(|picture| picture.key == key);
        let is_known = receipts::find(receipt.id).as_ref() == Some(receipt);
        unconfirmed::confirm(key, receipt);
        if picture.is_none() && is_known {
            return;
        }
        saved::add_sent(receipt.id);
        match picture.filter(|picture| picture.state != DraftState::Removed) {
            Some(picture) if picture.attempt != Some(self.submission(&picture)) => {
                return saved::edit(&picture.id, |changed| {
                    changed.key = random_key().unwrap_or_default();
                    (changed.attempt, changed.state) = (None, DraftState::Editable);
                    changed.arrived_before_change = true;
                });
            }
            // Any message about the failed upload no longer applies.
            Some(_) if !untrack(|| self.is_busy()) => self.problems.set(Vec::new()),
            Some(_) => {}
            None => self.report(words::ARRIVED_BEFORE_REMOVAL.into()),
        }
        saved::delete(&|picture| picture.key == key);
    }
}
