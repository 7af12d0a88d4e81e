//! Keeps a displayed picture up to date, since moderators may edit or remove its text, or take the
//! picture down.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use tilewall_shared::api::Picture;

use crate::{effect, logic::retry::retry_delay_ms, viewer::Viewer};

/// Refetches the `shown` picture whenever its tiles change or `refetch` is notified. Calls
/// `on_taken_down` if the picture is gone.
pub fn keep_picture_fresh(
    viewer: Viewer,
    shown: RwSignal<Option<Picture>>,
    refetch: Trigger,
    on_taken_down: Callback<()>,
) {
    effect(move || {
        viewer.changes.track();
        let place = shown.read_untracked().as_ref().and_then(Picture::rect);
        if place.is_some_and(|place| viewer.has_changed(place)) {
            refetch.notify();
        }
    });
    // Requests are numbered, so that a slow response cannot restore older text.
    let latest_request = StoredValue::new(0_u32);
    effect(move || {
        refetch.track();
        let shown_id = move || shown.read_untracked().as_ref().map(|picture| picture.id);
        let Some(id) = shown_id() else { return };
        *latest_request.write_value() += 1;
        let request = latest_request.get_value();
        viewer.spawn(async move {
            for failures in 1.. {
                match viewer.source.picture(id).await {
                    _ if shown_id() != Some(id) => return,
                    // This does not wait for a later request, since a busy wall keeps causing them.
                    Err(error) if error.is_missing() => return on_taken_down.run(()),
                    _ if latest_request.get_value() != request => return,
                    Ok(fresh) if shown.read_untracked().as_ref() == Some(&fresh) => return,
                    Ok(fresh) => return shown.set(Some(fresh)),
                    Err(_) => TimeoutFuture::new(retry_delay_ms(failures.min(4)) as u32).await,
                }
            }
        });
    });
}
