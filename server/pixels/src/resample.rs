//! Scaling by an arbitrary factor, for renditions, posters, films and the cover.
//! The pyramid only uses halving.

use fast_image_resize::{
    FilterType, ResizeAlg, ResizeOptions, Resizer,
    images::{TypedImage, TypedImageRef},
    pixels::U8x4,
};
use tilewall_shared::crop::{Area, Pixels, reduced_to};

use crate::Raster;

impl Raster {
    /// Scales the whole image down until its long side is at most `side`.
    pub fn reduced_to(&self, side: u32) -> Self {
        self.resized(reduced_to(self.view().size, side))
    }

    pub fn resized(&self, size: Pixels) -> Self {
        self.resampled(Area::all(self.view().size), size, true)
    }

    /// Scales the area `from` to the given size. The filter also reads the pixels around the area,
    /// so adjacent areas join without a seam. Set `smooth` for large enlargements, to use a bicubic
    /// filter.
    pub fn resampled(&self, from: Area, (width, height): Pixels, smooth: bool) -> Self {
        if from.x.fract() == 0.0
            && from.y.fract() == 0.0
            && (from.width, from.height) == (width.into(), height.into())
        {
            return self.crop(from.x as i64, from.y as i64, width, height);
        }
        let filter = if smooth { FilterType::CatmullRom } else { FilterType::Hamming };
        let is_opaque = self.view().is_opaque();
        // Rounding can put the area slightly outside the image, which the resizer rejects.
        let clamp_span = |start: f64, length: f64, side: u32| {
            let start = start.clamp(0.0, f64::from(side) - 2e-6);
            (start, length.min(f64::from(side) - start - 1e-9).max(1e-6))
        };
        let (x, across) = clamp_span(from.x, from.width, self.width());
        let (y, down) = clamp_span(from.y, from.height, self.height());
        let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter));
        let options = options.use_alpha(!is_opaque).crop(x, y, across, down);
        let source = TypedImageRef::<U8x4>::from_buffer(self.width(), self.height(), self.rgba());
        let mut rgba = vec![0; width as usize * height as usize * 4];
        let mut result = TypedImage::from_buffer(width, height, &mut rgba).expect("whole rows");
        Resizer::new()
            .resize_typed(&source.expect("whole rows"), &mut result, &options)
            .expect("the part lies within the image");
        Self::from_rgba(width, height, rgba)
    }
}
