//! Fetches the data for the viewer's layers: the cover, the landmarks and the history maps.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use tilewall_shared::{
    api::{Picture, Site},
    framing::FRAMING,
    grid::{ChunkId, Rect},
    history::Moment,
};

use super::Viewer;
use crate::{
    api::ApiError,
    effect,
    logic::{anchor::Anchor, camera::Camera},
    site::site,
    source::with_retries,
};

/// The minimum time between fetches of one history map, which costs the server more than a chunk.
const MIN_MAP_REFETCH_MS: u32 = 700;
const RETRY_MS: u32 = 3500;

pub(super) fn max_zoom(site: &Site) -> f64 {
    if site.has_full_pictures { FRAMING.max_full_zoom } else { FRAMING.max_zoom }
}

impl Viewer {
    /// Returns whether the cover tints the wall for this camera.
    pub fn is_covered(self, camera: Camera) -> bool {
        crate::layers::cover_blend(camera, self.wall.get().unwrap_or_default()).is_some()
    }

    /// Sets the place of the open picture, which the cover does not tint.
    pub fn set_open_place(self, place: Option<Rect>) {
        if std::mem::replace(&mut self.state.write_value().layers.open_place, place) != place {
            self.redraw();
        }
    }

    pub fn set_needs_lossless(self, is_needed: bool) {
        if std::mem::replace(&mut self.state.write_value().chunks.needs_lossless, is_needed)
            != is_needed
        {
            self.redraw();
        }
    }

    /// Updates the viewer whenever an admin changes the wall's shape, cover or background.
    pub fn follow_site(self) {
        let mut before = None;
        effect(move || {
            let (site, before) = (site(), before.replace(site()));
            if before.as_ref().is_some_and(|before| before.background != site.background) {
                self.state.write_value().chunks.cache.invalidate(self.current_camera().bounds());
            }
            if before.as_ref().is_some_and(|before| before.shape != site.shape) {
                self.camera.update(|camera| camera.shape = site.shape.unwrap_or_default());
                if matches!(self.anchor(), Anchor::Home | Anchor::WholeWall) {
                    self.move_to_anchor(self.anchor(), true);
                }
            }
            if before.as_ref().is_some_and(|before| max_zoom(before) != max_zoom(&site)) {
                self.camera.update(|camera| camera.max_zoom = max_zoom(&site));
            }
            if before.is_none_or(|before| before.cover != site.cover) {
                self.state.write_value().layers.cover = None;
                if let Some(url) = site.cover.clone() {
                    self.spawn(self.fetch_cover(url));
                }
            }
            self.overview_changed.notify();
            self.redraw();
        });
    }

    /// Refetches the landmarks whenever the site reports a new list, or a landmark's tiles change.
    pub fn follow_landmarks(self) {
        let (latest_request, mut tag) = (StoredValue::new(0_u32), 0);
        effect(move || {
            self.changes.track();
            let is_touched = self
                .state
                .read_value()
                .layers
                .landmark_rects
                .iter()
                .any(|place| self.has_changed(*place));
            if std::mem::replace(&mut tag, site().landmarks) == tag && !is_touched {
                return;
            }
            *latest_request.write_value() += 1;
            let request = latest_request.get_value();
            self.spawn(async move {
                loop {
                    let response = with_retries(|| self.source.landmarks()).await;
                    if latest_request.get_value() != request {
                        return;
                    }
                    let is_final = response.as_ref().err().is_none_or(ApiError::is_missing);
                    // A failure clears the list, which may name a picture that was taken down.
                    let found = response.unwrap_or_default();
                    self.state.write_value().layers.landmark_rects =
                        found.iter().filter_map(Picture::rect).collect();
                    self.landmarks.set(found);
                    self.redraw();
                    if is_final {
                        return;
                    }
                    TimeoutFuture::new(RETRY_MS).await;
                }
            });
        });
    }

    async fn fetch_cover(self, url: String) {
        while site().cover.as_ref() == Some(&url) {
            match self.source.cover(&url).await {
                Ok(cover) if site().cover.as_ref() == Some(&url) => {
                    self.state.write_value().layers.cover = Some(cover);
                    self.overview_changed.notify();
                    return self.redraw();
                }
                _ => TimeoutFuture::new(RETRY_MS).await,
            }
        }
    }

    /// Shows the wall as it was at `moment`. `None` closes the timeline and shows the present.
    pub fn set_moment(self, moment: Option<Moment>) {
        if self.moment.get_untracked() != moment {
            self.moment.set(moment);
            self.state.write_value().layers.moment = moment;
            self.redraw();
        }
    }

    /// Returns the moments that the timeline can stop at, in order. The last is `Moment::NOW`.
    pub fn timeline_stops(self) -> Vec<Moment> {
        self.state.read_value().layers.maps.timeline_stops(&self.needed_maps())
    }

    fn needed_maps(self) -> Vec<ChunkId> {
        let wall = self.wall.get_untracked().filter(|wall| wall.pictures > 0);
        let needed = |wall| self.state.read_value().layers.needed_maps(self.final_camera(), wall);
        wall.map(needed).unwrap_or_default()
    }

    /// Requests the history maps that are missing or stale. Returns whether all layers are loaded.
    pub(super) fn fetch_layers(self) -> bool {
        let (needed, wall) = (self.needed_maps(), self.wall.get_untracked().unwrap_or_default());
        let state = &mut *self.state.write_value();
        state.layers.maps.evict_unneeded(&needed);
        let mut is_loaded = !state.layers.is_cover_missing(self.current_camera(), wall);
        for chunk in needed {
            let version = state.chunks.versions.version_of(chunk);
            is_loaded &= state.layers.maps.is_current(chunk, version);
            if state.layers.maps.begin_request(chunk, version) {
                self.spawn(self.fetch_map(chunk, version));
            }
        }
        is_loaded
    }

    async fn fetch_map(self, chunk: ChunkId, version: u64) {
        if let Ok(map) = with_retries(|| self.source.map(chunk, version)).await {
            self.state.write_value().layers.maps.insert(chunk, version, map);
            self.overview_changed.notify();
            self.redraw();
        }
        TimeoutFuture::new(MIN_MAP_REFETCH_MS).await;
        self.state.write_value().layers.maps.end_request(chunk);
        self.fetch_layers();
    }
}
