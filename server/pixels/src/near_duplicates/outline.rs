//! Selects the few pictures that could be a turned, zoomed or brightened copy of one another.
//!
//! An outline is the DCT of a 4×4 grid of mean luma, without the mean and scaled to unit length, so
//! brightness and contrast do not affect it. Zooming does, so one side of a search is a [`Probe`],
//! which has an outline for each of many windows. Flipping a picture only negates some
//! coefficients and turning it also transposes them, so all eight orientations cost two dot products.

use std::cmp::Reverse;

use super::{
    fingerprint::LUMA_SIDE,
    framing::{Plane, Window},
};

const SIDE: usize = 4;
const LEN: usize = SIDE * SIDE;
/// The length of an outline. Its square, the largest dot product, fits in 16 bits with room to spare.
const UNIT: f32 = 127.0;
/// How many of a probe's outlines are compared at once, in a loop that vectorises.
const LANES: usize = 16;
/// The basis of the four-point DCT.
const BASIS: [[f32; SIDE]; SIDE] = [
    [0.5, 0.5, 0.5, 0.5],
    [0.653, 0.271, -0.271, -0.653],
    [0.5, -0.5, -0.5, 0.5],
    [0.271, -0.653, 0.653, -0.271],
];

/// Each coefficient's frequency to the power of 0.8. Low frequencies dominate every photograph, and
/// would otherwise hide the differences between them.
const WEIGHTS: [[f32; SIDE]; SIDE] = [
    [0.0, 1.0, 1.74, 2.41],
    [1.0, 1.32, 1.9, 2.51],
    [1.74, 1.9, 2.3, 2.79],
    [2.41, 2.51, 2.79, 3.18],
];

/// The windows of the original that a copy may show: their side, how many there are along each
/// axis, and their largest offset. A side above 1 is a copy that was zoomed out.
const FINE_GRIDS: [(f32, u8, f32); 6] = [
    (0.8, 7, 0.13),
    (0.87, 7, 0.13),
    (0.94, 5, 0.09),
    (1.0, 5, 0.09),
    (1.1, 3, 0.05),
    (1.2, 5, 0.1),
];
/// The [`LANES`] windows or fewer that the first pass tries.
const COARSE_GRIDS: [(f32, u8, f32); 2] = [(0.81, 3, 0.095), (1.0, 2, 0.03)];
/// The first pass keeps one outline in this many, but at most [`SHORTLIST_PER_RESULT`] for each
/// result that is wanted, and at least [`MIN_SHORTLIST`].
const SHORTLIST_RATIO: usize = 10;
const SHORTLIST_PER_RESULT: usize = 21;
const MIN_SHORTLIST: usize = 300;

/// The cosine of two outlines, multiplied by the square of [`UNIT`].
pub(super) type Similarity = i16;

pub(super) const fn similarity(cosine: f32) -> Similarity {
    (cosine * UNIT * UNIT) as Similarity
}

#[derive(Clone, Copy)]
pub(super) struct Outline([i16; LEN]);

impl Outline {
    /// Computes the outline of 4×4 means, given row by row.
    pub(super) fn of_means(means: [f32; LEN]) -> Self {
        let transform = |values: [f32; SIDE]| {
            BASIS.map(|wave| wave.iter().zip(values).map(|(wave, it)| wave * it).sum::<f32>())
        };
        let rows: [_; SIDE] = std::array::from_fn(|y| transform(means.as_chunks().0[y]));
        let columns: [_; SIDE] = std::array::from_fn(|x| transform(rows.map(|row| row[x])));
        let coefficients: [f32; LEN] =
            std::array::from_fn(|at| columns[at % SIDE][at / SIDE] * WEIGHTS[at / SIDE][at % SIDE]);
        let length = coefficients.iter().map(|it| it * it).sum::<f32>().sqrt().max(1.0);
        Self(coefficients.map(|it| (it * UNIT / length).round() as i16))
    }

    /// Computes the outline of a window. Outside the plane, its edges are repeated.
    pub(super) fn of(plane: &Plane, window: Window) -> Self {
        let [columns, rows] = [0, 1].map(|axis| -> [[f32; LUMA_SIDE]; SIDE] {
            let edge =
                |at: usize| window.position(axis, at as f32 / SIDE as f32) * LUMA_SIDE as f32;
            std::array::from_fn(|at| line_shares(edge(at), edge(at + 1)))
        });
        let bands = rows.map(|shares| {
            let mut band = [0.0; LUMA_SIDE];
            for (row, share) in plane.iter().zip(shares) {
                band.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * share);
            }
            band
        });
        Self::of_means(std::array::from_fn(|at| {
            bands[at / SIDE]
                .iter()
                .zip(columns[at % SIDE])
                .map(|(value, share)| value * share)
                .sum()
        }))
    }
}

/// Returns the share of the span `start..end` that each row or column of a plane covers.
fn line_shares(start: f32, end: f32) -> [f32; LUMA_SIDE] {
    let before = |line: usize| match line {
        0 => 0.0,
        LUMA_SIDE => 1.0,
        _ => ((line as f32 - start) / (end - start)).clamp(0.0, 1.0),
    };
    std::array::from_fn(|line| before(line + 1) - before(line))
}

