//! The bundle for contributors: cropping and uploading pictures, and tracking them by receipt.

mod add;
mod celebration;
mod choose;
mod crop;
mod draft;
mod draft_status;
mod fields;
mod form;
mod guest;
mod near;
mod parts;
mod persist;
mod problem;
mod receipt;
mod room;
mod source;
mod strip;
mod terms;
mod thumbnail;
mod transfer;
mod words;

use leptos::prelude::*;
use tilewall_app_common::{api, browser, bundle, router, site, text, ui};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{draft::Draft, ui::Frame};

thread_local! {
    /// The draft outlives every page, so leaving `/add` neither loses it nor interrupts an upload.
        static DRAFT: Draft = Draft::load();
}

/// Continues to send what an earlier visit left unsent. The first call must come from outside any
/// page, or that page would become the reactive owner of the draft's signals.
fn resume_draft() {
    let draft = DRAFT.with(|draft| *draft);
    draft.resume();
    draft.find_lost_replies();
}

#[wasm_bindgen]
pub fn show() {
    resume_draft();
    let route = |path: &str| (path.to_owned(), router::fragment());
    bundle::show(route, |(path, secret)| view! { <Frame>{page(&path, secret)}</Frame> }.into_any());
}

/// Renders `/add`, `/mine` or `/r/{id}`. The URL fragment carries any receipt secrets.
fn page(path: &str, fragment: String) -> AnyView {
    let draft = DRAFT.with(|draft| *draft);
    let mut segments = path.split('/').skip(1);
    match segments.next() {
        Some("mine") => receipt::list::page(draft, fragment),
        Some("r") => receipt::page::page(segments.next().unwrap_or_default(), fragment),
        _ => add::page(draft),
    }
}
