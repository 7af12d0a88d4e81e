//! Fills a sheet of paper with rows of whole pictures.
//!
//! Rows of equal height rarely fit: going from 15 rows to 16 makes a collage 14% taller. But the same
//! pictures take more height in rows that differ, so the heights in between are reached by making
//! every second or third row taller. Many such layouts are tried, and the most even one that fits wins.

use super::{Cell, Row, break_into_rows, filling_height, place};

/// The margin around the collage, as a part of the paper's short side. A frame covers some of it.
const MARGIN: f64 = 0.035;
/// The gap between pictures, as a part of a typical row's height.
const GAP: f64 = 0.03;
/// The most by which a picture's proportions may change, which is too little to see.
const MAX_STRETCH: f64 = 1.01;
/// The cost of leaving paper unfilled. Leaving 1% is as bad as rows that differ by about 25%.
const MISFIT_COST: f64 = 35.0;
/// Beyond this ratio of the tallest row to the shortest, wider margins look better than uneven rows.
const MAX_CONTRAST: f64 = 2.5;
/// Which rows are tall, as a period and a position in that period.
const RHYTHMS: [(usize, usize); 5] = [(2, 0), (2, 1), (3, 0), (3, 1), (3, 2)];

/// Returns a cell for each aspect ratio, in reading order, on paper of this size in pixels.
///
/// The cells form a rectangle in the middle of the paper, with the same margin on every side. If there
/// are too few pictures to make the paper's shape, two opposite margins are wider.
pub fn fill_paper(aspect_ratios: &[f64], paper_width: f64, paper_height: f64) -> Vec<Cell> {
    let margin = (MARGIN * paper_width.min(paper_height)).round();
    let (mut width, height) = (paper_width - 2.0 * margin, paper_height - 2.0 * margin);
    let typical = (width * height / aspect_ratios.iter().sum::<f64>()).sqrt();
    let gap = (GAP * typical).min(margin / 3.0).round();
    let mut rows = best_rows(aspect_ratios, (width, height), gap, typical);

    let gaps = gap * (rows.len() as f64 - 1.0);
    let sum = |row: &Row| row.aspect_ratios.iter().sum::<f64>();
    let excess = sum_of_heights(&rows) - (height - gaps) * MAX_STRETCH;
    if excess > 0.0 {
        // The rows are too tall, so make them all narrower.
        width = (width - excess / rows.iter().map(|row| 1.0 / sum(row)).sum::<f64>()).floor();
        for row in &mut rows {
            row.height = filling_height(row.aspect_ratios.len(), sum(row), width, gap);
        }
    }
    let stretch = ((height - gaps) / sum_of_heights(&rows)).min(MAX_STRETCH);
    let used_height = sum_of_heights(&rows) * stretch + gaps;
    let corner =
        (((paper_width - width) / 2.0).round(), ((paper_height - used_height) / 2.0).round());
    place(&rows, corner, gap, stretch)
}

fn sum_of_heights(rows: &[Row]) -> f64 {
    rows.iter().map(|row| row.height).sum()
}

/// Tries target heights from half to twice `typical`, with tall rows up to three times as high as
/// the others.
fn best_rows(ratios: &[f64], (width, height): (f64, f64), gap: f64, typical: f64) -> Vec<Row<'_>> {
    let targets = (-60..=60).map(|step| typical * 2_f64.powf(f64::from(step) / 60.0));
    let contrasts = || (0..=20).map(|step| 3_f64.powf(f64::from(step) / 40.0));
    let sizes = targets.flat_map(|target| contrasts().map(move |by| (target * by, target / by)));
    let layouts = sizes.flat_map(|(tall, short)| {
        RHYTHMS.into_iter().map(move |(period, position)| {
            let target = |row| if row % period == position { tall } else { short };
            break_into_rows(ratios, width, gap, target)
        })
    });
    let costed = layouts.map(|rows| (cost(&rows, height, gap), rows));
    costed.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, rows)| rows).unwrap_or_default()
}

