//! Turns drags, pinches, the wheel and keys into changes of the crop frame.

use leptos::prelude::*;
use tilewall_app_logic::contribute::frame::{CropFrame, frame_bounds};
use tilewall_shared::crop::RotateFlip;
use web_sys::{HtmlElement, KeyboardEvent, PointerEvent, WheelEvent};

use crate::{browser::listen, draft::Draft};

/// A pointer must travel this many CSS pixels before it moves an untouched picture, so that a
/// shaky tap does not make the crop deliberate.
const TAP_SLOP: f64 = 4.0;

/// An offset from the frame's centre, in fractions of the frame's width and height.
type Point = (f64, f64);

pub fn attach(stage: &HtmlElement, draft: Draft) {
    attach_pointers(stage, draft);
    attach_wheel(stage, draft);
    listen(stage, "keydown", move |event: &KeyboardEvent| {
        if let Some(changed) = apply_key(draft.frame.get_untracked(), event) {
            event.prevent_default();
            draft.update_frame(|_| changed);
        }
    });
}

fn to_frame_point(stage: &HtmlElement, frame: CropFrame, (x, y): (f64, f64)) -> Point {
    let bounds = stage.get_bounding_client_rect();
    let outline = frame_bounds((bounds.width(), bounds.height()), frame.size());
    (
        (x - bounds.x() - outline.x) / outline.width - 0.5,
        (y - bounds.y() - outline.y) / outline.height - 0.5,
    )
}

/// Pans with one pointer. Two pointers zoom about their midpoint and pan as the midpoint moves.
fn attach_pointers(stage: &HtmlElement, draft: Draft) {
    let pressed = StoredValue::new(Vec::<(i32, (f64, f64))>::new());
    for name in ["pointerdown", "pointermove", "pointerup", "pointercancel"] {
        let element = stage.clone();
        listen(stage, name, move |event: &PointerEvent| {
            let (id, now): (_, (f64, f64)) =
                (event.pointer_id(), (event.client_x().into(), event.client_y().into()));
            let mut pressed = pressed.write_value();
            let before =
                pressed.iter().position(|(other, _)| *other == id).map(|at| pressed.remove(at).1);
            let is_tap = |(x, y): (f64, f64)| {
                f64::max((now.0 - x).abs(), (now.1 - y).abs()) < TAP_SLOP
                    && !draft.frame.get_untracked().is_deliberate()
            };
            match (name, before) {
                ("pointermove", Some(before)) if is_tap(before) => {
                    return pressed.push((id, before));
                }
                ("pointerdown", _) if event.button() == 0 => _ = element.set_pointer_capture(id),
                ("pointermove", Some(before)) => draft.update_frame(|frame| {
                    let place = |point| to_frame_point(&element, frame, point);
                    let (from, to) = (place(before), place(now));
                    let Some(&(_, other)) = pressed.first() else {
                        return frame.moved(to.0 - from.0, to.1 - from.1);
                    };
                    let squared_distance = |(x, y): (f64, f64)| {
                        (x - other.0) * (x - other.0) + (y - other.1) * (y - other.1)
                    };
                    let (other, spread) = (
                        place(other),
                        squared_distance(now).max(1.0) / squared_distance(before).max(1.0),
                    );
                    frame
                        .zoomed(spread.sqrt(), ((from.0 + other.0) / 2.0, (from.1 + other.1) / 2.0))
                        .moved((to.0 - from.0) / 2.0, (to.1 - from.1) / 2.0)
                }),
                _ => return,
            }
            pressed.push((id, now));
        });
    }
}

fn attach_wheel(stage: &HtmlElement, draft: Draft) {
    let element = stage.clone();
    listen(stage, "wheel", move |event: &WheelEvent| {
        event.prevent_default();
        let in_lines = event.delta_mode() != WheelEvent::DOM_DELTA_PIXEL;
        let pixels = event.delta_y() * if in_lines { 30.0 } else { 1.0 };
        // A touchpad pinch arrives as small wheel steps with Ctrl held.
        let step = (pixels * if event.ctrl_key() { 0.01 } else { 0.0015 }).clamp(-0.3, 0.3);
        let pointer = (event.client_x().into(), event.client_y().into());
        draft.update_frame(|frame| {
            frame.zoomed((-step).exp(), to_frame_point(&element, frame, pointer))
        });
    });
}

fn apply_key(frame: CropFrame, event: &KeyboardEvent) -> Option<CropFrame> {
    if event.ctrl_key() || event.meta_key() || event.alt_key() {
        return None;
    }
    // Move by at least one picture pixel, or a key press would seem to do nothing.
    let step: f64 = if event.shift_key() { 0.2 } else { 0.02 };
    let window = frame.window();
    let (dx, dy) = (step.max(1.0 / window.width), step.max(1.0 / window.height));
    Some(match event.key().as_str() {
        "ArrowLeft" => frame.moved(-dx, 0.0),
        "ArrowRight" => frame.moved(dx, 0.0),
        "ArrowUp" => frame.moved(0.0, -dy),
        "ArrowDown" => frame.moved(0.0, dy),
        "+" | "=" => frame.zoomed(1.1, (0.0, 0.0)),
        "-" | "_" => frame.zoomed(1.0 / 1.1, (0.0, 0.0)),
        "r" => frame.turned(RotateFlip::CLOCKWISE),
        "R" => frame.turned(RotateFlip::ANTICLOCKWISE),
        "f" => frame.turned(RotateFlip::FLIP_HORIZONTAL),
        "F" => frame.turned(RotateFlip::FLIP_VERTICAL),
        "0" => frame.filled(),
        _ => return None,
    })
}
