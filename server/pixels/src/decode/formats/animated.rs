//! Decodes an animated GIF, PNG or WebP, one frame at a time. The first pass chooses the frames
//! that stand for the animation, and the second makes the tiles and the stored animation.

use std::io::Cursor;

use image::{
    AnimationDecoder, Frames, ImageDecoder, ImageResult,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
};
use tilewall_shared::crop::{FileFormat, Pixels, RotateFlip, Timeline};

use crate::{
    Raster,
    animation::{AnimationWriter, FrameChoice, SURVEY_SIDE},
    decode::{
        bitmap::Bitmap,
        channels::Channels,
        colour::{ColourSpace, SrgbTransform},
        cut::Cut,
        error::Error,
        job::{DecodeCost, DecodeJob, METADATA_BYTES, TIMEOUT_SECONDS},
        limits::DecodeLimits,
        plan::SourceKind,
        request::{Decoded, Target},
        scale::scale,
    },
};

/// The memory for each pixel of the canvas: the decoder's buffers, and the frames in flight.
const BYTES_PER_PIXEL: u64 = 20;
/// The memory for each pixel of a stored frame, most of it for the encoder's copies.
const BYTES_PER_KEPT_PIXEL: u64 = 40;
/// The memory for the encoded animation, which is copied twice when it is finished.
const OUTPUT_BYTES: u64 = 64 << 20;
/// The most pixels in all the frames that are decoded, which is enough for 300 frames of Full HD.
/// A frame costs as much as the whole canvas, however little of it changes.
const MAX_DECODED_MEGAPIXELS: u32 = 640;

/// Returns `None` if the decoder does not support this kind of animation, such as one with 16 bits
/// for each channel. The file is then read as a still picture.
pub(crate) fn open(
    file: &[u8],
    timeline: Timeline,
    target: Target,
    limits: DecodeLimits,
) -> Result<Option<DecodeJob<'_>>, Error> {
    let Ok(Some(FrameReader { size, orientation, .. })) =
        FrameReader::new(file, limits.memory_bytes)
    else {
        return Ok(None);
    };
    let pixels = limits.check_pixels(size)?;
    let keeps_animation = matches!(target, Target::Picture(request) if request.keep.animations);
    let affordable = (u64::from(MAX_DECODED_MEGAPIXELS) * 1_000_000 / pixels).max(1) as usize;
    if keeps_animation && timeline.delays.len() > affordable {
        return Err(Error::AnimationTooLarge { limit: MAX_DECODED_MEGAPIXELS });
    }
    let frame_count = timeline.delays.len().min(affordable);
    let plan = target.plan(size, orientation, SourceKind::Animation(frame_count))?;
    let kept_pixels =
        plan.full_cut().map_or(0, |cut| u64::from(cut.result.0) * u64::from(cut.result.1));
    let bytes = BYTES_PER_PIXEL * pixels
        + BYTES_PER_KEPT_PIXEL * kept_pixels
        + plan.working_bytes()
        + OUTPUT_BYTES;
    let cost = DecodeCost::Capped { bytes, seconds: TIMEOUT_SECONDS };
    Ok(Some(DecodeJob::new(cost, move || {
        let frames = || match FrameReader::new(file, bytes) {
            Ok(Some(reader)) => Ok(reader.bitmaps().take(frame_count)),
            _ => Err(Error::Damaged),
        };
        let survey = plan.survey_cut(SURVEY_SIDE)?;
        let choice = FrameChoice::among(frames()?.map(|frame| render(&frame, survey)))
            .ok_or(Error::Damaged)?;
        let poster = frames()?.nth(choice.poster).ok_or(Error::Damaged)?;
        let Some(cut) = plan.full_cut().filter(|_| keeps_animation && choice.count > 1) else {
            return target.plan(size, orientation, SourceKind::Exact)?.apply(poster);
        };

        let is_pixel_art = render(&poster, cut).view().is_pixel_art();
        let still = plan.apply(poster)?;
        let mut writer = AnimationWriter::new(
            still.full.expect("the plan keeps a full picture"),
            choice,
            is_pixel_art,
        )?;
        for (frame, &delay) in frames()?.zip(&timeline.delays) {
            writer.add(&render(&frame, cut), delay)?;
        }
        Ok(Decoded { full: Some(writer.finish()?), ..still })
    })))
}

fn render(frame: &Bitmap, cut: Cut) -> Raster {
    cut.finish(scale(frame, cut.from, cut.scaled))
}

struct FrameReader<'a> {
    size: Pixels,
    orientation: RotateFlip,
    profile: Option<Vec<u8>>,
    frames: Frames<'a>,
}

impl<'a> FrameReader<'a> {
    fn new(file: &'a [u8], max_bytes: u64) -> ImageResult<Option<Self>> {
        let mut limits = image::Limits::no_limits();
        limits.max_alloc = Some(max_bytes + METADATA_BYTES);
        let reader = Cursor::new(file);
        match FileFormat::detect(file) {
            Some(FileFormat::Gif) => {
                Self::with(GifDecoder::new(reader)?, limits, |gif| Ok(gif.into_frames()))
            }
            Some(FileFormat::WebP) => {
                Self::with(WebPDecoder::new(reader)?, limits, |webp| Ok(webp.into_frames()))
            }
            _ => Self::with(PngDecoder::with_limits(reader, limits.clone())?, limits, |png| {
                Ok(png.apng()?.into_frames())
            }),
        }
    }

    fn with<D: ImageDecoder>(
        mut decoder: D,
        limits: image::Limits,
        into_frames: impl FnOnce(D) -> ImageResult<Frames<'a>>,
    ) -> ImageResult<Option<Self>> {
        let colour = decoder.color_type();
        if colour.bytes_per_pixel() > colour.channel_count() {
            return Ok(None);
        }
        decoder.set_limits(limits)?;
        let orientation = RotateFlip::from_exif(decoder.orientation()?.to_exif());
        let (size, profile) = (decoder.dimensions(), decoder.icc_profile()?);
        Ok(Some(Self { size, orientation, profile, frames: into_frames(decoder)? }))
    }

    /// Yields whole frames up to the first damaged one, which is where a browser stops too.
    fn bitmaps(self) -> impl Iterator<Item = Bitmap> {
        let (size, channels) = (self.size, Channels::Rgba);
        let to_srgb =
            self.profile.and_then(|icc| SrgbTransform::new(ColourSpace::Icc(icc), channels));
        self.frames.map_while(Result::ok).map(move |frame| Bitmap {
            size,
            channels,
            samples: frame.into_buffer().into_raw(),
            to_srgb: to_srgb.clone(),
        })
    }
}