/// Scores a layout by how far it is from filling `height`, and by how much its rows differ.
fn cost(rows: &[Row], height: f64, gap: f64) -> f64 {
    let count = rows.len() as f64;
    let used_height = sum_of_heights(rows) + gap * (count - 1.0);
    let misfit = ((used_height / height).ln().abs() - MAX_STRETCH.ln()).max(0.0);
    let logs = Vec::from_iter(rows.iter().map(|row| row.height.ln()));
    let mean = logs.iter().sum::<f64>() / count;
    let deviation = (logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / count).sqrt();
    let range =
        logs.iter().copied().fold(mean, f64::max) - logs.iter().copied().fold(mean, f64::min);
    let excess_contrast = (range - MAX_CONTRAST.ln()).max(0.0);
    MISFIT_COST * (misfit + excess_contrast) + range + deviation
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    const PHOTOS: [f64; 7] = [1.333, 1.333, 1.5, 0.75, 0.75, 1.0, 1.778];
    const PAPERS: [(f64, f64); 4] =
        [(7016.0, 9933.0), (9933.0, 7016.0), (8000.0, 8000.0), (12_000.0, 4000.0)];

    struct Summary {
        /// The part of the area inside the margins that the collage covers.
        filled: f64,
        /// The height of the tallest row, divided by that of the shortest.
        contrast: f64,
    }

    /// Lays the pictures out, and asserts what holds for every collage.
    fn check(ratios: &[f64], (width, height): (f64, f64)) -> Summary {
        let cells = fill_paper(ratios, width, height);
        assert_eq!(cells.len(), ratios.len());
        for (cell, ratio) in cells.iter().zip(ratios) {
            // Each side may be a pixel off, from rounding.
            assert!(cell.width - 1.0 <= (cell.height + 1.0) * ratio * MAX_STRETCH, "{cell:?}");
            assert!((cell.width + 1.0) * MAX_STRETCH >= (cell.height - 1.0) * ratio, "{cell:?}");
        }
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        let (right, bottom) = (last.x + last.width, last.y + last.height);
        let rows = Vec::from_iter(cells.chunk_by(|left, next| left.y == next.y));
        let mut gaps =
            Vec::from_iter(rows.windows(2).map(|it| it[1][0].y - it[0][0].y - it[0][0].height));
        for row in &rows {
            let end = row[row.len() - 1];
            assert_eq!((row[0].x, end.x + end.width), (first.x, right), "an edge is ragged");
            gaps.extend(row.windows(2).map(|pair| pair[1].x - pair[0].x - pair[0].width));
        }
        assert!(gaps.iter().all(|gap| *gap > 0.0 && *gap == gaps[0]), "{gaps:?}");
        assert!((width - right - first.x).abs() <= 2.0 && (height - bottom - first.y).abs() <= 2.0);
        let margin = (MARGIN * width.min(height)).round();
        assert_eq!(first.x.min(first.y), margin);
        let heights = || rows.iter().map(|row| row[0].height);
        Summary {
            filled: (right - first.x) * (bottom - first.y)
                / ((width - 2.0 * margin) * (height - 2.0 * margin)),
            contrast: heights().fold(0.0, f64::max) / heights().fold(f64::MAX, f64::min),
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_pictures_form_a_centred_rectangle_and_keep_their_shapes(
            ratios in vec((-3.0..3.0).prop_map(f64::exp), 1..40),
            paper in select(&PAPERS[..]),
        ) {
            check(&ratios, paper);
        }

        #[test]
        fn an_evenings_photos_fill_the_paper_in_similar_rows(
            ratios in vec(select(&PHOTOS[..]), 100..600),
            paper in select(&PAPERS[..3]),
        ) {
            let Summary { filled, contrast } = check(&ratios, paper);
            prop_assert!(filled > 0.97 && contrast < 2.6, "{filled}, {contrast}");
        }

        #[test]
        fn panoramas_among_the_photos_do_not_keep_them_from_filling_the_paper(
            ratios in vec(prop_oneof![9 => select(&PHOTOS[..]), 1 => 3.0..12.0], 50..300),
            paper in select(&PAPERS[..]),
        ) {
            let Summary { filled, .. } = check(&ratios, paper);
            // A panorama can force a low row, and wider margins are preferred to uneven rows.
            prop_assert!(filled > 0.9, "{filled}");
        }
    }

    #[test]
    fn a_few_photos_are_as_large_as_their_shapes_allow() {
        for (count, paper, least) in
            [(1, PAPERS[1], 0.97), (2, PAPERS[0], 0.9), (5, PAPERS[0], 0.8)]
        {
            assert!(check(&vec![1.5; count], paper).filled > least, "{count}");
        }
        assert_eq!(fill_paper(&[], 100.0, 100.0), []);
    }

    #[test]
    fn ten_thousand_photos_fill_the_paper_exactly() {
        let ratios = Vec::from_iter(PHOTOS.into_iter().cycle().take(10_000));
        let Summary { filled, contrast } = check(&ratios, PAPERS[0]);
        assert!(filled > 0.999 && contrast < 1.3, "{filled}, {contrast}");
    }

    #[test]
    fn a_few_dozen_pictures_of_one_shape_get_rows_of_similar_height() {
        for (count, ratio) in [(31, 0.75), (43, 0.75), (31, 1.0), (50, 1.0)] {
            let Summary { filled, contrast } = check(&vec![ratio; count], PAPERS[0]);
            assert!(contrast < 2.7 && filled > 0.85, "{count} of {ratio}: {contrast}, {filled}");
        }
    }
}
