//! The steps from a stored image to one output image: crop, scale, rotate or mirror, and pad.

use tilewall_shared::crop::{Area, CropMapping, Pixels, RotateFlip};

use super::error::Error;
use crate::Raster;

/// Scaling comes before rotation, so that only the small image is rotated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    /// The area to keep, in the coordinates of the image as stored.
    pub from: Area,
    /// The size that `from` is scaled to, before rotation.
    pub scaled: Pixels,
    turn: RotateFlip,
    /// The position of the scaled image within the result, which may have transparent margins.
    offset: Pixels,
    pub result: Pixels,
}

impl Cut {
    /// Plans an image of size `result` that shows `window`. The window lies in an image that has
    /// the size `turned` once `turn` has been applied to it.
    pub(crate) fn new(
        turned: Pixels,
        turn: RotateFlip,
        window: Area,
        result: Pixels,
    ) -> Result<Self, Error> {
        let mapping = CropMapping::new(turned, window, result).ok_or(Error::EmptyCrop)?;
        let from = turn.inverse().apply_to_area(mapping.from, turned);
        Ok(Self {
            from,
            scaled: turn.apply_to_size(mapping.size),
            turn,
            offset: mapping.at,
            result,
        })
    }

    /// Returns the factor by which the image is reduced, along the axis that is reduced less.
    pub(crate) fn reduction(&self) -> f64 {
        let across = self.from.width / f64::from(self.scaled.0);
        across.min(self.from.height / f64::from(self.scaled.1))
    }

    /// Returns the memory that the cut needs in addition to the decoded bitmap. The result coexists
    /// first with the horizontally scaled rows, and then with its rotated or padded copy.
    pub(crate) fn working_bytes(&self) -> u64 {
        let result = u64::from(self.result.0) * u64::from(self.result.1);
        let narrowed = u64::from(self.scaled.0) * (self.from.height as u64 + 2);
        // This covers one converted row, and the filter weights: six ten-byte taps for each pixel.
        let filters = 64 * (self.from.width + self.from.height) as u64;
        4 * (result + narrowed.max(result)) + filters
    }

    /// Rotates already scaled pixels upright, and adds any margins.
    pub(crate) fn finish(&self, scaled: Vec<u8>) -> Raster {
        let (width, height) = self.turn.apply_to_size(self.scaled);
        let part = Raster::from_rgba(width, height, apply_turn(scaled, self.scaled, self.turn));
        if (width, height) == self.result {
            return part;
        }
        let (left, top) = self.offset;
        part.crop(-i64::from(left), -i64::from(top), self.result.0, self.result.1)
    }
}

fn apply_turn(rgba: Vec<u8>, (width, height): Pixels, turn: RotateFlip) -> Vec<u8> {
    use image::{RgbaImage, imageops};
    let mut image = RgbaImage::from_raw(width, height, rgba).expect("four bytes for each pixel");
    if turn.is_mirrored() {
        imageops::flip_horizontal_in_place(&mut image);
    }
    match turn.quarter_turns() {
        1 => image = imageops::rotate90(&image),
        2 => imageops::rotate180_in_place(&mut image),
        3 => image = imageops::rotate270(&image),
        _ => {}
    }
    image.into_raw()
}
