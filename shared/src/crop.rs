//! Crop geometry. The cropper and the server both use it, so they cut out the same pixels.

mod animation;
pub mod automatic;
mod format;
mod icon;

pub use animation::Timeline;
pub use format::FileFormat;
pub use icon::keep_largest_icon;
use serde::{Deserialize, Serialize};

use crate::grid::Size;

/// A width and a height in pixels.
pub type Pixels = (u32, u32);

/// Returns the size in tiles that is closest to an aspect ratio and has `side` on the long side.
pub fn size_for_aspect_ratio((width, height): Pixels, side: u32) -> Size {
    let scale = f64::from(side) / f64::from(width.max(height));
    let tiles = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
    Size::new(tiles(width), tiles(height))
}

/// Reduces a size, keeping its aspect ratio, until its long side is at most `side`.
pub fn reduced_to((width, height): Pixels, side: u32) -> Pixels {
    let scale = (f64::from(side) / f64::from(width.max(height))).min(1.0);
    let reduce = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
    (reduce(width), reduce(height))
}

/// How a picture is fitted to tiles of another shape, when nobody has chosen a crop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum CropMode {
    /// Drawings and text are kept whole, and a photograph is cropped towards its subject.
    #[default]
    Auto,
    /// The picture is cropped around its centre.
    Centre,
    /// The whole picture is shown, with transparent margins.
    Fit,
}

impl std::str::FromStr for CropMode {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(name))
    }
}

/// One of the eight orientations of an image: an optional horizontal flip, then a rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RotateFlip {
    mirrored: bool,
    quarters: u8,
}

impl RotateFlip {
    pub const NONE: Self = Self::new(false, 0);
    pub const CLOCKWISE: Self = Self::new(false, 1);
    pub const ANTICLOCKWISE: Self = Self::new(false, 3);
    pub const FLIP_HORIZONTAL: Self = Self::new(true, 0);
    pub const FLIP_VERTICAL: Self = Self::new(true, 2);

    pub const fn new(mirrored: bool, quarters: u8) -> Self {
        Self { mirrored, quarters: quarters % 4 }
    }

    /// Returns the transform for an Exif orientation value. Undefined values give the identity.
    pub fn from_exif(orientation: u8) -> Self {
        let quarters = match orientation {
            6 | 7 => 1,
            3 | 4 => 2,
            5 | 8 => 3,
            _ => 0,
        };
        Self::new(matches!(orientation, 2 | 4 | 5 | 7), quarters)
    }

    pub fn is_mirrored(self) -> bool {
        self.mirrored
    }

    /// Returns the number of clockwise quarter turns, from 0 to 3.
    pub fn quarter_turns(self) -> u8 {
        self.quarters
    }

    pub fn then(self, next: Self) -> Self {
        let quarters = if next.mirrored { 4 - self.quarters } else { self.quarters };
        Self::new(self.mirrored != next.mirrored, quarters + next.quarters)
    }

    pub fn inverse(self) -> Self {
        if self.mirrored { self } else { Self::new(false, 4 - self.quarters) }
    }

    pub fn apply_to_size<T>(self, (width, height): (T, T)) -> (T, T) {
        if self.quarters % 2 == 1 { (height, width) } else { (width, height) }
    }

    /// Returns where `area`, in a picture of the given size, lies after the transform.
    pub fn apply_to_area(self, mut area: Area, (width, height): Pixels) -> Area {
        let (mut width, mut height) = (f64::from(width), f64::from(height));
        if self.mirrored {
            area.x = width - area.x - area.width;
        }
        for _ in 0..self.quarters {
            let x = height - area.y - area.height;
            area = Area { x, y: area.x, width: area.height, height: area.width };
            (width, height) = (height, width);
        }
        area
    }
}

/// A rectangle with fractional coordinates, in a unit that depends on the context.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl From<crate::grid::Rect> for Area {
    fn from(tiles: crate::grid::Rect) -> Self {
        Self { x: tiles.x.into(), y: tiles.y.into(), ..Self::all(tiles.size().into()) }
    }
}

impl Area {
    pub fn all((width, height): Pixels) -> Self {
        Self { x: 0.0, y: 0.0, width: width.into(), height: height.into() }
    }

    /// Returns the largest centred area of `picture` with the aspect ratio of `shape`. Its origin
    /// is a whole pixel, so that a picture that needs no scaling is not resampled.
    pub fn centred(picture: Pixels, shape: Pixels) -> Self {
        let (all, shape) = (Self::all(picture), Self::all(shape));
        let width = all.width.min(all.height * shape.width / shape.height);
        let height = all.height.min(all.width * shape.height / shape.width);
        let (x, y) = (((all.width - width) / 2.0).floor(), ((all.height - height) / 2.0).floor());
        Self { x, y, width, height }
    }

