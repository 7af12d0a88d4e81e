//! Fetches the chunks that the camera needs, and paints them.

use tilewall_shared::framing::FRAMING;
use tilewall_shared::grid::ChunkId;
use web_sys::{AbortController, HtmlCanvasElement};

use crate::{
    api::ApiError,
    logic::{camera::Camera, chunk_set::ChunkSet, motion::Motion, patches::plan_patches},
    painter,
    source::{Bitmap, DataSource},
};

pub type Chunks = ChunkSet<Bitmap, ChunkRequest>;

/// A request in flight. Dropping it aborts the request.
pub struct ChunkRequest(AbortController);

impl Drop for ChunkRequest {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Requests the chunks that the camera needs. If a chunk is throttled or backing off, returns the
/// time at which to call this function again. `on_result` is not called for a cancelled request.
pub fn fetch(
    chunks: &mut Chunks,
    camera: Camera,
    motion: Option<Motion>,
    now: f64,
    on_result: impl Fn(ChunkId, Result<Bitmap, ApiError>) + Copy + 'static,
) -> Option<f64> {
    let source = DataSource::for_page();
    let mut needed = chunks.needed(camera, motion);
    needed.iter_mut().for_each(|spec| spec.lossless |= source == DataSource::Export);
    chunks.cache.fetch_needed(&needed, now, |spec| {
        let controller = AbortController::new().expect("a browser has AbortController");
        let signal = controller.signal();
        let version = chunks.versions.version_of(spec.chunk);
        leptos::task::spawn_local(async move {
            let result = source.chunk(spec, version, Some(&signal)).await;
            if !signal.aborted() {
                on_result(spec.chunk, result);
            }
        });
        ChunkRequest(controller)
    })
}

/// Paints the visible chunks of `level`. If `only` is given, repaints just the areas that are drawn
/// from those chunks, and leaves the rest of the canvas unchanged.
pub fn paint(
    chunks: &mut Chunks,
    canvas: &HtmlCanvasElement,
    camera: Camera,
    level: u8,
    only: Option<&[ChunkId]>,
    now: f64,
) {
    if only.is_none() {
        painter::clear(canvas, camera);
    }
    // Tiles that wait for their full pictures are enlarged smoothly, as those will be.
    let is_crisp = chunks.needs_lossless && camera.magnification() >= FRAMING.crisp_magnification;
    let cache = &mut chunks.cache;
    let patches =
        plan_patches(&camera.visible_chunks(level), &|chunk| cache.image(chunk).is_some());
    for patch in patches {
        cache.touch(patch.source, now);
        if only.is_none_or(|only| only.contains(&patch.source))
            && let Some(image) = cache.image(patch.source)
        {
            painter::paint(canvas, camera, patch, &image.0, only.is_none(), is_crisp);
        }
    }
}
