//! Polls the server for the status and image of a receipt's picture.

use leptos::{prelude::*, task::spawn_local};
use tilewall_app_logic::contribute::receipt::{Receipt, is_awaiting_placement};
use tilewall_shared::{api::Picture, status::Status};

use super::{
    backoff::PollBackoff,
    requests::{self, is_invalid_receipt},
    saved,
    thumbnail::Thumbnail,
};
use crate::api::ApiError;

#[derive(Clone, Copy)]
pub struct PictureTracker {
    pub receipt: StoredValue<Receipt>,
    /// The latest response, or `None` before the first one.
    pub picture: RwSignal<Option<Result<Picture, ApiError>>>,
    pub image: RwSignal<Option<Thumbnail>>,
}

impl PictureTracker {
    /// Polls until the picture is erased or the page is left. Any other status can still change.
    pub fn start(receipt: Receipt) -> Self {
        let receipt = StoredValue::new(receipt);
        let tracker = Self { receipt, picture: RwSignal::new(None), image: RwSignal::new(None) };
        on_cleanup(move || tracker.revoke_image());
        spawn_local(async move {
            let mut backoff = PollBackoff::new();
            while tracker.refresh().await == Some(true) {
                backoff.wait().await;
            }
        });
        tracker
    }

    /// Whether the receipt is invalid or its picture has been erased.
    pub fn is_gone(self) -> bool {
        self.picture.read().as_ref().is_some_and(is_final)
    }

    /// Polls once. Returns whether to keep polling, or `None` if the page has been left.
    pub async fn refresh(self) -> Option<bool> {
        let receipt = self.receipt.try_get_value()?;
        let response = requests::fetch_picture(&receipt).await;
        let previous = self.picture.try_get_untracked()?;
        // A response that was in flight during a withdrawal must not bring the picture back.
        if previous.as_ref().is_some_and(is_final) {
            return Some(false);
        }
        let (status, keep_polling) =
            (response.as_ref().ok().map(|it| it.status), !is_final(&response));
        // After a transient error, keep showing the last response.
        if status.is_none() && keep_polling && previous.is_some() {
            return Some(true);
        }
        if previous.as_ref() != Some(&response) {
            if let Some(status) = status {
                saved::set_awaited(receipt.id, is_awaiting_placement(status));
            }
            self.picture.set(Some(response.clone()));
        }
        if !matches!(status, Some(Status::Pending | Status::Approved | Status::Placed)) {
            self.revoke_image();
        } else if self.image.with_untracked(Option::is_none)
            && let Ok(picture) = &response
            && let Some(image) = Thumbnail::fetch(&receipt, picture).await
        {
            if self.image.is_disposed() || untrack(|| self.is_gone()) {
                image.revoke();
            } else {
                self.image.set(Some(image));
            }
        }
        Some(keep_polling)
    }

    fn revoke_image(self) {
        if let Some(image) = self.image.try_update(Option::take).flatten() {
            image.revoke();
        }
    }
}

fn is_final(response: &Result<Picture, ApiError>) -> bool {
    response.as_ref().map_or_else(is_invalid_receipt, |picture| picture.status == Status::Erased)
}
