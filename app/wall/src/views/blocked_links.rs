//! A sandboxed frame may be forbidden to open tabs, which would leave an embed's links dead. The
//! visitor is then given the link's address to copy.

use gloo::utils::window;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

use crate::{
    browser::{is_sandboxed, is_within, listen},
    text::common,
    ui::{Dialog, copy_to_clipboard, icon, reactive_view},
    words,
};

pub fn blocked_link_dialog() -> Option<AnyView> {
    if !is_sandboxed() {
        return None;
    }
    let (is_open, address) = (RwSignal::new(false), RwSignal::new(String::new()));
    listen(&window(), "click", move |event: &MouseEvent| {
        let Some(url) = new_tab_url(event) else { return };
        event.prevent_default();
        // Only `window.open` tells whether the tab was blocked, and only without `noopener`. The
        // new tab could then navigate this frame, so a picture's own link is never opened this way.
        if !is_within(event, ".credit") || !matches!(window().open_with_url(&url), Ok(Some(_))) {
            address.set(url);
            is_open.set(true);
        }
    });
    let dialog = view! {
        <Dialog open=is_open title=words::OPEN_ELSEWHERE>
            <p class="muted small">{words::OPEN_ELSEWHERE_HINT}</p>
            <p class="blocked-address">{reactive_view(move || address.get())}</p>
            <button type="button" class="button primary" on:click=move |_| copy_to_clipboard(address.get_untracked())>
                {icon(icon::LINK)}{common::COPY_LINK}
            </button>
        </Dialog>
    };
    Some(dialog.into_any())
}

fn new_tab_url(event: &MouseEvent) -> Option<String> {
    let target = event.target()?.dyn_into::<Element>().ok()?;
    target.closest("a[target=_blank]").ok()??.get_attribute("href")
}
