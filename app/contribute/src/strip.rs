//! The strip of thumbnails above the cropper, one for each picture in the draft.

use leptos::{html, prelude::*};

use crate::{
    choose::{ChoicePurpose, FileChooser},
    draft::Draft,
    site::site,
    thumbnail::{for_each_picture, square_of_window, thumbnail},
    ui::{icon, icon_button},
    words,
};

const CHANGE_ICON: &str = "M4 8h15M15.5 4.5L19 8l-3.5 3.5M20 16H5M8.5 12.5L5 16l3.5 3.5";
const REMOVE_ICON: &str = "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13M10 11v5M14 11v5";

pub fn strip(draft: Draft, chooser: FileChooser) -> AnyView {
    let thumbnails = for_each_picture(draft, move |id| picture_button(draft, id));
    view! {
        <fieldset class="strip" aria-label=words::CHOSEN disabled=move || draft.is_sending()>
            <div class="strip-pictures">{thumbnails}</div>
            <div class="strip-more">
                {icon_button(icon::PLUS, words::ADD_MORE, move || chooser.open(ChoicePurpose::Add, false))}
            </div>
            {icon_button(CHANGE_ICON, words::CHANGE, move || chooser.open(ChoicePurpose::Replace, false))}
            {icon_button(REMOVE_ICON, words::REMOVE, move || draft.remove_selected())}
        </fieldset>
    }
    .into_any()
}

fn picture_button(draft: Draft, id: String) -> AnyView {
    let image = thumbnail(draft, id.clone(), square_of_window);
    let id = StoredValue::new(id);
    let label =
        move || words::PictureNumber { number: draft.number(&id.read_value()).unwrap_or(0) }.get();
    let size = move || {
        let frame = draft.picture(&id.read_value())?.frame.filter(|_| site().cell == 0)?;
        Some(frame.size().to_string())
    };
    let is_selected = Memo::new(move |_| draft.selected.get() == id.try_get_value());
    let button = NodeRef::<html::Button>::new();
    // Scroll only the strip. `scrollIntoView` would scroll the page as well.
    Effect::new(move || {
        if let Some(button) = button.get().filter(|_| is_selected.get())
            && let Some(row) = button.parent_element()
        {
            let margin = (row.client_width() - button.offset_width()) / 2;
            row.set_scroll_left(button.offset_left() - margin);
        }
    });
    view! {
        <button type="button" class="thumbnail" node_ref=button aria-pressed=move || is_selected.get().to_string()
            on:click=move |_| draft.select(id.get_value())>
            <span role="img" aria-label=label>{image}</span>
            <span class="size">{size}</span>
        </button>
    }
    .into_any()
}
