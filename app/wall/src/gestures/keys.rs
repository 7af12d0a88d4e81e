//! Keyboard shortcuts for panning and zooming.

use gloo::utils::{document, window};
use web_sys::KeyboardEvent;

use crate::{
    browser::{is_typing, is_within, listen},
    logic::geometry::ScreenPoint,
    viewer::Viewer,
};

/// How far an arrow key pans, in CSS pixels. With Shift, it pans by most of a screen.
const PAN_STEP_PX: f64 = 96.0;

/// Returns whether a key press may be an app shortcut, and is not meant for the browser, a text
/// field or a dialog.
pub fn is_shortcut(event: &KeyboardEvent) -> bool {
    let has_modifier = event.ctrl_key() || event.meta_key() || event.alt_key();
    // The focus leaves a dialog when its focused button is hidden.
    let has_dialog = matches!(document().query_selector("dialog[open]"), Ok(Some(_)));
    !(has_modifier || event.default_prevented() || is_typing(event) || has_dialog)
}

/// Calls `handle` for each key press that may be a shortcut. If `handle` returns true, the key's
/// default action is prevented.
pub fn on_shortcut(handle: impl Fn(&str, &KeyboardEvent) -> bool + 'static) {
    listen(&window(), "keydown", move |event: &KeyboardEvent| {
        if is_shortcut(event) && handle(&event.key(), event) {
            event.prevent_default();
        }
    });
}

pub fn attach(viewer: Viewer) {
    on_shortcut(move |key, event| {
        let pan = |x: f64, y: f64| {
            let screen = viewer.current_camera().screen;
            let step = if event.shift_key() { screen.x.min(screen.y) * 0.8 } else { PAN_STEP_PX };
            viewer.ease(|camera| camera.panned(ScreenPoint::new(x, y) * step));
        };
        match key {
            // Inside a list, these keys scroll the list.
            "ArrowUp" | "ArrowDown" if is_within(event, ".listing") => return false,
            _ if is_within(event, ".gallery") => return false,
            "ArrowLeft" => pan(1.0, 0.0),
            "ArrowRight" => pan(-1.0, 0.0),
            "ArrowUp" => pan(0.0, 1.0),
            "ArrowDown" => pan(0.0, -1.0),
            "+" | "=" => viewer.zoom_by(2.0),
            "-" | "_" | "−" => viewer.zoom_by(0.5),
            "0" | "Home" => viewer.show_whole_wall(),
            _ => return false,
        }
        true
    });
}
