//! Makes a picture's renditions: still images of the whole picture, at the size that is asked for.
//! They come from the full picture if one is kept, and otherwise from the tiles.

use anyhow::Result;
use bytes::Bytes;
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::Picture,
    full::{FullFile, FullPicture, rendition_side},
    grid::TILE_PX,
    refusal::Refusal,
};

use super::images::{EncodedImage, ImageCache, ImageKey};
use crate::packs::{full::StoredFile, read};

/// The largest rendition that is scaled from a full picture on demand. For a larger one, the next
/// stored size is sent, since scaling would take more memory than the smaller download is worth.
const MAX_SCALED_SIDE: u32 = 1536;
/// The most pixels that are drawn from tiles at once: half the side of the largest picture, squared.
const MAX_DRAWN_PIXELS: u64 = 3200 * 3200;
/// A stored file of at most this many pieces is cached in memory, and a longer one is streamed.
const MAX_CACHED_PIECES: usize = 4;
/// The pixels in memory for which a render takes one read permit.
const PIXELS_PER_PERMIT: u64 = 1 << 18;

pub enum PictureImage {
    Encoded(EncodedImage),
    /// A file that is too long to hold in memory.
    Stored(StoredFile),
    /// The picture's tiles at their own size, which are too many to hold in memory.
    Tiles,
}

/// A picture's pixels as they were read, from which to draw something else.
pub(super) enum SourceImage {
    Encoded(Bytes),
    Decoded(Raster),
}

impl SourceImage {
    pub(super) fn decode(self) -> Result<Raster> {
        match self {
            Self::Encoded(bytes) => Ok(Raster::from_full_file(&bytes)?),
            Self::Decoded(pixels) => Ok(pixels),
        }
    }
}

/// The caller of these must have checked that the client may see the picture.
impl ImageCache {
    /// Returns one of the files of a picture's full picture.
    pub async fn full_file(&self, picture: &Picture, file: FullFile) -> Result<PictureImage> {
        let stored = StoredFile::find(self.wall.db(), picture.id, file).await?;
        if stored.piece_count() > MAX_CACHED_PIECES {
            return Ok(PictureImage::Stored(stored));
        }
        let read = async { Ok(EncodedImage::new(stored.read(&self.wall).await?)) };
        let key = |corner| ImageKey::FullFile(picture.id, corner, file);
        self.of_picture(picture, key, 1, read).await.map(PictureImage::Encoded)
    }

    /// Returns a rendition whose long side is at least `side`, if that much is kept, and under
    /// twice `side`.
    pub async fn rendition(&self, picture: &Picture, side: u32) -> Result<PictureImage> {
        match picture.full {
            Some(full) => self.rendition_of_full(picture, full, side).await,
            None => self.rendition_of_tiles(picture, side).await,
        }
    }

    async fn rendition_of_full(
        &self,
        picture: &Picture,
        full: FullPicture,
        side: u32,
    ) -> Result<PictureImage> {
        let ((file, (width, height)), rounded) =
            (full.still_of_at_least(side), rendition_side(side));
        // Saving under a fifth of the pixels would not repay the loss from encoding again.
        if 10 * width.max(height) <= 11 * rounded || rounded > MAX_SCALED_SIDE {
            return self.full_file(picture, file).await;
        }
        self.scaled_rendition(picture, side, rounded, u64::from(width) * u64::from(height)).await
    }

    async fn rendition_of_tiles(&self, picture: &Picture, side: u32) -> Result<PictureImage> {
        let halvings = tile_halvings(picture, side);
        let pixels = picture.size().tiles() * u64::from(TILE_PX >> halvings).pow(2);
        if pixels > MAX_DRAWN_PIXELS {
            return Ok(PictureImage::Tiles);
        }
        let drawn_side = picture.width.max(picture.height) * (TILE_PX >> halvings);
        self.scaled_rendition(picture, side, rendition_side(side).min(drawn_side), pixels).await
    }

    /// Reads the source for a request for `requested` pixels, and scales it to `side`.
    async fn scaled_rendition(
        &self,
        picture: &Picture,
        requested: u32,
        side: u32,
        pixels_in_memory: u64,
    ) -> Result<PictureImage> {
        let render = async {
            let source = self.read_source(picture, requested).await?;
            self.draw(move || Ok(EncodedImage::new(source.decode()?.to_rendition(side)?))).await
        };
        let key = |corner| ImageKey::Rendition(picture.id, corner, side);
        let permits = pixels_in_memory.div_ceil(PIXELS_PER_PERMIT);
        self.of_picture(picture, key, permits, render).await.map(PictureImage::Encoded)
    }

    /// Reads the smallest image of the picture whose long side is at least `side`, if that much is
    /// kept. The caller must hold read permits for it.
    pub(super) async fn read_source(&self, picture: &Picture, side: u32) -> Result<SourceImage> {
        if let Some(full) = picture.full {
            let file = full.still_of_at_least(side).0;
            let stored = StoredFile::find(self.wall.db(), picture.id, file).await?;
            return Ok(SourceImage::Encoded(stored.read(&self.wall).await?));
        }
        let halvings = tile_halvings(picture, side) as u8;
        let drawn = read::read_reduced(&self.wall, picture.id, picture.size(), halvings).await?;
        Ok(SourceImage::Decoded(drawn.ok_or(Refusal::Erased)?))
    }
}

/// Returns how often the picture's tiles can be halved and still have a long side of `side`.
fn tile_halvings(picture: &Picture, side: u32) -> u32 {
    let long_side = picture.width.max(picture.height) * TILE_PX;
    (long_side / side.min(long_side)).ilog2().min(TILE_PX.ilog2())
}
