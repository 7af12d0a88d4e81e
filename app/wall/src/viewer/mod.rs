//! The viewer: a `Copy` handle to the camera, its animation and the render loop, which gestures and
//! views share.

mod layers;

use std::{cell::Cell, future::poll_fn, rc::Rc, task::Poll};

use gloo::{timers::callback::Timeout, utils::window};
use leptos::{html::Canvas, prelude::*, task::spawn_local};
use tilewall_shared::{
    api::{self, Change, Wall},
    grid::{ChunkId, Rect},
    history::Moment,
};
use web_sys::HtmlCanvasElement;

use super::{
    chunks::{self, Chunks},
    layers::Layers,
    logic::{
        anchor::Anchor,
        camera::{Camera, Pose},
        geometry::ScreenPoint,
        motion::Motion,
    },
    source::{Bitmap, DataSource},
};
use crate::{api::ApiError, browser::prefers_reduced_motion, site::site};

/// How long a loaded chunk may wait to be painted together with others. Without a GPU, a frame
/// costs more than decoding a chunk, so a frame for each chunk would delay the rest.
const PAINT_BATCH_MS: u32 = 100;

/// After this long without a result, the page says that it is still loading.
pub const SLOW_MS: u32 = 3000;

struct ViewerState {
    chunks: Chunks,
    layers: Layers,
    motion: Option<Motion>,
    anchor: Anchor,
    frame_requested: bool,
    /// The chunks loaded since the last frame, or `None` if the whole canvas must be repainted.
    new_chunks: Option<Vec<ChunkId>>,
    /// The timer that paints `new_chunks`. It starts when the first of them arrives.
    batch_timer: Option<Timeout>,
    /// The timer that fetches throttled or failed chunks.
    retry_timer: Option<Timeout>,
}

#[derive(Clone, Copy)]
pub struct Viewer {
    pub source: DataSource,
    pub canvas: NodeRef<Canvas>,
    pub camera: RwSignal<Camera>,
    /// The wall's extent and totals, or `None` until they have loaded.
    pub wall: RwSignal<Option<Wall>>,
    /// The changes in the latest update.
    pub changes: RwSignal<Vec<Change>>,
    /// Whether the camera is still, and everything visible is loaded and up to date.
    pub is_settled: RwSignal<bool>,
    pub is_unreachable: RwSignal<bool>,
    /// The number of requests that the visitor has been waiting on for a long time.
    pub slow_requests: RwSignal<u32>,
    /// Whether animations play. They start paused for a visitor who prefers reduced motion.
    pub is_playing: RwSignal<bool>,
    /// Whether an animation is in view, and large enough to play.
    pub has_animations: RwSignal<bool>,
    /// Whether a gallery hides the wall, which then needs no full pictures.
    pub is_hidden: RwSignal<bool>,
    /// The moment in history that is shown, or `None` while the timeline is closed.
    pub moment: RwSignal<Option<Moment>>,
    /// The featured pictures.
    pub landmarks: RwSignal<Vec<api::Picture>>,
    /// A trigger that fires when the overview chunk, the cover, a history map or a setting changes.
    pub overview_changed: Trigger,
    state: StoredValue<ViewerState, LocalStorage>,
}

pub fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

/// Sets a signal, but notifies its subscribers only if the value differs.
pub fn set_if_changed(signal: RwSignal<bool>, value: bool) {
    signal.maybe_update(|flag| std::mem::replace(flag, value) != value);
}

/// Returns whether any of the changes affects a tile in `place`.
pub fn is_touched(place: Rect, changes: &[Change]) -> bool {
    changes.iter().any(|change| change.area.intersection(place).is_some())
}

