//! Decides which chunks the camera needs, and in which order to fetch them.

use tilewall_shared::{framing::FRAMING, grid::Rect};

use super::{
    cache::{ChunkCache, ChunkSpec},
    camera::Camera,
    motion::Motion,
    patches::plan_patches,
    versions::ChunkVersions,
};

/// The backdrop is this many levels coarser than the view. One of its chunks covers several
/// screens, so one or two serve as the fallback during a long drag.
const BACKDROP_LEVELS: u8 = 3;

/// A viewer's cached chunks, together with the versions to request them with.
pub struct ChunkSet<Image, Request> {
    pub cache: ChunkCache<Image, Request>,
    pub versions: ChunkVersions,
    /// Whether the camera has moved since the wall last changed. The backdrop is prefetched only
    /// then, so that changes outside the view cause no requests while the camera is still.
    pub has_moved: bool,
    /// Whether magnified chunks must be lossless. They need not be under full pictures.
    pub needs_lossless: bool,
}

impl<Image, Request> Default for ChunkSet<Image, Request> {
    fn default() -> Self {
        Self {
            cache: ChunkCache::default(),
            versions: ChunkVersions::default(),
            has_moved: false,
            needs_lossless: true,
        }
    }
}

impl<Image, Request> ChunkSet<Image, Request> {
    pub fn invalidate(&mut self, area: Rect, version: u64) {
        self.versions.record_change(area, version);
        self.cache.invalidate(area);
        self.has_moved = false;
    }

    /// Returns whether every visible chunk is cached, up to date and of the required quality.
    pub fn is_view_loaded(&self, camera: Camera) -> bool {
        self.visible(camera).all(|spec| self.cache.satisfies(spec))
    }

    /// Returns the chunks to fetch, most urgent first. Views that a flight or a zoom only passes
    /// through are not fetched in full detail.
    pub fn needed(&self, camera: Camera, motion: Option<Motion>) -> Vec<ChunkSpec> {
        let mut needed = Vec::new();
        let goal = motion.map_or(camera, |motion| camera.with_pose(motion.to));
        // If the overview chunk is itself in view, it is added below, in the view's own quality.
        let overview = camera.overview_chunk();
        if camera.extent.has_chunk(overview)
            && goal.level() != overview.level
            && !self.can_defer_overview(goal)
        {
            needed.push(ChunkSpec { chunk: overview, lossless: false });
        }
        if motion.is_some_and(Motion::is_drift) {
            needed.extend(self.visible(camera));
        } else if motion.is_some_and(Motion::is_flight) {
            needed.extend(backdrop(camera));
        } else if goal.level() == camera.level() {
            needed.extend(self.visible(camera));
        }
        needed.extend(self.visible(goal));
        if self.has_moved && self.is_view_loaded(goal) {
            needed.extend(backdrop(goal));
        }
        needed
    }

    /// Returns whether the overview chunk can wait because the view already has fallbacks and is
    /// still loading. A requested overview is never deferred, since that would cancel its request.
    fn can_defer_overview(&self, camera: Camera) -> bool {
        let overview = camera.overview_chunk();
        let is_loaded = |chunk| self.cache.image(chunk).is_some();
        !is_loaded(overview)
            && !self.cache.is_requested(overview)
            && !self.is_view_loaded(camera)
            && !plan_patches(&camera.visible_chunks(camera.level()), &is_loaded).is_empty()
    }

    fn visible(&self, camera: Camera) -> impl Iterator<Item = ChunkSpec> {
        let lossless = self.needs_lossless && camera.magnification() >= FRAMING.crisp_magnification;
        let chunks = camera.visible_chunks(camera.level());
        chunks.into_iter().map(move |chunk| ChunkSpec { chunk, lossless })
    }
}

fn backdrop(camera: Camera) -> impl Iterator<Item = ChunkSpec> {
    let level = (camera.level() + BACKDROP_LEVELS).min(camera.overview_chunk().level);
    camera.visible_chunks(level).into_iter().map(|chunk| ChunkSpec { chunk, lossless: false })
}
