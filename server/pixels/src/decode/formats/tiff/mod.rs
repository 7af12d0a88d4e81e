//! Decodes TIFF, and the previews that cameras embed in TIFF-based raw files.
//!
//! The `tiff` crate parses the tags and decompresses the data. It supports few pixel formats, so it
//! is only used to get uninterpreted samples, which [`colours`] converts.

mod blocks;
mod colours;
mod fax;
mod page;

use tiff::{TiffError, tags::CompressionMethod};

use self::{colours::PixelFormat, page::TiffImage};
use super::jpeg;
use crate::decode::{
    error::Error,
    job::{DecodeCost, DecodeJob, METADATA_BYTES, TIMEOUT_SECONDS},
    limits::DecodeLimits,
    plan::SourceKind,
    request::Target,
};

pub(crate) fn open(
    file: &[u8],
    target: Target,
    limits: DecodeLimits,
) -> Result<DecodeJob<'_>, Error> {
    let (page, turn) = match page::choose_image(file)? {
        (TiffImage::Jpeg(bytes), turn) => return jpeg::open(bytes, Some(turn), target, limits),
        (TiffImage::Page(page), turn) => (page, turn),
    };
    let pixels = limits.check_pixels(page.size)?;
    let plan = target.plan(page.size, turn, SourceKind::Exact)?;
    let format = PixelFormat::of(&page)?;
    let output_bytes = pixels * format.channels().count() as u64;
    let bytes = (output_bytes + plan.working_bytes() + file.len() as u64)
        .saturating_add(blocks::working_bytes(&page));
    let cost = match page.compression {
        // Each block is a JPEG that declares its own dimensions, which can differ from the ones
        // checked above.
        CompressionMethod::ModernJPEG if bytes <= limits.memory_bytes => {
            DecodeCost::Capped { bytes: 3 * bytes + METADATA_BYTES, seconds: TIMEOUT_SECONDS }
        }
        _ => DecodeCost::Exact(bytes),
    };
    Ok(DecodeJob::new(cost, move || {
        let mut builder = format.into_builder(page.size, page.icc.as_deref());
        blocks::read(file, &page, |at, samples| builder.put(at, samples))?;
        plan.apply(builder.into_bitmap())
    }))
}

impl From<TiffError> for Error {
    fn from(error: TiffError) -> Self {
        match error {
            TiffError::UnsupportedError(_) => Self::RareKind("TIFF".into()),
            _ => Self::Damaged,
        }
    }
}
