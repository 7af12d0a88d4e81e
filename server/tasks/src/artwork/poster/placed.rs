//! Draws single pictures into a poster's bands, each from a stored size that is large enough.

use std::ops::Range;

use anyhow::{Context, Result};
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::{Picture, PictureId},
    crop::{Area, CropMapping, Pixels},
};
use tilewall_wall::{OpenWall, prints::PictureSource};

use crate::artwork::view;

/// Only one picture is in memory at a time, so it is decoded again for each band that it crosses.
/// Bands of this many pixels (32 MB) make that rare.
const BAND_PIXELS: u32 = 8 << 20;

/// Returns the height of the bands of a poster that is `width` pixels wide.
pub(super) fn band_rows(width: u32) -> u32 {
    BAND_PIXELS / width
}

/// A picture and its place on a poster.
pub(super) struct PlacedPicture {
    id: PictureId,
    source: PictureSource,
    image_size: Pixels,
    /// The part of the image that is shown, in its pixels. It may reach past the image's edges.
    window: Area,
    /// The top left corner in the poster's pixels, which may be outside the poster.
    corner: (i64, i64),
    size: Pixels,
}

impl PlacedPicture {
    /// Shows `window` of the picture's image in `place`, which is in the poster's pixels.
    pub(super) fn new(picture: &Picture, window: Area, place: Area) -> Self {
        // Rounding the edges instead of the size leaves no seam between neighbours.
        let [left, top, right, bottom] =
            [place.x, place.y, place.x + place.width, place.y + place.height]
                .map(|edge| (edge + 1e-6).round() as i64);
        Self {
            id: picture.id,
            source: picture.full.map_or(PictureSource::Tiles(picture.size()), PictureSource::Full),
            image_size: picture.image_size(),
            window,
            corner: (left, top),
            size: ((right - left).max(1) as u32, (bottom - top).max(1) as u32),
        }
    }

    /// Replaces the part of `band` that this picture covers. The band holds `rows` of the poster.
    pub(super) async fn draw(
        &self,
        wall: &OpenWall,
        band: &mut Raster,
        rows: &Range<u32>,
    ) -> Result<()> {
        let (left, top) = (self.corner.0, self.corner.1 - i64::from(rows.start));
        let Some(visible) = Visible::of((left, top), self.size, band) else { return Ok(()) };
        let (width, height) = self.image_size;
        let side = f64::from(width.max(height)) * f64::from(self.size.0) / self.window.width;
        let image = self.source.read(wall, self.id, side.ceil() as u32).await;
        let image = image.with_context(|| format!("cannot read picture {}", self.id))?;
        let window = self.window.scaled(
            f64::from(image.width()) / f64::from(width),
            f64::from(image.height()) / f64::from(height),
        );
        // A picture that was fitted with margins covers only a part of its place.
        visible.paste(band, &Raster::transparent(visible.size.0, visible.size.1));
        let mapping = CropMapping::new((image.width(), image.height()), window, self.size);
        if let Some(CropMapping { from, at, size }) = mapping
            && let corner = (left + i64::from(at.0), top + i64::from(at.1))
            && let Some(visible) = Visible::of(corner, size, band)
        {
            let from = view::part(from, size, visible.offset, visible.size);
            visible.paste(band, &image.resampled(from, visible.size, true));
        }
        Ok(())
    }
}

/// The part of a rectangle that lies inside a band.
struct Visible {
    /// The part's corner in the band.
    corner: (i64, i64),
    /// The part's corner in the rectangle.
    offset: Pixels,
    size: Pixels,
}

impl Visible {
    fn of((x, y): (i64, i64), (width, height): Pixels, band: &Raster) -> Option<Self> {
        let (left, top) = (x.max(0), y.max(0));
        let right = (x + i64::from(width)).min(band.width().into());
        let bottom = (y + i64::from(height)).min(band.height().into());
        (left < right && top < bottom).then(|| Self {
            corner: (left, top),
            offset: ((left - x) as u32, (top - y) as u32),
            size: ((right - left) as u32, (bottom - top) as u32),
        })
    }

    fn paste(&self, band: &mut Raster, pixels: &Raster) {
        band.paste(pixels, self.corner.0, self.corner.1);
    }
}
