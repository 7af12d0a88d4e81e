//! The in-memory image type, and the pixel operations that the pyramid is built with.

mod fonts;
mod paint;
mod vector;

use std::borrow::Cow;

use tilewall_shared::{
    appearance::RgbaView,
    grid::{Size, TILE_PX},
};

/// An sRGB image with straight (not premultiplied) alpha. Fully transparent pixels are always all
/// zeros, so that they cannot carry hidden content.
#[derive(Clone, PartialEq, Eq)]
pub struct Raster {
    width: u32,
    height: u32,
    rgba: Vec<u8>,
}

impl std::fmt::Debug for Raster {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}×{} pixels", self.width, self.height)
    }
}

impl Raster {
    pub fn transparent(width: u32, height: u32) -> Self {
        Self { width, height, rgba: vec![0; width as usize * height as usize * 4] }
    }

    /// # Panics
    /// Panics unless `rgba` has exactly four bytes for each pixel.
    pub fn from_rgba(width: u32, height: u32, mut rgba: Vec<u8>) -> Self {
        assert_eq!(rgba.len(), width as usize * height as usize * 4);
        for pixel in rgba.as_chunks_mut::<4>().0 {
            let value = u32::from_le_bytes(*pixel);
            *pixel = if value >> 24 == 0 { 0 } else { value }.to_le_bytes();
        }
        Self { width, height, rgba }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    pub fn view(&self) -> RgbaView<'_> {
        RgbaView::new((self.width, self.height), &self.rgba)
    }

    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.rgba.as_chunks().0[y as usize * self.width as usize + x as usize]
    }

    /// Copies `source` into this image with its top left corner at (x, y), without blending. Pixels
    /// that fall outside the image are dropped.
    pub fn paste(&mut self, source: &Self, x: i64, y: i64) {
        let (left, right) = (x.max(0), (x + i64::from(source.width)).min(self.width.into()));
        if left >= right {
            return;
        }
        let length = (right - left) as usize * 4;
        for row in y.max(0)..(y + i64::from(source.height)).min(self.height.into()) {
            let to = (row * i64::from(self.width) + left) as usize * 4;
            let from = ((row - y) * i64::from(source.width) + left - x) as usize * 4;
            self.rgba[to..to + length].copy_from_slice(&source.rgba[from..from + length]);
        }
    }

    /// Returns a rectangle of the image. Any part that lies outside the image is transparent.
    pub fn crop(&self, x: i64, y: i64, width: u32, height: u32) -> Self {
        let mut part = Self::transparent(width, height);
        part.paste(self, -x, -y);
        part
    }

    /// Returns the size in whole tiles.
    pub fn size(&self) -> Size {
        Size::new(self.width / TILE_PX, self.height / TILE_PX)
    }

    /// Splits the image into tiles, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = Cow<'_, Self>> {
        let px = |tiles: u32| i64::from(tiles * TILE_PX);
        self.size().at_origin().tiles().map(move |tile| {
            if (self.width, self.height) == (TILE_PX, TILE_PX) {
                return Cow::Borrowed(self);
            }
            Cow::Owned(self.crop(px(tile.x), px(tile.y), TILE_PX, TILE_PX))
        })
    }

    /// Returns the image at half size. Each pixel is the rounded mean of a 2×2 square, with the
    /// colours weighted by alpha.
    pub fn halved(&self) -> Self {
        let mut half = Self::transparent(self.width / 2, self.height / 2);
        let width = self.width as usize;
        let rows = self.rgba.as_chunks::<4>().0.chunks_exact(width * 2);
        for (out, rows) in half.rgba.as_chunks_mut::<4>().0.chunks_exact_mut(width / 2).zip(rows) {
            let (upper, lower) = rows.split_at(width);
            let squares = upper.as_chunks::<2>().0.iter().zip(lower.as_chunks::<2>().0);
            let squares = squares.map(|(&[a, b], &[c, d])| [a, b, c, d].map(u32::from_le_bytes));
            // In most squares all four alphas are equal, so the unweighted mean is correct. This
            // first pass has no branches and vectorises; the second pass redoes the other squares.
            let mut mixed = 0;
            for (out, square) in out.iter_mut().zip(squares.clone()) {
                *out = unweighted_mean(square).to_le_bytes();
                mixed |= alphas_differ(square);
            }
            if mixed != 0 {
                for (out, square) in out.iter_mut().zip(squares) {
                    if alphas_differ(square) != 0 {
                        *out = weighted_mean(square.map(u32::to_le_bytes));
                    }
                }
            }
        }
        half
    }

    /// Enlarges the image by repeating each pixel `factor` times in both directions.
    pub fn magnified(&self, factor: u32) -> Self {
        let (width, height) = (self.width * factor, self.height * factor);
        let mut rgba = Vec::with_capacity(width as usize * height as usize * 4);
        for row in self.rgba.as_chunks::<4>().0.chunks_exact(self.width as usize) {
            let start = rgba.len();
            for pixel in row {
                (0..factor).for_each(|_| rgba.extend_from_slice(pixel));
            }
            (1..factor).for_each(|_| rgba.extend_from_within(start..start + width as usize * 4));
        }
        Self { width, height, rgba }
    }

    /// Composites the image over a background colour. The result is opaque.
    pub fn flattened(&self, background: [u8; 3]) -> Self {
        let mut flat = self.clone();
        for pixel in flat.rgba.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] != 255) {
            let alpha = u32::from(pixel[3]);
            for (value, behind) in pixel.iter_mut().zip(background) {
                *value = ((u32::from(*value) * alpha + u32::from(behind) * (255 - alpha) + 127)
                    / 255) as u8;
            }
            pixel[3] = 255;
        }
        flat
    }
}

