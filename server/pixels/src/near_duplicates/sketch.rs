//! A 20-byte summary of a fingerprint. Sketches are small enough to store for every picture and to
//! scan in full, so they filter the candidates before any fingerprints are compared.

use std::ops::Range;

/// A 4×4 grid of mean luma, then the means of the top and bottom halves of Cb and of Cr.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sketch([u8; LUMA_LEN + 4]);

const LUMA_LEN: usize = 16;
/// The largest luma difference between near sketches. It allows for a hard edge that has moved as
/// far as a near-duplicate match permits.
const LUMA_TOLERANCE: u8 = 12;
const CHROMA_TOLERANCE: u8 = 8;

impl Sketch {
    /// Summarises a fingerprint's 16×16 luma plane and its two chroma planes.
    pub(crate) fn of(luma: &[u8], chroma: [&[u8]; 2]) -> Self {
        let mut sums = [0_usize; LUMA_LEN + 4];
        for (index, value) in luma.iter().enumerate() {
            sums[index / 64 * 4 + index % 16 / 4] += usize::from(*value);
        }
        let halves = chroma.into_iter().flat_map(|plane| plane.chunks(plane.len() / 2));
        for (sum, half) in sums[LUMA_LEN..].iter_mut().zip(halves) {
            *sum = half.iter().map(|value| usize::from(*value)).sum::<usize>() * 16 / half.len();
        }
        Self(sums.map(|sum| (sum / 16) as u8))
    }

    /// Returns whether the two pictures could be near-duplicates. `false` rules a match out, while
    /// `true` must be confirmed by comparing fingerprints.
    pub(crate) fn is_near(&self, other: &Self) -> bool {
        // A maximum has no branches, so it vectorises.
        let distance = |range: Range<usize>| {
            range.fold(0, |distance, at| self.0[at].abs_diff(other.0[at]).max(distance))
        };
        distance(0..LUMA_LEN) <= LUMA_TOLERANCE
            && distance(LUMA_LEN..self.0.len()) <= CHROMA_TOLERANCE
    }

    /// Returns the 4×4 grid of mean luma, row by row.
    pub(crate) fn luma(&self) -> [f32; LUMA_LEN] {
        std::array::from_fn(|at| f32::from(self.0[at]))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}
