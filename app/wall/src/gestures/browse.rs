//! Moves from the open picture to a neighbour, by arrow keys or a swipe in the details panel.

use leptos::prelude::*;
use web_sys::{HtmlElement, KeyboardEvent, PointerEvent};

use super::{keys::is_shortcut, position};
use crate::{
    browser::{is_within, listen},
    logic::neighbours::Direction,
};

/// The minimum horizontal distance of a swipe, in CSS pixels.
const MIN_SWIPE_PX: f64 = 48.0;

pub fn attach(panel: &HtmlElement, step: impl Fn(Direction) + Copy + 'static) {
    listen(panel, "keydown", move |event: &KeyboardEvent| {
        let direction = match &*event.key() {
            "ArrowLeft" => Direction::Left,
            "ArrowRight" => Direction::Right,
            "ArrowUp" => Direction::Up,
            "ArrowDown" => Direction::Down,
            _ => return,
        };
        if is_shortcut(event) && !event.shift_key() {
            event.prevent_default();
            step(direction);
        }
    });
    let (start, element) = (StoredValue::new(None), panel.clone());
    listen(panel, "pointerdown", move |event: &PointerEvent| {
        let can_swipe =
            event.pointer_type() != "mouse" && event.is_primary() && !is_within(event, "dialog");
        start.set_value(can_swipe.then(|| position(event, &element)));
    });
    let element = panel.clone();
    listen(panel, "pointerup", move |event: &PointerEvent| {
        let Some(start) = start.write_value().take() else { return };
        let moved = position(event, &element) - start;
        if moved.x.abs() > MIN_SWIPE_PX.max(2.0 * moved.y.abs()) {
            step(if moved.x < 0.0 { Direction::Right } else { Direction::Left });
        }
    });
}