/// Up to [`LANES`] outlines, stored coefficient by coefficient. Unused lanes are zero.
struct OutlineGroup([[i16; LANES]; LEN]);

impl OutlineGroup {
    fn new(outlines: &[Outline]) -> Self {
        Self(std::array::from_fn(|at| {
            std::array::from_fn(|lane| outlines.get(lane).map_or(0, |outline| outline.0[at]))
        }))
    }

    /// Returns each lane's similarity to `other`.
    fn similarities(&self, other: &Outline) -> [Similarity; LANES] {
        let mut sums = [0; LANES];
        for (values, factor) in self.0.iter().zip(&other.0) {
            sums = std::array::from_fn(|lane| multiply_add(values[lane], *factor, sums[lane]));
        }
        sums
    }

    /// Returns the greatest similarity of any lane to `other` in any orientation.
    fn best_similarity(&self, other: &Outline) -> Similarity {
        let mut best = 0;
        for lane in 0..LANES {
            let upright = best_flip(|x, y| (self.0[y * SIDE + x][lane], other.0[y * SIDE + x]));
            let turned = best_flip(|x, y| (self.0[x * SIDE + y][lane], other.0[y * SIDE + x]));
            best = best.max(upright).max(turned);
        }
        best
    }
}

/// No sum of products of outlines overflows, but checked arithmetic would not vectorise.
#[inline(always)]
fn multiply_add(one: i16, other: i16, sum: i16) -> i16 {
    one.wrapping_mul(other).wrapping_add(sum)
}

/// Returns the greatest dot product of two outlines under the four flips, given each `pair` of their
/// coefficients by frequency across and down. A flip negates the odd frequencies along its axis.
#[inline(always)]
fn best_flip(pair: impl Fn(usize, usize) -> (i16, i16)) -> Similarity {
    let add = |x, y, sum| multiply_add(pair(x, y).0, pair(x, y).1, sum);
    let sum = |x, y| add(x, y, add(x + 2, y, add(x, y + 2, add(x + 2, y + 2, 0))));
    let (even, odd, odd_across, odd_down) = (sum(0, 0), sum(1, 1), sum(1, 0), sum(0, 1));
    let none_or_both = odd_across.wrapping_add(odd_down).wrapping_abs().wrapping_add(odd);
    let one = odd_across.wrapping_sub(odd_down).wrapping_abs().wrapping_sub(odd);
    even.wrapping_add(none_or_both.max(one))
}

/// The outlines that a picture has under each zoom and pan.
pub(super) struct Probe {
    coarse: OutlineGroup,
    fine: Vec<OutlineGroup>,
    /// The window of the original that each lane of `fine` assumes the copy to show.
    windows: Vec<Window>,
}

impl Probe {
    /// `outline` gives the outline to look for if the copy shows that window of the original.
    pub(super) fn new(outline: impl Fn(Window) -> Outline) -> Self {
        let grid = |(side, count, reach)| Window::grid(side, count, reach);
        let coarse = Vec::from_iter(COARSE_GRIDS.into_iter().flat_map(grid).map(&outline));
        let windows = Vec::from_iter(FINE_GRIDS.into_iter().flat_map(grid));
        let fine = Vec::from_iter(windows.iter().copied().map(outline));
        let fine = fine.chunks(LANES).map(OutlineGroup::new).collect();
        Self { coarse: OutlineGroup::new(&coarse), fine, windows }
    }

    /// Returns the indices of up to `count` outlines that have the similarity `least` or more, in no
    /// particular order. A first pass with a few windows discards most outlines.
    pub(super) fn search(
        &self,
        outlines: &[Outline],
        least: Similarity,
        count: usize,
    ) -> Vec<(Similarity, usize)> {
        let coarse = outlines.iter().map(|outline| self.coarse.best_similarity(outline));
        let mut found = Vec::from_iter(coarse.zip(0..));
        let shortlist = (outlines.len() / SHORTLIST_RATIO).min(count * SHORTLIST_PER_RESULT);
        keep_best(&mut found, shortlist.max(MIN_SHORTLIST));
        for (similarity, index) in &mut found {
            *similarity = self.best_similarity(&outlines[*index]);
        }
        found.retain(|(similarity, _)| *similarity >= least);
        keep_best(&mut found, count);
        found
    }

    /// Returns the similarity of an outline to the closest window, in any orientation.
    pub(super) fn best_similarity(&self, outline: &Outline) -> Similarity {
        self.fine.iter().map(|group| group.best_similarity(outline)).fold(0, i16::max)
    }

    /// Returns the window that best explains an outline, without turning or flipping it.
    pub(super) fn best_window(&self, outline: &Outline) -> (Similarity, Window) {
        let mut best = (Similarity::MIN, self.windows[0]);
        for (group, windows) in self.fine.iter().zip(self.windows.chunks(LANES)) {
            for (similarity, window) in group.similarities(outline).iter().zip(windows) {
                if *similarity > best.0 {
                    best = (*similarity, *window);
                }
            }
        }
        best
    }
}

/// Keeps the `count` most similar items, in no particular order.
pub(super) fn keep_best<T>(items: &mut Vec<(Similarity, T)>, count: usize) {
    if items.len() > count {
        items.select_nth_unstable_by_key(count, |(similarity, _)| Reverse(*similarity));
        items.truncate(count);
    }
}
