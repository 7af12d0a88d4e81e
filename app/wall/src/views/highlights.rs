//! Shows a list's pictures on the wall: moves to them, and highlights them at any zoom by dimming
//! the rest.

use leptos::{html, prelude::*};
use tilewall_shared::grid::Rect;
use web_sys::HtmlCanvasElement;

use crate::{
    effect,
    logic::{anchor::Anchor, camera::Camera, geometry::WallArea},
    navigation::Navigation,
    painter,
    results::ListResults,
};

/// The minimum size of a highlight, in CSS pixels.
const MIN_SIZE: f64 = 9.0;
const MIN_HIGHLIGHTED_SIZE: f64 = 24.0;
const DIM_COLOUR: &str = "rgba(20, 20, 19, 0.55)";
const BORDER_COLOUR: &str = "#ffd84d";

/// Renders the highlights on a separate canvas, so that the wall's canvas holds only the wall.
pub fn search_highlights(navigation: Navigation, results: ListResults) -> AnyView {
    let viewer = navigation.viewer;
    let places =
        Memo::new(
            move |_| if navigation.is_gallery() { Vec::new() } else { results.match_rects() },
        );
    move_to_matches(navigation, places);
    let node = NodeRef::<html::Canvas>::new();
    effect(move || {
        let (Some(canvas), places) = (node.get(), places.read()) else { return };
        canvas.set_hidden(places.is_empty());
        if !places.is_empty() {
            paint(&canvas, viewer.camera.get(), &places, results.highlighted.get());
        }
    });
    view! { <canvas class="matches" aria-hidden="true" hidden node_ref=node></canvas> }.into_any()
}

/// Moves the camera when a list first has pictures on the wall, if none of them is in view.
fn move_to_matches(navigation: Navigation, places: Memo<Vec<Rect>>) {
    let (viewer, mut had_places) = (navigation.viewer, false);
    effect(move || {
        let (places, camera) = (places.read(), viewer.final_camera());
        let is_new = !std::mem::replace(&mut had_places, !places.is_empty());
        // An open picture, or a region in the address, says better what the visitor wants to see.
        let is_free = navigation.open.read_untracked().is_none()
            && !matches!(viewer.anchor(), Anchor::Region(_));
        let is_in_view = |place: &Rect| camera.visible_area().contains(WallArea::from(*place));
        if let Some(all) = places
            .iter()
            .copied()
            .reduce(Rect::union)
            .filter(|_| is_new && is_free && !places.iter().any(is_in_view))
        {
            viewer.fly(camera.picture_pose(all));
        }
    });
}

fn paint(canvas: &HtmlCanvasElement, camera: Camera, places: &[Rect], highlighted: Option<Rect>) {
    let Some(context) = painter::context(canvas) else { return };
    let (width, height) = painter::fit_to_screen(canvas, camera);
    // Rectangles are clamped near the screen's edges, because a canvas computes in single
    // precision.
    let edge = 8.0 * camera.pixel_ratio;
    let span = |start: f64, length: f64, min_size: f64, side: f64| {
        let padding = ((min_size * camera.pixel_ratio - length) / 2.0).max(0.0).round();
        let [from, to] =
            [start - padding, start + length + padding].map(|at| at.max(-edge).min(side + edge));
        (from, to - from)
    };
    let on_canvas = |place: Rect, min_size: f64| {
        let [x, y, rect_width, rect_height] = camera.device_rect(place);
        let ((x, rect_width), (y, rect_height)) =
            (span(x, rect_width, min_size, width), span(y, rect_height, min_size, height));
        [x, y, rect_width, rect_height]
    };
    context.clear_rect(0.0, 0.0, width, height);
    let [x, y, rect_width, rect_height] = on_canvas(camera.bounds(), 0.0);
    context.set_fill_style_str(DIM_COLOUR);
    context.fill_rect(x, y, rect_width, rect_height);

    // All borders are filled before any interior is cleared, so adjacent matches share one border.
    let highlighted = highlighted.filter(|place| places.contains(place));
    for (places, min_size, colour, thickness) in [
        (places, MIN_SIZE, BORDER_COLOUR, 2.0),
        (highlighted.as_slice(), MIN_HIGHLIGHTED_SIZE, "#fff", 4.0),
    ] {
        let border = (thickness * camera.pixel_ratio).round();
        context.set_fill_style_str(colour);
        for &place in places {
            let [x, y, rect_width, rect_height] = on_canvas(place, min_size);
            context.fill_rect(
                x - border,
                y - border,
                rect_width + 2.0 * border,
                rect_height + 2.0 * border,
            );
        }
        for &place in places {
            let [x, y, rect_width, rect_height] = on_canvas(place, min_size);
            context.clear_rect(x, y, rect_width, rect_height);
        }
    }
}
