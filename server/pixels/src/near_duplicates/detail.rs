//! Measures whether a photograph shows a window of the picture that a fingerprint was made from.
//!
//! Unrelated photographs often share a layout, such as a bright sky over dark ground, so only
//! detail is compared: the second derivatives of the luma across, down and diagonally. Each of the
//! three counts equally, so a shared horizon or margin is not enough.

use super::{
    fingerprint::LUMA_SIDE,
    framing::{Plane, Window},
};

/// A photograph is sampled this many times along each axis of a fingerprint's cell.
pub(super) const CELL: usize = 4;
pub(super) const SIDE: usize = CELL * LUMA_SIDE;
/// A derivative of this many luma levels counts half as much as the largest. This compression makes
/// brightening change little, and stops one hard edge from deciding the result.
const HALF_STRENGTH: f32 = 2.0;
/// Added to the denominator of a correlation, so that nearly smooth pictures do not match.
const ENERGY_FLOOR: f32 = 1.5;
/// The steps of the alignment in fractions of the picture, each with the correlation that is needed
/// to take it. Most unrelated candidates stop early.
const STEPS: [(f32, f32); 3] = [(0.024, 0.25), (0.012, 0.45), (0.006, 0.6)];
const MOVES_PER_STEP: usize = 3;

/// The three compressed derivatives at a point, and a zero that fills a vector register.
type Detail = [f32; 4];

/// Computes the detail at the centre of 3×3 values.
#[inline(always)]
fn detail(rows: [&[f32]; 3], [left, x, right]: [usize; 3]) -> Detail {
    let [above, row, below] = rows;
    let across = (row[left] + row[right]) / 2.0 - row[x];
    let down = (above[x] + below[x]) / 2.0 - row[x];
    let diagonal = (above[left] - above[right] - below[left] + below[right]) / 4.0;
    [across, down, diagonal, 0.0].map(|it| it / (it.abs() + HALF_STRENGTH))
}

/// A photograph's detail, at a finer spacing than a fingerprint's so that the two can be aligned.
pub(super) struct DetailMap(Vec<[Detail; SIDE]>);

impl DetailMap {
    /// Takes [`SIDE`] × [`SIDE`] samples, of which a cell of the original covers `cell` each way.
    pub(super) fn new(luma: &[f32], cell: usize) -> Self {
        let smooth =
            blurred_and_transposed(&blurred_and_transposed(luma.as_chunks().0, cell), cell);
        let around = |at: usize| [at.saturating_sub(cell), at, (at + cell).min(SIDE - 1)];
        let row = |y| {
            let rows = around(y).map(|y| &smooth[y][..]);
            std::array::from_fn(|x| detail(rows, around(x)))
        };
        Self((0..SIDE).map(row).collect())
    }

    /// Returns the correlation with the detail of `original`, in the best window near `shown`.
    /// That window is found by hill climbing.
    pub(super) fn best_correlation(&self, original: &Plane, mut shown: Window) -> f32 {
        let original = interior_detail(original);
        let mut best = self.correlation(&original, shown);
        for (step, needed) in STEPS {
            if best < needed {
                break;
            }
            for _ in 0..MOVES_PER_STEP {
                let start = shown;
                for window in start.neighbours(step) {
                    let correlation = self.correlation(&original, window);
                    if correlation > best {
                        (best, shown) = (correlation, window);
                    }
                }
                if shown == start {
                    break;
                }
            }
        }
        best
    }

    /// Returns the mean of the three derivatives' correlations.
    fn correlation(&self, original: &Plane<Detail>, shown: Window) -> f32 {
        let [columns, rows] = [0, 1].map(|axis| shared_lines(shown, axis));
        let [mut products, mut own_energy, mut original_energy] = [Detail::default(); 3];
        for &(row, y) in &rows {
            let (own, original) = (&self.0[y], &original[row]);
            for &(column, x) in &columns {
                let (own, original) = (own[x], original[column]);
                products = std::array::from_fn(|at| products[at] + own[at] * original[at]);
                own_energy = std::array::from_fn(|at| own_energy[at] + own[at] * own[at]);
                original_energy =
                    std::array::from_fn(|at| original_energy[at] + original[at] * original[at]);
            }
        }
        let each = |at: usize| {
            products[at] / ((own_energy[at] * original_energy[at]).sqrt() + ENERGY_FLOOR)
        };
        (0..4).map(each).sum::<f32>() / 3.0
    }
}

/// Pairs the original's columns (or rows) with the photograph's samples at their centres. Lines
/// within a cell of either picture's edge are left out, since their neighbours are unknown.
fn shared_lines(shown: Window, axis: usize) -> Vec<(usize, usize)> {
    let whole = Window::centred(1.0).seen_through(shown);
    let sample = |line: usize| {
        let centre = whole.position(axis, (line as f32 + 0.5) / LUMA_SIDE as f32);
        (line, (centre * SIDE as f32) as usize)
    };
    let mut lines = Vec::from_iter((1..LUMA_SIDE - 1).map(sample));
    lines.retain(|(_, at)| (CELL..SIDE - CELL).contains(at));
    lines
}

/// Returns the detail of each cell that has eight neighbours, and zero for the others.
fn interior_detail(plane: &Plane) -> Plane<Detail> {
    let mut details = Plane::<Detail>::default();
    for (details, [above, row, below]) in details[1..].iter_mut().zip(plane.array_windows()) {
        for (x, cell) in details.iter_mut().enumerate().take(LUMA_SIDE - 1).skip(1) {
            *cell = detail([above, row, below], [x - 1, x, x + 1]);
        }
    }
    details
}

/// Blurs down the columns as a fingerprint does: by the mean over each cell, and then by 1-2-1.
/// Together those are the sum of two box filters, one cell and three cells wide.
fn blurred_and_transposed(rows: &[[f32; SIDE]], cell: usize) -> Vec<[f32; SIDE]> {
    let reach = 3 * cell / 2;
    let in_box = |tap: usize, width: usize| {
        ((width + 1) as f32 / 2.0 - tap.abs_diff(reach) as f32).clamp(0.0, 1.0)
    };
    let weight = |tap| (in_box(tap, cell) + in_box(tap, 3 * cell)) / (4 * cell) as f32;
    let kernel = Vec::from_iter((0..=2 * reach).map(weight));
    let mut transposed = vec![[0.0; SIDE]; SIDE];
    for y in 0..SIDE {
        let mut sums = [0.0; SIDE];
        for (tap, weight) in kernel.iter().enumerate() {
            let row = &rows[(y + tap).saturating_sub(reach).min(SIDE - 1)];
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * weight);
        }
        transposed.iter_mut().zip(sums).for_each(|(column, sum)| column[y] = sum);
    }
    transposed
}
