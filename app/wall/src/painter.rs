//! Draws chunks on a canvas.

use tilewall_shared::grid::{CHUNK_PX, Rect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageBitmap};

use super::logic::{camera::Camera, patches::Patch};
use crate::site::site;

pub fn context(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    Some(canvas.get_context("2d").ok()??.unchecked_into())
}

/// Gives the canvas the size of the camera's screen in device pixels, and returns that size.
pub fn fit_to_screen(canvas: &HtmlCanvasElement, camera: Camera) -> (f64, f64) {
    let pixels = camera.screen * camera.pixel_ratio;
    let (width, height) = (pixels.x.round(), pixels.y.round());
    if (canvas.width(), canvas.height()) != (width as u32, height as u32) {
        canvas.set_width(width as u32);
        canvas.set_height(height as u32);
    }
    (width, height)
}

/// Resizes the canvas if necessary, and fills the wall's area with the background colour. The rest
/// of the canvas is transparent, so that the page's own colour shows in either theme.
pub fn clear(canvas: &HtmlCanvasElement, camera: Camera) {
    let Some(context) = context(canvas) else { return };
    let (width, height) = fit_to_screen(canvas, camera);
    context.clear_rect(0.0, 0.0, width, height);
    clip(&context, camera, camera.bounds(), &[]);
    context.set_fill_style_str(&site().background);
    context.fill_rect(0.0, 0.0, width, height);
    context.restore();
}

/// Paints a patch. The patch's cell is first filled with the background, unless `is_cleared`.
/// With `is_crisp`, full-size tiles are drawn as square pixels.
pub fn paint(
    canvas: &HtmlCanvasElement,
    camera: Camera,
    patch: Patch,
    image: &ImageBitmap,
    is_cleared: bool,
    is_crisp: bool,
) {
    let Some(context) = context(canvas) else { return };
    clip(&context, camera, camera.bounds(), &[]);
    if !is_cleared {
        let [x, y, width, height] = camera.device_rect(patch.cell.rect());
        context.set_fill_style_str(&site().background);
        context.fill_rect(x, y, width, height);
    }
    context.set_image_smoothing_enabled(!is_crisp || patch.source.level > 0);
    draw(&context, camera, patch, image, CHUNK_PX);
    context.restore();
}

/// Saves the context and clips it to `tiles`, excluding `holes`. The caller must call `restore`.
pub fn clip(context: &CanvasRenderingContext2d, camera: Camera, tiles: Rect, holes: &[Rect]) {
    // The rectangle is clamped to the canvas, because a canvas computes in single precision.
    let ([x, y, width, height], pixels) =
        (camera.device_rect(tiles), camera.screen * camera.pixel_ratio);
    let (left, top) = (x.max(0.0), y.max(0.0));
    let (right, bottom) = ((x + width).min(pixels.x.round()), (y + height).min(pixels.y.round()));
    context.save();
    context.begin_path();
    context.rect(left, top, right - left, bottom - top);
    for [x, y, width, height] in holes.iter().map(|hole| camera.device_rect(*hole)) {
        // A rectangle with the opposite winding is subtracted from the path.
        context.rect(x + width, y, -width, height);
    }
    context.clip();
}

/// Draws a patch from `image`, a bitmap or canvas of the source chunk that is `side` pixels square.
pub fn draw(
    context: &CanvasRenderingContext2d,
    camera: Camera,
    patch: Patch,
    image: &JsValue,
    side: u32,
) {
    let (part, whole) = (patch.cell.rect(), patch.source.rect());
    let in_source = |tiles: u32| f64::from(tiles) * f64::from(side) / f64::from(whole.width);
    let (from_x, from_y) = (in_source(part.x - whole.x), in_source(part.y - whole.y));
    let (side, [x, y, width, height]) = (in_source(part.width), camera.device_rect(part));
    _ = context.draw_image_with_image_bitmap_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
        image.unchecked_ref(),
        from_x,
        from_y,
        side,
        side,
        x,
        y,
        width,
        height,
    );
}
