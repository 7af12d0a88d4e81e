//! A wrapper for a 2D canvas, and a test of whether the browser returns a canvas's true pixels.

use gloo::utils::{document, window};
use js_sys::{Function, Promise};
use tilewall_shared::{
    appearance::RgbaView,
    crop::{Area, Pixels, reduced_to},
};
use wasm_bindgen::{Clamped, JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlCanvasElement, ImageBitmap, ImageData};

/// An image is sampled at up to this long side to tell whether it is pixel art.
const PIXEL_ART_SAMPLE_SIDE: u32 = 512;

#[derive(Clone)]
pub struct Canvas {
    pub element: HtmlCanvasElement,
    pub context: CanvasRenderingContext2d,
}

impl Canvas {
    /// Returns `None` if the browser has no memory for the canvas.
    pub fn new((width, height): Pixels) -> Option<Self> {
        let element: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
        element.set_width(width);
        element.set_height(height);
        Self::from_element(element)
    }

    pub fn from_element(element: HtmlCanvasElement) -> Option<Self> {
        Some(Self { context: element.get_context("2d").ok()??.unchecked_into(), element })
    }

    pub fn size(&self) -> Pixels {
        (self.element.width(), self.element.height())
    }

    /// Clears the canvas and resizes it.
    pub fn reset(&self, (width, height): Pixels) {
        self.element.set_width(width);
        self.element.set_height(height);
    }

    /// Turns on high-quality smoothing, which matters when an image shrinks to less than half.
    pub fn set_high_quality_smoothing(&self) {
        _ = js_sys::Reflect::set(&self.context, &"imageSmoothingQuality".into(), &"high".into());
    }

    /// Draws an image, bitmap or canvas, stretched to cover this canvas.
    pub fn draw_stretched(&self, image: &JsValue) {
        let Area { width, height, .. } = Area::all(self.size());
        let image = image.unchecked_ref();
        _ = (self.context)
            .draw_image_with_html_canvas_element_and_dw_and_dh(image, 0.0, 0.0, width, height);
    }

    pub fn draw(&self, image: &JsValue, from: Area, to: Area) {
        _ = self
            .context
            .draw_image_with_html_canvas_element_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
                image.unchecked_ref(),
                from.x,
                from.y,
                from.width,
                from.height,
                to.x,
                to.y,
                to.width,
                to.height,
            );
    }

    pub fn rgba(&self) -> Option<Vec<u8>> {
        let Area { width, height, .. } = Area::all(self.size());
        Some(self.context.get_image_data(0.0, 0.0, width, height).ok()?.data().0)
    }

    pub async fn png(&self) -> Option<Blob> {
        wait_for_blob(&|done| self.element.to_blob(done)).await
    }

    /// `quality` runs from 0 to 1.
    pub async fn jpeg(&self, quality: f64) -> Option<Blob> {
        wait_for_blob(&|done| {
            self.element.to_blob_with_type_and_encoder_options(done, "image/jpeg", &quality.into())
        })
        .await
    }
}

async fn wait_for_blob(encode: &dyn Fn(&Function) -> Result<(), JsValue>) -> Option<Blob> {
    let encoded = Promise::new(&mut |resolve, reject| {
        if encode(&resolve).is_err() {
            _ = reject.call0(&JsValue::NULL);
        }
    });
    JsFuture::from(encoded).await.ok()?.dyn_into().ok()
}

/// Tests a bitmap or canvas for pixel art. It is sampled without smoothing, which would add colours.
pub fn is_pixel_art(image: &JsValue, size: Pixels) -> bool {
    let size = reduced_to(size, PIXEL_ART_SAMPLE_SIDE);
    let Some(sample) = Canvas::new(size) else { return false };
    sample.context.set_image_smoothing_enabled(false);
    sample.draw_stretched(image);
    let rgba = sample.rgba();
    sample.reset((0, 0));
    let Some(mut rgba) = rgba else { return false };
    // A canvas stores colours multiplied by alpha. Dividing them again has magnified the rounding
    // errors of translucent pixels, which would look like the noise of a photograph.
    for [colours @ .., alpha] in rgba.as_chunks_mut::<4>().0 {
        *colours = colours.map(|value| ((u16::from(value) * u16::from(*alpha) + 127) / 255) as u8);
    }
    RgbaView::new(size, &rgba).is_pixel_art()
}

/// Decodes a file to sRGB with its orientation applied. An animation yields its first frame.
pub async fn decode(file: &Blob) -> Option<ImageBitmap> {
    let bitmap = window().create_image_bitmap_with_blob(file).ok()?;
    Some(JsFuture::from(bitmap).await.ok()?.unchecked_into())
}

/// Tests whether canvas pixels can be read back exactly. Some browsers add noise to prevent
/// fingerprinting, so a known pattern is drawn, encoded and decoded as a crop would be.
pub async fn can_read_back_pixels() -> bool {
    const SIDE: u32 = 64;
    let pixel = |index: u32| (index.wrapping_mul(0x9e37_79b1) | 0xff << 24).to_le_bytes();
    let pattern: Vec<u8> = (0..SIDE * SIDE).flat_map(pixel).collect();
    let round_trip = async {
        let blank = || Canvas::new((SIDE, SIDE));
        let (original, drawn, decoded) = (blank()?, blank()?, blank()?);
        let pixels = ImageData::new_with_u8_clamped_array(Clamped(&pattern), SIDE).ok()?;
        original.context.put_image_data(&pixels, 0.0, 0.0).ok()?;
        drawn.draw_stretched(&original.element);
        decoded.draw_stretched(&decode(&drawn.png().await?).await?.into());
        decoded.rgba()
    };
    round_trip.await.is_some_and(|pixels| pixels == pattern)
}
