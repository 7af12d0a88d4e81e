//! The render loop, which fetches the chunks in view and paints them.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use tilewall_shared::grid::ChunkId;
use web_sys::HtmlCanvasElement;

use super::{Viewer, now, set_if_changed};
use crate::{
    api::ApiError,
    chunks,
    logic::{anchor::Anchor, camera::Camera},
    source::Bitmap,
};

/// How long a loaded chunk may wait to be painted together with others. Without a GPU, a frame
/// costs more than decoding a chunk, so a frame for each chunk would delay the rest.
const PAINT_BATCH_MS: u32 = 100;

impl Viewer {
    /// Adds a JPEG chunk that the page preloaded for the wall's current version.
    pub fn insert_preloaded(self, chunk: ChunkId, image: Bitmap, is_draft: bool) {
        self.state.write_value().chunks.cache.insert_preloaded(chunk, image, is_draft, now());
    }

    /// Paints the whole wall on another canvas.
    pub fn paint_overview(self, canvas: &HtmlCanvasElement, camera: Camera) {
        self.paint(canvas, camera, camera.overview_chunk().level, None);
    }

    fn paint(
        self,
        canvas: &HtmlCanvasElement,
        camera: Camera,
        level: u8,
        only: Option<&[ChunkId]>,
    ) {
        let (state, wall) =
            (&mut *self.state.write_value(), self.wall.get_untracked().unwrap_or_default());
        let has_layers = state.layers.is_visible(camera, wall);
        chunks::paint(
            &mut state.chunks,
            canvas,
            camera,
            level,
            only.filter(|_| !has_layers),
            now(),
        );
        state.layers.paint(canvas, camera, wall);
    }

    fn on_chunk_result(self, chunk: ChunkId, result: Result<Bitmap, ApiError>) {
        match &result {
            Err(error) if matches!(error.status, 0 | 502..=504) => self.set_reachable(false),
            Err(_) => {}
            Ok(_) => set_if_changed(self.is_unreachable, false),
        }
        self.state.write_value().chunks.cache.finish_request(chunk, result.ok(), now());
        if chunk == self.current_camera().overview_chunk() {
            self.overview_changed.notify();
        }
        if let Some(new_chunks) = &mut self.state.write_value().new_chunks {
            new_chunks.push(chunk);
        }
        if self.state.read_value().chunks.is_view_loaded(self.current_camera()) {
            return self.request_frame();
        }
        self.fetch();
        let frame = || Timeout::new(PAINT_BATCH_MS, move || self.request_frame());
        self.state.write_value().batch_timer.get_or_insert_with(frame);
    }

    pub(super) fn redraw(self) {
        self.state.write_value().new_chunks = None;
        self.request_frame();
    }

    /// Requests an animation frame unless one is pending. An idle viewer requests no frames.
    fn request_frame(self) {
        set_if_changed(self.is_settled, false);
        if !std::mem::replace(&mut self.state.write_value().frame_requested, true) {
            request_animation_frame(move || {
                if self.state.try_update_value(|state| state.frame_requested = false).is_some() {
                    self.draw();
                }
            });
        }
    }

    pub(super) fn draw(self) {
        let canvas = self.canvas.get_untracked().filter(|_| self.anchor() != Anchor::Pending);
        let Some(canvas) = canvas else { return };
        let (motion, now) = (self.state.read_value().motion, now());
        let animated_pose = motion.and_then(|motion| motion.pose(now));
        if let Some(motion) = motion {
            self.camera.set(self.current_camera().with_pose(animated_pose.unwrap_or(motion.to)));
            self.state.write_value().motion = animated_pose.and(Some(motion));
        }
        let camera = self.current_camera();
        self.fetch();
        let layers_loaded = self.fetch_layers();
        self.state.write_value().batch_timer = None;
        let new_chunks = self.state.write_value().new_chunks.replace(Vec::new());
        self.paint(&canvas, camera, camera.level(), new_chunks.as_deref());
        if animated_pose.is_some() {
            return self.redraw();
        }
        let loaded = layers_loaded && self.wall.read_untracked().is_some();
        set_if_changed(
            self.is_settled,
            loaded && self.state.read_value().chunks.is_view_loaded(camera),
        );
    }

    fn fetch(self) {
        let (camera, now) = (self.current_camera(), now());
        let state = &mut *self.state.write_value();
        let on_result = move |chunk, result| self.on_chunk_result(chunk, result);
        let retry_at = chunks::fetch(&mut state.chunks, camera, state.motion, now, on_result);
        state.retry_timer =
            retry_at.map(|at| Timeout::new((at - now) as u32 + 1, move || self.fetch()));
    }
}
