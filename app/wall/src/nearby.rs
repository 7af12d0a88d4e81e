//! A cache of the pictures in parts of the wall, for hovering and for the overlays.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use tilewall_shared::{api::Picture, grid::ChunkId};

use crate::{effect, viewer::Viewer};

/// A chunk must be wanted for this long before its pictures are fetched.
const FETCH_DELAY_MS: u32 = 80;
/// The least time between two fetches for one chunk, however fast it changes.
const REFETCH_MS: u32 = 500;
const RETRY_MS: u32 = 3000;
/// Beyond this many chunks, those that are not wanted are dropped.
const MAX_CACHED_CHUNKS: usize = 32;

struct Entry {
    chunk: ChunkId,
    /// `None` until they have loaded, and after a failure, since one may have been taken down.
    pictures: Option<Vec<Picture>>,
    is_stale: bool,
    is_requested: bool,
}

#[derive(Clone, Copy)]
pub struct NearbyPictures {
    entries: StoredValue<Vec<Entry>>,
    loaded: Trigger,
}

impl NearbyPictures {
    /// Keeps the pictures of the `wanted` chunks loaded and up to date.
    pub fn new(viewer: Viewer, wanted: Memo<Vec<ChunkId>>) -> Self {
        let this = Self { entries: StoredValue::default(), loaded: Trigger::new() };
        let request_ended = Trigger::new();
        effect(move || {
            viewer.changes.track();
            for entry in this.entries.write_value().iter_mut() {
                entry.is_stale |= viewer.has_changed(entry.chunk.rect());
            }
            request_ended.notify();
        });
        effect(move || {
            request_ended.track();
            let (wanted_now, mut entries) = (wanted.read(), this.entries.write_value());
            // A stale entry would show a removed picture when its chunk comes back into view.
            let is_full = entries.len() > MAX_CACHED_CHUNKS;
            entries.retain(|it| {
                it.is_requested || wanted_now.contains(&it.chunk) || !(it.is_stale || is_full)
            });
            for &chunk in wanted_now.iter() {
                if entries.iter().all(|entry| entry.chunk != chunk) {
                    entries.push(Entry {
                        chunk,
                        pictures: None,
                        is_stale: true,
                        is_requested: false,
                    });
                }
            }
            for entry in entries.iter_mut().filter(|entry| entry.is_stale && !entry.is_requested) {
                entry.is_requested = true;
                let chunk = entry.chunk;
                viewer.spawn(async move {
                    TimeoutFuture::new(FETCH_DELAY_MS).await;
                    if wanted.read_untracked().contains(&chunk) {
                        this.fetch(viewer, chunk).await;
                    }
                    this.update(chunk, |entry| entry.is_requested = false);
                    request_ended.notify();
                });
            }
        });
        this
    }

    async fn fetch(self, viewer: Viewer, chunk: ChunkId) {
        self.update(chunk, |entry| entry.is_stale = false);
        let pictures = viewer.source.pictures_in(chunk.rect()).await.ok();
        let has_failed = pictures.is_none();
        self.update(chunk, |entry| {
            (entry.pictures, entry.is_stale) = (pictures, entry.is_stale || has_failed)
        });
        self.loaded.notify();
        TimeoutFuture::new(if has_failed { RETRY_MS } else { REFETCH_MS }).await;
    }

    fn update(self, chunk: ChunkId, change: impl FnOnce(&mut Entry)) {
        self.entries.write_value().iter_mut().find(|entry| entry.chunk == chunk).map(change);
    }

    /// Passes the loaded pictures of `chunks` to `read`, and subscribes to changes. A picture that
    /// spans several chunks is passed once for each.
    pub fn with<T>(self, chunks: &[ChunkId], read: impl FnOnce(Vec<&Picture>) -> T) -> T {
        self.loaded.track();
        let entries = self.entries.read_value();
        let entries = entries.iter().filter(|entry| chunks.contains(&entry.chunk));
        read(entries.flat_map(|entry| entry.pictures.iter().flatten()).collect())
    }
}
