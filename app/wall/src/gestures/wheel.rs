//! The wheel and the trackpad zoom about the pointer. Horizontal scrolling pans.

use web_sys::{HtmlCanvasElement, WheelEvent};

use super::position;
use crate::{browser::listen, logic::geometry::ScreenPoint, viewer::Viewer};

/// Scrolling this many pixels halves or doubles the zoom: about two notches.
const SCROLL_TO_DOUBLE: f64 = 240.0;
/// The wheel delta of a trackpad pinch that doubles the zoom. Browsers report a pinch as a wheel
/// event with Control held and a delta of 100 × ln(scale).
const PINCH_TO_DOUBLE: f64 = 69.3;
/// A delta of at least this many pixels counts as a notch of a mouse wheel, and is animated.
/// Smaller deltas come from a trackpad, and are applied immediately.
const NOTCH_PX: f64 = 40.0;

/// Handles wheel events. An `embedded` wall lets the host page scroll until the canvas has focus.
pub fn attach(viewer: Viewer, canvas: &HtmlCanvasElement, embedded: bool) {
    let element = canvas.clone();
    listen(canvas, "wheel", move |event: &WheelEvent| {
        if embedded && !event.ctrl_key() && element.matches(":focus") != Ok(true) {
            return;
        }
        event.prevent_default();
        let delta = delta_in_pixels(event);
        if delta.x.abs() > 2.0 * delta.y.abs() {
            return viewer.jump(viewer.current_camera().panned(delta * -1.0).pose);
        }
        let (is_notch, factor) = (delta.y.abs() >= NOTCH_PX, zoom_factor(event));
        let about = position(event, &element);
        if is_notch || viewer.is_easing() {
            viewer.ease(|camera| camera.zoomed(factor, about));
        } else {
            viewer.jump(viewer.current_camera().zoomed(factor, about).pose);
        }
    });
}

fn delta_in_pixels(event: &WheelEvent) -> ScreenPoint {
    let unit = match event.delta_mode() {
        WheelEvent::DOM_DELTA_LINE => NOTCH_PX,
        WheelEvent::DOM_DELTA_PAGE => SCROLL_TO_DOUBLE,
        _ => 1.0,
    };
    ScreenPoint::new(event.delta_x(), event.delta_y()) * unit
}

pub(super) fn zoom_factor(event: &WheelEvent) -> f64 {
    let delta = delta_in_pixels(event).y;
    let is_pinch = event.ctrl_key() && delta.abs() < NOTCH_PX;
    (-delta / if is_pinch { PINCH_TO_DOUBLE } else { SCROLL_TO_DOUBLE }).clamp(-2.0, 2.0).exp2()
}
