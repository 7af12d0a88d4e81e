//! From pixels to rounded coefficients. Many blocks go side by side through the same arithmetic.
//! The innermost loop is always over them, so that the compiler can do several in one instruction.

use std::{
    array::from_fn,
    f32::consts::{FRAC_1_SQRT_2, PI, SQRT_2},
};

use crate::Raster;

pub const LANES: usize = 16;

/// The place in a block of each coefficient, in the order in which they are written.
pub const ZIGZAG: [usize; 64] = [
    0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4, 5, 12, 19, 26, 33, 40, 48, 41, 34, 27, 20,
    13, 6, 7, 14, 21, 28, 35, 42, 49, 56, 57, 50, 43, 36, 29, 22, 15, 23, 30, 37, 44, 51, 58, 59,
    52, 45, 38, 31, 39, 46, 53, 60, 61, 54, 47, 55, 62, 63,
];

/// For each of the 64 places, a value of each block.
type Plane<T> = [[T; LANES]; 64];

/// The red, green and blue of some squares of 8×8 px.
pub struct Squares {
    background: [f32; 3],
    channels: [Plane<f32>; 3],
}

impl Squares {
    pub fn new(background: [u8; 3]) -> Self {
        Self { background: background.map(f32::from), channels: [[[0.0; _]; _]; _] }
    }

    /// Takes the square in that column and row, and those at each `step` to its right. Beyond the
    /// image its edge goes on.
    pub fn read(&mut self, image: &Raster, column: u32, row: u32, step: u32) {
        let (width, all) = (image.width() as usize, image.rgba().as_chunks::<4>().0);
        let lefts: [usize; LANES] = from_fn(|lane| 8 * (column + lane as u32 * step) as usize);
        let mut pixels: Plane<u32> = [[0; _]; _];
        for (y, pixels) in (8 * row..).zip(pixels.as_chunks_mut::<8>().0) {
            let line = &all[y.min(image.height() - 1) as usize * width..][..width];
            for (lane, left) in lefts.into_iter().enumerate() {
                let mut put = |x: usize, pixel| pixels[x][lane] = u32::from_le_bytes(pixel);
                match line.get(left..left + 8) {
                    Some(eight) => (0..8).for_each(|x| put(x, eight[x])),
                    None => (0..8).for_each(|x| put(x, line[(left + x).min(width - 1)])),
                }
            }
        }
        let [red, green, blue] = self.channels.each_mut().map(|plane| plane.as_flattened_mut());
        let behind = self.background;
        for (at, pixel) in pixels.as_flattened().iter().enumerate() {
            let value = |channel: usize| (pixel >> (8 * channel) & 0xff) as f32;
            let alpha = value(3) * (1.0 / 255.0);
            [red[at], green[at], blue[at]] =
                from_fn(|it| behind[it] + (value(it) - behind[it]) * alpha);
        }
    }
}

/// Brightness, or one of the two differences of colour.
pub struct Component {
    weights: [f32; 3],
    offset: f32,
    /// From what [`cosines`] gives to whole steps, in the order of writing.
    scales: [f32; 64],
}

/// Some blocks' coefficients, in the order of writing.
#[derive(Clone)]
pub struct Blocks {
    pub values: Plane<i32>,
    /// For the first 32 and for the rest, a bit for each that is not zero.
    present: [[u32; LANES]; 2],
}

impl Blocks {
    pub const EMPTY: Self = Self { values: [[0; _]; _], present: [[0; _]; _] };

    /// A bit for each coefficient of one block that is not zero.
    pub fn present(&self, lane: usize) -> u64 {
        u64::from(self.present[1][lane]) << 32 | u64::from(self.present[0][lane])
    }
}

impl Component {
    pub fn new(weights: [f32; 3], offset: f32, steps: &[u8; 64]) -> Self {
        // What `cosines` leaves in each frequency. Rounded, so that every machine has the same.
        let gain = |at: usize| match at {
            0 => 1.0,
            _ => (f64::from(at as f32 * PI / 16.0).cos() * 1e6).round() as f32 * SQRT_2 / 1e6,
        };
        let scale = |at: usize| (8.0 * gain(at / 8) * gain(at % 8) * f32::from(steps[at])).recip();
        Self { weights, offset, scales: ZIGZAG.map(scale) }
    }

    pub fn transform(&self, squares: &Squares, blocks: &mut Blocks) {
        let ([r, g, b], [red, green, blue]) = (self.weights, &squares.channels);
        let mut plane: Plane<f32> = [[0.0; _]; _];
        for (y, row) in plane.as_chunks_mut::<8>().0.iter_mut().enumerate() {
            for lane in 0..LANES {
                let value =
                    |at: usize| red[at][lane] * r + green[at][lane] * g + blue[at][lane] * b;
                let across = cosines(from_fn(|x| value(8 * y + x) + self.offset));
                (0..8).for_each(|x| row[x][lane] = across[x]);
            }
        }
        const ROW: usize = 8 * LANES;
        let flat = plane.as_flattened_mut();
        for column in 0..ROW {
            let down = cosines(from_fn(|y| flat[y * ROW + column]));
            (0..8).for_each(|y| flat[y * ROW + column] = down[y]);
        }
        for (at, values) in blocks.values.iter_mut().enumerate() {
            *values = plane[ZIGZAG[at]].map(|frequency| rounded(frequency * self.scales[at]));
        }
        for (present, values) in blocks.present.iter_mut().zip(blocks.values.as_chunks::<32>().0) {
            for (lane, present) in present.iter_mut().enumerate() {
                let is_present = |at: usize| u32::from(values[at][lane] != 0) << at;
                *present = (0..32).map(is_present).sum();
            }
        }
    }
}

/// Adding this much leaves a float no bits for a fraction. A cast would check the range of each.
fn rounded(value: f32) -> i32 {
    const WHOLE: f32 = (3 << 22) as f32;
    (value + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits()) as i32
}

/// The cosine transform of Arai, Agui and Nakajima, which leaves a factor in each frequency.
#[inline(always)]
fn cosines(values: [f32; 8]) -> [f32; 8] {
    /// The cosines of an eighth and of three eighths of a half turn.
    const NEAR: f32 = 0.923_879_5;
    const FAR: f32 = 0.382_683_43;
    let sums: [f32; 4] = from_fn(|at| values[at] + values[7 - at]);
    let gaps: [f32; 4] = from_fn(|at| values[at] - values[7 - at]);

    let (outer, inner, slope) = (sums[0] + sums[3], sums[1] + sums[2], sums[0] - sums[3]);
    let bend = (sums[1] - sums[2] + slope) * FRAC_1_SQRT_2;

    let (first, last) = (gaps[0] + gaps[1], gaps[2] + gaps[3]);
    let (along, across) = (first * NEAR + last * FAR, last * NEAR - first * FAR);
    let middle = (gaps[1] + gaps[2]) * FRAC_1_SQRT_2;
    let (upper, lower) = (gaps[0] + middle, gaps[0] - middle);
    [
        outer + inner,
        upper + along,
        slope + bend,
        lower - across,
        outer - inner,
        lower + across,
        slope - bend,
        upper - along,
    ]
}
