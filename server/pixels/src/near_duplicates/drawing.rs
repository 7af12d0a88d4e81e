//! Tells drawings, such as icons and emoji, from photographs.
//!
//! Drawings are never matched loosely, because many different ones share a shape, or are mirror
//! images or recolourings of one another. Unlike `is_flat_art`, which chooses an encoder, this test
//! must see through JPEG noise and must not take a photograph with a white sky for a drawing.

use std::ops::Range;

use super::{detail::SIDE, fingerprint::MeanRgba};

/// A value belongs to the background if it is this close to the median of the picture's edge.
const BACKGROUND_TOLERANCE: u8 = 8;
/// The number of adjacent luma values that count as one tone.
const TONE_WIDTH: usize = 6;
/// The share of a drawing's foreground that its two commonest tones cover, at least. Much less is
/// needed on plain white, which is what transparency becomes in a JPEG and few photographs have.
const MIN_SHARE_ON_WHITE: f32 = 0.3;
const MIN_SHARE: f32 = 0.7;

/// Takes the colour and the luma of [`SIDE`] × [`SIDE`] cells.
pub(super) fn is_drawing(cells: &[MeanRgba], luma: &[f32]) -> bool {
    let Some([columns, rows]) = opaque_band(cells) else { return true };
    let (mut edge, mut histogram) = (Vec::new(), [0_u32; 256]);
    for y in rows.clone() {
        for x in columns.clone() {
            let value = luma[y * SIDE + x] as u8;
            histogram[usize::from(value)] += 1;
            if x == columns.start || x + 1 == columns.end || y == rows.start || y + 1 == rows.end {
                edge.push(value);
            }
        }
    }
    let middle = edge.len() / 2;
    let background = *edge.select_nth_unstable(middle).1;
    let plain = edge.iter().filter(|it| it.abs_diff(background) <= BACKGROUND_TOLERANCE).count();
    let is_on_white = plain >= middle && background >= u8::MAX - BACKGROUND_TOLERANCE;
    let needed = if is_on_white { MIN_SHARE_ON_WHITE } else { MIN_SHARE };

    let reach = 2 * BACKGROUND_TOLERANCE;
    histogram[background.saturating_sub(reach).into()..=background.saturating_add(reach).into()]
        .fill(0);
    let foreground: u32 = histogram.iter().sum();
    let commonest = take_commonest_tone(&mut histogram) + take_commonest_tone(&mut histogram);
    commonest as f32 >= needed * foreground as f32
}

/// Returns the columns and rows of the opaque cells, if they form a rectangle that spans the width
/// or the height. A photograph does, even when it was fitted to its tiles with margins.
fn opaque_band(cells: &[MeanRgba]) -> Option<[Range<usize>; 2]> {
    let is_opaque = |cell: &MeanRgba| cell[3] > 0.99;
    let (first, last) = (cells.iter().position(is_opaque)?, cells.iter().rposition(is_opaque)?);
    let (columns, rows) = (first % SIDE..last % SIDE + 1, first / SIDE..last / SIDE + 1);
    let is_band = |at: usize| columns.contains(&(at % SIDE)) && rows.contains(&(at / SIDE));
    let is_rectangle = cells.iter().enumerate().all(|(at, cell)| is_opaque(cell) == is_band(at));
    (is_rectangle && columns.len().max(rows.len()) == SIDE).then_some([columns, rows])
}

/// Removes the commonest tone from a histogram, and returns its count.
fn take_commonest_tone(histogram: &mut [u32; 256]) -> u32 {
    let counts = histogram.windows(TONE_WIDTH).map(|tone| tone.iter().sum::<u32>());
    let (count, start) = counts.zip(0..).max().expect("a histogram is wider than a tone");
    histogram[start..start + TONE_WIDTH].fill(0);
    count
}
