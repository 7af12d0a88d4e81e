//! Crops and scales a bitmap. Reducing uses a Lanczos filter. Enlarging uses a bicubic filter, or
//! nearest neighbour for pixel art.
//!
//! Rows are converted to sRGB and scaled horizontally one strip at a time, so there is never a
//! second full-size copy of a photograph in memory.

use fast_image_resize::{
    FilterType, MulDiv, ResizeAlg, ResizeOptions, Resizer,
    images::{TypedImage, TypedImageRef},
    pixels::U8x4,
};
use tilewall_shared::{
    appearance::RgbaView,
    crop::{Area, Pixels},
};

use super::bitmap::Bitmap;

/// A strip of this size stays in the CPU cache between colour conversion and scaling.
const STRIP_BYTES: usize = 1 << 20;

/// Scales the area `from` to the size `to`, and returns RGBA with straight alpha.
pub(crate) fn scale(bitmap: &Bitmap, from: Area, to: Pixels) -> Vec<u8> {
    let across = Span::new(from.x, from.width, bitmap.size.0);
    let down = Span::new(from.y, from.height, bitmap.size.1);
    let read = |rgba: &mut [u8], first_row: u32| {
        for (y, row) in (first_row..).zip(rgba.chunks_exact_mut(across.count as usize * 4)) {
            bitmap.read_row(across.first, y, row);
        }
    };
    let touched = (across.count, down.count);
    let read_all = || {
        let mut rgba = vec![0; rgba_bytes(touched)];
        read(&mut rgba, down.first);
        rgba
    };
    if touched == to {
        return read_all();
    }

    let filter = if from.width > f64::from(to.0) || from.height > f64::from(to.1) {
        ResizeAlg::Convolution(FilterType::Lanczos3)
    } else if RgbaView::new(touched, &read_all()).is_pixel_art() {
        ResizeAlg::Nearest
    } else {
        ResizeAlg::Convolution(FilterType::CatmullRom)
    };
    // Without premultiplied alpha, the colours of transparent pixels would bleed into the edges.
    let premultiply = filter != ResizeAlg::Nearest && bitmap.channels.has_alpha();
    let options = ResizeOptions::new().resize_alg(filter).use_alpha(false);

    let strip_rows = (STRIP_BYTES as u32 / 4 / across.count).clamp(1, down.count);
    let mut strip = vec![0; rgba_bytes((across.count, strip_rows))];
    let mut narrow = vec![0; rgba_bytes((to.0, down.count))];
    let tops = (down.first..).step_by(strip_rows as usize);
    for (top, narrow) in tops.zip(narrow.chunks_mut(rgba_bytes((to.0, strip_rows)))) {
        let rows = (narrow.len() / rgba_bytes((to.0, 1))) as u32;
        let strip = &mut strip[..rgba_bytes((across.count, rows))];
        read(strip, top);
        if premultiply {
            let mut strip = image_view(strip, across.count);
            MulDiv::new().multiply_alpha_inplace_typed(&mut strip).expect("RGBA has alpha");
        }
        let options = options.crop(across.offset, 0.0, across.length, rows.into());
        resize(strip, across.count, &mut image_view(narrow, to.0), &options);
    }

    let mut rgba = vec![0; rgba_bytes(to)];
    let mut result = image_view(&mut rgba, to.0);
    resize(&narrow, to.0, &mut result, &options.crop(0.0, down.offset, to.0.into(), down.length));
    if premultiply {
        MulDiv::new().divide_alpha_inplace_typed(&mut result).expect("RGBA has alpha");
    }
    rgba
}

/// A fractional range along one axis. It touches `count` whole pixels starting at `first`, and it
/// starts `offset` pixels into the first of them.
struct Span {
    first: u32,
    count: u32,
    offset: f64,
    length: f64,
}

impl Span {
    fn new(start: f64, length: f64, available: u32) -> Self {
        let first = (start as u32).min(available - 1);
        let count = ((start + length).ceil() as u32).clamp(first + 1, available) - first;
        let offset = (start - f64::from(first)).clamp(0.0, 0.999);
        Self { first, count, offset, length: length.min(f64::from(count) - offset) }
    }
}

fn rgba_bytes((width, height): Pixels) -> usize {
    width as usize * height as usize * 4
}

fn image_view(rgba: &mut [u8], width: u32) -> TypedImage<'_, U8x4> {
    let height = (rgba.len() / rgba_bytes((width, 1))) as u32;
    TypedImage::from_buffer(width, height, rgba).expect("whole rows")
}

fn resize(rgba: &[u8], width: u32, into: &mut TypedImage<U8x4>, options: &ResizeOptions) {
    let height = (rgba.len() / rgba_bytes((width, 1))) as u32;
    let source = TypedImageRef::from_buffer(width, height, rgba).expect("whole rows");
    Resizer::new().resize_typed(&source, into, options).expect("spans lie within the image");
}
