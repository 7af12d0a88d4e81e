//! The camera's animations. Times are in milliseconds.

use super::{
    camera::{Camera, Pose},
    geometry::ScreenPoint,
};

const EASE_MS: f64 = 220.0;
/// The time constant of inertial panning: the speed falls to 1/e in this time.
const FRICTION_MS: f64 = 280.0;
/// The parameter ρ of van Wijk and Nuij, which sets how far a flight zooms out to cross a distance.
/// Their user study favoured √2.
const RHO: f64 = std::f64::consts::SQRT_2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum MotionPath {
    /// A zoom about a fixed point, or a plain pan if the zoom does not change.
    Direct,
    /// A pan that slows down exponentially, as if by friction.
    Glide,
    /// A flight that zooms out, pans and zooms in: van Wijk and Nuij, "Smooth and efficient zooming
    /// and panning". `from` and `to` are the paper's r₀ and r₁.
    Arc { from: f64, to: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    from: Pose,
    pub to: Pose,
    path: MotionPath,
    start: f64,
    duration: f64,
    is_drift: bool,
}

impl Motion {
    /// Starts a short eased move, as for a key press or a notch of the wheel.
    pub fn ease(camera: Camera, to: Pose, now: f64) -> Self {
        let to = camera.with_pose(to).pose;
        Self {
            from: camera.pose,
            to,
            path: MotionPath::Direct,
            start: now,
            duration: EASE_MS,
            is_drift: false,
        }
    }

    /// Starts inertial panning after a drag. `velocity` is in CSS pixels per millisecond.
    pub fn glide(camera: Camera, velocity: ScreenPoint, now: f64) -> Self {
        let to = camera.panned(velocity * FRICTION_MS).pose;
        Self { path: MotionPath::Glide, duration: 4.0 * FRICTION_MS, ..Self::ease(camera, to, now) }
    }

    /// Starts a move of any distance, which zooms out on the way if the destination is far.
    pub fn flight(camera: Camera, to: Pose, now: f64) -> Self {
        let direct = Self::ease(camera, to, now);
        let side = camera.screen.x.max(camera.screen.y);
        let (from_width, to_width) = (side / direct.from.zoom, side / direct.to.zoom);
        let distance = (direct.to.centre - direct.from.centre).length();
        let (path, length) = if distance < from_width.max(to_width) / 1000.0 {
            (MotionPath::Direct, (to_width / from_width).ln().abs())
        } else {
            let (spread, reach) =
                (to_width * to_width - from_width * from_width, RHO * RHO * distance);
            let end = |width: f64, sign: f64| {
                -((spread + sign * reach * reach) / (2.0 * width * reach)).asinh()
            };
            let (from, to) = (end(from_width, 1.0), end(to_width, -1.0));
            (MotionPath::Arc { from, to }, to - from)
        };
        Self { path, duration: (350.0 + 180.0 * length).min(2000.0), ..direct }
    }

    /// Starts a slow move along the path of a flight.
    pub fn drift(camera: Camera, to: Pose, now: f64, duration: f64) -> Self {
        Self { duration, is_drift: true, ..Self::flight(camera, to, now) }
    }

    /// Returns whether the move is so slow that every view on the way must be sharp.
    pub fn is_drift(self) -> bool {
        self.is_drift
    }

    /// Returns whether this is a flight, which may cross areas that neither end of it shows.
    pub fn is_flight(self) -> bool {
        self.path != MotionPath::Glide && self.duration > EASE_MS
    }

    pub fn is_ease(self) -> bool {
        self.duration == EASE_MS
    }

    /// Returns the pose at time `now`, or `None` once the animation has ended.
    pub fn pose(self, now: f64) -> Option<Pose> {
        let time = ((now - self.start) / self.duration).max(0.0);
        if time >= 1.0 {
            return None;
        }
        let progress = match self.path {
            MotionPath::Glide => (1.0 - (-4.0 * time).exp()) / (1.0 - (-4.0_f64).exp()),
            _ if self.is_ease() => time * (2.0 - time),
            _ => time * time * (3.0 - 2.0 * time),
        };
        let (from, to) = (self.from, self.to);
        let (zoom, travelled) = if let MotionPath::Arc { from: first, to: last } = self.path {
            let at = first + (last - first) * progress;
            // This is (tanh at − tanh first) / (tanh last − tanh first), rearranged to avoid
            // floating-point cancellation.
            let travelled = (at - first).sinh() * last.cosh() / ((last - first).sinh() * at.cosh());
            (from.zoom * at.cosh() / first.cosh(), travelled)
        } else if (to.zoom / from.zoom - 1.0).abs() < 1e-6 {
            (to.zoom, progress)
        } else {
            let zoom = from.zoom * (to.zoom / from.zoom).powf(progress);
            (zoom, (1.0 - from.zoom / zoom) / (1.0 - from.zoom / to.zoom))
        };
        Some(Pose { centre: from.centre + (to.centre - from.centre) * travelled, zoom })
    }
}

#[cfg(test)]
mod tests {
    use super::{super::camera::tests::camera, *};

    #[test]
    fn a_flight_zooms_out_and_ends_at_its_destination() {
        let (from, to) = (camera(2.0, 3.0, 2000.0), camera(3100.0, 3000.0, 192.0));
        let flight = Motion::flight(from, to.pose, 0.0);
        assert_eq!(flight.pose(0.0), Some(from.pose));
        assert!(flight.pose(flight.duration / 2.0).unwrap().zoom < 2.0);
        let last = flight.pose(flight.duration - 0.01).unwrap();
        assert!((to.to_screen(last.centre) - to.screen_centre()).length() < 0.1);
        assert!((last.zoom - 192.0).abs() < 0.1);
        assert_eq!(flight.pose(flight.duration), None);
    }

    #[test]
    fn a_flight_to_where_the_camera_is_stays_there() {
        let here = camera(9.0, 9.0, 64.0);
        assert_eq!(Motion::flight(here, here.pose, 0.0).pose(100.0), Some(here.pose));
    }

    #[test]
    fn an_eased_zoom_keeps_its_focal_point_fixed() {
        let (from, pointer) = (camera(900.0, 900.0, 10.0), ScreenPoint::new(100.0, 100.0));
        let step = Motion::ease(from, from.zoomed(2.0, pointer).pose, 0.0);
        for now in [20.0, 100.0, 200.0] {
            let camera = from.with_pose(step.pose(now).unwrap());
            assert!((camera.to_screen(from.to_wall(pointer)) - pointer).length() < 1e-6);
        }
    }

    #[test]
    fn a_glide_starts_at_the_release_velocity() {
        let from = camera(900.0, 900.0, 64.0);
        let glide = Motion::glide(from, ScreenPoint::new(2.0, 0.0), 0.0);
        let moved = from.screen_centre() - from.to_screen(glide.pose(1.0).unwrap().centre);
        assert!((moved.x - 2.0).abs() < 0.1);
    }
}
