//! Pinch to zoom: the part of the wall between two fingers stays between them.

use super::{camera::Camera, geometry::ScreenPoint};

/// One step of a pinch: a zoom by `factor` around `centre`, and then a pan by `shift`.
pub(super) struct Pinch {
    pub factor: f64,
    pub centre: ScreenPoint,
    pub shift: ScreenPoint,
}

impl Pinch {
    pub(super) fn new(resting: ScreenPoint, from: ScreenPoint, to: ScreenPoint) -> Self {
        let span = |finger: ScreenPoint| (finger - resting).length().max(1.0);
        Self {
            factor: span(to) / span(from),
            centre: (resting + from) * 0.5,
            shift: (to - from) * 0.5,
        }
    }
}

/// Returns the camera after one finger has moved while the other stayed at `resting`.
pub fn pinched(camera: Camera, resting: ScreenPoint, from: ScreenPoint, to: ScreenPoint) -> Camera {
    let Pinch { factor, centre, shift } = Pinch::new(resting, from, to);
    camera.zoomed(factor, centre).panned(shift)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wall::camera::tests::camera;

    #[test]
    fn the_wall_stays_under_both_fingers() {
        let before = camera(500.0, 500.0, 20.0);
        let [resting, from, to] = [100.0, 200.0, 400.0].map(|x| ScreenPoint::new(x, 300.0));
        let after = pinched(before, resting, from, to);
        assert!((after.to_screen(before.to_wall(resting)) - resting).length() < 1e-6);
        assert!((after.to_screen(before.to_wall(from)) - to).length() < 1e-6);
    }
}
