//! A short message that goes away by itself.

use std::cell::RefCell;

use gloo::{timers::callback::Timeout, utils::window};
use leptos::{prelude::*, task::spawn_local};

use crate::{browser::clipboard, text::common};

/// Long enough to read two lines.
const SHOWN_MS: u32 = 5000;

thread_local! {
    static MESSAGE: ArcRwSignal<String> = ArcRwSignal::default();
    static TIMER: RefCell<Option<Timeout>> = const { RefCell::new(None) };
}

pub fn toast(message: &str) {
    let show = |text: &str| MESSAGE.with(|message| message.set(text.into()));
    show(message);
    TIMER.set(Some(Timeout::new(SHOWN_MS, move || show(""))));
}

/// Copies text and says so. If the browser refuses, the visitor is shown the text to copy.
pub fn copy(text: String) {
    spawn_local(async move {
        if clipboard::write(&text).await {
            toast(common::COPIED.get());
        } else {
            _ = window().prompt_with_message_and_default(common::COPY_BY_HAND.get(), &text);
        }
    });
}

#[component]
pub fn Toasts() -> impl IntoView {
    let message = || Some(MESSAGE.with(Get::get)).filter(|message| !message.is_empty());
    view! { <div class="toasts" role="status">{move || message().map(|text| view! { <p class="toast">{text}</p> })}</div> }
}
