//! Lays out pictures in rows of equal width, in which each picture keeps its shape. A gallery can
//! have any height, and a collage must fill its paper.

mod collage;

use std::ops::Range;

pub use self::collage::fill_paper;

/// The space between a gallery's thumbnails, in CSS pixels.
const GAP: f64 = 4.0;
/// A picture outside these aspect ratios is shown with margins, so that its cell stays easy to tap.
const ASPECT_RATIOS: (f64, f64) = (0.5, 3.0);

/// A picture's place, in whole pixels from the top left of the gallery or the paper.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

struct Row<'a> {
    aspect_ratios: &'a [f64],
    height: f64,
}

/// Returns the height at which `count` pictures, whose aspect ratios add up to `sum`, fill `width`.
fn filling_height(count: usize, sum: f64, width: f64, gap: f64) -> f64 {
    (width - gap * (count - 1) as f64) / sum
}

/// Splits the pictures into rows that fill `width`. `target` gives the height that a row aims for,
/// from its index.
fn break_into_rows(
    mut rest: &[f64],
    width: f64,
    gap: f64,
    target: impl Fn(usize) -> f64,
) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    while let Some(&first) = rest.first() {
        let target = target(rows.len());
        let (mut count, mut sum, mut height) = (1, first, width / first);
        // A row takes another picture for as long as that brings its height closer to the target.
        while let Some(next) = rest.get(count) {
            let lower = filling_height(count + 1, sum + next, width, gap);
            if lower <= 0.0 || (lower - target).abs() > (height - target).abs() {
                break;
            }
            (count, sum, height) = (count + 1, sum + next, lower);
        }
        rows.push(Row { aspect_ratios: &rest[..count], height });
        rest = &rest[count..];
    }
    rows
}

/// Returns the cells of `rows`, with each height multiplied by `stretch`. Edges are rounded instead
/// of sizes, so that every gap is the same and the rows end at the same pixel.
fn place(rows: &[Row], (left, mut top): (f64, f64), gap: f64, stretch: f64) -> Vec<Cell> {
    let mut cells = Vec::new();
    for row in rows {
        let (mut x, bottom) = (left, top + row.height * stretch);
        for ratio in row.aspect_ratios {
            let right = x + ratio * row.height;
            cells.push(Cell {
                x: x.round(),
                y: top.round(),
                width: right.round() - x.round(),
                height: bottom.round() - top.round(),
            });
            x = right + gap;
        }
        top = bottom + gap;
    }
    cells
}

/// Returns the height that a gallery's rows aim for: about three photos across a phone, and five
/// across a laptop.
pub fn row_height(width: f64) -> f64 {
    (70.0 + width / 9.0).min(240.0)
}

/// Returns a gallery's cell for each aspect ratio. Each row but the last fills the width, and
/// appending pictures changes only the last row.
pub fn lay_out(
    aspect_ratios: impl Iterator<Item = f64>,
    width: f64,
    target_height: f64,
) -> Vec<Cell> {
    let ratios =
        Vec::from_iter(aspect_ratios.map(|ratio| ratio.clamp(ASPECT_RATIOS.0, ASPECT_RATIOS.1)));
    let mut rows = break_into_rows(&ratios, width, GAP, |_| target_height);
    if let Some(last) = rows.last_mut() {
        last.height = last.height.min(1.2 * target_height);
    }
    place(&rows, (0.0, 0.0), GAP, 1.0)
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
