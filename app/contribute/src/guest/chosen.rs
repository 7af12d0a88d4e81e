//! The photos that a guest has chosen, with their name and the Send button.

use leptos::prelude::*;
use web_sys::HtmlInputElement;

use super::photo::photo_dialog;
use crate::{
    choose::{ChoicePurpose, FileChooser},
    draft::{Draft, TextField, max_pictures},
    draft_status::sent_notice,
    fields::field,
    near::near_note,
    parts::{button, shown_if},
    site::site,
    terms::terms_and_send,
    thumbnail::{for_each_picture, square_of_window, thumbnail},
    ui::{icon, icon_button},
    words,
};

pub fn chosen(draft: Draft, chooser: FileChooser) -> AnyView {
    let is_photo_open = RwSignal::new(false);
    let count = Memo::new(move |_| {
        let sent = if draft.is_sending() { draft.sent.read().len() } else { 0 };
        sent + (draft.len() + draft.unopened()).min(max_pictures())
    });
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        draft.send();
    };
    // Enter only closes the phone's keyboard, since the guest may still want to add captions.
    let on_enter = Callback::new(|input: HtmlInputElement| input.blur().is_ok());
    let hint = move || match (draft.is_sending(), site().asks.caption) {
        (true, _) if draft.unopened() > 0 => words::KEEP_OPEN_WHILE_OPENING,
        (true, _) => words::KEEP_OPEN,
        (false, true) => words::TAP_FOR_CAPTION,
        (false, false) => words::TAP_TO_CROP,
    };
    let remove_all = move || {
        button("button quiet small", words::REMOVE_ALL, Box::new(move || draft.remove_all()))
    };
    let label = Signal::derive(move || words::SendPhotos { count: count.get() }.get());
    view! {
        <div class="page-head">
            <h1>{move || words::PhotoCount { count: count.get() }.get()}</h1>
            {shown_if(move || !draft.is_busy() && count.get() > 1, remove_all)}
        </div>
        {sent_notice(draft)}
        {near_note(draft)}
        <form class="guest-form" class:sending=move || draft.is_sending() on:submit=submit>
            {field(draft, TextField::Author, on_enter)}
            {field(draft, TextField::Link, on_enter)}
            <p class="muted small">{move || hint().get()}</p>
            <fieldset class="guest-photos" aria-label=words::CHOSEN disabled=move || draft.is_sending()>
                {for_each_picture(draft, move |id| photo_button(draft, id, is_photo_open))}
                {icon_button(icon::PLUS, words::ADD_MORE_PHOTOS, move || chooser.open(ChoicePurpose::Add, false))}
            </fieldset>
            {terms_and_send(draft, label, Signal::derive(move || draft.is_sending()))}
        </form>
        {photo_dialog(draft, is_photo_open)}
    }
    .into_any()
}

fn photo_button(draft: Draft, id: String, is_photo_open: RwSignal<bool>) -> AnyView {
    let image = thumbnail(draft, id.clone(), square_of_window);
    let id = StoredValue::new(id);
    let number = Memo::new(move |_| draft.number(&id.try_get_value()?));
    let caption = Memo::new(move |_| Some(draft.picture(&id.try_get_value()?)?.caption));
    let open = move |_| {
        draft.select(id.get_value());
        is_photo_open.set(true);
    };
    view! {
        <button type="button" class="guest-photo" on:click=open>
            <span role="img" aria-label=move || words::PhotoNumber { number: number.get().unwrap_or(0) }.get()>{image}</span>
            {move || caption.get().filter(|text| !text.is_empty()).map(|text| view! { <bdi>{text}</bdi> })}
        </button>
    }
    .into_any()
}
