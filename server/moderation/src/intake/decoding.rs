//! Decodes uploads on blocking threads, sharing CPU and memory fairly among clients.

mod spool;

use std::sync::Arc;

use anyhow::Result;
use tilewall_base::{
    fair::{self, FairSemaphore, Permit},
    jobs::task::cpu_count,
    settings::MB,
};
use tilewall_pixels::{
    Raster,
    decode::{self, Cropping, Decoder, PictureRequest, Sizing},
};
use tilewall_shared::{
    crop::CropMode,
    grid::{Size, TILE_PX},
    refusal::Refusal,
};
use tilewall_wall::{
    OpenWall,
    pictures::{PreparedPicture, text::PictureText},
};

pub use self::spool::{Spool, SpooledFile};

/// The memory budget for files that have been read back from the spool.
const MAX_LOADED_BYTES: u64 = 100_000_000;
/// The memory budget for full pictures that are decoded and not yet stored. Each is in memory twice
/// while its pack is written.
const MAX_UNSTORED_BYTES: u64 = 40_000_000;
/// A preview's longest side in pixels: enough to zoom 8× into the largest public picture size.
const PREVIEW_SIDE: u32 = 2048;
/// The size above which an opaque preview is sent as JPEG, since PNG is too large for a phone.
const LOSSLESS_PREVIEW_PIXELS: u32 = 1 << 20;

pub fn decoder(wall: &OpenWall) -> Decoder {
    let limits = wall.settings().limits();
    Decoder::new(decode::DecodeLimits {
        file_bytes: limits.file_bytes,
        megapixels: limits.megapixels,
        memory_bytes: wall.tuning().decode_mb * MB,
    })
}

pub struct Decoding {
    pub spool: Spool,
    wall: Arc<OpenWall>,
    /// Permits reserved for the cropper's small PNGs, so that expensive files cannot delay them.
    quick_threads: FairSemaphore,
    threads: FairSemaphore,
    loaded: FairSemaphore,
    /// The decoding memory budget. It is enforced here because each file has its own decoder.
    memory: FairSemaphore,
    unstored: FairSemaphore,
}

impl Decoding {
    pub fn new(wall: Arc<OpenWall>) -> Self {
        Self {
            spool: Spool::default(),
            quick_threads: FairSemaphore::for_cores("quick decoding", cpu_count()),
            threads: FairSemaphore::for_cores("decoding", cpu_count()),
            loaded: FairSemaphore::new("loading", MAX_LOADED_BYTES),
            memory: FairSemaphore::new("decoding memory", wall.tuning().decode_mb * MB),
            unstored: FairSemaphore::new("storing", MAX_UNSTORED_BYTES),
            wall,
        }
    }

    /// Decodes a file into a picture. The caller must hold the permit until the picture is stored, so
    /// that a slow store holds up decoding instead of filling the memory.
    pub async fn prepare(
        &self,
        file: SpooledFile,
        request: PictureRequest,
        text: PictureText,
    ) -> Result<(PreparedPicture, Option<Permit>)> {
        let work = move |decoder: &Decoder, file: &[u8]| {
            let decoded = decoder.decode(file, request)?;
            Ok(PreparedPicture::with_full(
                &decoded.pixels,
                decoded.full,
                decoded.centred_digest,
                text,
            )
            .0)
        };
        let (prepared, _thread) = self.run(file, request, work).await?;
        let permit = match prepared.full {
            Some(full) => Some(self.unstored.acquire_many(full.bytes).await),
            None => None,
        };
        Ok((prepared, permit))
    }

    /// Re-encodes the whole image in a format that every browser reads. Returns the bytes and their
    /// media type.
    pub async fn preview(&self, file: SpooledFile) -> Result<(Vec<u8>, &'static str)> {
        let size = Sizing::Exact(Size::new(PREVIEW_SIDE / TILE_PX, PREVIEW_SIDE / TILE_PX));
        let like = PictureRequest::new(size, Cropping::Mode(CropMode::Centre));
        let work = |decoder: &Decoder, file: &[u8]| {
            Ok(encode_preview(&decoder.decode_whole(file, PREVIEW_SIDE)?))
        };
        Ok(self.run(file, like, work).await?.0)
    }

    /// Runs `work`, which needs as much memory as `request`. Also returns the permit of its thread.
    async fn run<T: Send + 'static>(
        &self,
        mut file: SpooledFile,
        request: PictureRequest,
        work: impl FnOnce(&Decoder, &[u8]) -> Result<T, decode::Error> + Send + 'static,
    ) -> Result<(T, Permit)> {
        let mut permits = Vec::new();
        if Decoder::is_small_png(file.in_memory()) {
            permits.push(self.quick_threads.acquire().await);
        } else {
            permits.push(self.threads.acquire().await);
            permits.push(self.loaded.acquire_many(file.size() as u64).await);
            let decoder = decoder(&self.wall);
            let measure =
                move || (file.load().map(|it| decoder.estimate_memory(it, request)), file, permits);
            let bytes;
            (bytes, file, permits) = fair::compute(measure).await?;
            permits.push(self.memory.acquire_many(bytes?).await);
        }
        let decoder = decoder(&self.wall);
        // The closure holds the permits until the work ends, even if the request is dropped first.
        fair::compute(move || {
            Ok((work(&decoder, file.load()?).map_err(to_refusal)?, permits.remove(0)))
        })
        .await?
    }
}

fn encode_preview(pixels: &Raster) -> (Vec<u8>, &'static str) {
    let is_large = pixels.width() * pixels.height() > LOSSLESS_PREVIEW_PIXELS;
    if is_large && pixels.view().is_opaque() {
        (pixels.to_jpeg([u8::MAX; 3]), "image/jpeg")
    } else {
        (pixels.to_png(), "image/png")
    }
}

fn to_refusal(error: decode::Error) -> anyhow::Error {
    if let decode::Error::NoChild(_) = error {
        tracing::error!(%error, "a file could not be decoded");
    }
    Refusal::from(error).into()
}
