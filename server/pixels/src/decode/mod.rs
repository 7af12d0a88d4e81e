//! Decodes untrusted image files into the pixels of a picture.
//!
//! The format is detected from the file's bytes. The header is checked against the limits, and
//! gives the amount of memory to reserve. The file is then decoded, cropped, converted to sRGB and
//! scaled.

mod bitmap;
mod budget;
mod channels;
mod child;
mod colour;
mod cut;
mod error;
mod formats;
mod job;
mod limits;
mod plan;
mod request;
mod scale;
mod sizing;

use tilewall_shared::{
    crop::{FileFormat, Timeline},
    taken::TakenAt,
};

use self::{budget::MemoryBudget, child::ChildRequest, job::DecodeCost, request::Target};
pub use self::{
    child::{CHILD_ARG, child_main},
    error::Error,
    limits::DecodeLimits,
    request::{Cropping, Decoded, Keep, PictureRequest},
    sizing::{BadSizing, Sizing, parse_side},
};
use crate::Raster;

/// A file that needs more memory than this is decoded in a child process. The allocator keeps freed
/// memory for a while, which would take the server far over its budget, whereas a process returns
/// all its memory when it exits.
const MAX_IN_PROCESS_BYTES: u64 = 16 << 20;

/// Decodes files within the given limits. Decoding blocks the thread, both for the work itself and
/// while it waits for memory.
pub struct Decoder {
    limits: DecodeLimits,
    budget: MemoryBudget,
}

impl Decoder {
    pub fn new(limits: DecodeLimits) -> Self {
        Self { limits, budget: MemoryBudget::new(limits.memory_bytes) }
    }

    /// Decodes a file into a picture's upright sRGB tiles, and its full picture if one is kept.
    pub fn decode(&self, file: &[u8], request: PictureRequest) -> Result<Decoded, Error> {
        let mut decoded = self.run(file, Target::Picture(request))?;
        if let Some(full) = &mut decoded.full {
            full.taken = TakenAt::from_file(file);
        }
        Ok(decoded)
    }

    /// Decodes a file without cropping, scaling it down if a side exceeds `longest_side` pixels.
    pub fn decode_whole(&self, file: &[u8], longest_side: u32) -> Result<Raster, Error> {
        Ok(self.run(file, Target::Whole(longest_side))?.pixels)
    }

    /// Returns whether the file is a still PNG of at most 256×256 pixels, such as the cropper uploads.
    /// These decode in milliseconds and need little memory.
    pub fn is_small_png(file: &[u8]) -> bool {
        let sides = file.get(16..24).filter(|_| FileFormat::detect(file) == Some(FileFormat::Png));
        sides.is_some_and(|sides| {
            sides.as_chunks().0.iter().all(|&side| u32::from_be_bytes(side) <= 256)
        }) && Timeline::of(file).is_none()
    }

    /// Estimates the bytes of memory that decoding the file will reserve. Returns 0 if
    /// the file's header is refused.
    pub fn estimate_memory(&self, file: &[u8], request: PictureRequest) -> u64 {
        let target = Target::Picture(request);
        formats::open(file, target, self.limits).map_or(0, |job| match job.cost {
            DecodeCost::Exact(bytes @ ..=MAX_IN_PROCESS_BYTES) => bytes,
            cost => ChildRequest::new(file, target, self.limits, cost).memory_bytes,
        })
    }

    fn run(&self, file: &[u8], target: Target) -> Result<Decoded, Error> {
        let job = formats::open(file, target, self.limits)?;
        match job.cost {
            DecodeCost::Exact(bytes) if bytes > self.limits.memory_bytes => {
                Err(Error::TooMuchMemory { limit: self.limits.memory_bytes })
            }
            DecodeCost::Exact(bytes @ ..=MAX_IN_PROCESS_BYTES) => {
                let _reservation = self.budget.reserve(bytes);
                job.run()
            }
            cost => {
                drop(job);
                let request = ChildRequest::new(file, target, self.limits, cost);
                let _reservation = self.budget.reserve(request.memory_bytes);
                request.run(file)
            }
        }
    }
}
