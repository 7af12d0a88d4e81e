//! Moves the viewer's camera, at once or with an animation.

use leptos::prelude::*;

use super::{Viewer, now};
use crate::{
    browser::prefers_reduced_motion,
    logic::{
        anchor::Anchor,
        camera::{Camera, Pose},
        geometry::ScreenPoint,
        motion::Motion,
    },
    site::site,
};

impl Viewer {
    /// Returns the camera without subscribing to its signal.
    pub fn current_camera(self) -> Camera {
        self.camera.get_untracked()
    }

    /// Returns the camera as it will be when the current animation has ended.
    pub fn final_camera(self) -> Camera {
        self.state
            .read_value()
            .motion
            .map_or(self.current_camera(), |motion| self.current_camera().with_pose(motion.to))
    }

    pub fn anchor(self) -> Anchor {
        self.state.read_value().anchor
    }

    pub fn set_anchor(self, anchor: Anchor) {
        self.state.write_value().anchor = anchor;
    }

    /// Stops any animation. Returns whether there was one.
    pub fn stop(self) -> bool {
        let moving = self.state.read_value().motion.is_some();
        if moving {
            self.jump(self.current_camera().pose);
        }
        moving
    }

    pub fn jump(self, pose: Pose) {
        self.set_pose(pose, Anchor::Free);
    }

    pub fn fly(self, pose: Pose) {
        self.animate(Motion::flight(self.current_camera(), pose, now()), Anchor::Free);
    }

    /// Moves the camera to show `anchor`, and keeps it anchored there.
    pub fn move_to_anchor(self, anchor: Anchor, animated: bool) {
        let pose = self.pose_for(anchor).unwrap_or(self.current_camera().pose);
        if animated {
            self.animate(Motion::flight(self.current_camera(), pose, now()), anchor);
        } else {
            self.set_pose(pose, anchor);
        }
    }

    /// Moves the camera slowly to show `anchor`.
    pub fn drift(self, anchor: Anchor, duration_ms: f64) {
        if let Some(pose) = self.pose_for(anchor).filter(|to| *to != self.current_camera().pose) {
            self.animate(Motion::drift(self.current_camera(), pose, now(), duration_ms), anchor);
        }
    }

    pub fn show_whole_wall(self) {
        self.move_to_anchor(Anchor::WholeWall, true);
    }

    pub fn pose_for(self, anchor: Anchor) -> Option<Pose> {
        let wall = self.wall.get_untracked().unwrap_or_default();
        anchor.pose(self.current_camera(), wall, untrack(site).cover.is_some())
    }

    fn set_pose(self, pose: Pose, anchor: Anchor) {
        self.camera.set(self.current_camera().with_pose(pose));
        self.set_motion(None, anchor);
    }

    pub fn is_easing(self) -> bool {
        self.state.read_value().motion.is_some_and(Motion::is_ease)
    }

    /// Starts a short animated move. Moves in quick succession add up.
    pub fn ease(self, movement: impl FnOnce(Camera) -> Camera) {
        let to =
            movement(if self.is_easing() { self.final_camera() } else { self.current_camera() });
        self.animate(Motion::ease(self.current_camera(), to.pose, now()), Anchor::Free);
    }

    pub fn zoom_by(self, factor: f64) {
        self.ease(|camera| camera.zoomed(factor, camera.screen_centre()));
    }

    pub fn glide(self, velocity: ScreenPoint) {
        if !prefers_reduced_motion() {
            self.set_motion(
                Some(Motion::glide(self.current_camera(), velocity, now())),
                Anchor::Free,
            );
        }
    }

    fn animate(self, motion: Motion, anchor: Anchor) {
        if prefers_reduced_motion() {
            self.set_pose(motion.to, anchor);
        } else {
            self.set_motion(Some(motion), anchor);
        }
    }

    fn set_motion(self, motion: Option<Motion>, anchor: Anchor) {
        self.state.update_value(|state| {
            (state.motion, state.anchor, state.chunks.has_moved) = (motion, anchor, true);
        });
        self.redraw();
    }

    /// Resizes the canvas and repaints it immediately, since resizing clears a canvas.
    pub fn resize(self, screen: ScreenPoint, pixel_ratio: f64) {
        let (before, anchor) = (self.current_camera(), self.anchor());
        self.camera.set(Camera { screen, pixel_ratio, ..before }.with_pose(before.pose));
        if self.current_camera() != before && self.pose_for(anchor).is_some() {
            let is_animating = self.state.read_value().motion.is_some();
            self.move_to_anchor(anchor, is_animating);
        }
        self.state.write_value().new_chunks = None;
        self.draw();
    }
}
