//! A single tap or click opens a picture, and a double tap zooms.

use gloo::timers::callback::Timeout;
use leptos::prelude::{Callable, Callback};

use crate::{logic::geometry::ScreenPoint, viewer::Viewer};

/// A tap takes effect after this delay, so that no panel opens under the second tap of a pair.
pub(super) const DOUBLE_TAP_MS: u32 = 250;
/// The maximum distance between the two taps of a double tap, in CSS pixels.
pub(super) const DOUBLE_TAP_PX: f64 = 40.0;

#[derive(Default)]
pub struct TapDetector {
    first_tap: Option<(ScreenPoint, f64)>,
    single_tap_timer: Option<Timeout>,
    is_second_tap: bool,
}

impl TapDetector {
    pub fn press(&mut self, at: ScreenPoint, time: f64) {
        self.single_tap_timer = None;
        self.is_second_tap = self.first_tap.take().is_some_and(|(first_tap, then)| {
            time - then <= DOUBLE_TAP_MS.into() && (at - first_tap).length() <= DOUBLE_TAP_PX
        });
    }

    /// Handles a pointer that was released without moving. With `zoom_out`, a double tap zooms out.
    pub fn tap(
        &mut self,
        viewer: Viewer,
        at: ScreenPoint,
        time: f64,
        zoom_out: bool,
        on_tap: Callback<ScreenPoint>,
    ) {
        if self.is_second_tap {
            viewer.ease(|camera| camera.zoomed(if zoom_out { 0.5 } else { 2.0 }, at));
        } else {
            self.first_tap = Some((at, time));
            self.single_tap_timer = Some(Timeout::new(DOUBLE_TAP_MS, move || on_tap.run(at)));
        }
    }
}
