//! A thumbnail that stays the same when a picture is scaled or saved with loss.
//!
//! Perceptual hashes keep too little of small, flat artwork to tell one emoji from the next. This
//! keeps 16×16 values of brightness and 8×8 of each colour difference, slightly blurred.

use crate::Raster;

const LUMA_SIDE: usize = 16;
const CHROMA_SIDE: usize = LUMA_SIDE / 2;
const LUMA_LEN: usize = LUMA_SIDE * LUMA_SIDE;
const LEN: usize = LUMA_LEN + 2 * CHROMA_SIDE * CHROMA_SIDE;

/// How far any value of a copy may be from the original's. At 4, JPEGs begin to be missed; at 6,
/// emoji that differ only in their mouths begin to match.
const TOLERANCE: u8 = 5;

#[derive(Clone, PartialEq, Eq)]
pub struct Likeness([u8; LEN]);

impl Likeness {
    /// `None` for a picture of one flat colour, which resembles too much to mean anything.
    ///
    /// # Panics
    /// If the picture is not made of whole tiles.
    pub fn of(picture: &Raster) -> Option<Self> {
        let cells = cells(picture);
        // A white drawing on nothing shows only against black.
        [255.0, 0.0].into_iter().map(|behind| Self::over(&cells, behind)).find(|it| !it.is_flat())
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.try_into().ok().map(Self)
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn resembles(&self, other: &Self) -> bool {
        // Row by row: each is one vector instruction, and most pairs part in the first few.
        let mut rows = self.0.as_chunks::<16>().0.iter().zip(other.0.as_chunks::<16>().0);
        rows.all(|(a, b)| {
            a.iter().zip(b).fold(0, |most, (a, b)| a.abs_diff(*b).max(most)) <= TOLERANCE
        })
    }

    fn over(cells: &[[f32; 4]], behind: f32) -> Self {
        let plane = |[r, g, b]: [f32; 3], offset: f32| -> Vec<f32> {
            let value = |cell: &[f32; 4]| {
                let shown = |channel: usize| cell[channel] + behind * (1.0 - cell[3]);
                r * shown(0) + g * shown(1) + b * shown(2) + offset
            };
            cells.iter().map(value).collect()
        };
        // JPEG's own Y, Cb and Cr.
        let planes = [
            blurred(&plane([0.299, 0.587, 0.114], 0.0), LUMA_SIDE),
            blurred(&halved(&plane([-0.1687, -0.3313, 0.5], 128.0)), CHROMA_SIDE),
            blurred(&halved(&plane([0.5, -0.4187, -0.0813], 128.0)), CHROMA_SIDE),
        ]
        .concat();
        Self(std::array::from_fn(|index| planes[index].round() as u8))
    }

    fn is_flat(&self) -> bool {
        let (luma, chroma) = self.0.split_at(LUMA_LEN);
        let (blue, red) = chroma.split_at(chroma.len() / 2);
        [luma, blue, red]
            .iter()
            .all(|plane| plane.iter().all(|v| v.abs_diff(plane[0]) <= TOLERANCE))
    }
}

/// The mean of each of 16×16 cells: colours premultiplied, and alpha from 0 to 1.
fn cells(picture: &Raster) -> Vec<[f32; 4]> {
    let width = picture.width() as usize;
    let (cell_width, cell_height) = (width / LUMA_SIDE, picture.height() as usize / LUMA_SIDE);
    let mut sums = [[0_u64; 4]; LUMA_LEN];
    for (y, row) in picture.rgba().as_chunks::<4>().0.chunks_exact(width).enumerate() {
        let sums = &mut sums[y / cell_height * LUMA_SIDE..];
        for (sum, pixels) in sums.iter_mut().zip(row.chunks_exact(cell_width)) {
            for &[r, g, b, alpha] in pixels {
                for (sum, value) in sum.iter_mut().zip([r, g, b, 1]) {
                    *sum += u64::from(value) * u64::from(alpha);
                }
            }
        }
    }
    let full = (cell_width * cell_height * 255) as f32;
    sums.iter().map(|sum| sum.map(|sum| sum as f32 / full)).collect()
}

fn halved(plane: &[f32]) -> Vec<f32> {
    let corner = |index: usize| index / CHROMA_SIDE * 2 * LUMA_SIDE + index % CHROMA_SIDE * 2;
    let mean = |at: usize| {
        [0, 1, LUMA_SIDE, LUMA_SIDE + 1].iter().map(|by| plane[at + by]).sum::<f32>() / 4.0
    };
    (0..CHROMA_SIDE * CHROMA_SIDE).map(corner).map(mean).collect()
}

/// A 1-2-1 blur both ways, so that an edge that moves by half a pixel changes little.
fn blurred(plane: &[f32], side: usize) -> Vec<f32> {
    let around = |at: usize| [at.saturating_sub(1), at, at, (at + 1).min(side - 1)];
    let value = |index: usize| {
        let row = |y: usize| around(index % side).iter().map(|x| plane[y * side + x]).sum::<f32>();
        around(index / side).into_iter().map(row).sum::<f32>() / 16.0
    };
    (0..plane.len()).map(value).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn disc(centre: i32, colour: [u8; 4]) -> Raster {
        let pixel = |index: i32| {
            let inside = (index % 64 - centre).pow(2) + (index / 64 - 32).pow(2) < 400;
            if inside { colour } else { [0; 4] }
        };
        Raster::from_rgba(64, 64, (0..64 * 64).flat_map(pixel).collect())
    }

    fn alike(a: &Raster, b: &Raster) -> bool {
        Likeness::of(a).unwrap().resembles(&Likeness::of(b).unwrap())
    }

    #[test]
    fn a_jpeg_and_a_larger_copy_resemble_the_original() {
        let original = disc(32, [200, 90, 40, 255]);
        let jpeg = image::load_from_memory(&original.to_jpeg([255; 3])).unwrap();
        assert!(alike(&original, &Raster::from_rgba(64, 64, jpeg.into_rgba8().into_raw())));
        assert!(alike(&original, &original.magnified(3)));
    }

    #[test]
    fn another_colour_or_place_does_not() {
        let original = disc(32, [200, 90, 40, 255]);
        assert!(!alike(&original, &disc(32, [90, 140, 70, 255])));
        assert!(!alike(&original, &disc(36, [200, 90, 40, 255])));
    }

    #[test]
    fn white_drawings_on_nothing_are_told_apart() {
        assert!(alike(&disc(32, [255; 4]), &disc(32, [254; 4])));
        assert!(!alike(&disc(32, [255; 4]), &disc(40, [255; 4])));
    }

    #[test]
    fn a_flat_colour_has_no_likeness() {
        assert!(Likeness::of(&Raster::transparent(64, 64).flattened([9, 99, 199])).is_none());
    }
}
