//! A mipmap: a picture at full size and at each successive half size.
//!
//! A canvas skips pixels when it scales down by a large factor, which turns fine detail into moiré.
//! Halving skips none, so every draw starts from the smallest level that is at least as large as
//! its output.

use tilewall_app_logic::contribute::{
    downscale::downscale,
    plan::{MAX_CANVAS_SIDE, fits_canvas},
};
use tilewall_shared::crop::{Area, CropMapping, Pixels, RotateFlip};
use wasm_bindgen::{Clamped, JsCast, JsValue};
use web_sys::{HtmlCanvasElement, ImageBitmap, ImageData};

use super::canvas::{self, Canvas};

/// A crop up to this many pixels long is drawn at twice its size and then halved, which is nearly
/// as good as area averaging. Doubling a longer crop would exceed a phone's canvas limit.
const MAX_SUPERSAMPLED_SIDE: u32 = MAX_CANVAS_SIDE / 2;
/// The most pixels in a crop that gets the Lanczos filter. More would make dragging stutter.
const MAX_FILTERED_PIXELS: u32 = 256 * 256;
/// The Lanczos filter reads from the largest level at which the crop has at most this many pixels.
const MAX_FILTER_SOURCE_PIXELS: f64 = 512.0 * 512.0;

pub struct Mipmap {
    /// The levels, largest first, each a bitmap or a canvas with its size. A level that is too
    /// large for a canvas repeats the full-size bitmap.
    images: Vec<(JsValue, Pixels)>,
    /// The transform that makes the stored images upright.
    orientation: RotateFlip,
    scratch: Canvas,
    /// Whether the browser returns a canvas's pixels unaltered.
    pub can_read_pixels: bool,
    /// Whether the picture is enlarged into crisp squares, rather than smoothly.
    pub is_pixel_art: bool,
}

impl Mipmap {
    pub fn new(image: JsValue, size: Pixels, orientation: RotateFlip) -> Option<Self> {
        let is_pixel_art = canvas::is_pixel_art(&image, size);
        let images = vec![(image, size)];
        let mut mipmap = Self {
            images,
            orientation,
            scratch: Canvas::new((1, 1))?,
            can_read_pixels: false,
            is_pixel_art,
        };
        let mut level_size = size;
        while let Some((image, larger)) = mipmap.images.last().cloned()
            && level_size.0.max(level_size.1) > 1
        {
            level_size = (level_size.0.div_ceil(2), level_size.1.div_ceil(2));
            if !fits_canvas(level_size) {
                mipmap.images.push((image, larger));
                continue;
            }
            let half = Canvas::new(level_size)?;
            if larger.0.max(larger.1) > 2 * MAX_CANVAS_SIDE {
                half.set_high_quality_smoothing();
            }
            half.draw_stretched(&image);
            mipmap.images.push((half.element.into(), level_size));
        }
        Some(mipmap)
    }

    /// Returns the full size of the upright picture.
    pub fn size(&self) -> Pixels {
        self.orientation.apply_to_size(self.images[0].1)
    }

    /// Draws the area `window` of the rotated picture on a blank canvas, at the best quality.
    pub fn render(&self, canvas: &Canvas, turn: RotateFlip, window: Area) {
        let (width, height) = canvas.size();
        let Some(mut cut) =
            CropMapping::new(turn.apply_to_size(self.size()), window, (width, height))
        else {
            return;
        };
        let shrinks = window.width > f64::from(width);
        if !shrinks || width.max(height) > MAX_SUPERSAMPLED_SIDE {
            return self.draw(canvas, turn, cut);
        }
        let can_filter = self.can_read_pixels && width * height <= MAX_FILTERED_PIXELS;
        if can_filter && self.draw_filtered(canvas, turn, cut).is_ok() {
            return;
        }
        (cut.at, cut.size) = ((cut.at.0 * 2, cut.at.1 * 2), (cut.size.0 * 2, cut.size.1 * 2));
        self.scratch.reset((width * 2, height * 2));
        self.draw_level(&self.scratch, turn, cut, true);
        canvas.draw_stretched(&self.scratch.element);
        self.scratch.reset((0, 0));
    }

