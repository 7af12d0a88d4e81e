//! Decodes PNG with the `png` crate directly, because `image` hides the colour space chunks.

use std::{borrow::Cow, io::Cursor};

use image::metadata::Orientation;
use png::{ColorType, Decoder, DecodingError, Info, Reader, Transformations};
use tilewall_shared::crop::RotateFlip;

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

const END_CHUNK: &[u8] = b"\0\0\0\0IEND\xae\x42\x60\x82";

pub(crate) fn open(
    file: &[u8],
    target: Target,
    limits: DecodeLimits,
) -> Result<DecodeJob<'_>, Error> {
    let mut png = read_header(file.into(), limits)?;
    let size = png.info().size();
    let orientation = png.info().exif_metadata.as_deref().and_then(Orientation::from_exif_chunk);
    let orientation = RotateFlip::from_exif(orientation.map_or(1, |o| o.to_exif()));
    let plan = target.plan(size, orientation, SourceKind::Exact)?;
    let channels = match png.output_color_type().0 {
        ColorType::Grayscale => Channels::Grey,
        ColorType::GrayscaleAlpha => Channels::GreyAlpha,
        ColorType::Rgb => Channels::Rgb,
        _ => Channels::Rgba,
    };
    let output_bytes = size.0 as usize * size.1 as usize * channels.count();
    let copy_bytes = if file.ends_with(END_CHUNK) { 0 } else { file.len() };

    let cost = DecodeCost::Exact((output_bytes + copy_bytes) as u64 + plan.working_bytes());
    Ok(DecodeJob::new(cost, move || {
        if copy_bytes > 0 {
            // The decoder withholds the last rows until another chunk begins, so the missing
            // end chunk is appended. A truncated data chunk still fails its checksum.
            png = read_header([file, END_CHUNK].concat().into(), limits)?;
        }
        let to_srgb =
            colour_space(png.info()).and_then(|space| SrgbTransform::new(space, channels));
        let mut samples = vec![0; output_bytes];
        png.next_frame(&mut samples)?;
        drop(png);
        plan.apply(Bitmap { size, channels, samples, to_srgb })
    }))
}

fn read_header(file: Cow<[u8]>, limits: DecodeLimits) -> Result<Reader<Cursor<Cow<[u8]>>>, Error> {
    let mut png = Decoder::new(Cursor::new(file));
    png.set_limits(png::Limits { bytes: METADATA_BYTES as usize });
    png.set_transformations(Transformations::normalize_to_color8());
    png.set_ignore_text_chunk(true);
    limits.check_pixels(png.read_header_info()?.size())?;
    Ok(png.read_info()?)
}

/// Reads the colour space from the chunks, in the standard's order of precedence. `None` is sRGB.
fn colour_space(info: &Info) -> Option<ColourSpace> {
    if let Some(codes) = info.coding_independent_code_points.filter(|c| c.is_video_full_range_image)
    {
        let (primaries, transfer) = (codes.color_primaries.into(), codes.transfer_function.into());
        return Some(ColourSpace::Cicp { primaries, transfer });
    }
    if let Some(icc) = &info.icc_profile {
        return Some(ColourSpace::Icc(icc.to_vec()));
    }
    if info.srgb.is_some() {
        return None;
    }
    // As in Chromium, `cHRM` is used only together with `gAMA`, and a `gAMA` near 2.2 without
    // `cHRM` means sRGB.
    let gamma = 1.0 / info.gama_chunk?.into_value();
    let points = info.chrm_chunk.map(|chunk| {
        [chunk.white, chunk.red, chunk.green, chunk.blue]
            .map(|(x, y)| (x.into_value(), y.into_value()))
    });
    let is_srgb = points.is_none() && (2.2 / gamma - 1.0).abs() < 0.05;
    (gamma.is_finite() && !is_srgb).then_some(ColourSpace::Gamma { gamma, points })
}

impl From<DecodingError> for Error {
    fn from(_: DecodingError) -> Self {
        Self::Damaged
    }
}
