//! Encodes the images that the wall stores and serves, and decodes the stored ones.

mod webp;

use image::{ExtendedColorType, ImageEncoder, ImageFormat, codecs::png::PngEncoder};
use libjpeg_turbo_rs::{Encoder, PixelFormat, Subsampling};
use tilewall_shared::grid::TILE_PX;

use crate::Raster;

/// An image that the wall stored can no longer be decoded.
#[derive(Debug, thiserror::Error)]
#[error("a stored image is damaged: {0}")]
pub struct DamagedImage(#[from] image::ImageError);

/// libwebp could not encode an image. With valid sizes, the only cause is a lack of memory.
#[derive(Debug, thiserror::Error)]
#[error("an image could not be encoded: {0}")]
pub struct EncodeError(String);

impl From<webpx::At<webpx::Error>> for EncodeError {
    fn from(error: webpx::At<webpx::Error>) -> Self {
        Self(error.to_string())
    }
}

/// libwebp's quality setting, which for lossless images is the effort. More gains little.
pub(crate) const LOSSLESS_EFFORT: f32 = 20.0;

impl Raster {
    /// Encodes the image as lossless WebP.
    pub fn to_webp(&self) -> Vec<u8> {
        webp::encode(self)
    }

    /// Encodes the image as lossless WebP with libwebp. That is slower than [`Self::to_webp`], and
    /// several times smaller for large flat art, whose repeats and palette it finds.
    pub(crate) fn to_compact_webp(&self) -> Result<Vec<u8>, EncodeError> {
        let encoder = self.libwebp_encoder().lossless(true).quality(LOSSLESS_EFFORT).method(1);
        Ok(encoder.encode(webpx::Unstoppable)?)
    }

    pub(crate) fn to_lossy_webp(&self) -> Result<Vec<u8>, EncodeError> {
        Ok(self.libwebp_encoder().quality(85.0).method(2).encode(webpx::Unstoppable)?)
    }

    fn libwebp_encoder(&self) -> webpx::Encoder<'_> {
        webpx::Encoder::new_rgba(self.rgba(), self.width(), self.height())
    }

    /// Decodes one of the still images that the wall stored for a full picture.
    pub fn from_full_file(bytes: &[u8]) -> Result<Self, DamagedImage> {
        Self::from_stored(bytes, image::guess_format(bytes)?)
    }

    /// Decodes a stored tile or chunk. Untrusted files must go through [`crate::decode`] instead.
    pub fn from_webp(bytes: &[u8]) -> Result<Self, DamagedImage> {
        Self::from_stored(bytes, ImageFormat::WebP)
    }

    pub(crate) fn from_stored(bytes: &[u8], format: ImageFormat) -> Result<Self, DamagedImage> {
        let image = image::load_from_memory_with_format(bytes, format)?.into_rgba8();
        Ok(Self::from_rgba(image.width(), image.height(), image.into_raw()))
    }

    /// Decodes many stored tiles, faster than [`Self::from_webp`] would. Any image that the fast
    /// decoder cannot read falls back to that function.
    pub fn from_webp_tiles(tiles: &[&[u8]]) -> impl Iterator<Item = Result<Self, DamagedImage>> {
        webp::decode(tiles).zip(tiles).map(|(rgba, webp)| match rgba {
            Some(rgba) => Ok(Self::from_rgba(TILE_PX, TILE_PX, rgba)),
            None => Self::from_webp(webp),
        })
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        PngEncoder::new(&mut bytes)
            .write_image(self.rgba(), self.width(), self.height(), ExtendedColorType::Rgba8)
            .expect("a raster is within PNG's limits");
        bytes.shrink_to_fit();
        bytes
    }

    /// Encodes the image as JPEG on a background colour. Chroma is not subsampled, which keeps the
    /// edges between small pictures clean.
    pub fn to_jpeg(&self, background: [u8; 3]) -> Vec<u8> {
        self.flattened(background).encode_jpeg(85, Subsampling::S444)
    }

    /// Encodes a low-quality JPEG, which the viewer shows until the full-quality one has loaded.
    pub fn to_draft_jpeg(&self, background: [u8; 3]) -> Vec<u8> {
        self.flattened(background).encode_jpeg(40, Subsampling::S420)
    }

    /// Encodes an opaque image as JPEG, with the chroma subsampling that cameras use.
    pub(crate) fn to_photo_jpeg(&self, quality: u8) -> Vec<u8> {
        self.encode_jpeg(quality, Subsampling::S420)
    }

    fn encode_jpeg(&self, quality: u8, subsampling: Subsampling) -> Vec<u8> {
        let (width, height) = (self.width() as usize, self.height() as usize);
        let mut bytes = Encoder::new(self.rgba(), width, height, PixelFormat::Rgba)
            .quality(quality)
            .subsampling(subsampling)
            .encode()
            .expect("a raster is within JPEG's limits");
        bytes.shrink_to_fit();
        bytes
    }
}
