//! Chooses the frames that stand for an animation, and encodes the animation as WebP.

use tilewall_shared::full::{FullFile, FullPicture, SAMPLE_FRAME_SIDE};
use webpx::AnimationEncoder;

use crate::{EncodeError, EncodedFull, Raster, codec::LOSSLESS_EFFORT};

/// The long side at which frames are compared with each other.
pub(crate) const SURVEY_SIDE: u32 = 48;
const MAX_SAMPLES: usize = 8;
const LOSSY_QUALITY: f32 = 80.0;
/// An animation with more pixels than this in all its frames is lossy, unless it is pixel art. Its
/// poster may be a flat title card before a film, which would be many times as large if lossless.
const MAX_LOSSLESS_PIXELS: usize = 2_000_000;

/// Frames are named by their index.
pub(crate) struct FrameChoice {
    pub count: usize,
    /// The frame that the tiles and the still images show.
    pub poster: usize,
    /// The frames that review gets, in order.
    pub samples: Vec<usize>,
}

impl FrameChoice {
    /// Takes the frames at [`SURVEY_SIDE`]. Returns `None` if there are none.
    pub(crate) fn among(frames: impl Iterator<Item = Raster>) -> Option<Self> {
        let frames = Vec::from_iter(frames);
        // The first frame is the author's choice, unless it is nearly blank, as in a fade-in.
        let details = Vec::from_iter(frames.iter().map(detail));
        let most = *details.iter().max()?;
        let poster = details.iter().position(|&detail| 5 * detail >= 3 * most)?;

        // Each sample is the frame least like those before, so one odd frame cannot hide.
        let mut samples = vec![poster];
        while samples.len() < MAX_SAMPLES {
            let novelty =
                |frame| samples.iter().map(|&sample| difference(frame, &frames[sample])).min();
            match frames.iter().map(novelty).zip(0..).max()? {
                (Some(1..), index) => samples.push(index),
                _ => break,
            }
        }
        samples.sort_unstable();
        Some(Self { count: frames.len(), poster, samples })
    }
}

/// Sums the differences between each pixel and its neighbours to the right and below.
fn detail(frame: &Raster) -> u64 {
    let rgba = frame.rgba();
    sum_of_differences(rgba, &rgba[4..])
        + sum_of_differences(rgba, &rgba[frame.width() as usize * 4..])
}

fn difference(one: &Raster, other: &Raster) -> u64 {
    sum_of_differences(one.rgba(), other.rgba())
}

fn sum_of_differences(one: &[u8], other: &[u8]) -> u64 {
    one.iter().zip(other).map(|(one, other)| u64::from(one.abs_diff(*other))).sum()
}

/// Adds an animation, and its strip of sample frames, to the full picture made from its poster.
pub(crate) struct AnimationWriter {
    full: EncodedFull,
    encoder: AnimationEncoder,
    elapsed_ms: u32,
    added: usize,
    sample_indices: Vec<usize>,
    samples: Vec<Raster>,
}

impl AnimationWriter {
    pub(crate) fn new(
        full: EncodedFull,
        choice: FrameChoice,
        is_pixel_art: bool,
    ) -> Result<Self, EncodeError> {
        let FullPicture { width, height, lossless, .. } = full.description;
        let is_small = (width * height) as usize * choice.count <= MAX_LOSSLESS_PIXELS;
        let lossless = lossless && (is_small || is_pixel_art);
        let mut encoder = AnimationEncoder::new(width, height)?;
        encoder.set_lossless(lossless);
        encoder.set_quality(if lossless { LOSSLESS_EFFORT } else { LOSSY_QUALITY });
        Ok(Self {
            full,
            encoder,
            elapsed_ms: 0,
            added: 0,
            sample_indices: choice.samples,
            samples: Vec::new(),
        })
    }

    pub(crate) fn add(&mut self, frame: &Raster, delay_ms: u32) -> Result<(), EncodeError> {
        self.encoder.add_frame_rgba(frame.rgba(), self.elapsed_ms.cast_signed())?;
        if self.sample_indices.contains(&self.added) {
            self.samples.push(frame.reduced_to(SAMPLE_FRAME_SIDE));
        }
        self.elapsed_ms += delay_ms;
        self.added += 1;
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<EncodedFull, EncodeError> {
        let Self { mut full, encoder, elapsed_ms, samples, .. } = self;
        let (width, height) = (samples[0].width(), samples[0].height());
        let mut strip = Raster::transparent(width * samples.len() as u32, height);
        for (index, sample) in (0..).zip(&samples) {
            strip.paste(sample, index * i64::from(width), 0);
        }
        full.description.animated = true;
        full.files.push((FullFile::Frames, strip.to_lossy_webp()?));
        full.files.push((FullFile::Animation, encoder.finish(elapsed_ms.cast_signed())?));
        Ok(full)
    }
}
