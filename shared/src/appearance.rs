//! Tells photographs from artwork, which are scaled and stored differently. The cropper, the viewer
//! and the server all use these tests, so they treat a picture alike.

use crate::crop::Pixels;

/// The most colours in a picture that counts as pixel art whatever its size.
const MAX_PALETTE: usize = 64;
/// The longest side of an icon, whose pixels were placed one by one.
const MAX_ICON_SIDE: u32 = 64;

/// A borrowed RGBA image with straight alpha.
#[derive(Clone, Copy)]
pub struct RgbaView<'a> {
    pub size: Pixels,
    pub pixels: &'a [[u8; 4]],
}

impl<'a> RgbaView<'a> {
    pub fn new(size: Pixels, rgba: &'a [u8]) -> Self {
        Self { size, pixels: rgba.as_chunks().0 }
    }

    pub fn rows(self) -> impl Iterator<Item = &'a [[u8; 4]]> {
        self.pixels.chunks_exact(self.size.0 as usize)
    }

    pub fn is_opaque(self) -> bool {
        // Folding each row without a branch lets the loop vectorise.
        self.rows().all(|row| row.iter().fold(u8::MAX, |all, pixel| all & pixel[3]) == u8::MAX)
    }

    /// Whether most of the picture is areas of exactly one colour, as in a logo or a screenshot.
    pub fn is_flat_art(self) -> bool {
        let repeats = self.pixels.array_windows().filter(|[left, right]| left == right).count();
        5 * repeats >= 3 * self.pixels.len() || self.has_small_palette()
    }

    /// Whether the picture should be enlarged into crisp squares, rather than smoothly.
    pub fn is_pixel_art(self) -> bool {
        self.has_small_palette()
            || self.size.0.max(self.size.1) <= MAX_ICON_SIDE && !self.is_noisy()
    }

    fn has_small_palette(self) -> bool {
        let mut palette = Vec::new();
        for run in self.pixels.chunk_by(PartialEq::eq) {
            if !palette.contains(&run[0]) {
                palette.push(run[0]);
            }
            if palette.len() > MAX_PALETTE {
                return false;
            }
        }
        true
    }

    /// Whether most pixels are off the line between their two neighbours, as in a photograph. In
    /// flat colours and gradients they are on it.
    fn is_noisy(self) -> bool {
        let is_off_line = |[left, middle, right]: &&[[u8; 4]; 3]| {
            (0..4).any(|at| {
                (i16::from(left[at]) + i16::from(right[at]) - 2 * i16::from(middle[at])).abs() > 1
            })
        };
        2 * self.pixels.array_windows().filter(is_off_line).count() > self.pixels.len()
    }
}
