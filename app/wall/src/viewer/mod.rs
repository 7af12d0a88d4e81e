//! The viewer: a `Copy` handle to the camera, its animation and the render loop, which gestures and
//! views share.

mod layers;
mod movement;
mod render;

use std::{cell::Cell, future::poll_fn, rc::Rc, task::Poll};

use gloo::{timers::callback::Timeout, utils::window};
use leptos::{html::Canvas, prelude::*, task::spawn_local};
use tilewall_shared::{
    api::{self, Change, Wall},
    grid::{ChunkId, Rect},
    history::Moment,
};

use super::{
    chunks::Chunks,
    layers::Layers,
    logic::{anchor::Anchor, camera::Camera, motion::Motion},
    source::DataSource,
};
use crate::{browser::prefers_reduced_motion, site::site};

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
}
