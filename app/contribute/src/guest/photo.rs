//! The dialog for one of a guest's photos: its caption, and the cropper if they ask for it.

use leptos::prelude::*;
use tilewall_app_logic::contribute::frame::CropFrame;

use crate::{
    crop,
    draft::{Draft, TextField},
    draft_status::draft_status,
    fields::field,
    form::position,
    parts::{button, shown_if},
    thumbnail::thumbnail,
    ui::{Dialog, icon, icon_button},
    words,
};

pub fn photo_dialog(draft: Draft, open: RwSignal<bool>) -> AnyView {
    // Another tab may send the draft while the dialog is open.
    Effect::new(move || {
        if draft.is_sending() {
            open.set(false);
        }
    });
    let body = move || {
        let is_cropping = RwSignal::new(false);
        (move || match is_cropping.get() {
            true => untrack(|| cropper(draft, is_cropping)),
            false => untrack(|| caption_form(draft, open, is_cropping)),
        })
        .into_any()
    };
    view! { <Dialog open title=words::YOUR_PHOTO>{shown_if(move || open.get(), body)}</Dialog> }
        .into_any()
}

fn caption_form(draft: Draft, open: RwSignal<bool>, is_cropping: RwSignal<bool>) -> AnyView {
    let image = move || {
        draft.selected.get().map(|id| untrack(|| thumbnail(draft, id, CropFrame::kept_area)))
    };
    let next = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        if !draft.select_neighbour(1) {
            open.set(false);
        }
    };
    let remove = move || {
        open.set(false);
        draft.remove_selected();
    };
    let next_label =
        move || if draft.selected_number() < draft.len() { words::NEXT } else { words::DONE };
    view! {
        <div class="guest-preview">{image}</div>
        <div class="guest-tools">
            {button("button quiet small", words::CROP_OR_ROTATE, Box::new(move || is_cropping.set(true)))}
            {button("button quiet small danger", words::REMOVE_PHOTO, Box::new(remove))}
        </div>
        <form class="stack" on:submit=next>
            {field(draft, TextField::Caption, Callback::new(|_| false))}
            <div class="stepper">
                <fieldset disabled=move || draft.selected_number() == 1>
                    {icon_button(icon::PREVIOUS, words::PREVIOUS, move || _ = draft.select_neighbour(-1))}
                </fieldset>
                {position(draft)}
                // The button does not take the focus, so a phone's keyboard stays open for the next caption.
                <button type="submit" class="button primary" on:mousedown=|event| event.prevent_default()>{move || next_label().get()}</button>
            </div>
        </form>
    }
    .into_any()
}

fn cropper(draft: Draft, is_cropping: RwSignal<bool>) -> AnyView {
    on_cleanup(move || {
        if !untrack(|| draft.is_sending()) {
            draft.decoded.set(None);
        }
    });
    view! {
        <div class="cropper">
            {crop::stage(draft)}
            {crop::tools(draft)}
            <p id="stage-hint" class="muted small">{words::STAGE_HINT}</p>
            {crop::trimming_note(draft)}
            {crop::whole_file_note(draft)}
        </div>
        {shown_if(move || draft.decoded.read().is_none(), move || draft_status(draft))}
        {button("button primary", words::DONE, Box::new(move || is_cropping.set(false)))}
    }
    .into_any()
}
