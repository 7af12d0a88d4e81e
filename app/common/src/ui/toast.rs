//! Toasts: short messages that disappear by themselves.

use gloo::{
    timers::callback::Timeout,
    utils::{body, document, window},
};
use leptos::{prelude::StoredValue, task::spawn_local};
use web_sys::Element;

use crate::{browser::clipboard, text::common};

/// How long a toast is shown: enough time to read two lines.
const SHOWN_MS: u32 = 5000;

/// Shows a toast. Its container is in the page's static HTML, so it survives a change of bundle.
pub fn toast(message: &str) {
    let container = document().get_element_by_id("toasts");
    let (Some(container), Ok(toast)) = (container, document().create_element("p")) else { return };
    toast.set_class_name("toast");
    toast.set_text_content(Some(message));
    container.replace_children_with_node_1(&toast);
    Timeout::new(SHOWN_MS, move || toast.remove()).forget();
}

/// Moves the toasts' container back to the page when it is dropped.
struct MovedContainer(Element);

impl Drop for MovedContainer {
    fn drop(&mut self) {
        _ = body().append_child(&self.0);
    }
}

/// Shows toasts inside a modal dialog that would cover them, until the current component is removed.
pub fn show_toasts_in(dialog: &Element) {
    if let Some(container) = document().get_element_by_id("toasts") {
        _ = dialog.append_child(&container);
        StoredValue::new_local(MovedContainer(container));
    }
}

/// Copies text and confirms with a toast. If copying fails, shows the text in a prompt instead.
pub fn copy_to_clipboard(text: String) {
    spawn_local(async move {
        if clipboard::write(&text).await {
            toast(&common::COPIED.get());
        } else {
            _ = window().prompt_with_message_and_default(&common::COPY_BY_HAND.get(), &text);
        }
    });
}
