//! A full picture: the image before it was fitted to its tiles, or its animation.

use serde::{Deserialize, Serialize};

use crate::{
    crop::{Area, Pixels},
    limits::MAX_VIEW_ONLY_SIDE,
    settings::Downloads,
};

/// A full picture is halved for as long as the half has at least this many pixels on its long side.
const MIN_HALF_SIDE: u32 = 192;
/// The long side of each frame in an animation's strip of sample frames.
pub const SAMPLE_FRAME_SIDE: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FullPicture {
    /// The width in pixels.
    pub width: u32,
    pub height: u32,
    pub animated: bool,
    /// Whether its still images are WebP, as for flat art and transparency, rather than JPEG.
    pub lossless: bool,
    /// The part that the picture's tiles show: left, top, width and height, in the full picture's
    /// pixels. It reaches past the edges if the picture was fitted with margins.
    pub window: [i32; 4],
}

/// One of the image files that a wall stores for a full picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FullFile {
    Animation,
    /// A sample of the animation's frames, side by side, for review.
    Frames,
    /// The still picture, halved this many times.
    Still(u8),
}

impl FullPicture {
    pub fn size(&self) -> Pixels {
        (self.width, self.height)
    }

    pub fn window(&self) -> Area {
        let [x, y, width, height] = self.window.map(f64::from);
        Area { x, y, width, height }
    }

    /// Returns the stored still images and their sizes, largest first.
    pub fn stills(&self) -> impl Iterator<Item = (FullFile, Pixels)> + use<> {
        let sizes = std::iter::successors(Some(self.size()), |(width, height)| {
            Some((width.div_ceil(2), height.div_ceil(2)))
                .filter(|half| half.0.max(half.1) >= MIN_HALF_SIDE)
        });
        (0..).map(FullFile::Still).zip(sizes)
    }

    /// Returns the smallest stored still whose long side is at least `side`, or else the largest.
    pub fn still_of_at_least(&self, side: u32) -> (FullFile, Pixels) {
        let large_enough = self.stills().take_while(|(_, size)| size.0.max(size.1) >= side);
        large_enough.last().unwrap_or((FullFile::Still(0), self.size()))
    }

    /// Returns the file that is the full picture itself.
    pub fn main_file(&self) -> FullFile {
        if self.animated { FullFile::Animation } else { FullFile::Still(0) }
    }

    /// Returns the largest still that visitors are served, and its long side, if that is not the
    /// full picture itself.
    pub fn reduced_for_visitors(&self, downloads: Downloads) -> Option<(FullFile, u32)> {
        let mut stills = self.stills().map(|(file, (width, height))| (file, width.max(height)));
        let largest = stills.find(|(_, side)| *side <= MAX_VIEW_ONLY_SIDE);
        largest.filter(|(file, _)| downloads == Downloads::None && *file != FullFile::Still(0))
    }

    /// Returns the file that visitors get when they ask for the full picture.
    pub fn largest_offered_file(&self, downloads: Downloads) -> FullFile {
        self.reduced_for_visitors(downloads).map_or(self.main_file(), |(file, _)| file)
    }

    /// Returns the usual extension of one of this picture's files.
    pub fn extension(&self, file: FullFile) -> &'static str {
        if self.lossless || file == FullFile::Animation { "webp" } else { "jpg" }
    }
}

/// Rounds a rendition's long side up to one of 2, 3, 4, 6, 8, 12, 16 and so on. Requests for
/// similar sizes then share one image, in the server's cache and in the browser's.
pub fn rendition_side(side: u32) -> u32 {
    let power = side.clamp(1, 1 << 14).next_power_of_two();
    if side > 2 && side <= power / 4 * 3 { power / 4 * 3 } else { power }
}

#[test]
fn a_rendition_and_a_stored_still_are_under_twice_the_side_that_was_asked_for() {
    for long in [1, 191, 383, 384, 4031, 8192] {
        let full = FullPicture {
            width: 1,
            height: long,
            animated: false,
            lossless: false,
            window: [0; 4],
        };
        for side in 1..=long {
            let (stored, rounded) = (full.still_of_at_least(side).1.1, rendition_side(side));
            assert!((side..2 * side).contains(&rounded), "{side}");
            assert!(stored >= side && stored < 2 * side.max(MIN_HALF_SIDE), "{side} of {long}");
        }
    }
}
