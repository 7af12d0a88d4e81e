//! Detects copies of a picture of which only the fingerprint may remain.
//!
//! A [`FingerprintIndex`] answers at one of two thresholds. A close match is a resized or re-encoded
//! copy, which `distortion` verifies in colour and in every cell. A loose match is a photograph that
//! was also flipped, turned, zoomed or recoloured, which `photograph` finds.

mod detail;
mod distortion;
mod drawing;
mod fingerprint;
mod framing;
mod index;
mod outline;
mod photograph;
mod sketch;
mod upscaling;
mod views;

pub use self::index::{Closeness, FingerprintIndex};
pub use self::views::{Fingerprints, Matchers, ReviewImages, Sketches};
use self::{
    distortion::DistortionModel,
    fingerprint::{FloatFingerprint, LUMA_SIDE, cell_means, flatten_to_ycbcr, to_fingerprint},
};
use self::{fingerprint::Fingerprint, sketch::Sketch};
use crate::Raster;

/// A picture prepared for comparison with many fingerprints.
struct FingerprintMatcher {
    fingerprint: Fingerprint,
    /// The picture's unrounded fingerprint and, if it may have been upscaled, that of its original.
    variants: Vec<FloatFingerprint>,
    distortion: DistortionModel,
}

impl FingerprintMatcher {
    /// Returns `None` for a picture of one flat colour, as [`Fingerprint::of`] does.
    fn new(picture: &Raster) -> Option<Self> {
        let (fingerprint, background) = Fingerprint::with_background(picture)?;
        let variants =
            [Some(cell_means(picture, LUMA_SIDE)), upscaling::cells_before_upscaling(picture)];
        let variants = variants
            .iter()
            .flatten()
            .map(|cells| to_fingerprint(&flatten_to_ycbcr(cells, background)))
            .collect();
        let reduced = flatten_to_ycbcr(&cell_means(picture, distortion::SIDE), background);
        let distortion = DistortionModel::new(&reduced);
        Some(Self { fingerprint, variants, distortion })
    }

    fn fingerprint(&self) -> &Fingerprint {
        &self.fingerprint
    }

    /// Returns whether this picture is a near-duplicate of the one with the fingerprint `other`.
    fn matches(&self, other: &Fingerprint) -> bool {
        let difference = |variant: &FloatFingerprint| {
            std::array::from_fn(|at| f32::from(other.0[at]) - variant[at])
        };
        self.variants.iter().any(|variant| self.distortion.can_explain(difference(variant)))
    }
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

    fn is_match(a: &Raster, b: &Raster) -> bool {
        let (a, b) = (FingerprintMatcher::new(a).unwrap(), Fingerprint::of(b).unwrap());
        let resembles = a.matches(&b);
        assert!(
            !resembles || a.fingerprint().sketch().is_near(&b.sketch()),
            "its sketch hides a copy"
        );
        resembles
    }

    #[test]
    fn a_jpeg_and_a_larger_copy_resemble_the_original() {
        let original = disc(32, [200, 90, 40, 255]);
        let jpeg = image::load_from_memory(&original.to_jpeg([255; 3])).unwrap();
        assert!(is_match(&original, &Raster::from_rgba(64, 64, jpeg.into_rgba8().into_raw())));
        assert!(is_match(&original, &original.magnified(3)));
    }

    #[test]
    fn a_sharp_picture_that_has_moved_by_half_a_pixel_resembles_the_original() {
        let square = |start: i32| {
            let covered = |at: i32| (2 * at + 2 - start).min(start + 64 - 2 * at).clamp(0, 2);
            let pixel = |at: i32| [0, 0, 0, (covered(at % 64) * covered(at / 64) * 255 / 4) as u8];
            Raster::from_rgba(64, 64, (0..64 * 64).flat_map(pixel).collect())
        };
        assert!(is_match(&square(35), &square(36)) && is_match(&square(37), &square(36)));
        assert!(!is_match(&square(40), &square(36)));
    }

    /// Draws stripes (8 px wide in a 64 px tile) at `side` pixels, and upscales them to a tile as
    /// the decoder does.
    fn stripes(side: u32) -> Raster {
        let light =
            |line: u32| (line * 64..(line + 1) * 64).filter(|at| (at / side + 2) % 16 < 8).count();
        let pixel = |at: u32| {
            let line = (2 * (at % 64) + 1) * side / 128;
            let grey = (light(line) * 255 / 64) as u8;
            // A slight tint keeps adjacent columns of the original from being equal.
            [grey, grey, grey ^ (line as u8 % 2), 255]
        };
        Raster::from_rgba(64, 64, (0..64 * 64).flat_map(pixel).collect())
    }

    #[test]
    fn a_copy_that_was_too_small_for_a_tile_resembles_the_original() {
        for side in 44..64 {
            assert!(is_match(&stripes(side), &stripes(64)), "{side} px");
        }
    }

    #[test]
    fn a_small_mark_beside_a_hard_edge_makes_another_picture() {
        let (original, mut marked) = (disc(32, [0, 0, 0, 255]), disc(32, [0, 0, 0, 255]));
        marked.paste(&Raster::transparent(2, 2).flattened([0; 3]), 53, 29);
        assert!(!is_match(&marked, &original) && !is_match(&original, &marked));
    }

    #[test]
    fn another_colour_or_position_does_not_match() {
        let original = disc(32, [200, 90, 40, 255]);
        assert!(!is_match(&original, &disc(32, [90, 140, 70, 255])));
        assert!(!is_match(&original, &disc(36, [200, 90, 40, 255])));
    }

    #[test]
    fn white_drawings_on_transparency_are_told_apart() {
        assert!(is_match(&disc(32, [255; 4]), &disc(32, [254; 4])));
        assert!(!is_match(&disc(32, [255; 4]), &disc(40, [255; 4])));
    }

    #[test]
    fn a_flat_colour_has_no_fingerprint() {
        assert!(
            FingerprintMatcher::new(&Raster::transparent(64, 64).flattened([9, 99, 199])).is_none()
        );
    }
}
