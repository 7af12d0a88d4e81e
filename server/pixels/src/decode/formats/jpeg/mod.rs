//! Decodes JPEG with `zune-jpeg` directly. Through `image`, a truncated file would decode as half
//! grey, CMYK would lose its profile, and a photograph could not be decoded at a reduced size.

mod truncation;

use std::borrow::Cow;

use image::metadata::Orientation;
use tilewall_shared::crop::{Pixels, RotateFlip};
use zune_jpeg::{
    JpegDecoder, JpegScale,
    errors::DecodeErrors,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

use self::truncation::JpegEnding;
use crate::decode::{
    bitmap::Bitmap,
    channels::Channels,
    colour::{ColourSpace, SrgbTransform},
    error::Error,
    job::{DecodeCost, DecodeJob},
    limits::DecodeLimits,
    plan::SourceKind,
    request::Target,
    scale::scale,
};

/// The decoder's own downscaling is crude, so at least this factor is left to the Lanczos filter.
const MIN_LANCZOS_REDUCTION: f64 = 4.0;
const END_MARKER: [u8; 2] = [0xff, 0xd9];

/// `orientation` overrides the Exif of a JPEG that is embedded in another file.
pub(crate) fn open(
    file: &[u8],
    orientation: Option<RotateFlip>,
    target: Target,
    limits: DecodeLimits,
) -> Result<DecodeJob<'_>, Error> {
    let mut jpeg = read_headers(file.into())?;
    let stored = size(jpeg.dimensions());
    let pixels = limits.check_pixels(stored)?;
    let exif = jpeg.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
    let orientation = orientation.unwrap_or(RotateFlip::from_exif(exif.map_or(1, |o| o.to_exif())));
    let plan = target.plan(stored, orientation, SourceKind::Lossy)?;
    let unmarked_end = match truncation::find_ending(file) {
        JpegEnding::Marked => None,
        JpegEnding::Unmarked(end) => Some(end),
        JpegEnding::Truncated => return Err(Error::Damaged),
    };

    let stored_as = jpeg.input_colorspace().unwrap_or(ColorSpace::YCbCr);
    let (channels, space) = match stored_as {
        ColorSpace::Luma => (Channels::Grey, ColorSpace::Luma),
        ColorSpace::CMYK | ColorSpace::YCCK => (Channels::Cmyk, ColorSpace::CMYK),
        _ => (Channels::Rgb, ColorSpace::RGB),
    };
    let (divisor, reduced) = match plan.reduction() / MIN_LANCZOS_REDUCTION {
        8.0.. => (8.0, Some(JpegScale::Eighth)),
        4.0.. => (4.0, Some(JpegScale::Quarter)),
        2.0.. => (2.0, Some(JpegScale::Half)),
        _ => (1.0, None),
    };

    let options = jpeg.options().jpeg_set_out_colorspace(space).jpeg_set_scale(reduced);
    jpeg.set_options(options);

    // A downscaled image is in memory twice, as planes and as pixels. A progressive image also
    // keeps its full-size coefficients until the last scan, at just over two bytes for each sample.
    let output_bytes = jpeg.output_buffer_size().unwrap_or_default() as u64;
    let plane_bytes = if reduced.is_some() { 2 * output_bytes } else { 0 };
    let progressive = jpeg.buffers_all_coefficients() == Some(true);
    let coefficient_bytes = if progressive { pixels * channels.count() as u64 * 9 / 4 } else { 0 };
    let copy_bytes = unmarked_end.unwrap_or(0) as u64;
    let cost = DecodeCost::Exact(
        output_bytes + plane_bytes + coefficient_bytes + copy_bytes + plan.working_bytes(),
    );

    Ok(DecodeJob::new(cost, move || {
        if let Some(end) = unmarked_end {
            // With an end marker appended, strict mode fails if the last scan is incomplete.
            jpeg = read_headers([&file[..end], &END_MARKER].concat().into())?;
            jpeg.set_options(options.set_strict_mode(true));
        }
        let mut samples = jpeg.decode()?;
        if channels == Channels::Cmyk {
            // Adobe's programs store CMYK inverted, and all other programs follow them.
            samples.iter_mut().for_each(|sample| *sample = !*sample);
        }
        let to_srgb =
            jpeg.icc_profile().and_then(|icc| SrgbTransform::new(ColourSpace::Icc(icc), channels));
        let bitmap = Bitmap { size: size(jpeg.output_dimensions()), channels, samples, to_srgb };
        drop(jpeg);
        plan.draw(move |cut| {
            Ok(scale(&bitmap, cut.from.scaled(1.0 / divisor, 1.0 / divisor), cut.scaled))
        })
    }))
}

pub(crate) fn dimensions(file: &[u8]) -> Option<Pixels> {
    Some(size(read_headers(file.into()).ok()?.dimensions()))
}

fn read_headers(file: Cow<[u8]>) -> Result<JpegDecoder<ZCursor<Cow<[u8]>>>, Error> {
    // Strict mode is off, because many cameras deviate from the standard in harmless ways.
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut jpeg = JpegDecoder::new_with_options(ZCursor::new(file), options);
    jpeg.decode_headers()?;
    Ok(jpeg)
}

fn size(dimensions: Option<(usize, usize)>) -> Pixels {
    dimensions.map_or((0, 0), |(width, height)| (width as u32, height as u32))
}

impl From<DecodeErrors> for Error {
    fn from(error: DecodeErrors) -> Self {
        match error {
            DecodeErrors::Unsupported(_) => Self::RareKind("JPEG".into()),
            _ => Self::Damaged,
        }
    }
}
