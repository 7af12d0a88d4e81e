//! Writes baseline JPEG, with prefix codes made for each image. A cold view is twenty of them, over
//! which the `jpeg-encoder` crate takes more than twice as long.

mod entropy;
mod transform;

use self::{
    entropy::Scan,
    transform::{Blocks, Component, LANES, Squares, ZIGZAG},
};
use crate::Raster;

/// The standard's steps of brightness at quality 50, row by row.
const LUMA_STEPS: [u8; 64] = [
    16, 11, 10, 16, 24, 40, 51, 61, 12, 12, 14, 19, 26, 58, 60, 55, 14, 13, 16, 24, 40, 57, 69, 56,
    14, 17, 22, 29, 51, 87, 80, 62, 18, 22, 37, 56, 68, 109, 103, 77, 24, 35, 55, 64, 81, 104, 113,
    92, 49, 64, 78, 87, 103, 121, 120, 101, 72, 92, 95, 98, 112, 100, 103, 99,
];
/// The top left 4×4 of those of colour. All the others are 99.
const CHROMA_STEPS: [[u8; 4]; 4] =
    [[17, 18, 24, 47], [18, 21, 26, 66], [24, 26, 56, 99], [47, 66, 99, 99]];

#[derive(Clone, Copy)]
pub struct Quality {
    /// The size of the steps, as a share of the standard's.
    pub percent: u16,
    /// Whether colour has half the resolution. The image must then be at least 2×2.
    pub halves_colour: bool,
}

/// # Panics
/// If the image is empty, or a side is over 65,535 px.
pub fn encode(image: &Raster, background: [u8; 3], quality: Quality) -> Vec<u8> {
    let scaled = |step: u8| ((u16::from(step) * quality.percent + 50) / 100).clamp(1, 255) as u8;
    let chroma =
        |at: usize| *CHROMA_STEPS.get(at / 8).and_then(|row| row.get(at % 8)).unwrap_or(&99);
    let steps = [LUMA_STEPS, std::array::from_fn(chroma)].map(|steps| steps.map(scaled));
    let span = 1 + u8::from(quality.halves_colour);
    let scan = scan(image, background, span.into(), &steps);

    let mut file = vec![0xff, 0xd8];
    let mut segment = |marker: u8, body: &[u8]| {
        file.extend([[0xff, marker], (body.len() as u16 + 2).to_be_bytes()].as_flattened());
        file.extend(body);
    };
    segment(0xe0, b"JFIF\0\x01\x02\0\0\x01\0\x01\0\0");
    for (id, steps) in (0..).zip(&steps) {
        segment(0xdb, &[&[id][..], &ZIGZAG.map(|at| steps[at])].concat());
    }
    let side = |px: u32| u16::try_from(px).expect("a side is within JPEG's limit").to_be_bytes();
    // Three components, each with its number, its resolution and its steps.
    let components = [3, 1, span * 0x11, 0, 2, 0x11, 1, 3, 0x11, 1];
    segment(0xc0, &[&[8][..], &side(image.height()), &side(image.width()), &components].concat());
    let (tables, data) = scan.finish();
    segment(0xc4, &tables);
    // The same three, each with its tables, and all 64 coefficients at once.
    segment(0xda, &[3, 1, 0x00, 2, 0x11, 3, 0x11, 0, 63, 0]);
    [&file[..], &data, &[0xff, 0xd9]].concat()
}

