//! Shapes and pins that are counted in cells. On a wall without a cell, a pin counts in tiles.

use tilewall_shared::grid::{BLOCK_TILES, Rect, Size};

/// Returns the number of cells that cover an area of `tiles`.
pub fn covering(tiles: Size, cell: u32) -> Size {
    Size::new(tiles.width.div_ceil(cell), tiles.height.div_ceil(cell))
}

pub fn to_tiles(cells: Size, cell: u32) -> Size {
    Size::new(cells.width.saturating_mul(cell), cells.height.saturating_mul(cell))
}

/// Returns a grid with room for at least `pictures`, whose width over its height is close to
/// `ratio`. It contains `taken`, the cells that the wall already reaches.
pub fn grid_for(pictures: u32, ratio: f64, taken: Size) -> Size {
    let rows = ((f64::from(pictures) / ratio).sqrt().round() as u32).max(taken.height).max(1);
    let columns = pictures.div_ceil(rows).max(taken.width).max(1);
    // A wall that is already wide needs fewer rows.
    Size::new(columns, pictures.div_ceil(columns).max(taken.height).max(1))
}

/// Returns the one of `ratios` that is closest to the proportions of `size`.
pub fn closest_ratio(size: Size, ratios: impl IntoIterator<Item = f64>) -> f64 {
    let own = f64::from(size.width) / f64::from(size.height);
    let distance = |ratio: &f64| (ratio / own).ln().abs();
    ratios.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(own)
}

/// Suggests a pin's place, in cells. Its long side is about a quarter of the wall's shorter side,
/// and it has the aspect ratio `ratio`. It is centred on a wall with a fixed shape, and goes in the
/// free space to the right of a growing wall. `shape` and `extent` are in tiles.
pub fn suggest_pin(shape: Option<Size>, extent: Size, ratio: f64, cell: u32) -> Rect {
    let frame = covering(shape.unwrap_or(extent), cell);
    let least = 4_u32.div_ceil(cell).max(2);
    let side = f64::from((frame.width.min(frame.height) / 4).clamp(least, BLOCK_TILES / cell));
    let cells = |part: f64| ((side * part.min(1.0)).round() as u32).max(1);
    let (width, height) = (cells(ratio), cells(ratio.recip()));
    let x = if shape.is_some() { frame.width.saturating_sub(width) / 2 } else { frame.width };
    Rect { x, y: frame.height.saturating_sub(height) / 2, width, height }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_has_room_for_the_pictures_and_less_than_a_row_to_spare() {
        assert_eq!(grid_for(300, 4.0 / 3.0, Size::default()), Size::new(20, 15));
        assert_eq!(grid_for(500, 16.0 / 9.0, Size::default()), Size::new(30, 17));
        assert_eq!(grid_for(0, 1.0, Size::default()), Size::ONE);
        for (pictures, ratio) in (1..2000).flat_map(|n| [(n, 16.0 / 9.0), (n, 2.0 / 3.0)]) {
            let grid = grid_for(pictures, ratio, Size::default());
            let spare = grid.tiles().checked_sub(pictures.into());
            assert!(spare.is_some_and(|spare| spare < grid.width.into()), "{pictures}");
        }
    }

    #[test]
    fn a_grid_never_cuts_off_a_placed_picture() {
        assert_eq!(grid_for(100, 16.0 / 9.0, Size::new(10, 10)), Size::new(10, 10));
        assert_eq!(grid_for(100, 2.0 / 3.0, Size::new(20, 2)), Size::new(20, 5));
        assert_eq!(grid_for(4, 1.0, Size::new(5, 6)), Size::new(5, 6));
    }

    #[test]
    fn a_saved_shape_is_described_by_its_closest_ratio() {
        assert_eq!(closest_ratio(Size::new(30, 17), [1.0, 1.5, 16.0 / 9.0]), 16.0 / 9.0);
    }

    #[test]
    fn a_pin_is_suggested_in_whole_cells() {
        let (shape, empty) = (Some(Size::new(80, 60)), Size::default());
        assert_eq!(suggest_pin(shape, empty, 1.5, 4), Rect { x: 8, y: 6, width: 3, height: 2 });
        assert_eq!(suggest_pin(shape, empty, 1.5, 1), Rect { x: 32, y: 25, width: 15, height: 10 });
        let beside = Rect { x: 3, y: 0, width: 2, height: 2 };
        assert_eq!(suggest_pin(None, Size::new(30, 20), 1.0, 10), beside);
    }
}
