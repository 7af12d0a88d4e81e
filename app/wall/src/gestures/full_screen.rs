//! Gestures in the full-screen view. Two fingers, the wheel or a double tap zoom the picture. A drag
//! pans a zoomed picture, and otherwise swipes to a neighbour or, downwards, closes the view.

use leptos::prelude::*;
use web_sys::{Event, HtmlElement, PointerEvent, WheelEvent};

use super::{
    position,
    tap::{DOUBLE_TAP_MS, DOUBLE_TAP_PX},
    wheel::zoom_factor,
};
use crate::{
    browser::listen,
    logic::{geometry::ScreenPoint, image_zoom::ImageZoom},
};

const MIN_SWIPE_PX: f64 = 56.0;
/// A pointer that moves less than this is tapping.
const MAX_TAP_PX: f64 = 8.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Previous,
    Next,
    Close,
    Tap,
}

#[derive(Default)]
struct Pointers {
    /// The id and the last position of each pressed pointer.
    down: Vec<(i32, ScreenPoint)>,
    /// Where the gesture began, or `None` once it has become a pinch.
    start: Option<ScreenPoint>,
    last_tap: Option<(ScreenPoint, f64)>,
}

/// `swipe` is set to how far the finger has moved while it is swiping.
pub fn attach(
    stage: &HtmlElement,
    zoom: RwSignal<ImageZoom>,
    swipe: RwSignal<Option<ScreenPoint>>,
    on_gesture: impl Fn(Gesture) + 'static,
) {
    let (state, element) =
        (StoredValue::new(Pointers::default()), StoredValue::new_local(stage.clone()));
    let from_centre = move |event: &web_sys::MouseEvent| {
        let stage = element.read_value();
        position(event, &stage)
            - ScreenPoint::new(stage.offset_width().into(), stage.offset_height().into()) * 0.5
    };
    listen(stage, "pointerdown", move |event: &PointerEvent| {
        if event.button() != 0 {
            return;
        }
        let (mut state, at) = (state.write_value(), from_centre(event));
        if event.is_primary() {
            state.down.clear();
        }
        state.start = state.down.is_empty().then_some(at);
        state.down.push((event.pointer_id(), at));
        swipe.set(None);
        _ = element.read_value().set_pointer_capture(event.pointer_id());
    });
    listen(stage, "pointermove", move |event: &PointerEvent| {
        let (mut state, to) = (state.write_value(), from_centre(event));
        let Some(index) = state.down.iter().position(|(id, _)| *id == event.pointer_id()) else {
            return;
        };
        let from = std::mem::replace(&mut state.down[index].1, to);
        match (&state.down[..], state.start) {
            ([_, _, ..], _) if index < 2 => {
                zoom.update(|zoom| *zoom = zoom.pinched(state.down[1 - index].1, from, to))
            }
            ([_], Some(start)) if !zoom.get_untracked().is_zoomed() => swipe.set(Some(to - start)),
            ([_], _) => zoom.update(|zoom| *zoom = zoom.panned(to - from)),
            _ => {}
        }
    });
    listen(stage, "pointerup", move |event: &PointerEvent| {
        let (at, time) = (from_centre(event), event.time_stamp());
        let (start, last_tap) = {
            let mut state = state.write_value();
            state.down.retain(|(id, _)| *id != event.pointer_id());
            (state.start.take(), state.last_tap.take())
        };
        swipe.set(None);
        let Some(moved) = start.map(|start| at - start) else { return };
        if moved.length() < MAX_TAP_PX {
            if last_tap.is_some_and(|(first, then)| {
                time - then < 1.5 * f64::from(DOUBLE_TAP_MS)
                    && (at - first).length() < DOUBLE_TAP_PX
            }) {
                zoom.update(|zoom| *zoom = zoom.toggled(at));
            } else {
                state.write_value().last_tap = Some((at, time));
            }
            on_gesture(Gesture::Tap);
        } else if !zoom.get_untracked().is_zoomed() {
            if moved.x.abs() > MIN_SWIPE_PX.max(moved.y.abs()) {
                on_gesture(if moved.x < 0.0 { Gesture::Next } else { Gesture::Previous });
            } else if moved.y > 2.0 * MIN_SWIPE_PX {
                on_gesture(Gesture::Close);
            }
        }
    });
    listen(stage, "pointercancel", move |_: &Event| {
        state.set_value(Pointers::default());
        swipe.set(None);
    });
    listen(stage, "wheel", move |event: &WheelEvent| {
        event.prevent_default();
        zoom.update(|zoom| *zoom = zoom.zoomed(zoom_factor(event), from_centre(event)));
    });
    // Safari zooms the page on a pinch whatever `touch-action` says.
    listen(stage, "gesturestart", Event::prevent_default);
}
