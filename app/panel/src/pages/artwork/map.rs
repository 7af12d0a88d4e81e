//! A map of the wall on which the admin drags a picture to where it will be pinned.

use leptos::{html, prelude::*};
use tilewall_app_common::site::site;
use tilewall_shared::{
    api::Wall,
    grid::{ChunkId, Rect, Size, TilePos},
};
use web_sys::PointerEvent;

use super::pin::PinRect;
use crate::words;

/// The map's maximum width: this multiple of the picture's longer side, or this many tiles if more.
const MAX_MAP_WIDTH: (u32, u32) = (10, 64);

/// Returns the area, in tiles, within which the picture can be dragged. A wall without a fixed
/// shape gets extra room to the right and below.
fn draggable_area(wall: Wall, picture: Rect) -> Size {
    let margin = picture.width.max(picture.height) + site().cell.max(4);
    let around = Size::new(wall.width + margin, wall.height + margin);
    site().shape.unwrap_or(around.max(Size::new(picture.right(), picture.bottom())))
}

/// Returns the part of `area` that the map shows, centred on the picture where possible.
fn viewport(area: Size, picture: Rect) -> Rect {
    let max_width = (MAX_MAP_WIDTH.0 * picture.width.max(picture.height)).max(MAX_MAP_WIDTH.1);
    let (width, height) = (area.width.min(max_width), area.height.min(max_width * 3 / 4));
    let start = |at: u32, side: u32, shown: u32, all: u32| {
        at.saturating_add(side / 2).saturating_sub(shown / 2).min(all - shown)
    };
    let x = start(picture.x, picture.width, width, area.width);
    Rect { x, y: start(picture.y, picture.height, height, area.height), width, height }
}

/// Returns the CSS `inset` value that positions `tiles` within the map's viewport.
fn inset(tiles: Rect, viewport: Rect) -> String {
    let percent =
        |to: u32, from: u32, all: u32| (f64::from(to) - f64::from(from)) * 100.0 / f64::from(all);
    let top = percent(tiles.y, viewport.y, viewport.height);
    let right = percent(viewport.right(), tiles.right(), viewport.width);
    let bottom = percent(viewport.bottom(), tiles.bottom(), viewport.height);
    let left = percent(tiles.x, viewport.x, viewport.width);
    format!("{top}% {right}% {bottom}% {left}%")
}

/// The images of the placed pictures, positioned within a map that shows the tiles `shown`.
#[component]
pub fn Chunks(wall: Memo<Wall>, shown: Signal<Rect>) -> impl IntoView {
    let chunks = move || {
        let (wall, shown) = (wall.get(), shown.get());
        let level = shown.size().levels().saturating_sub(2).min(wall.levels - 1);
        let image = move |chunk: ChunkId| {
            let url = format!("/chunks/{chunk}.webp?v={}", wall.version);
            view! { <div style:inset=inset(chunk.rect(), shown)><img src=url alt="" draggable="false" /></div> }
        };
        shown
            .chunks(level)
            .filter(|chunk| wall.extent().has_chunk(*chunk))
            .map(image)
            .collect_view()
    };
    chunks.into_any()
}

/// The map. `children` render the picture that is being pinned.
#[component]
pub fn PinMap(wall: Memo<Wall>, place: PinRect, children: Children) -> impl IntoView {
    let node = NodeRef::<html::Div>::new();
    // During a drag: the pointer's offset from the picture's corner, in tiles. The viewport stays
    // fixed while this is set.
    let drag_offset = RwSignal::new(None::<(f64, f64)>);
    let shown = Memo::new(move |before: Option<&Rect>| match before {
        Some(before) if drag_offset.read().is_some() => *before,
        _ => {
            drag_offset.track();
            viewport(draggable_area(wall.get(), place.get()), place.get())
        }
    });
    let tile_at = move |event: &PointerEvent| {
        let (bounds, shown) =
            (node.get_untracked()?.get_bounding_client_rect(), shown.get_untracked());
        let across = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        let down = (f64::from(event.client_y()) - bounds.top()) / bounds.height();
        let tile =
            |start: u32, fraction: f64, all: u32| f64::from(start) + fraction * f64::from(all);
        Some((tile(shown.x, across, shown.width), tile(shown.y, down, shown.height)))
    };
    let drag = move |event: PointerEvent| {
        let Some(((x, y), offset)) = tile_at(&event).zip(drag_offset.get_untracked()) else {
            return;
        };
        let (picture, shown) = untrack(|| (place.get(), shown.get()));
        let snap = |at: f64, start: u32, end: u32, side: u32| {
            let nearest = (at / f64::from(place.cell)).round() as u32;
            nearest.min(end.saturating_sub(side) / place.cell).max(start.div_ceil(place.cell))
        };
        place.x.set(snap(x - offset.0, shown.x, shown.right(), picture.width));
        place.y.set(snap(y - offset.1, shown.y, shown.bottom(), picture.height));
    };
    let start_drag = move |event: PointerEvent| {
        let Some(((x, y), node)) = tile_at(&event).zip(node.get_untracked()) else { return };
        _ = node.set_pointer_capture(event.pointer_id());
        let picture = untrack(|| place.get());
        drag_offset.set(Some(if picture.contains(TilePos { x: x as u32, y: y as u32 }) {
            (x - f64::from(picture.x), y - f64::from(picture.y))
        } else {
            (f64::from(picture.width) / 2.0, f64::from(picture.height) / 2.0)
        }));
        drag(event);
    };
    view! {
        <div class="wall-map pin-map" role="img" aria-label=words::PIN_MAP node_ref=node
            style=("--ratio", move || format!("{} / {}", shown.get().width, shown.get().height))
            style:background-color=|| site().background.clone()
            on:pointerdown=start_drag on:pointermove=drag on:lostpointercapture=move |_| drag_offset.set(None)>
            <Chunks wall shown=shown.into() />
            <div class="pinned" style:inset=move || inset(place.get(), shown.get())>{children()}</div>
        </div>
    }
    .into_any()
}
