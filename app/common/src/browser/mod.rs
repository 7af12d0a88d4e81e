//! Helpers for browser APIs and events.

pub mod clipboard;
pub mod storage;

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::window,
};
use leptos::prelude::{Effect, StoredValue};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, EventTarget, KeyboardEvent};

/// Returns whether a key press goes to a form field or an input method, and so is not a shortcut.
pub fn is_typing(event: &KeyboardEvent) -> bool {
    const FIELDS: &str = "textarea, select, [contenteditable], \
        input:not([type=checkbox], [type=radio], [type=button], [type=file])";
    is_composing(event) || is_within(event, FIELDS)
}

/// Returns whether a key press is part of an input method's composition. Safari ends the
/// composition before sending the key that ended it, but gives that key the code 229.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    event.is_composing() || event.key_code() == 229
}

/// Returns whether the event's target is, or is inside, an element that matches `selector`.
pub fn is_within(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

pub fn media_matches(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

pub fn prefers_reduced_motion() -> bool {
    media_matches("(prefers-reduced-motion: reduce)")
}

/// Returns whether the page is in a frame whose `sandbox` attribute gives it an opaque origin. It then
/// has no cookies or storage, and all its requests are cross-origin.
pub fn is_sandboxed() -> bool {
    window().origin() == "null"
}

/// Adds a non-passive event listener, which is removed with the current component.
pub fn listen<E: JsCast>(
    target: &EventTarget,
    name: &'static str,
    mut handler: impl FnMut(&E) + 'static,
) {
    let handler = move |event: &Event| handler(event.unchecked_ref());
    let options = EventListenerOptions::enable_prevent_default();
    StoredValue::new_local(EventListener::new_with_options(target, name, options, handler));
}

/// Creates an `Effect` that ignores its previous value. The closure is boxed so that Leptos's
/// effect code is compiled once, not once for each of the dozens of callers.
pub fn effect(work: impl FnMut() + 'static) {
    boxed_effect(Box::new(work));
}

fn boxed_effect(mut work: Box<dyn FnMut()>) {
    Effect::new(move |_: Option<()>| work());
}

/// Returns 128 random bits as text, for an id or an idempotency key. `crypto.randomUUID` is not
/// used because it is unavailable over plain HTTP.
pub fn random_key() -> Option<String> {
    let mut bytes = [0; 32];
    window().crypto().ok()?.get_random_values_with_u8_array(&mut bytes).ok()?;
    Some(bytes.iter().map(|byte| char::from(b'a' + byte % 16)).collect())
}
