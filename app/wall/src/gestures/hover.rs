//! Finds the picture under the mouse pointer.

use leptos::prelude::*;
use tilewall_shared::grid::Rect;
use web_sys::{HtmlCanvasElement, PointerEvent};

use super::position;
use crate::{browser::listen, effect, nearby::NearbyPictures, viewer::Viewer};

/// Hovering is off when tiles are smaller than this many CSS pixels, too small to point at.
const MIN_ZOOM: f64 = 8.0;

pub fn attach(viewer: Viewer, canvas: &HtmlCanvasElement, hovered: RwSignal<Option<Rect>>) {
    let (mouse, element) = (RwSignal::new(None), canvas.clone());
    listen(canvas, "pointermove", move |event: &PointerEvent| {
        let hovering = event.pointer_type() != "touch" && event.buttons() == 0;
        mouse.set(hovering.then(|| position(event, &element)));
    });
    listen(canvas, "pointerleave", move |_: &PointerEvent| mouse.set(None));
    let tile = Memo::new(move |_| {
        let camera = viewer.camera.get();
        camera.tile_at(mouse.get().filter(|_| camera.pose.zoom >= MIN_ZOOM)?)
    });

    let chunks =
        Memo::new(move |_| Vec::from_iter(tile.get().map(|tile| viewer.source.lookup_chunk(tile))));
    let nearby = NearbyPictures::new(viewer, chunks);
    effect(move || {
        let covers = |place: &Rect| tile.get().is_some_and(|tile| place.contains(tile));
        hovered.set(nearby.with(&chunks.read(), |pictures| {
            pictures.iter().filter_map(|it| it.rect()).find(covers)
        }));
    });
}
