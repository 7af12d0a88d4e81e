//! Predicts the empty strips that pictures of one size leave on a wall with a fixed shape.
//!
//! No picture crosses the edge of a placement block, so a side that does not divide a block leaves
//! a strip in each one. The wall fills from its middle, so the strip is at the block's outer edge.

use std::ops::Range;

use tilewall_shared::{
    crop::size_for_aspect_ratio,
    grid::{BLOCK_TILES, Size},
};

/// Returns the footprint of a 4:3 photograph with `side` tiles on its long side.
pub fn photo_size(side: u32) -> Size {
    size_for_aspect_ratio((4, 3), side)
}

/// How pictures fill one axis of one placement block. Both ranges are in tiles of the wall.
#[derive(Debug, PartialEq)]
pub struct BlockFill {
    pub filled: Range<u32>,
    pub seam: Range<u32>,
}

/// Returns how pictures `side` tiles long fill each block along an axis of `length` tiles.
pub fn fill(length: u32, side: u32) -> impl Iterator<Item = BlockFill> {
    (0..length).step_by(BLOCK_TILES as usize).map(move |start| {
        let end = length.min(start + BLOCK_TILES);
        let spare = (end - start) % side;
        if end <= (length - 1) / 2 {
            BlockFill { seam: start..start + spare, filled: start + spare..end }
        } else {
            BlockFill { filled: start..end - spare, seam: end - spare..end }
        }
    })
}

/// Returns how many pictures of the size `picture` fit in `shape`.
pub fn capacity(shape: Size, picture: Size) -> u64 {
    let fit = |length, side| -> u64 {
        fill(length, side).map(|block| block.filled.len() as u64 / u64::from(side)).sum()
    };
    fit(shape.width, picture.width) * fit(shape.height, picture.height)
}

pub fn has_seams(shape: Size, picture: Size) -> bool {
    capacity(shape, picture) * picture.tiles() < shape.tiles()
}

/// A usual picture size and a shape that it fills completely.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seamless {
    /// The long side of a picture, in tiles.
    pub side: u32,
    pub shape: Size,
}

/// Finds the one of `sides` closest to `side` whose photographs fill about the same shape with no
/// seam. The shape moves by less than one picture, and still contains the `taken` tiles.
pub fn closest_seamless(
    shape: Size,
    taken: Size,
    side: u32,
    sides: impl Iterator<Item = u32>,
) -> Option<Seamless> {
    let round = |length: u32, least: u32, step: u32| {
        ((length + step / 2) / step).max(least.div_ceil(step)).max(1) * step
    };
    let seamless = sides.filter_map(|side| {
        let picture = photo_size(side);
        let width = round(shape.width, taken.width, picture.width);
        let shape = Size::new(width, round(shape.height, taken.height, picture.height));
        (!has_seams(shape, picture)).then_some(Seamless { side, shape })
    });
    seamless.min_by_key(|found| found.side.abs_diff(side))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seams(length: u32, side: u32) -> Vec<Range<u32>> {
        fill(length, side).map(|block| block.seam).filter(|seam| !seam.is_empty()).collect()
    }

    #[test]
    fn large_photographs_leave_a_cross_in_a_wall_of_four_blocks() {
        assert_eq!(seams(200, 16), [96..100, 196..200]);
        assert_eq!(seams(150, 12), [96..100, 148..150]);
        assert_eq!(capacity(Size::new(200, 150), photo_size(16)), 144);
    }

    #[test]
    fn a_block_before_the_middle_has_its_seam_on_the_outside() {
        assert_eq!(seams(300, 16), [0..4, 196..200, 296..300]);
    }

    #[test]
    fn every_cell_fills_a_shape_of_whole_cells() {
        for cell in [1, 2, 4, 5, 10] {
            assert!(!has_seams(Size::new(67 * cell, 31 * cell), Size::new(cell, cell)));
        }
    }

    #[test]
    fn a_wall_within_one_block_keeps_its_picture_size() {
        let offer = |taken| closest_seamless(Size::new(50, 40), taken, 16, 1..=20).unwrap();
        assert_eq!(offer(Size::default()), Seamless { side: 16, shape: Size::new(48, 36) });
        assert_eq!(offer(Size::new(49, 1)).shape, Size::new(64, 36));
    }

    #[test]
    fn a_larger_wall_needs_a_picture_size_that_divides_a_block() {
        let offer = |sides| closest_seamless(Size::new(200, 150), Size::default(), 16, sides);
        assert_eq!(offer(1..=20), Some(Seamless { side: 5, shape: Size::new(200, 152) }));
        assert_eq!(offer(16..=16), None);
    }
}
