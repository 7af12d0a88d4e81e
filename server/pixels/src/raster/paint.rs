//! The drawing operations from which link cards and icons are composed.

use tilewall_shared::{colour::Colour, crop::Pixels};

use crate::Raster;

impl Raster {
    pub fn filled((width, height): Pixels, Colour([red, green, blue]): Colour) -> Self {
        let rgba = [red, green, blue, 255].repeat(width as usize * height as usize);
        Self { width, height, rgba }
    }

    /// Blends `source` over this image, which must be opaque, with its top left corner at (x, y).
    pub fn overlay(&mut self, source: &Self, x: u32, y: u32) {
        let rows = self.rgba.as_chunks_mut::<4>().0.chunks_exact_mut(self.width as usize);
        for (row, above) in rows.skip(y as usize).zip(source.view().rows()) {
            for (pixel, above) in row.iter_mut().skip(x as usize).zip(above) {
                let alpha = u32::from(above[3]);
                for (value, &new) in pixel.iter_mut().zip(&above[..3]) {
                    let sum = u32::from(new) * alpha + u32::from(*value) * (255 - alpha);
                    *value = ((sum + 127) / 255) as u8;
                }
            }
        }
    }

    /// Blends `source` over the middle of this image, which must be opaque.
    pub fn with_centred(mut self, source: &Self) -> Self {
        let x = self.width.saturating_sub(source.width) / 2;
        let y = self.height.saturating_sub(source.height) / 2;
        self.overlay(source, x, y);
        self
    }

    /// Rounds the corners off, with smooth edges.
    pub fn rounded(mut self, radius: u32) -> Self {
        let (width, height) = (self.width, self.height);
        let radius = radius.min(width / 2).min(height / 2);
        let pixels = self.rgba.as_chunks_mut::<4>().0;
        for (x, y) in (0..radius).flat_map(|y| (0..radius).map(move |x| (x, y))) {
            let distance = ((radius - x) as f32 - 0.5).hypot((radius - y) as f32 - 0.5);
            let coverage = (radius as f32 + 0.5 - distance).clamp(0.0, 1.0);
            let (right, bottom) = (width - 1 - x, height - 1 - y);
            for (x, y) in [(x, y), (right, y), (x, bottom), (right, bottom)] {
                let alpha = &mut pixels[y as usize * width as usize + x as usize][3];
                *alpha = (f32::from(*alpha) * coverage).round() as u8;
            }
        }
        Self::from_rgba(width, height, self.rgba)
    }

    /// Scales the image up or down to the largest size that fits `bounds`, keeping its shape.
    pub fn fitted(&self, bounds: Pixels) -> Self {
        let ratio = |bound: u32, length: u32| f64::from(bound) / f64::from(length);
        let scale = ratio(bounds.0, self.width).min(ratio(bounds.1, self.height));
        let scaled = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
        let size = (scaled(self.width), scaled(self.height));
        if scale > 1.0 && self.view().is_pixel_art() {
            // Reducing from a whole multiple keeps the squares crisp and equal at any scale.
            return self.magnified(scale.ceil() as u32).resized(size);
        }
        self.resized(size)
    }

    /// Returns the colour to put behind the image: `preferred`, unless the image has transparency
    /// and would all but vanish on it.
    pub fn backing(&self, preferred: Colour) -> Colour {
        const MIN_CONTRAST: f32 = 1.3;
        // A sample is enough, and a prime step does not fall in with the width.
        let sample = self.view().pixels.iter().step_by(7).filter(|pixel| pixel[3] >= 128);
        let (mut drawn, mut visible) = (0, 0);
        for &[red, green, blue, _] in sample {
            drawn += 1;
            visible += u32::from(Colour([red, green, blue]).contrast(preferred) >= MIN_CONTRAST);
        }
        if 10 * visible >= drawn || self.view().is_opaque() {
            return preferred;
        }
        preferred.mix(preferred.contrasting_text(), 80)
    }
}
