//! The guest's page, which `/add` is on an event's wall: choose photos, give a name, send.

mod chosen;
mod photo;
mod thanks;

use leptos::prelude::*;
use tilewall_shared::settings::{ReviewTime, WallKind};

use crate::{
    choose::{ChoicePurpose, FileChooser, PICTURE_ICON},
    draft::{Draft, max_pictures},
    draft_status::draft_status,
    near::near_note,
    parts::{button, link},
    room::room_notice,
    site::site,
    terms::audience_note,
    text::common,
    ui::icon,
    words,
};

pub fn is_event() -> bool {
    site().kind == WallKind::Event
}

fn appear_at_once() -> bool {
    site().review == ReviewTime::After
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Choose,
    Send,
    Thanks,
}

pub fn page(draft: Draft) -> AnyView {
    let chooser = FileChooser::new(draft);
    let step = Memo::new(move |_| match (draft.is_empty(), draft.sent.read().is_empty()) {
        (false, _) => Step::Send,
        (true, true) => Step::Choose,
        (true, false) => Step::Thanks,
    });
    let body = move || {
        let step = step.get();
        untrack(|| match step {
            Step::Choose => welcome(draft, chooser),
            Step::Send => chosen::chosen(draft, chooser),
            Step::Thanks => thanks::thanks(draft, chooser),
        })
    };
    view! { <div class="page narrow stack add guest">{chooser.input()}{body}</div> }.into_any()
}

fn welcome(draft: Draft, chooser: FileChooser) -> AnyView {
    let opener = move |camera| Box::new(move || chooser.open(ChoicePurpose::Add, camera));
    let when = || if appear_at_once() { words::APPEAR_AT_ONCE } else { words::APPEAR_AFTER_REVIEW };
    view! {
        <div class="guest-hero">
            <span class="guest-emblem">{icon(PICTURE_ICON)}</span>
            <h1>{words::ADD_PHOTOS}</h1>
            <p class="muted">{move || when().get()}</p>
        </div>
        {near_note(draft)}
        {room_notice(draft)}
        {draft_status(draft)}
        <div class="guest-actions">
            {button("button primary", words::CHOOSE_PHOTOS, opener(false))}
            {button("button touch-only", words::TAKE_PHOTO, opener(true))}
            <p class="muted small">{|| words::PhotoLimit { limit: max_pictures() }.get()}</p>
        </div>
        <div class="guest-foot muted small">{audience_note()}{link("", "/mine".into(), common::MINE)}</div>
    }
    .into_any()
}
