//! A thumbnail that changes little when a picture is scaled or saved with loss.
//!
//! Perceptual hashes keep too little of small, flat artwork to tell one emoji from the next. This
//! keeps 16×16 values of brightness and 8×8 of each colour difference, slightly blurred.
//!
//! A block's thumbnail outlives its picture and cannot be made again, so how it is made must not change.

use crate::{Raster, Sketch};

pub const LUMA_SIDE: usize = 16;
const CHROMA_SIDE: usize = LUMA_SIDE / 2;
const LUMA_LEN: usize = LUMA_SIDE * LUMA_SIDE;
const LEN: usize = LUMA_LEN + 2 * CHROMA_SIDE * CHROMA_SIDE;
/// A thumbnail whose values all lie this near its first ones shows nothing.
const FLAT: u8 = 5;

/// Colours premultiplied, and alpha from 0 to 1.
pub type Cell = [f32; 4];
/// JPEG's own Y, Cb and Cr.
pub type Colour = [f32; 3];
/// A thumbnail before it is rounded.
pub type Values = [f32; LEN];

/// What is kept of a blocked picture.
#[derive(Clone, PartialEq, Eq)]
pub struct Thumbnail(pub(super) [u8; LEN]);

impl Thumbnail {
    /// `None` for a picture of one flat colour, which resembles too much to mean anything.
    ///
    /// # Panics
    /// If the picture is not made of whole tiles.
    pub fn of(picture: &Raster) -> Option<Self> {
        Self::with_backdrop(picture).map(|(thumbnail, _)| thumbnail)
    }

    /// On white, or on black for a white drawing on nothing; and which of the two.
    pub(super) fn with_backdrop(picture: &Raster) -> Option<(Self, f32)> {
        let cells = cells(picture, LUMA_SIDE);
        let over = |behind| Self(values(&shown(&cells, behind)).map(|it| it.round() as u8));
        let mut views = [255.0, 0.0].into_iter().map(|behind| (over(behind), behind));
        views.find(|(thumbnail, _)| !thumbnail.is_flat())
    }

    pub fn sketch(&self) -> Sketch {
        let [luma, blue, red] = self.planes();
        Sketch::of(luma, [blue, red])
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    fn planes(&self) -> [&[u8]; 3] {
        let (luma, chroma) = self.0.split_at(LUMA_LEN);
        let (blue, red) = chroma.split_at(chroma.len() / 2);
        [luma, blue, red]
    }

    fn is_flat(&self) -> bool {
        self.planes().iter().all(|plane| plane.iter().all(|it| it.abs_diff(plane[0]) <= FLAT))
    }
}

/// The mean of each of `side` × `side` cells. `side` divides the picture's sides.
pub fn cells(picture: &Raster, side: usize) -> Vec<Cell> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let full = (width * height / (side * side) * 255) as f32;
    let mut cells = Vec::with_capacity(side * side);
    // Down the columns first, which goes many at a time.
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

/// How the cells look on a grey backdrop.
pub fn shown(cells: &[Cell], behind: f32) -> Vec<Colour> {
    let colour = |cell: &Cell| {
        let [r, g, b] = [0, 1, 2].map(|channel| cell[channel] + behind * (1.0 - cell[3]));
        [
            0.299 * r + 0.587 * g + 0.114 * b,
            -0.1687 * r - 0.3313 * g + 0.5 * b + 128.0,
            0.5 * r - 0.4187 * g - 0.0813 * b + 128.0,
        ]
    };
    cells.iter().map(colour).collect()
}

/// From 16×16 colours. It is linear, so it also tells what a change to them does.
pub fn values(colours: &[Colour]) -> Values {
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

/// A place and its neighbours, with the weights 1, 2 and 1.
fn around(at: usize, side: usize) -> [usize; 4] {
    [at.saturating_sub(1), at, at, (at + 1).min(side - 1)]
}

/// A 1-2-1 blur both ways, so that an edge that moves by half a pixel changes little.
fn blurred(plane: &[f32], side: usize) -> Vec<f32> {
    let mut across = Vec::with_capacity(plane.len());
    for row in plane.chunks_exact(side) {
        across.extend((0..side).map(|x| around(x, side).iter().map(|x| row[*x]).sum::<f32>()));
    }
    let mut both = Vec::with_capacity(plane.len());
    for y in 0..side {
        let rows = around(y, side).map(|y| &across[y * side..][..side]);
        both.extend((0..side).map(|x| rows.iter().map(|row| row[x]).sum::<f32>() / 16.0));
    }
    both
}
