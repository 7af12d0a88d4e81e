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
mod job;
mod jpeg;
mod scale;
mod svg;

use tilewall_shared::{
    crop::{Crop, Format, Pixels},
    grid::Size,
};

use self::{
    budget::Budget,
    child::Request,
    framing::Framing,
    job::{Cost, Job},
};
pub use self::{
    child::{CHILD_ARG, child_main},
    error::Error,
};
use crate::Raster;

/// A file that needs more is decoded by a child process too. An allocator holds on to what is freed
/// for a while, which would take the server far past its budget; a process that ends gives it all back.
const IN_PROCESS_BYTES: u64 = 16 << 20;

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
        let job = Job::open(file, framing, self.limits)?;
        match job.cost {
            Cost::Known(bytes) if bytes > self.limits.memory_bytes => {
                Err(Error::TooMuchMemory { limit: self.limits.memory_bytes })
            }
            Cost::Known(bytes @ ..=IN_PROCESS_BYTES) => {
                let _share = self.budget.take(bytes);
                job.run()
            }
            cost => {
                drop(job);
                let request = Request::new(file, framing, self.limits, cost);
                let _share = self.budget.take(request.memory_bytes);
                request.run(file)
            }
        }
    }
}
