//! A picture's fingerprint: a thumbnail that changes little when the picture is scaled or saved in
//! a lossy format.
//!
//! Perceptual hashes keep too little of small, flat artwork to tell one emoji from another. A
//! fingerprint keeps 16×16 luma values and 8×8 values of each chroma channel, slightly blurred.
//!
//! A blocklist entry's fingerprint outlives its picture and cannot be recomputed, so this algorithm
//! must never change.

use super::{Sketch, framing::Plane};
use crate::Raster;

pub(crate) const LUMA_SIDE: usize = 16;
const CHROMA_SIDE: usize = LUMA_SIDE / 2;
const LUMA_LEN: usize = LUMA_SIDE * LUMA_SIDE;
const LEN: usize = LUMA_LEN + 2 * CHROMA_SIDE * CHROMA_SIDE;
/// A fingerprint is flat if all values in each plane are within this distance of its first value.
const FLAT_TOLERANCE: u8 = 5;
const SAME_VIEW_TOLERANCE: u8 = 6;

/// The mean of a cell of pixels: premultiplied red, green and blue (0 to 255), and alpha (0 to 1).
pub(crate) type MeanRgba = [f32; 4];
/// A colour in full-range YCbCr, as in JPEG.
pub(crate) type YCbCr = [f32; 3];
/// A fingerprint's values before they are rounded to bytes.
pub(crate) type FloatFingerprint = [f32; LEN];

/// The Y, Cb and Cr planes of a picture's fingerprint.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fingerprint(pub(super) [u8; LEN]);

impl Fingerprint {
    /// Computes a picture's fingerprint. Returns `None` for a picture of one flat colour, which
    /// would match too many unrelated pictures.
    ///
    /// # Panics
    /// Panics if the picture is not made of whole tiles.
    pub(crate) fn of(picture: &Raster) -> Option<Self> {
        Self::with_background(picture).map(|(fingerprint, _)| fingerprint)
    }

    /// Returns the fingerprint and the grey level of the background it was computed on. That is
    /// white, unless the result is flat (as for a white drawing on transparency), when it is black.
    pub(super) fn with_background(picture: &Raster) -> Option<(Self, f32)> {
        let cells = cell_means(picture, LUMA_SIDE);
        let over = |background| {
            Self(to_fingerprint(&flatten_to_ycbcr(&cells, background)).map(|it| it.round() as u8))
        };
        let mut candidates =
            [255.0, 0.0].into_iter().map(|background| (over(background), background));
        candidates.find(|(fingerprint, _)| !fingerprint.is_flat())
    }

    pub(crate) fn sketch(&self) -> Sketch {
        let [luma, blue, red] = self.planes();
        Sketch::of(luma, [blue, red])
    }

    /// Returns whether two views of a picture show the same, as its tiles and the centre of its
    /// full picture often do.
    pub(super) fn is_same_view(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(one, other)| one.abs_diff(*other) <= SAME_VIEW_TOLERANCE)
    }

    pub(super) fn luma(&self) -> Plane {
        std::array::from_fn(|y| self.0.as_chunks::<LUMA_SIDE>().0[y].map(f32::from))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    fn planes(&self) -> [&[u8]; 3] {
        let (luma, chroma) = self.0.split_at(LUMA_LEN);
        let (blue, red) = chroma.split_at(chroma.len() / 2);
        [luma, blue, red]
    }

    fn is_flat(&self) -> bool {
        self.planes()
            .iter()
            .all(|plane| plane.iter().all(|it| it.abs_diff(plane[0]) <= FLAT_TOLERANCE))
    }
}

/// Divides the picture into `side` × `side` cells and returns the mean of each. Both of the
/// picture's dimensions must be multiples of `side`.
pub(crate) fn cell_means(picture: &Raster, side: usize) -> Vec<MeanRgba> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let full = (width * height / (side * side) * 255) as f32;
    let mut cells = Vec::with_capacity(side * side);
    // Each band of rows is summed by column first, because that loop vectorises.
    let mut columns = [(); 4].map(|()| vec![0_u32; width]);
    for band in picture.rgba().as_chunks::<4>().0.chunks_exact(width * (height / side)) {
        for (channel, columns) in columns.iter_mut().enumerate() {
            columns.fill(0);
            for row in band.chunks_exact(width) {
                for (sum, pixel) in columns.iter_mut().zip(row) {
                    let pixel = u32::from_le_bytes(*pixel);
                    let value = if channel == 3 { 1 } else { pixel >> (8 * channel) & 0xff };
                    *sum += value * (pixel >> 24);
                }
            }
        }
        let across = width / side;
        let mean = |run: &[u32]| run.iter().copied().map(i64::from).sum::<i64>() as f32 / full;
        let cell = |at: usize| columns.each_ref().map(|it| mean(&it[at * across..][..across]));
        cells.extend((0..side).map(cell));
    }
    cells
}

/// Composites the cells over a grey level, and converts them to YCbCr.
pub(crate) fn flatten_to_ycbcr(cells: &[MeanRgba], background: f32) -> Vec<YCbCr> {
    let colour = |cell: &MeanRgba| {
        let [r, g, b] = [0, 1, 2].map(|channel| cell[channel] + background * (1.0 - cell[3]));
        [
            0.299 * r + 0.587 * g + 0.114 * b,
            -0.1687 * r - 0.3313 * g + 0.5 * b + 128.0,
            0.5 * r - 0.4187 * g - 0.0813 * b + 128.0,
        ]
    };
    cells.iter().map(colour).collect()
}

/// Turns 16×16 colours into a fingerprint, by subsampling the chroma and blurring each plane. The
/// function is linear, so it also maps a change in the colours to the change in the fingerprint.
pub(crate) fn to_fingerprint(colours: &[YCbCr]) -> FloatFingerprint {
    let plane = |channel: usize| Vec::from_iter(colours.iter().map(|colour| colour[channel]));
    let planes = [
        blurred(&plane(0), LUMA_SIDE),
        blurred(&halved(&plane(1)), CHROMA_SIDE),
        blurred(&halved(&plane(2)), CHROMA_SIDE),
    ];
    planes.concat().try_into().expect("the planes make up the thumbnail")
}

fn halved(plane: &[f32]) -> Vec<f32> {
    let corner = |index: usize| index / CHROMA_SIDE * 2 * LUMA_SIDE + index % CHROMA_SIDE * 2;
    let mean = |at: usize| {
        [0, 1, LUMA_SIDE, LUMA_SIDE + 1].iter().map(|by| plane[at + by]).sum::<f32>() / 4.0
    };
    (0..CHROMA_SIDE * CHROMA_SIDE).map(corner).map(mean).collect()
}

/// Returns an index twice and each of its neighbours once, which gives the weights 1, 2, 1.
fn blur_taps(at: usize, side: usize) -> [usize; 4] {
    [at.saturating_sub(1), at, at, (at + 1).min(side - 1)]
}

/// Applies a 1-2-1 blur along both axes, so that moving an edge by half a pixel changes little.
fn blurred(plane: &[f32], side: usize) -> Vec<f32> {
    let mut across = Vec::with_capacity(plane.len());
    for row in plane.chunks_exact(side) {
        across.extend((0..side).map(|x| blur_taps(x, side).iter().map(|x| row[*x]).sum::<f32>()));
    }
    let mut both = Vec::with_capacity(plane.len());
    for y in 0..side {
        let rows = blur_taps(y, side).map(|y| &across[y * side..][..side]);
        both.extend((0..side).map(|x| rows.iter().map(|row| row[x]).sum::<f32>() / 16.0));
    }
    both
}
