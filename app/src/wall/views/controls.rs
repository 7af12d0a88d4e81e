//! The zoom buttons, and the count toward the wall's capacity.

use leptos::prelude::*;

use crate::{
    site::site,
    text::{format::count, wall},
    ui::{icon, icon_button},
    wall::viewer::Viewer,
};

pub fn zoom_buttons(viewer: Viewer) -> AnyView {
    view! {
        <div class="zoom-buttons floating">
            {icon_button(icon::PLUS, wall::ZOOM_IN, move || viewer.zoom_by(2.0))}
            {icon_button(icon::MINUS, wall::ZOOM_OUT, move || viewer.zoom_by(0.5))}
            {icon_button(icon::FIT, wall::FIT, move || viewer.fit())}
        </div>
    }
    .into_any()
}

pub fn tally(viewer: Viewer) -> AnyView {
    let totals = move || viewer.wall.get().unwrap_or_default();
    let pictures = move || match totals().pictures {
        1 => wall::ONE_PICTURE.get().into(),
        pictures => wall::PICTURES.with(&[&count(pictures)]),
    };
    let tiles = move || wall::TILES_OF.with(&[&count(totals().tiles), &count(site().capacity)]);
    view! {
        <div class="tally" hidden=move || totals().pictures == 0>
            <strong>{pictures}</strong>
            <span>{tiles}</span>
            <progress aria-hidden="true" max=site().capacity.to_string() value=move || totals().tiles.to_string()></progress>
        </div>
    }
    .into_any()
}
