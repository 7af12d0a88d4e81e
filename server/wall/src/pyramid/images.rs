//! Renders images on demand, behind one size-limited cache.
//!
//! Identical concurrent requests share one render. Fair semaphores divide reading and drawing among
//! clients.

use std::{ops::Range, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow};
use bytes::Bytes;
use tilewall_base::{
    db::Db,
    fair::{self, FairSemaphore},
    jobs::{BatchHandler, Batcher, Job, Outcome, task::cpu_count},
    settings::MB,
    shared_error::SharedError,
};
use tilewall_pixels::PngStream;
use tilewall_shared::{
    api::{Picture, PictureId},
    colour::Colour,
    full::FullFile,
    grid::{ChunkId, TilePos},
    refusal::Refusal,
    status::Status,
};

use super::{draw::ChunkSource, history};
use crate::{
    OpenWall,
    packs::{
        full::StoredFile,
        index::{self, TileSlot},
        read::{self, TileData},
    },
    state::Generations,
};

/// The number of permits for renders whose source data is being read or is held in memory.
const READ_PERMITS: u64 = 32;
/// The number of read permits that a large render, such as a card or a whole picture, takes.
pub(super) const LARGE_RENDER_PERMITS: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ChunkFormat {
    Jpeg,
    /// A low-quality JPEG.
    Draft,
    Webp,
}

#[derive(Clone)]
pub struct EncodedImage {
    pub bytes: Bytes,
    /// The ETag, computed from the bytes so that it is the same on every node.
    pub tag: u64,
}