    /// Returns the smallest area with the aspect ratio of `shape` that has `picture` in its centre.
    pub fn around(picture: Pixels, shape: Pixels) -> Self {
        let (all, shape) = (Self::all(picture), Self::all(shape));
        let width = all.width.max(all.height * shape.width / shape.height);
        let height = all.height.max(all.width * shape.height / shape.width);
        Self { x: (all.width - width) / 2.0, y: (all.height - height) / 2.0, width, height }
    }

    /// Returns the largest square in the middle of this area.
    pub fn middle_square(self) -> Self {
        // Unlike `min`, this keeps a width that is not a number, so that the area is refused later.
        let side = if self.height < self.width { self.height } else { self.width };
        let (x, y) = (self.x + (self.width - side) / 2.0, self.y + (self.height - side) / 2.0);
        Self { x, y, width: side, height: side }
    }

    /// Returns the whole pixels of `picture` that lie inside this area, and at least one pixel.
    pub fn whole_pixels_of(self, picture: Pixels) -> Self {
        let axis = |start: f64, length: f64, side: u32| {
            let first = start.ceil().max(0.0).min(f64::from(side - 1));
            (first, ((start + length).floor().min(side.into()) - first).max(1.0))
        };
        let ((x, width), (y, height)) =
            (axis(self.x, self.width, picture.0), axis(self.y, self.height, picture.1));
        Self { x, y, width, height }
    }

    pub fn scaled(self, scale_x: f64, scale_y: f64) -> Self {
        let Self { x, y, width, height } = self;
        Self { x: x * scale_x, y: y * scale_y, width: width * scale_x, height: height * scale_y }
    }
}

/// A contributor's crop, independent of the resolution at which they saw the file.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crop {
    pub turn: RotateFlip,
    /// The area to keep, in fractions of the rotated picture's width and height. Any part that lies
    /// outside the picture is transparent.
    pub window: Area,
}

impl Crop {
    /// Returns the window in pixels, given the size of the rotated picture.
    pub fn window_in(self, (width, height): Pixels) -> Area {
        // Round off floating-point error, because even a tiny offset from a whole pixel blurs.
        let snap = |value: f64| (value * 4096.0).round() / 4096.0;
        let Area { x, y, width, height } = self.window.scaled(width.into(), height.into());
        Area { x: snap(x), y: snap(y), width: snap(width), height: snap(height) }
    }
}

/// The part of a picture that lies inside a crop window, and where it goes in the output image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CropMapping {
    /// The source area, in the picture's pixels.
    pub from: Area,
    /// The top-left corner of the destination, in the output's pixels.
    pub at: Pixels,
    pub size: Pixels,
}

impl CropMapping {
    /// Returns `None` if the window does not overlap the picture.
    pub fn new(picture: Pixels, window: Area, result: Pixels) -> Option<Self> {
        let axis = |start: f64, length: f64, picture: u32, result: u32| {
            let (from, to) = (start.max(0.0), (start + length).min(picture.into()));
            let place = |edge: f64| ((edge - start) / length * f64::from(result)).round() as u32;
            let at = place(from).min(result - 1);
            let size = place(to).min(result).saturating_sub(at).max(1);
            (start.is_finite() && length.is_finite() && to > from).then_some((
                from,
                to - from,
                at,
                size,
            ))
        };
        let (x, width, left, dest_width) = axis(window.x, window.width, picture.0, result.0)?;
        let (y, height, top, dest_height) = axis(window.y, window.height, picture.1, result.1)?;
        Some(Self {
            from: Area { x, y, width, height },
            at: (left, top),
            size: (dest_width, dest_height),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PART: Area = Area { x: 1.0, y: 2.0, width: 3.0, height: 5.0 };

    #[test]
    fn turns_add_up_and_can_be_undone() {
        let turns = || (1..=8).map(RotateFlip::from_exif);
        for (first, second) in turns().flat_map(|first| turns().map(move |next| (first, next))) {
            let stepwise = second
                .apply_to_area(first.apply_to_area(PART, (20, 10)), first.apply_to_size((20, 10)));
            assert_eq!(first.then(second).apply_to_area(PART, (20, 10)), stepwise);
            assert_eq!(first.then(first.inverse()), RotateFlip::NONE);
        }
    }

    #[test]
    fn a_window_wider_than_the_picture_leaves_margins() {
        let window = Area { x: 0.0, y: -50.0, width: 200.0, height: 200.0 };
        let cut = CropMapping::new((200, 100), window, (64, 64)).unwrap();
        assert_eq!(cut, CropMapping { from: Area::all((200, 100)), at: (0, 16), size: (64, 32) });
    }

    #[test]
    fn a_window_that_misses_the_picture_cuts_nothing() {
        for x in [20.0, -3.0, f64::NAN, f64::INFINITY] {
            assert_eq!(CropMapping::new((20, 10), Area { x, ..PART }, (64, 64)), None);
        }
    }
}