/// Returns a non-zero value if the four pixels do not all have the same alpha.
fn alphas_differ([a, b, c, d]: [u32; 4]) -> u32 {
    ((a ^ b) | (a ^ c) | (a ^ d)) >> 24
}

/// Returns the rounded mean of four pixels, summing two channels at a time in one `u32`.
fn unweighted_mean([a, b, c, d]: [u32; 4]) -> u32 {
    const LANES: u32 = 0x00ff_00ff;
    let mean = |shift: u32| {
        let lanes = |pixel: u32| (pixel >> shift) & LANES;
        (((lanes(a) + lanes(b) + lanes(c) + lanes(d) + 0x0002_0002) >> 2) & LANES) << shift
    };
    mean(0) | mean(8)
}

fn weighted_mean(pixels: [[u8; 4]; 4]) -> [u8; 4] {
    let weight: u32 = pixels.iter().map(|pixel| u32::from(pixel[3])).sum();
    if weight < 2 {
        return [0; 4];
    }
    let channel = |index: usize| {
        let sum: u32 = pixels.iter().map(|p| u32::from(p[index]) * u32::from(p[3])).sum();
        ((sum + weight / 2) / weight) as u8
    };
    [channel(0), channel(1), channel(2), ((weight + 2) / 4) as u8]
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn halving_is_the_mean_weighted_by_alpha(mut pixels: [[u8; 4]; 4], same_alpha: bool) {
            if same_alpha {
                pixels = pixels.map(|[r, g, b, _]| [r, g, b, pixels[0][3]]);
            }
            let weight: f64 = pixels.iter().map(|p| f64::from(p[3])).sum();
            prop_assume!(weight >= 2.0);
            let channel = |i: usize| pixels.iter().map(|p| f64::from(p[i]) * f64::from(p[3])).sum::<f64>() / weight;
            let expected = [channel(0), channel(1), channel(2), weight / 4.0].map(|v| v.round() as u8);
            prop_assert_eq!(Raster::from_rgba(2, 2, pixels.concat()).halved().pixel(0, 0), expected);
        }
    }

    #[test]
    fn a_transparent_edge_gets_no_dark_fringe() {
        let edge = Raster::from_rgba(2, 2, [[255, 200, 0, 255], [0; 4], [0; 4], [0; 4]].concat());
        assert_eq!(edge.halved().pixel(0, 0), [255, 200, 0, 64]);
    }
}
