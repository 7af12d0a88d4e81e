//! Turns a file from outside into the pixels of a picture.
//!
//! The format comes from the bytes. The header is checked against the limits and says how much
//! memory to wait for; then the file is decoded, and its crop is converted to sRGB and scaled.

mod av1;
mod bitmap;
mod budget;
mod child;
mod colour;
mod common;
mod error;
mod framing;
mod heif;
mod jpeg;
mod scale;
mod svg;

use std::panic::{AssertUnwindSafe, catch_unwind};

use image::ImageFormat;
use tilewall_shared::{
    crop::{Crop, Format, Pixels},
    grid::Size,
};

use self::{budget::Budget, framing::Framing};
pub use self::{
    child::{CHILD_ARG, child_main},
    error::Error,
};
use crate::Raster;

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Limits {
    pub file_bytes: u64,
    pub megapixels: u32,
    /// For all the files that are being decoded at one time, child processes included.
    pub memory_bytes: u64,
}

impl Limits {
    fn check_pixels(&self, (width, height): Pixels) -> Result<u64, Error> {
        match u64::from(width) * u64::from(height) {
            0 => Err(Error::damaged("it has no pixels")),
            pixels if pixels > u64::from(self.megapixels) * 1_000_000 => {
                Err(Error::TooManyPixels { width, height, limit: self.megapixels })
            }
            pixels => Ok(pixels),
        }
    }
}

/// Its methods block: on the work itself, and until there is memory for it.
pub struct Decoder {
    limits: Limits,
    budget: Budget,
}

impl Decoder {
    pub fn new(limits: Limits) -> Self {
        Self { limits, budget: Budget::new(limits.memory_bytes) }
    }

    /// The middle of the file, upright and in sRGB, scaled to that many tiles.
    pub fn decode(&self, file: &[u8], size: Size) -> Result<Raster, Error> {
        self.run(file, Framing::Centre(size))
    }

    /// Like [`Self::decode`], for the part that a contributor chose.
    pub fn decode_crop(&self, file: &[u8], size: Size, crop: Crop) -> Result<Raster, Error> {
        self.run(file, Framing::Chosen(size, crop))
    }

    /// All of the file, reduced if a side is longer than that many pixels.
    pub fn decode_whole(&self, file: &[u8], longest_side: u32) -> Result<Raster, Error> {
        self.run(file, Framing::Whole(longest_side))
    }

    /// Whether this is a small PNG, as the cropper sends: done in milliseconds, with little memory.
    pub fn is_quick(file: &[u8]) -> bool {
        let sides = file.get(16..24).filter(|_| Format::of(file) == Some(Format::Png));
        sides.is_some_and(|sides| {
            sides.as_chunks().0.iter().all(|&side| u32::from_be_bytes(side) <= 256)
        })
    }

    fn run(&self, file: &[u8], framing: Framing) -> Result<Raster, Error> {
        if file.len() as u64 > self.limits.file_bytes {
            return Err(Error::FileTooLarge { limit: self.limits.file_bytes });
        }
        let format = Format::of(file).ok_or(Error::NotAPicture)?;
        let common = |format| common::decode(self, file, format, framing);
        // Nothing that outlives the call is left half changed: the budget is returned on a drop.
        catch_unwind(AssertUnwindSafe(|| match format {
            Format::Jpeg => jpeg::decode(self, file, framing),
            Format::Png => common(ImageFormat::Png),
            Format::Gif => common(ImageFormat::Gif),
            Format::WebP => common(ImageFormat::WebP),
            Format::Bmp => common(ImageFormat::Bmp),
            Format::Ico => common(ImageFormat::Ico),
            Format::Tiff => common(ImageFormat::Tiff),
            Format::Unsupported(name) => Err(Error::Unsupported(name.into())),
            Format::Heif | Format::Svg => child::decode(self, file, format, framing),
        }))
        .unwrap_or_else(|_| Err(Error::damaged("its decoder gave up")))
    }
}
