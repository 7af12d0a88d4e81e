//! Zooms and pans one picture in the full-screen view. Points are relative to the screen's centre.

use tilewall_shared::crop::Pixels;

use super::{geometry::ScreenPoint, pinch::Pinch};

/// A small picture is shown at most this many times its own size, until the visitor zooms in.
const MAX_ENLARGEMENT: f64 = 8.0;
/// Any picture can be zoomed this far, and a large one until its pixels are twice their own size.
const MIN_MAX_SCALE: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ImageZoom {
    screen: ScreenPoint,
    /// The picture's size in CSS pixels when it is not zoomed.
    fitted: ScreenPoint,
    max_scale: f64,
    scale: f64,
    /// The position of the picture's centre.
    pub offset: ScreenPoint,
}

impl ImageZoom {
    pub fn fitted((width, height): Pixels, screen: ScreenPoint) -> Self {
        let size = ScreenPoint::new(width.into(), height.into());
        let fit = (screen.x / size.x).min(screen.y / size.y).min(MAX_ENLARGEMENT);
        let max_scale = (2.0 / fit).max(MIN_MAX_SCALE);
        Self { screen, fitted: size * fit, max_scale, scale: 1.0, offset: ScreenPoint::default() }
    }

    pub fn size(self) -> ScreenPoint {
        self.fitted * self.scale
    }

    pub fn is_zoomed(self) -> bool {
        self.scale > 1.01
    }

    /// Moves the picture, but never so far that a gap opens at an edge of the screen.
    pub fn panned(self, by: ScreenPoint) -> Self {
        let (slack, to) = ((self.size() - self.screen) * 0.5, self.offset + by);
        let limit = |at: f64, slack: f64| at.min(slack.max(0.0)).max(-slack.max(0.0));
        Self { offset: ScreenPoint::new(limit(to.x, slack.x), limit(to.y, slack.y)), ..self }
    }

    /// Zooms by `factor`, keeping the point under `about` in place.
    pub fn zoomed(self, factor: f64, about: ScreenPoint) -> Self {
        let scale = (self.scale * factor).min(self.max_scale).max(1.0);
        Self { scale, ..self }.panned((self.offset - about) * (scale / self.scale - 1.0))
    }

    /// Zooms in on `about`, or back out if the picture is zoomed already.
    pub fn toggled(self, about: ScreenPoint) -> Self {
        self.zoomed(if self.is_zoomed() { 0.0 } else { MIN_MAX_SCALE }, about)
    }

    /// Returns the zoom after one finger has moved while the other stayed at `resting`.
    pub fn pinched(self, resting: ScreenPoint, from: ScreenPoint, to: ScreenPoint) -> Self {
        let Pinch { factor, centre, shift } = Pinch::new(resting, from, to);
        self.zoomed(factor, centre).panned(shift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_point_under_the_pointer_stays_and_the_picture_never_leaves_the_screen() {
        let fitted = ImageZoom::fitted((4000, 3000), ScreenPoint::new(800.0, 600.0));
        let about = ScreenPoint::new(200.0, -100.0);
        let zoomed = fitted.zoomed(2.0, about);
        assert_eq!((about - zoomed.offset) * 0.5, about);
        assert_eq!(
            zoomed.panned(ScreenPoint::new(9999.0, 9999.0)).offset,
            ScreenPoint::new(400.0, 300.0)
        );
        assert_eq!(zoomed.zoomed(99.0, about).size().x, 8000.0);
        assert_eq!(zoomed.toggled(about), fitted);
    }
}
