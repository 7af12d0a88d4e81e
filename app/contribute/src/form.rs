//! The cropper's form: the selected picture's caption and previews, then what all pictures share.

use leptos::prelude::*;

use crate::{
    crop,
    draft::{Draft, TextField},
    fields::field,
    near::near_note,
    parts::shown_if,
    terms::terms_and_send,
    words,
};

pub fn form(draft: Draft) -> AnyView {
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        if !untrack(|| draft.is_busy()) {
            draft.send();
        }
    };
    // Enter sends only a single picture. In a batch, it goes to the next picture's caption.
    let is_batch = move || draft.len() + draft.unopened() > 1;
    let in_caption = Callback::new(move |_| draft.select_neighbour(1) || untrack(is_batch));
    let in_shared_field = Callback::new(move |_| untrack(is_batch));
    let label = Signal::derive(move || words::Send { count: draft.len().max(1) }.get());
    view! {
        <form class="stack" on:submit=submit>
            {near_note(draft)}
            <div class="own-text" class:batch=is_batch>
                {field(draft, TextField::Caption, in_caption)}
                {shown_if(is_batch, move || next_button(draft))}
            </div>
            {field(draft, TextField::Author, in_shared_field)}
            {field(draft, TextField::Link, in_shared_field)}
            {crop::previews(draft)}
            {terms_and_send(draft, label, Signal::derive(move || draft.is_busy()))}
        </form>
    }
    .into_any()
}

fn next_button(draft: Draft) -> AnyView {
    let is_disabled = move || draft.selected_number() == draft.len() || draft.is_sending();
    view! {
        <div class="stepper">
            {position(draft)}
            <button type="button" class="button small" disabled=is_disabled on:click=move |_| _ = draft.select_neighbour(1)>
                {words::NEXT}
            </button>
        </div>
    }
    .into_any()
}

/// Says which picture is selected, as in "2 of 5".
pub fn position(draft: Draft) -> AnyView {
    let text =
        move || words::Position { number: draft.selected_number(), count: draft.len() }.get();
    view! { <span class="position muted" aria-live="polite">{text}</span> }.into_any()
}
