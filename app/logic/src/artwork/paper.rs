//! A poster's size in pixels and on paper.

use tilewall_shared::{
    api::moderation::PosterOrder,
    grid::{Size, TILE_PX},
};

const MM_PER_INCH: f64 = 25.4;
/// The suggested length of the longer side of a poster of the wall: a metre at 300 dpi.
const SUGGESTED_PX: u64 = 12_000;

/// Suggests the width in pixels of a poster of `tiles`: the default, unless that is over a metre long.
pub fn width_for_wall(tiles: Size, keeps_full_pictures: bool) -> u32 {
    let long_side = tiles.width.max(tiles.height).max(1);
    let fitting = SUGGESTED_PX * u64::from(tiles.width) / u64::from(long_side);
    (PosterOrder::default_wall_width(tiles, keeps_full_pictures).min(fitting) as u32).max(TILE_PX)
}

/// Returns the width in pixels that fills paper of this width at the default resolution.
pub fn width_for_paper(millimetres: u32) -> u32 {
    (f64::from(millimetres) / MM_PER_INCH * f64::from(PosterOrder::DEFAULT_DPI)).round() as u32
}

/// Returns the printed width and height in centimetres, to the nearest millimetre.
pub fn printed_cm(width_px: u32, dpi: u32, (across, down): (u32, u32)) -> (f64, f64) {
    let width = f64::from(width_px) / f64::from(dpi.max(1)) * MM_PER_INCH;
    let height = width * f64::from(down) / f64::from(across.max(1));
    (width.round() / 10.0, height.round() / 10.0)
}

#[test]
fn a_collage_is_suggested_at_the_size_of_its_paper() {
    assert_eq!(printed_cm(width_for_paper(420), 300, (420, 594)), (42.0, 59.4));
}

#[test]
fn a_poster_of_the_wall_is_suggested_at_up_to_a_metre() {
    let sizes = [Size::new(3, 2), Size::new(1000, 2000)];
    assert_eq!(sizes.map(|tiles| width_for_wall(tiles, false)), [192, 6000]);
    assert_eq!(sizes.map(|tiles| width_for_wall(tiles, true)), [1536, 6000]);
}
