//! Lays out a gallery in rows. Each picture keeps its shape, and each row but the last fills the width.

use std::ops::Range;

/// The space between thumbnails, in CSS pixels.
const GAP: f64 = 4.0;
/// A picture outside these aspect ratios is shown with margins, so that its cell stays easy to tap.
const ASPECT_RATIOS: (f64, f64) = (0.5, 3.0);

/// A thumbnail's place, in CSS pixels from the top left of the gallery.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Returns the height that rows aim for: about three photos across a phone, and five across a laptop.
pub fn row_height(width: f64) -> f64 {
    (70.0 + width / 9.0).min(240.0)
}

/// Returns a cell for each aspect ratio. Appending pictures changes only the last row.
pub fn lay_out(
    aspect_ratios: impl Iterator<Item = f64>,
    width: f64,
    target_height: f64,
) -> Vec<Cell> {
    let ratios =
        Vec::from_iter(aspect_ratios.map(|ratio| ratio.clamp(ASPECT_RATIOS.0, ASPECT_RATIOS.1)));
    let height_of = |row: &[f64]| (width - GAP * (row.len() - 1) as f64) / row.iter().sum::<f64>();
    let (mut cells, mut rest, mut y) = (Vec::with_capacity(ratios.len()), &ratios[..], 0.0);
    while !rest.is_empty() {
        // A row takes another picture for as long as that brings its height closer to the target.
        let error = |count: usize| (height_of(&rest[..count]) - target_height).abs();
        let count =
            (1..rest.len()).find(|&count| error(count + 1) > error(count)).unwrap_or(rest.len());
        let row;
        (row, rest) = rest.split_at(count);
        let height =
            if rest.is_empty() { height_of(row).min(1.2 * target_height) } else { height_of(row) };
        let mut x = 0.0_f64;
        for ratio in row {
            let right = x + ratio * height;
            cells.push(Cell {
                x: x.round(),
                y,
                width: right.round() - x.round(),
                height: height.round(),
            });
            x = right + GAP;
        }
        y += height.round() + GAP;
    }
    cells
}

pub fn total_height(cells: &[Cell]) -> f64 {
    cells.last().map_or(0.0, |last| last.y + last.height)
}

/// Returns the indices of the cells that overlap a band of heights.
pub fn within(cells: &[Cell], band: Range<f64>) -> Range<usize> {
    let first = cells.partition_point(|cell| cell.y + cell.height < band.start);
    first..cells.partition_point(|cell| cell.y < band.end).max(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ratios(count: usize) -> impl Iterator<Item = f64> {
        [1.5, 0.75, 1.0, 1.33, 20.0, 0.1, 1.78].into_iter().cycle().take(count)
    }

    #[test]
    fn every_row_but_the_last_fills_the_width_at_about_the_target_height() {
        for width in [296.0, 390.0, 1416.0] {
            let (target, cells) =
                (row_height(width), lay_out(ratios(200), width, row_height(width)));
            let rows = Vec::from_iter(cells.chunk_by(|left, right| left.y == right.y));
            for row in &rows[..rows.len() - 1] {
                let last = row[row.len() - 1];
                assert_eq!((row[0].x, last.x + last.width), (0.0, width));
                assert!((0.5..1.6).contains(&(last.height / target)), "{last:?} at {width}");
            }
            assert_eq!(lay_out(ratios(300), width, target)[..190], cells[..190]);
        }
    }

    #[test]
    fn a_band_has_exactly_the_cells_that_overlap_it() {
        let cells = lay_out(ratios(500), 1000.0, 200.0);
        let found = within(&cells, 3000.0..4000.0);
        for (index, cell) in cells.iter().enumerate() {
            assert_eq!(found.contains(&index), cell.y < 4000.0 && cell.y + cell.height >= 3000.0);
        }
    }
}
