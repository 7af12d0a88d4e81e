//! The inputs for a draft's caption, author and link.

use js_sys::{Array, Intl::Segmenter, Object};
use leptos::{html, prelude::*};
use web_sys::{HtmlInputElement, KeyboardEvent};

use crate::{
    browser::is_composing,
    draft::{Draft, TextField},
    guest::is_event,
    problem::Problem,
    site::site,
    words,
};

/// Handles Enter in a field. It returns whether it did so, instead of letting the form be submitted.
pub type EnterHandler = Callback<HtmlInputElement, bool>;

/// Renders a field, if the wall asks for it.
pub fn field(draft: Draft, field: TextField, on_enter: EnterHandler) -> AnyView {
    let limit = Memo::new(move |_| field.limit(&site()));
    (move || limit.get().map(|limit| untrack(|| input(draft, field, limit, on_enter)))).into_any()
}

/// Renders a text input that checks its own length. `maxlength` would count an emoji as two
/// characters and would silently truncate pasted text.
fn input(draft: Draft, field: TextField, limit: usize, on_enter: EnterHandler) -> AnyView {
    let (label, name, keyboard, autocomplete) = match field {
        TextField::Caption => (words::CAPTION, "caption", "text", "off"),
        TextField::Author if is_event() => (words::YOUR_NAME, "author", "text", "name"),
        TextField::Author => (words::AUTHOR, "author", "text", "on"),
        TextField::Link => (words::LINK, "link", "url", "on"),
    };
    let hint = move || match draft.len() {
        count @ 2.. if field != TextField::Caption && !is_event() => {
            words::OptionalForAll { count }.get()
        }
        _ => words::OPTIONAL.get(),
    };
    let value = Memo::new(move |_| draft.text(field));
    let problem =
        move || length_problem(&value.read(), limit).map(|it| it.message()).unwrap_or_default();
    let node = NodeRef::<html::Input>::new();
    Effect::new(move || {
        let Some(input) = node.get() else { return };
        // Assigning the value, even unchanged, would interrupt IME composition.
        if input.value() != *value.read() {
            input.set_value(&value.read());
        }
        input.set_custom_validity(&problem());
    });
    let typed = move |event| draft.set_text(field, event_target_value(&event));
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !is_composing(&event) && on_enter.run(event_target(&event)) {
            event.prevent_default();
        }
    };
    view! {
        <label class="field">
            <span>{label}" "<small>{hint}</small></span>
            <input type="text" name=name inputmode=keyboard autocomplete=autocomplete dir="auto" node_ref=node
                enterkeyhint=if field == TextField::Caption { "next" } else { "done" }
                readonly=move || draft.is_sending() on:input=typed on:keydown=pressed />
            <small class="too-long">{problem}</small>
        </label>
    }
    .into_any()
}

/// Counts grapheme clusters, as the server does: a family emoji or an accented letter is one.
pub fn length_problem(text: &str, limit: usize) -> Option<Problem> {
    if text.len() <= limit {
        return None;
    }
    let graphemes = Segmenter::new(&Array::new(), &Object::new()).segment(text.trim());
    let length = Array::from(&graphemes).length() as usize;
    (length > limit).then(|| Problem::of(words::TooLong { length, limit }))
}
