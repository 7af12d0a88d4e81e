//! Mouse, touch and keyboard input, with one module for each gesture.

pub mod browse;
pub mod full_screen;
pub mod hover;
pub mod keys;
pub mod pointers;
mod tap;
pub mod wheel;

use web_sys::{Element, MouseEvent};

use super::logic::geometry::ScreenPoint;

/// Returns the position of an event relative to `element`. The coordinates are read by reflection
/// because `web_sys` rounds them to whole CSS pixels, each of which is several pixels on a phone.
pub fn position(event: &MouseEvent, element: &Element) -> ScreenPoint {
    let read = |name: &str| js_sys::Reflect::get(event, &name.into()).ok()?.as_f64();
    let bounds = element.get_bounding_client_rect();
    ScreenPoint::new(read("clientX").unwrap_or(0.0), read("clientY").unwrap_or(0.0))
        - ScreenPoint::new(bounds.left(), bounds.top())
}