impl Viewer {
    pub fn new() -> Self {
        let state = ViewerState {
            chunks: Chunks { needs_lossless: !site().has_full_pictures, ..Chunks::default() },
            layers: Layers::default(),
            motion: None,
            anchor: Anchor::WholeWall,
            frame_requested: false,
            new_chunks: None,
            batch_timer: None,
            retry_timer: None,
        };
        Self {
            source: DataSource::for_page(),
            canvas: NodeRef::new(),
            camera: RwSignal::new(Camera {
                shape: site().shape.unwrap_or_default(),
                max_zoom: layers::max_zoom(&site()),
                ..Camera::default()
            }),
            wall: RwSignal::new(None),
            changes: RwSignal::default(),
            is_settled: RwSignal::new(false),
            is_unreachable: RwSignal::new(false),
            slow_requests: RwSignal::new(0),
            is_playing: RwSignal::new(!prefers_reduced_motion()),
            has_animations: RwSignal::new(false),
            is_hidden: RwSignal::new(false),
            moment: RwSignal::new(None),
            landmarks: RwSignal::default(),
            overview_changed: Trigger::new(),
            state: StoredValue::new_local(state),
        }
    }

    /// Spawns a task that stops running once the viewer has been removed from the page.
    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        let mut task = Box::pin(task);
        spawn_local(poll_fn(move |context| {
            if self.state.is_disposed() { Poll::Ready(()) } else { task.as_mut().poll(context) }
        }));
    }

    /// Runs a request that the visitor is waiting for, and counts it in `slow_requests` if it is slow.
    pub async fn report_if_slow<T>(self, request: impl Future<Output = T>) -> T {
        let is_slow = Rc::new(Cell::new(false));
        let flag = is_slow.clone();
        let timer = Timeout::new(SLOW_MS, move || {
            flag.set(true);
            self.slow_requests.try_update(|count| *count += 1);
        });
        let result = request.await;
        drop(timer);
        self.slow_requests.update(|count| *count -= u32::from(is_slow.get()));
        result
    }

    pub fn focus(self) {
        _ = self.canvas.try_get_untracked().flatten().map(|canvas| canvas.focus());
    }

    /// Returns the number of the latest known change, without subscribing to updates.
    pub fn version(self) -> Option<u64> {
        self.wall.get_untracked().map(|wall| wall.version)
    }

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

    pub fn apply_update(self, api::Update { wall, since, mut changes }: api::Update) {
        let before = self.wall.get_untracked();
        if before == Some(wall) {
            return;
        }
        self.camera.update(|camera| camera.extent = wall.extent());
        if before.is_some_and(|it| wall.version < it.version || self.source == DataSource::Export) {
            // The wall was restored from a backup or exported again, so any part of it may differ.
            self.state.write_value().chunks = Chunks::default();
            self.state.write_value().layers.maps = Default::default();
            self.state.write_value().chunks.versions.reset_to(wall.version);
            changes = vec![Change {
                version: wall.version,
                area: self.current_camera().bounds(),
                picture: None,
            }];
        } else if before.is_none_or(|before| since > before.version) {
            self.state.write_value().chunks.versions.reset_to(since);
        }
        for change in &changes {
            self.state.write_value().chunks.invalidate(change.area, change.version);
        }
        self.wall.set(Some(wall));
        match before {
            None => self.move_to_anchor(Anchor::WholeWall, false),
            Some(before) => {
                self.changes.set(changes);
                if matches!(self.anchor(), Anchor::Home | Anchor::WholeWall)
                    && before.extent() != wall.extent()
                {
                    self.move_to_anchor(self.anchor(), true);
                }
                self.redraw();
            }
        }
    }

    /// Adds a JPEG chunk that the page preloaded for the wall's current version.
    pub fn insert_preloaded(self, chunk: ChunkId, image: Bitmap, is_draft: bool) {
        self.state.write_value().chunks.cache.insert_preloaded(chunk, image, is_draft, now());
    }

    /// Returns whether the latest update changed any tile in `place`, and subscribes to updates.
    pub fn has_changed(self, place: Rect) -> bool {
        is_touched(place, &self.changes.read())
    }

    pub fn set_reachable(self, reachable: bool) {
        if reachable && self.is_unreachable.get_untracked() {
            self.state.write_value().chunks.cache.reset_backoff();
            self.redraw();
        }
        set_if_changed(self.is_unreachable, !reachable);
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

    fn redraw(self) {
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

    fn draw(self) {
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