    /// Draws with the Lanczos filter. The transparent margins are left out of the filter, so the
    /// picture's edges stay sharp.
    fn draw_filtered(
        &self,
        canvas: &Canvas,
        turn: RotateFlip,
        CropMapping { from, at, size }: CropMapping,
    ) -> Result<(), JsValue> {
        let mut scale = 1.0;
        while from.width * from.height > MAX_FILTER_SOURCE_PIXELS * scale * scale {
            scale *= 2.0;
        }
        // Widen the area to whole pixels of that level, so that copying it causes no blur.
        let picture = Area::all(turn.apply_to_size(self.size()));
        let widen = |start: f64, length: f64, limit: f64| {
            let first = (start / scale).floor() * scale;
            (first, (((start + length) / scale).ceil() * scale).min(limit) - first)
        };
        let (x, width) = widen(from.x, from.width, picture.width);
        let (y, height) = widen(from.y, from.height, picture.height);
        let (copy_width, copy_height) = ((width / scale).ceil(), (height / scale).ceil());
        let copy = CropMapping {
            from: Area { x, y, width, height },
            at: (0, 0),
            size: (copy_width as u32, copy_height as u32),
        };
        self.scratch.reset(copy.size);
        self.draw_level(&self.scratch, turn, copy, true);
        let large = self.scratch.context.get_image_data(0.0, 0.0, copy_width, copy_height)?.data();
        let within = Area { x: from.x - x, y: from.y - y, ..from }
            .scaled(copy_width / width, copy_height / height);
        let small = downscale(&large, copy_width as usize, within, size);
        let small = ImageData::new_with_u8_clamped_array(Clamped(&small), size.0)?;
        canvas.context.put_image_data(&small, at.0.into(), at.1.into())
    }

    /// Draws in one step, which is fast enough to follow a drag at any size.
    pub fn draw(&self, canvas: &Canvas, turn: RotateFlip, cut: CropMapping) {
        let scale = f64::from(cut.size.0) / cut.from.width;
        self.draw_level(canvas, turn, cut, scale < 1.0 || scale > 1.0 && !self.is_pixel_art);
    }

    fn draw_level(&self, canvas: &Canvas, turn: RotateFlip, cut: CropMapping, smooth: bool) {
        let turned = turn.apply_to_size(self.size());
        let turn = self.orientation.then(turn);
        let halvings = ((cut.from.width / f64::from(cut.size.0)) as u32).max(1).ilog2() as usize;
        let (image, size) = &self.images[halvings.min(self.images.len() - 1)];
        let (level, full) = (Area::all(*size), Area::all(self.images[0].1));
        let from = turn.inverse().apply_to_area(cut.from, turned);
        let from = from.scaled(level.width / full.width, level.height / full.height);

        // Draw the stored image unrotated, with the context rotated about the destination's centre.
        let (cos, sin) =
            [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)][turn.quarter_turns() as usize];
        let mirror = if turn.is_mirrored() { -1.0 } else { 1.0 };
        let middle = |at: u32, length: u32| f64::from(at) + f64::from(length) / 2.0;
        let (x, y) = (middle(cut.at.0, cut.size.0), middle(cut.at.1, cut.size.1));
        let Area { width, height, .. } = Area::all(turn.apply_to_size(cut.size));
        let context = &canvas.context;
        context.save();
        context.set_image_smoothing_enabled(smooth);
        canvas.set_high_quality_smoothing();
        _ = context.transform(cos * mirror, sin * mirror, -sin, cos, x, y);
        canvas.draw(image, from, Area { x: -width / 2.0, y: -height / 2.0, width, height });
        context.restore();
    }
}

/// Frees the canvases at once: a phone runs out of canvas memory long before garbage collection.
impl Drop for Mipmap {
    fn drop(&mut self) {
        self.scratch.reset((0, 0));
        for (image, _) in &self.images {
            match image.dyn_ref::<ImageBitmap>() {
                Some(bitmap) => bitmap.close(),
                None => image.unchecked_ref::<HtmlCanvasElement>().set_width(0),
            }
        }
    }
}