/// The image goes by units: `span`×`span` blocks of brightness, and then one of each colour difference.
fn scan(image: &Raster, background: [u8; 3], span: u32, steps: &[[u8; 64]; 2]) -> Scan {
    let luma = Component::new([0.299, 0.587, 0.114], -128.0, &steps[0]);
    let chroma = [[-0.168_736, -0.331_264, 0.5], [0.5, -0.418_688, -0.081_312]];
    let chroma = chroma.map(|weights| Component::new(weights, 0.0, &steps[1]));
    let half = (span == 2).then(|| image.halved());
    let [columns, rows] = [image.width(), image.height()].map(|px| px.div_ceil(8 * span));
    let mut scan = Scan::with_room(image.rgba().len() / 4);
    let (mut squares, parts) = (Squares::new(background), span * span);
    let (mut lumas, mut chromas) = (vec![Blocks::EMPTY; parts as usize], [Blocks::EMPTY; 2]);
    for row in 0..rows {
        for first in (0..columns).step_by(LANES) {
            for (part, blocks) in (0..).zip(&mut lumas) {
                squares.read(image, first * span + part % span, row * span + part / span, span);
                luma.transform(&squares, blocks);
            }
            half.iter().for_each(|half| squares.read(half, first, row, 1));
            for (chroma, blocks) in chroma.iter().zip(&mut chromas) {
                chroma.transform(&squares, blocks);
            }
            for lane in 0..LANES.min((columns - first) as usize) {
                lumas.iter().for_each(|blocks| scan.add(0, blocks, lane));
                (1..).zip(&chromas).for_each(|(component, it)| scan.add(component, it, lane));
            }
        }
    }
    scan
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const FINEST: Quality = Quality { percent: 0, halves_colour: false };

    /// How far the library's reading of the file is from the image, at the most.
    fn error(image: &Raster, background: [u8; 3], quality: Quality) -> u8 {
        let read = image::load_from_memory(&encode(image, background, quality)).unwrap();
        assert_eq!((read.width(), read.height()), (image.width(), image.height()));
        let (read, flat) = (read.into_rgba8(), image.flattened(background));
        read.iter().zip(flat.rgba()).map(|(read, value)| read.abs_diff(*value)).max().unwrap()
    }

    fn drawn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Raster {
        let rgba = (0..width * height).flat_map(|at| pixel(at % width, at / width));
        Raster::from_rgba(width, height, rgba.collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn noise_of_any_size_comes_back_on_its_background(
            width in 1..150u32, height in 1..20u32, background: [u8; 3], seed: u32,
        ) {
            let noise = |x: u32, y: u32| (seed ^ (x << 8 | y)).wrapping_pow(5).wrapping_mul(0x9e37_79b9);
            let image = drawn(width, height, |x, y| noise(x, y).to_le_bytes());
            prop_assert!(error(&image, background, FINEST) <= 4);
        }

        #[test]
        fn a_gradient_of_any_size_comes_back_with_half_its_colour(width in 2..120u32, height in 2..40u32) {
            let image = drawn(width, height, |x, y| [2 * x as u8, 3 * y as u8, 250 - (x + y) as u8, 255]);
            let quality = Quality { percent: 10, halves_colour: true };
            prop_assert!(error(&image, [0; 3], quality) <= 8);
        }
    }

    #[test]
    fn the_flattest_and_the_sharpest_images_come_back() {
        assert_eq!(error(&Raster::transparent(8, 8), [128; 3], FINEST), 0);
        for (across, down) in [(1, 1), (1, 64), (4, 4), (8, 8)] {
            for [light, dark] in
                [[[255; 4], [0, 0, 0, 255]], [[255, 255, 0, 255], [0, 0, 255, 255]]]
            {
                let checks = |x, y| if (x / across + y / down) % 2 == 0 { light } else { dark };
                assert!(error(&drawn(64, 64, checks), [0; 3], FINEST) <= 4, "{across}×{down}");
            }
        }
    }

    #[test]
    fn a_faint_fine_pattern_survives_its_long_run_of_zeros() {
        let wave = |at: u32| ((2 * at + 1) as f32 * 7.0 * std::f32::consts::PI / 16.0).cos();
        let grey = |x, y| (128.0 + 60.0 * wave(x) * wave(y)) as u8;
        let image = drawn(16, 8, |x, y| [grey(x, y), grey(x, y), grey(x, y), 255]);
        assert!(error(&image, [0; 3], Quality { percent: 30, halves_colour: false }) <= 4);
    }
}
