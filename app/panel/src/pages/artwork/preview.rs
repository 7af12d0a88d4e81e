//! A preview of the full wall, with the shape and the cover that are being edited.

use std::fmt::Write;

use leptos::prelude::*;
use tilewall_app_common::site::site;
use tilewall_app_logic::artwork::seams;
use tilewall_shared::{
    api::{Picture, Wall},
    cover::CoverBlend,
    grid::{Rect, Size},
};

use super::{map::Chunks, shape_draft::ShapeDraft};
use crate::{server::remote::RemoteData, words};

/// An empty wall that grows is previewed with this many pictures on each side.
const SAMPLE_PICTURES: u32 = 12;
/// With more pictures than this on a side, the lines between them would hide everything else.
const MAX_OUTLINED_PICTURES: u32 = 100;

#[component]
pub fn WallPreview(
    wall: Memo<Wall>,
    shape: ShapeDraft,
    strength: Signal<u8>,
    landmarks: RemoteData<Vec<Picture>>,
) -> impl IntoView {
    let frame = Memo::new(move |_| match (shape.possible_shape(), wall.get(), shape.picture()) {
        (Some(size), ..) => size,
        (None, wall, _) if wall.pictures > 0 => wall.extent(),
        (None, _, picture) => {
            Size::new(SAMPLE_PICTURES * picture.width, SAMPLE_PICTURES * picture.height)
        }
    });
    let view_box = move || format!("0 0 {} {}", frame.get().width, frame.get().height);
    let seams = move || {
        shape
            .possible_shape()
            .map(|size| seam_path(size, shape.picture()))
            .filter(|path| !path.is_empty())
    };
    let url = Memo::new(|_| site().cover.clone());
    let untinted = Memo::new(move |_| {
        let landmarks = landmarks.value.read();
        clip_path_without(landmarks.iter().flatten().filter_map(Picture::rect), frame.get())
    });
    let cover = move |url: String| {
        let blend = move || CoverBlend::full(strength.get());
        view! {
            <img class="cover hard-light" src=url.clone() alt="" style:clip-path=untinted style:opacity=move || blend().hard_light.to_string() />
            <img class="cover" src=url alt="" style:clip-path=untinted style:opacity=move || blend().normal.to_string() />
        }
    };
    let caption = move || {
        if shape.is_fixed.get() {
            words::PREVIEW_OF_FULL_WALL
        } else {
            words::PREVIEW_OF_GROWING_WALL
        }
        .get()
    };
    view! {
        <figure class="card stack close wall-preview">
            <div class="wall-map" role="img" aria-label=words::WALL_PREVIEW
                style=("--ratio", move || format!("{} / {}", frame.get().width, frame.get().height))>
                <svg viewBox=view_box preserveAspectRatio="none"><path class="places" d=move || grid_path(frame.get(), shape.picture()) /></svg>
                <Chunks wall shown=Signal::derive(move || frame.get().at_origin()) />
                {move || url.get().map(cover)}
                {move || seams().map(|path| view! { <svg viewBox=view_box preserveAspectRatio="none"><path class="seams" d=path /></svg> })}
            </div>
            <figcaption class="muted small">{caption}</figcaption>
        </figure>
    }
    .into_any()
}

/// Returns an SVG path of the lines between pictures.
fn grid_path(frame: Size, picture: Size) -> String {
    let mut path = String::new();
    if (frame.width / picture.width).max(frame.height / picture.height) > MAX_OUTLINED_PICTURES {
        return path;
    }
    let edges = |length, side| {
        seams::fill(length, side).flat_map(move |block| block.filled.step_by(side as usize))
    };
    edges(frame.width, picture.width).for_each(|x| _ = write!(path, "M{x} 0V{}", frame.height));
    edges(frame.height, picture.height).for_each(|y| _ = write!(path, "M0 {y}H{}", frame.width));
    path
}

/// Returns an SVG path of the strips that no picture fills.
fn seam_path(Size { width, height }: Size, picture: Size) -> String {
    let strips = |length, side| {
        seams::fill(length, side).map(|block| block.seam).filter(|seam| !seam.is_empty())
    };
    let mut path = String::new();
    strips(width, picture.width)
        .for_each(|x| _ = write!(path, "M{} 0H{}V{height}H{0}z", x.start, x.end));
    strips(height, picture.height)
        .for_each(|y| _ = write!(path, "M0 {}H{width}V{}H0z", y.start, y.end));
    path
}

/// Returns a CSS `clip-path` that keeps all of `frame` except the `holes`.
fn clip_path_without(holes: impl Iterator<Item = Rect>, frame: Size) -> String {
    let percent = |at: u32, all: u32| f64::from(at) * 100.0 / f64::from(all);
    // Each outline returns to the origin, so the lines that join them enclose nothing.
    let outline = |rect: Rect| {
        let [left, right] = [rect.x, rect.right()].map(|x| percent(x, frame.width));
        let [top, bottom] = [rect.y, rect.bottom()].map(|y| percent(y, frame.height));
        format!(
            ",{left}% {top}%,{right}% {top}%,{right}% {bottom}%,{left}% {bottom}%,{left}% {top}%,0 0"
        )
    };
    let outlines: String = holes.chain([frame.at_origin()]).map(outline).collect();
    format!("polygon(evenodd,0 0{outlines})")
}
