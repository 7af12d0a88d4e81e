//! The zoom and playback buttons, and the counter of pictures and used tiles.

use leptos::prelude::*;
use tilewall_shared::settings::WallKind;

use crate::{
    site::site,
    ui::{icon, icon_button, reactive_flag, reactive_view},
    viewer::Viewer,
    words,
};

pub fn zoom_buttons(viewer: Viewer, extra_button: Option<AnyView>) -> AnyView {
    view! {
        <div class="zoom-buttons floating">
            {playback_button(viewer, Box::new(move || viewer.has_animations.get()))}
            {extra_button}
            {icon_button(icon::PLUS, words::ZOOM_IN, move || viewer.zoom_by(2.0))}
            {icon_button(icon::MINUS, words::ZOOM_OUT, move || viewer.zoom_by(0.5))}
            {icon_button(icon::FIT, words::FIT, move || viewer.show_whole_wall())}
        </div>
    }
    .into_any()
}

/// Renders the button that pauses and plays all animations, while `is_shown` returns true.
pub fn playback_button(viewer: Viewer, is_shown: Box<dyn Fn() -> bool + Send>) -> AnyView {
    let is_playing = viewer.is_playing;
    let label = move || {
        if is_playing.get() { words::PAUSE_ANIMATIONS } else { words::PLAY_ANIMATIONS }.get()
    };
    view! {
        <button type="button" class="button quiet square playback" title=label aria-label=label hidden=reactive_flag(move || !is_shown())
            on:click=move |_| is_playing.update(|is_playing| *is_playing = !*is_playing)>
            {reactive_view(move || icon(if is_playing.get() { icon::PAUSE } else { icon::PLAY }))}
        </button>
    }
    .into_any()
}

/// Renders the number of pictures. With `may_show_tiles`, an archive also shows how full it is.
pub fn picture_counter(viewer: Viewer, may_show_tiles: bool) -> AnyView {
    let totals = move || viewer.wall.get().unwrap_or_default();
    let pictures = move || words::count_of_pictures(totals().pictures);
    let tiles = move || {
        let (tiles, capacity) = (totals().tiles, site().capacity);
        (may_show_tiles && site().kind == WallKind::Archive).then(|| {
            view! {
                <span>{words::TilesOf { tiles, capacity }.get()}</span>
                <progress aria-hidden="true" max=capacity.to_string() value=tiles.to_string()></progress>
            }
        })
    };
    view! {
        <div class="tally" hidden=reactive_flag(move || totals().pictures == 0)>
            <strong>{reactive_view(pictures)}</strong>
            {reactive_view(tiles)}
        </div>
    }
    .into_any()
}
