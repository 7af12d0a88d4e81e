//! Decodes still GIF and WebP, BMP and ICO with the `image` crate.

use std::{borrow::Cow, io::Cursor};

use image::{ImageDecoder, ImageError, ImageFormat, ImageReader};
use tilewall_shared::crop::{RotateFlip, keep_largest_icon};

use crate::decode::{
    bitmap::Bitmap,
    channels::Channels,
    colour::{ColourSpace, SrgbTransform},
    error::Error,
    job::{DecodeCost, DecodeJob, METADATA_BYTES},
    limits::DecodeLimits,
    plan::SourceKind,
    request::Target,
};

pub(crate) fn open(
    file: &[u8],
    format: ImageFormat,
    target: Target,
    limits: DecodeLimits,
) -> Result<DecodeJob<'_>, Error> {
    let classify = move |error| match error {
        ImageError::Unsupported(_) => Error::RareKind(format.extensions_str()[0].to_uppercase()),
        _ => Error::Damaged,
    };
    let file_bytes = file.len() as u64;
    let mut file = Cow::from(file);
    if format == ImageFormat::Ico && !keep_largest_icon(file.to_mut()) {
        return Err(Error::Damaged);
    }
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    reader.limits(allocation_limit(0));
    let mut image = reader.into_decoder().map_err(classify)?;
    let size = image.dimensions();
    let pixels = limits.check_pixels(size)?;
    let orientation = image.orientation().map_or(1, |orientation| orientation.to_exif());
    let plan = target.plan(size, RotateFlip::from_exif(orientation), SourceKind::Exact)?;

    let output_bytes = image.total_bytes();
    let scratch_bytes = match format {
        ImageFormat::Gif => 5 * pixels,
        ImageFormat::WebP => 8 * pixels,
        _ => 0,
    };

    let channels = match image.color_type().channel_count() {
        1 => Channels::Grey,
        2 => Channels::GreyAlpha,
        3 => Channels::Rgb,
        _ => Channels::Rgba,
    };
    image
        .set_limits(allocation_limit(output_bytes + scratch_bytes + file_bytes))
        .map_err(classify)?;

    let cost = DecodeCost::Exact(output_bytes + scratch_bytes + plan.working_bytes());
    Ok(DecodeJob::new(cost, move || {
        let icc = image.icc_profile().ok().flatten();
        let to_srgb = icc.and_then(|icc| SrgbTransform::new(ColourSpace::Icc(icc), channels));
        let mut samples = vec![0; output_bytes as usize];
        image.read_image(&mut samples).map_err(classify)?;
        plan.apply(Bitmap { size, channels, samples, to_srgb })
    }))
}

fn allocation_limit(bytes: u64) -> image::Limits {
    let mut limits = image::Limits::no_limits();
    limits.max_alloc = Some(bytes + METADATA_BYTES);
    limits
}
