//! The formats that the wall itself writes.

mod huffman;
mod jpeg;
mod webp;

use std::io::Cursor;

use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader, codecs::png::PngEncoder};
use tilewall_shared::grid::TILE_PX;

use self::jpeg::Quality;
use crate::Raster;

/// Known as quality 85. With full-resolution colour, it keeps the edges of small pictures clean.
const FINE: Quality = Quality { percent: 30, halves_colour: false };
/// Known as quality 40. It takes about a quarter of the bytes.
const DRAFT: Quality = Quality { percent: 125, halves_colour: true };

/// Bytes that the wall stored are not an image any more.
#[derive(Debug, thiserror::Error)]
#[error("a stored image is damaged: {0}")]
pub struct Damaged(#[from] image::ImageError);

impl Raster {
    /// Lossless.
    pub fn to_webp(&self) -> Vec<u8> {
        webp::encode(self)
    }

    /// Reads a stored tile or chunk. Files from outside go through [`crate::decode`].
    pub fn from_webp(bytes: &[u8]) -> Result<Self, Damaged> {
        let image =
            ImageReader::with_format(Cursor::new(bytes), ImageFormat::WebP).decode()?.into_rgba8();
        Ok(Self::from_rgba(image.width(), image.height(), image.into_raw()))
    }

    /// The same for many tiles, and quicker.
    pub fn from_webps(tiles: &[&[u8]]) -> impl Iterator<Item = Result<Self, Damaged>> {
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

    pub fn to_jpeg(&self, background: [u8; 3]) -> Vec<u8> {
        jpeg::encode(self, background, FINE)
    }

    /// A coarse JPEG, to be shown until the better one has come.
    pub fn to_draft_jpeg(&self, background: [u8; 3]) -> Vec<u8> {
        jpeg::encode(self, background, DRAFT)
    }
}
