//! The cropper's controls for zoom, size, rotation and flipping.

use leptos::prelude::*;
use tilewall_app_logic::contribute::frame::{CropFrame, CropSizing};
use tilewall_shared::{crop::RotateFlip, grid::Size};
use web_sys::HtmlInputElement;

use crate::{
    draft::Draft,
    guest::is_event,
    parts::button,
    site::site,
    text::Text,
    ui::{icon, icon_button},
    words,
};

const TURNS: [(&str, Text, RotateFlip); 4] = [
    ("M4 4v5h5M4.6 9A8 8 0 114 13", words::ROTATE_LEFT, RotateFlip::ANTICLOCKWISE),
    ("M20 4v5h-5M19.4 9a8 8 0 10.6 4", words::ROTATE_RIGHT, RotateFlip::CLOCKWISE),
    ("M12 3v18M8.5 7v10H3zM15.5 7v10H21z", words::FLIP_ACROSS, RotateFlip::FLIP_HORIZONTAL),
    ("M3 12h18M7 8.5h10V3zM7 15.5h10V21z", words::FLIP_DOWN, RotateFlip::FLIP_VERTICAL),
];

pub fn tools(draft: Draft) -> AnyView {
    let turn = |&(icon, label, turn): &(&'static str, Text, RotateFlip)| {
        icon_button(icon, label, move || draft.update_frame(|frame| frame.turned(turn)))
    };
    let slide = move |event| {
        let zoom_fraction = event_target::<HtmlInputElement>(&event).value_as_number() / 100.0;
        draft.update_frame(|frame| frame.with_zoom_fraction(zoom_fraction));
    };
    let offers_sizes = Memo::new(|_| site().cell == 0 && !is_event());
    view! {
        <fieldset class="crop-tools" disabled=move || draft.is_sending()>
            <label class="crop-zoom">
                <span>{words::ZOOM}</span>
                <input type="range" prop:value=move || draft.frame.get().zoom_fraction() * 100.0 on:input=slide />
            </label>
            {move || offers_sizes.get().then(|| size_controls(draft))}
            <div class="crop-presets">
                {preset(draft, words::FILL, CropFrame::filled)}
                {preset(draft, words::FIT, CropFrame::fitted)}
            </div>
            <div class="crop-turns">{TURNS.iter().map(turn).collect::<Vec<_>>()}</div>
        </fieldset>
    }
    .into_any()
}

fn preset(draft: Draft, label: Text, apply: fn(CropFrame) -> CropFrame) -> AnyView {
    button("button", label, Box::new(move || draft.update_frame(apply)))
}

/// Renders the size controls. The slider keeps the aspect ratio, and the two drop-downs change it
/// for this picture alone.
fn size_controls(draft: Draft) -> AnyView {
    let sizing = Memo::new(move |_| draft.frame.get().sizing);
    // If the limit was lowered after the size was chosen, the controls must still show that size.
    let longest = Memo::new(move |_| site().limits.side.max(sizing.get().side));
    let slide = move |event| {
        draft.set_side(event_target::<HtmlInputElement>(&event).value_as_number() as u32);
    };
    let toggle_shape = move |_| {
        draft.update_frame(|frame| {
            frame.resized(match frame.sizing.shape {
                Some(_) => CropSizing::with_own_aspect(frame.sizing.side),
                None => CropSizing::exactly(frame.size()),
            })
        });
    };
    view! {
        <div class="crop-size" hidden=move || longest.get() == 1>
            <label>
                <span>{words::SIZE}</span>
                <input type="range" min="1" max=longest prop:value=move || sizing.get().side on:input=slide
                    aria-valuetext=move || words::Tiles { size: draft.frame.get().size() }.get() />
            </label>
            {side_select(draft, longest, words::WIDTH, |size| &mut size.width)}
            <button type="button" class="button quiet square" title=words::OWN_SHAPE aria-label=words::OWN_SHAPE
                aria-pressed=move || sizing.get().shape.is_none().to_string() on:click=toggle_shape>
                {icon(icon::LINK)}
            </button>
            {side_select(draft, longest, words::HEIGHT, |size| &mut size.height)}
        </div>
    }
    .into_any()
}

fn side_select(
    draft: Draft,
    longest: Memo<u32>,
    label: Text,
    length: fn(&mut Size) -> &mut u32,
) -> AnyView {
    let current = Memo::new(move |_| *length(&mut draft.frame.get().size()));
    let option = move |tiles: u32| {
        view! { <option prop:selected=move || tiles == current.get()>{tiles}</option> }.into_any()
    };
    let choose = move |event| {
        let mut size = draft.frame.get_untracked().size();
        *length(&mut size) = event_target_value(&event).parse().unwrap_or(1);
        draft.update_frame(|frame| frame.resized(CropSizing::exactly(size)));
    };
    view! {
        <select aria-label=label title=label on:change=choose>
            {move || (1..=longest.get()).map(option).collect::<Vec<_>>()}
        </select>
    }
    .into_any()
}
