use tilewall_shared::crop::Area;

use super::*;
use crate::Raster;

const SIDE: u32 = 160;

/// Generates an image with random shapes at three scales, as a photograph has.
fn photograph(seed: u64) -> Raster {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1;
    let mut random = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 56) as u8
    };
    let layers = [4, 9, 24].map(|side| {
        let colours = (0..side * side).flat_map(|_| [random(), random(), random(), 255]);
        Raster::from_rgba(side, side, colours.collect()).resized((SIDE, SIDE))
    });
    let [large, medium, small] = layers.each_ref().map(Raster::rgba);
    let mix = |at: usize| {
        ((2 * u16::from(large[at]) + u16::from(medium[at]) + u16::from(small[at])) / 4) as u8
    };
    Raster::from_rgba(SIDE, SIDE, (0..large.len()).map(mix).collect())
}

/// Cuts a tile from a square window, given in fractions of the photograph.
fn tile(photograph: &Raster, (x, y, side): (f64, f64, f64)) -> Raster {
    let area = Area { x, y, width: side, height: side }.scaled(SIDE.into(), SIDE.into());
    photograph.resampled(area, (64, 64), true)
}

fn whole(seed: u64) -> Raster {
    tile(&photograph(seed), (0.0, 0.0, 1.0))
}

fn draw(pixel: impl Fn(u32, u32) -> [u8; 4]) -> Raster {
    Raster::from_rgba(64, 64, (0..64 * 64).flat_map(|at| pixel(at % 64, at / 64)).collect())
}

/// Returns one of the eight flips and turns of a tile.
fn oriented(tile: &Raster, bits: u64) -> Raster {
    draw(|x, y| {
        let (x, y) =
            (if bits & 1 == 0 { x } else { 63 - x }, if bits & 2 == 0 { y } else { 63 - y });
        if bits & 4 == 0 { tile.pixel(x, y) } else { tile.pixel(y, x) }
    })
}

fn brightened(tile: &Raster) -> Raster {
    draw(|x, y| tile.pixel(x, y).map(|value| (f32::from(value) * 1.3) as u8))
}

fn fingerprints(tile: Raster) -> Fingerprints {
    Fingerprints::of(&tile.into()).unwrap()
}

fn index_of(tiles: impl IntoIterator<Item = Raster>) -> FingerprintIndex<u64> {
    FingerprintIndex::new((0..).zip(tiles.into_iter().map(fingerprints)))
}

fn found(index: &FingerprintIndex<u64>, tile: Raster) -> Vec<(u64, Closeness)> {
    index.matches(&tile.into(), Closeness::Loose).into_iter().collect()
}

#[test]
fn a_turned_zoomed_and_brightened_photograph_matches_only_its_original_and_only_loosely() {
    let index = index_of((0..400).map(whole));
    let windows =
        [(0.0, 0.0, 1.0), (0.0, 0.0, 0.8), (0.2, 0.07, 0.8), (0.02, 0.1, 0.9), (0.04, 0.0, 0.95)];
    for seed in 0..40 {
        let window = windows[seed as usize % windows.len()];
        let copy = brightened(&oriented(&tile(&photograph(seed), window), seed));
        assert_eq!(found(&index, copy.clone()), [(seed, Closeness::Loose)]);
        assert!(index.matches(&copy.into(), Closeness::Close).is_empty());
        assert_eq!(found(&index, whole(seed)), [(seed, Closeness::Close)]);
        assert_eq!(found(&index, whole(1000 + seed)), []);
    }
}

#[test]
fn a_photograph_with_margins_matches_its_original_and_not_others_with_those_margins() {
    let fitted = |seed| {
        let mut fitted = Raster::transparent(64, 64);
        fitted.paste(&photograph(seed).resized((64, 44)), 0, 10);
        fitted
    };
    let index = index_of((0..50).map(fitted));
    assert_eq!(found(&index, oriented(&fitted(7), 5)), [(7, Closeness::Loose)]);
    assert_eq!(found(&index, fitted(50)), []);
}

#[test]
fn a_photograph_on_a_plain_dark_background_is_not_taken_for_a_drawing() {
    let subject = whole(1);
    let dim = |x: u32, y: u32| {
        let [grey, ..] = subject.pixel(x, y);
        let grey = if (8..56).contains(&x) && (8..56).contains(&y) { grey / 3 + 30 } else { 10 };
        [grey, grey, grey, 255]
    };
    let original = draw(dim);
    assert_eq!(
        found(&index_of([original.clone()]), oriented(&original, 1)),
        [(0, Closeness::Loose)]
    );
}

#[test]
fn the_mirror_image_of_a_drawing_is_another_drawing() {
    for background in [[0; 4], [255; 4]] {
        let arrow = draw(|x, y| {
            let in_head = (8..32).contains(&x) && y.abs_diff(32) < x - 8;
            let in_shaft = (32..56).contains(&x) && y.abs_diff(32) < 8;
            if in_head || in_shaft { [200, 40, 40, 255] } else { background }
        });
        let index = index_of([arrow.clone()]);
        assert_eq!(found(&index, oriented(&arrow, 1)), []);
        assert_eq!(found(&index, arrow), [(0, Closeness::Close)]);
    }
}

#[test]
fn stored_sketches_select_the_copies_in_a_queue() {
    let copy = |bits| brightened(&oriented(&tile(&photograph(0), (0.15, 0.0, 0.85)), bits));
    let queue = (1..=100).map(whole).chain((0..8).map(copy));
    let sketches = Vec::from_iter(queue.map(|tile| fingerprints(tile).sketches()));
    let likely = index_of([whole(0)]).likely_loose_matches(sketches.iter());
    assert!((100..108).all(|copy| likely.contains(&copy)) && likely.len() < 20, "{likely:?}");
}

#[test]
fn a_copy_matches_every_block_of_its_original() {
    let index = index_of((0..100).map(|_| whole(0)));
    assert_eq!(found(&index, oriented(&whole(0), 1)).len(), 100);
}

#[test]
fn an_oblong_picture_matches_a_square_crop_of_it() {
    for (seed, x) in [(0, 0.0), (1, 0.125), (2, 0.25)] {
        let index = index_of([tile(&photograph(seed), (x, 0.0, 0.75))]);
        let area = Area { x: 0.0, y: 0.0, width: SIDE.into(), height: 0.75 * f64::from(SIDE) };
        let oblong = photograph(seed).resampled(area, (256, 192), true);
        assert_eq!(found(&index, oblong), [(0, Closeness::Loose)], "at {x}");
    }
}
