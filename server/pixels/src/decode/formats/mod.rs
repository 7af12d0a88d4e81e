//! One module for each format. Each has an `open` function that checks the file's header and
//! returns a [`DecodeJob`] that decodes the pixels.

mod animated;
mod heif;
mod jpeg;
mod png;
mod svg;
mod tiff;
mod via_image;

use image::ImageFormat;
use tilewall_shared::crop::{FileFormat, Timeline};

use crate::decode::{
    error::Error,
    job::{DecodeJob, catch_panic},
    limits::DecodeLimits,
    request::Target,
};

pub(crate) fn open(
    file: &[u8],
    target: Target,
    limits: DecodeLimits,
) -> Result<DecodeJob<'_>, Error> {
    if file.len() as u64 > limits.file_bytes {
        return Err(Error::FileTooLarge { limit: limits.file_bytes });
    }
    if let Some(timeline) = Timeline::of(file)
        && let Some(job) = catch_panic(|| animated::open(file, timeline, target, limits))?
    {
        return Ok(job);
    }
    let via_image = |format| via_image::open(file, format, target, limits);
    catch_panic(|| match FileFormat::detect(file).ok_or(Error::NotAPicture)? {
        FileFormat::Jpeg => jpeg::open(file, None, target, limits),
        FileFormat::Png => png::open(file, target, limits),
        FileFormat::Gif => via_image(ImageFormat::Gif),
        FileFormat::WebP => via_image(ImageFormat::WebP),
        FileFormat::Bmp => via_image(ImageFormat::Bmp),
        FileFormat::Ico => via_image(ImageFormat::Ico),
        FileFormat::Tiff => tiff::open(file, target, limits),
        FileFormat::Heif => heif::open(file, target, limits),
        FileFormat::Svg => {
            let embedded =
                move |file: &[u8], side| Ok(open(file, Target::Whole(side), limits)?.run()?.pixels);
            Ok(svg::open(file, target, Box::new(embedded)))
        }
        FileFormat::Unsupported(name) => Err(Error::Unsupported(name.into())),
    })
}
