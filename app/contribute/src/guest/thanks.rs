//! The end of the guest's page: how many photos were sent, and where to see them.

use leptos::prelude::*;
use tilewall_app_logic::contribute::receipt::is_awaiting_placement;
use tilewall_shared::status::Status;

use super::appear_at_once;
use crate::{
    celebration::{confetti, usual_wait},
    choose::{ChoicePurpose, FileChooser},
    draft::Draft,
    draft_status::draft_status,
    parts::{button, link},
    receipt::{PictureTracker, Thumbnail, saved, share_button},
    text::common,
    words,
};

/// The number of photos that are shown, from the end of the batch.
const SHOWN_PHOTOS: usize = 3;

pub fn thanks(draft: Draft, chooser: FileChooser) -> AnyView {
    let sent = draft.sent.get();
    let receipts = saved::all().into_iter().filter(|receipt| sent.contains(&receipt.id));
    let trackers: Vec<_> = receipts.take(SHOWN_PHOTOS).map(PictureTracker::start).collect();
    let newest = trackers.first().copied();
    // The wall need not announce what this page has already said.
    if appear_at_once() {
        sent.iter().for_each(|id| saved::set_awaited(*id, false));
    }
    let photo = |tracker: PictureTracker| view! { <span>{move || tracker.image.get().map(Thumbnail::view)}</span> };
    let count = move || draft.sent.read().len();
    let message = move || match appear_at_once() {
        true => words::ThanksAtOnce { count: count() }.get(),
        false => words::ThanksAfterReview { count: count() }.get(),
    };
    let url = move || match newest.and_then(|tracker| tracker.picture.get()?.ok()) {
        Some(picture) if picture.status == Status::Placed => format!("/p/{}", picture.id),
        _ => "/".into(),
    };
    let label = move || match appear_at_once() {
        true => words::SeeSent { count: count() }.get(),
        false => common::TO_THE_WALL.get(),
    };
    let share = move || Some(share_button("button", &newest?.picture.get()?.ok()?));
    let is_decided = move || {
        let picture = newest.and_then(|tracker| tracker.picture.get()?.ok());
        appear_at_once() || picture.is_some_and(|picture| !is_awaiting_placement(picture.status))
    };
    view! {
        <div class="guest-hero" role="status">
            <div class="guest-burst">
                {confetti()}
                <div class="guest-prints" aria-hidden="true">{trackers.into_iter().map(photo).collect::<Vec<_>>()}</div>
            </div>
            <h1>{move || words::SentCount { count: count() }.get()}</h1>
            <p class="muted">{message}</p>
            <div hidden=is_decided>{usual_wait()}</div>
        </div>
        {draft_status(draft)}
        <div class="guest-actions">
            <a class="button primary" href=url>{label}</a>
            {share}
            {button("button", words::ADD_MORE_PHOTOS, Box::new(move || chooser.open(ChoicePurpose::Add, false)))}
        </div>
        <div class="guest-foot muted small">{link("", "/mine".into(), common::MINE)}</div>
    }
    .into_any()
}
