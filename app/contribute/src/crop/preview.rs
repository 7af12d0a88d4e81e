//! Previews of everything that will be published: the tiles, and the full picture if one is kept.

use leptos::prelude::*;
use tilewall_app_logic::contribute::{frame::CropFrame, plan::KeepSettings};
use tilewall_shared::crop::{Area, CropMapping};

use super::{notes::notes, paint::repaint_on_change, player::player};
use crate::{
    draft::Draft,
    site::site,
    source::{SourceImage, canvas::Canvas},
    text::Text,
    words,
};

/// The longest side, in tiles, that gets a true-size preview. The stage suffices for larger ones.
const MAX_TRUE_SIZE_SIDE: u32 = 4;
const MAX_MAGNIFIED_SIDE: u32 = 2;
/// The long side of the full picture's canvas, which is about twice its size on screen.
const FULL_PREVIEW_SIDE: f64 = 704.0;

pub fn previews(draft: Draft) -> AnyView {
    let has_full = Memo::new(move |_| {
        let plan = draft
            .decoded
            .get()
            .map(|it| it.source.plan(draft.frame.get(), KeepSettings::of(&site())));
        plan.is_some_and(|plan| plan.full.is_some())
    });
    let is_up_to = move |side: u32| Memo::new(move |_| draft.frame.get().sizing.side <= side);
    let (is_small, is_tiny) = (is_up_to(MAX_TRUE_SIZE_SIDE), is_up_to(MAX_MAGNIFIED_SIDE));
    let tiles = move |class, label| preview(draft, class, label, CropFrame::window, paint_tiles);
    let has_cells = Memo::new(|_| site().cell > 0);
    let true_size = move || {
        let label = if has_cells.get() { words::ON_THE_WALL } else { words::TRUE_SIZE };
        is_small.get().then(|| tiles("true-size", label))
    };
    let enlarged = move || match has_full.get() {
        true => Some(preview(draft, "full", words::FULL_PICTURE, CropFrame::kept_area, paint_full)),
        false => is_tiny.get().then(|| tiles("magnified", words::MAGNIFIED)),
    };
    view! { <div class="previews">{true_size}{enlarged}{notes(draft)}</div> }.into_any()
}

/// Renders a preview of the part `shown` of the picture.
fn preview(
    draft: Draft,
    class: &'static str,
    label: Text,
    shown: fn(CropFrame) -> Area,
    paint: fn(&Canvas, &SourceImage, CropFrame),
) -> AnyView {
    let node = NodeRef::new();
    repaint_on_change(draft, node, paint);
    let is_crisp = move || draft.decoded.get().is_some_and(|it| it.source.mipmap.is_pixel_art);
    view! {
        <figure class=class>
            <figcaption>{label}</figcaption>
            <div class="picture-box" class:crisp=is_crisp>
                {player(draft, Signal::derive(move || shown(draft.frame.get())))}
                <canvas node_ref=node role="img" aria-label=label></canvas>
            </div>
        </figure>
    }
    .into_any()
}

fn paint_tiles(canvas: &Canvas, source: &SourceImage, frame: CropFrame) {
    // The size may have outgrown this preview just before the preview is unmounted.
    if frame.sizing.side <= MAX_TRUE_SIZE_SIDE {
        canvas.reset(frame.output_size());
        source.mipmap.render(canvas, frame.turn, frame.window());
    }
}

fn paint_full(canvas: &Canvas, source: &SourceImage, frame: CropFrame) {
    let area = frame.kept_area();
    let scale = FULL_PREVIEW_SIDE / area.width.max(area.height);
    let length = |length: f64| ((length * scale).round() as u32).max(1);
    canvas.reset((length(area.width), length(area.height)));
    source.mipmap.draw(
        canvas,
        frame.turn,
        CropMapping { from: area, at: (0, 0), size: canvas.size() },
    );
}
