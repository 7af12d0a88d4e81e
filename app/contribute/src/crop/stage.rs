//! The stage: the canvas that shows the picture under the crop frame and the tile grid.

use gloo::utils::window;
use leptos::{html, prelude::*};
use tilewall_app_logic::contribute::{
    frame::{CropFrame, frame_bounds},
    plan::MAX_CANVAS_SIDE,
};
use tilewall_shared::{
    crop::{Area, CropMapping},
    grid::Size,
};

use super::{
    gestures,
    paint::repaint_on_change,
    player::{is_playing, player},
};
use crate::{
    browser::listen,
    draft::Draft,
    site::site,
    source::{SourceImage, canvas::Canvas},
    words,
};

/// The longest picture side, in tiles, for which the tile grid is drawn.
const MAX_GRID_SIDE: u32 = 4;

pub fn stage(draft: Draft) -> AnyView {
    let node = NodeRef::<html::Canvas>::new();
    draft.decode_selected();
    let resized = Trigger::new();
    listen(&window(), "resize", move |_: &web_sys::Event| resized.notify());
    Effect::new(move || {
        if let Some(element) = node.get() {
            gestures::attach(&element, draft);
            // Take focus, so that the keys work at once and a screen reader announces the cropper.
            _ = element.focus();
        }
    });
    let shown = RwSignal::new(Area::all((1, 1)));
    repaint_on_change(draft, node, move |canvas, source, frame| {
        resized.track();
        shown.set(paint(canvas, source, frame));
    });
    let is_crisp = move || draft.decoded.get().is_some_and(|it| it.source.mipmap.is_pixel_art);
    view! {
        <div class="picture-box stage-box" class:crisp=is_crisp class:stale=move || draft.decoded.read().is_none()>
            {player(draft, shown.into())}
            <canvas class="crop-stage" node_ref=node tabindex="0" role="application" aria-label=words::STAGE aria-describedby="stage-hint"></canvas>
        </div>
    }
    .into_any()
}

/// Returns the area of the rotated picture that the stage shows.
fn paint(canvas: &Canvas, source: &SourceImage, frame: CropFrame) -> Area {
    let (width, height) = (canvas.element.client_width(), canvas.element.client_height());
    let max_density = f64::from(MAX_CANVAS_SIDE) / f64::from(width.max(height));
    let density = window().device_pixel_ratio().min(max_density);
    let to_device_pixels = |length: i32| ((f64::from(length) * density) as u32).max(1);
    canvas.reset((to_device_pixels(width), to_device_pixels(height)));
    let all = Area::all(canvas.size());
    let (outline, window) = (frame_bounds((all.width, all.height), frame.size()), frame.window());

    let scale = window.width / outline.width;
    let (x, y) = (window.x - outline.x * scale, window.y - outline.y * scale);
    let view = Area { x, y, ..all.scaled(scale, scale) };
    // A playing animation shows through the canvas.
    if !is_playing(source)
        && let Some(cut) = CropMapping::new(frame.picture_size(), view, canvas.size())
    {
        source.mipmap.draw(canvas, frame.turn, cut);
    }
    paint_frame(canvas, frame, outline, density);
    view
}

/// Dims everything outside `outline`, and draws the tile grid inside it.
fn paint_frame(canvas: &Canvas, frame: CropFrame, outline: Area, density: f64) {
    let (context, all) = (&canvas.context, Area::all(canvas.size()));
    context.rect(0.0, 0.0, all.width, all.height);
    // The opposite winding direction cuts the frame out of the dimmed overlay.
    context.rect(outline.x + outline.width, outline.y, -outline.width, outline.height);
    context.set_fill_style_str("rgb(20 20 19 / 66%)");
    context.fill();

    context.begin_path();
    // A large picture gets only an outline, because a full grid would hide it. So does a cell.
    let grid = if frame.sizing.side <= MAX_GRID_SIDE && site().cell == 0 {
        frame.size()
    } else {
        Size::ONE
    };
    let cell = outline.scaled(1.0 / f64::from(grid.width), 1.0 / f64::from(grid.height));
    let (left, top) = (outline.x + 0.5, outline.y + 0.5);
    for column in 0..grid.width {
        context.rect(left + cell.width * f64::from(column), top, cell.width, outline.height);
    }
    for row in 0..grid.height {
        context.rect(left, top + cell.height * f64::from(row), outline.width, cell.height);
    }
    // A light line over a dark one is visible on any picture.
    for (colour, width) in [("rgb(0 0 0 / 25%)", 3.0), ("rgb(255 255 255 / 90%)", 1.0)] {
        context.set_stroke_style_str(colour);
        context.set_line_width(width * density);
        context.stroke();
    }
}