impl EncodedImage {
    pub fn new(bytes: impl Into<Bytes>) -> Self {
        let bytes = bytes.into();
        Self { tag: (bytes.len() as u64) << 32 | u64::from(crc32fast::hash(&bytes)), bytes }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum ImageKey {
    /// A chunk, with the background colour that it is drawn on.
    Chunk(ChunkId, ChunkFormat, Colour),
    Tile(TilePos),
    /// A picture's tiles as PNG. The position is its top-left tile, as in the next two.
    Picture(PictureId, TilePos),
    /// A rendition with this long side.
    Rendition(PictureId, TilePos, u32),
    FullFile(PictureId, TilePos, FullFile),
    /// A link card: a chunk that contains whatever it shows of the wall, and a hash of the rest.
    Card(Option<ChunkId>, u64),
    /// The wall's icon with this side. The other number is the version of the settings, as in `Cover`.
    Icon(u32, u64),
    Cover(u64),
    History(ChunkId),
}

impl ImageKey {
    fn generation(self, generations: &Generations) -> u32 {
        match self {
            Self::Chunk(chunk, ..) | Self::History(chunk) | Self::Card(Some(chunk), _) => {
                generations.of(chunk)
            }
            Self::Cover(_) | Self::Icon(..) | Self::Card(None, _) => 0,
            Self::Tile(at)
            | Self::Picture(_, at)
            | Self::Rendition(_, at, _)
            | Self::FullFile(_, at, _) => generations.of(at.chunk(0)),
        }
    }
}

#[derive(Clone)]
enum CacheValue {
    Image(EncodedImage),
    Tile(TileData),
}

impl CacheValue {
    fn weight(&self) -> u32 {
        /// The cache's own bookkeeping for each entry, in bytes.
        const OVERHEAD: usize = 512;
        let bytes = match self {
            Self::Image(EncodedImage { bytes, .. }) | Self::Tile(TileData::Intact(bytes)) => {
                bytes.len()
            }
            Self::Tile(_) => 0,
        };
        (OVERHEAD + bytes).try_into().unwrap_or(u32::MAX)
    }
}

pub struct ImageCache {
    pub(super) wall: Arc<OpenWall>,
    cache: moka::future::Cache<(ImageKey, u32), CacheValue>,
    lookups: Batcher<TileLookups>,
    reading: FairSemaphore,
    drawing: FairSemaphore,
    hits: metrics::Counter,
    misses: metrics::Counter,
}

impl ImageCache {
    pub fn new(wall: Arc<OpenWall>) -> Self {
        let cache = moka::future::Cache::builder()
            .max_capacity(wall.tuning().cache_mb * MB)
            .weigher(|_, entry: &CacheValue| entry.weight());
        Self {
            lookups: Batcher::start(wall.jobs(), TileLookups(wall.db().clone())),
            wall,
            cache: cache.build(),
            reading: FairSemaphore::new("reading", READ_PERMITS),
            drawing: FairSemaphore::for_cores("drawing", cpu_count()),
            hits: metrics::counter!("tilewall_cache_hits_total"),
            misses: metrics::counter!("tilewall_cache_misses_total"),
        }
    }

    pub async fn chunk(&self, chunk: ChunkId, format: ChunkFormat) -> Result<EncodedImage> {
        let background = self.wall.settings().background;
        let render = async move {
            let source = ChunkSource::read(&self.wall, chunk).await?;
            self.draw(move || {
                Ok(EncodedImage::new(match format {
                    ChunkFormat::Jpeg => source.pixels().to_jpeg(background.0),
                    ChunkFormat::Draft => source.pixels().to_draft_jpeg(background.0),
                    ChunkFormat::Webp => source.into_webp(),
                }))
            })
            .await
        };
        self.image(ImageKey::Chunk(chunk, format, background), 1, render).await
    }

    /// Returns the public tile at `at`.
    pub async fn tile(&self, at: TilePos) -> Result<TileData> {
        let render = async {
            let slot = self.lookups.submit(at).await?;
            Ok(CacheValue::Tile(match read::read_tiles(&self.wall, slot.as_slice()).await?.pop() {
                // Copy the bytes: a slice would keep the whole read alive, erased records included.
                Some(TileData::Intact(webp)) => TileData::Intact(Bytes::copy_from_slice(&webp)),
                other => other.unwrap_or(TileData::Erased),
            }))
        };
        let entry = self.get(ImageKey::Tile(at), 1, render).await?;
        let CacheValue::Tile(tile) = entry else { unreachable!("tiles are cached as tiles") };
        Ok(tile)
    }

    /// Renders a small picture's tiles as PNG. The caller must have checked that the client may see it.
    pub async fn picture(&self, picture: &Picture) -> Result<EncodedImage> {
        let render = async {
            let parts = read::read_picture(&self.wall, picture.id).await?.ok_or(Refusal::Erased)?;
            self.draw(move || Ok(EncodedImage::new(parts.decode()?.to_png()))).await
        };
        self.of_picture(
            picture,
            |corner| ImageKey::Picture(picture.id, corner),
            LARGE_RENDER_PERMITS,
            render,
        )
        .await
    }

    /// Renders an image of one picture. It is cached only if the picture is on the wall, where a
    /// takedown invalidates it.
    pub(super) async fn of_picture(
        &self,
        picture: &Picture,
        key: impl FnOnce(TilePos) -> ImageKey,
        permits: u64,
        render: impl Future<Output = Result<EncodedImage>> + Send,
    ) -> Result<EncodedImage> {
        let Some(place) = picture.rect().filter(|_| picture.status == Status::Placed) else {
            let _permit = self.reading.acquire_many(permits).await;
            return fair::with_priority(render).await;
        };
        self.image(key(place.origin()), permits, render).await
    }

    pub(super) async fn read_piece(&self, file: &StoredFile, index: usize) -> Result<Bytes> {
        let _permit = self.reading.acquire().await;
        fair::with_priority(file.read_piece(&self.wall, index)).await
    }

    /// Encodes `rows` of a large picture's tiles into `png`. Returns the new bytes and the encoder.
    pub(super) async fn encode_rows(
        &self,
        id: PictureId,
        rows: Range<u32>,
        mut png: PngStream,
    ) -> Result<(Vec<u8>, PngStream)> {
        let _permit = self.reading.acquire().await;
        let parts = fair::with_priority(read::read_rows(&self.wall, id, rows))
            .await?
            .ok_or(Refusal::Erased)?;
        self.draw(move || Ok((png.add_rows(&parts.decode()?)?, png))).await
    }

    /// Runs CPU-heavy `work` on a blocking thread, once the client has a drawing permit.
    pub async fn draw<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // The permit moves into the closure, which keeps running even if the request is dropped.
        let permit = self.drawing.acquire().await;
        metrics::counter!("tilewall_drawings_total").increment(1);
        fair::compute(move || (work(), permit).0).await?
    }

    /// Returns the wall's cover as JPEG, or `None` if it has no cover.
    pub async fn cover(&self) -> Result<Option<EncodedImage>> {
        let now = self.wall.live_settings.current();
        if now.cover.is_none() {
            return Ok(None);
        }
        let subject = ImageKey::Cover(now.number);
        let jpeg =
            move || Ok(EncodedImage::new(now.cover_pixels()?.context("no cover")?.to_jpeg()));
        self.image(subject, LARGE_RENDER_PERMITS, self.draw(jpeg)).await.map(Some)
    }

    pub async fn history(&self, chunk: ChunkId) -> Result<EncodedImage> {
        let map = history::map(self.wall.db(), chunk, |_| true);
        let render = async { Ok(EncodedImage::new(map.await?.to_bytes())) };
        self.image(ImageKey::History(chunk), LARGE_RENDER_PERMITS, render).await
    }

    pub(super) async fn image(
        &self,
        subject: ImageKey,
        permits: u64,
        render: impl Future<Output = Result<EncodedImage>> + Send,
    ) -> Result<EncodedImage> {
        let entry =
            self.get(subject, permits, async { render.await.map(CacheValue::Image) }).await?;
        let CacheValue::Image(image) = entry else { unreachable!("images are cached as images") };
        Ok(image)
    }

    async fn get(
        &self,
        subject: ImageKey,
        permits: u64,
        render: impl Future<Output = Result<CacheValue>> + Send,
    ) -> Result<CacheValue> {
        let key = || (subject, subject.generation(&self.wall.generations));
        if let Some(entry) = self.cache.get(&key()).await {
            self.hits.increment(1);
            return Ok(entry);
        }
        self.misses.increment(1);
        let cold = Box::pin(async {
            // Take the permits before joining a shared render. Otherwise this request could end up
            // waiting in another client's queue.
            let _permit = self.reading.acquire_many(permits).await;
            fair::with_priority(self.cache.try_get_with(key(), render)).await
        });
        cold.await.map_err(|error| anyhow!(SharedError(error)))
    }
}

/// Looks up the tiles of concurrent requests in one query.
struct TileLookups(Db);

impl BatchHandler for TileLookups {
    const NAME: &str = "tile lookups";
    const DELAY: Duration = Duration::ZERO;
    type Request = TilePos;
    type Response = Option<TileSlot>;

    async fn handle(&self, tiles: Vec<TilePos>) -> Result<Vec<Option<TileSlot>>> {
        index::public_at(&self.0, tiles).await
    }
}

/// The job that evicts stale images. No request can reach them, but they may hold erased pixels.
pub struct ImageCacheCleaner;

impl Job<ImageCache> for ImageCacheCleaner {
    const NAME: &str = "image cache";
    const INTERVAL: Duration = Duration::from_secs(5);

    async fn run(&self, images: &ImageCache) -> Result<Outcome> {
        let ImageCache { wall, cache, .. } = images;
        let is_stale = |&(subject, generation): &(ImageKey, u32)| {
            subject.generation(&wall.generations) != generation
        };
        let stale: Vec<_> = cache.iter().map(|(key, _)| *key).filter(is_stale).collect();
        for key in stale {
            cache.invalidate(&key).await;
        }
        cache.run_pending_tasks().await;
        metrics::gauge!("tilewall_cache_bytes").set(cache.weighted_size() as f64);
        Ok(Outcome::Idle)
    }
}
