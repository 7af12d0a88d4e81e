//! Builds the form that uploads one picture.

use js_sys::Array;
use tilewall_app_logic::contribute::{draft::Submission, plan::Payload};
use tilewall_shared::{
    api::Site,
    appearance::RgbaView,
    crop::{Area, FileFormat},
    link::with_scheme,
};
use wasm_bindgen::JsValue;
use web_sys::{Blob, FormData};

use crate::{
    source::{SourceImage, canvas::Canvas},
    transfer,
};

/// A photograph is sent at the first of these qualities that is within the wall's file size limit.
const JPEG_QUALITIES: [f64; 3] = [0.92, 0.8, 0.6];

pub async fn build(source: &SourceImage, submission: &Submission, site: &Site) -> Option<FormData> {
    let (form, frame) = (FormData::new().ok()?, submission.frame);
    let set = |name: &str, value: &str| _ = form.append_with_str(name, value);
    set("width", &frame.size().width.to_string());
    set("height", &frame.size().height.to_string());
    set("caption", &submission.caption);
    set("author", &submission.author);
    set("link", &with_scheme(submission.link.trim()));
    set("licence", site.licence.as_deref().unwrap_or_default());
    let plan = source.plan(frame, site);
    let file = match plan.payload {
        Payload::Tiles => {
            let canvas = source.render(frame.output_size(), frame.turn, frame.window())?;
            let png = canvas.png().await;
            canvas.reset((0, 0));
            png?
        }
        Payload::Copy { area, size, window } => {
            set("window", &format_area(window));
            let canvas = source.render(size, frame.turn, area)?;
            let copy = encode_copy(&canvas, source.format, site.limits.file_bytes as f64).await;
            canvas.reset((0, 0));
            copy?
        }
        Payload::File(_) => {
            // If the page showed no full picture, `crop` ensures that nothing more is published
            // even though the wall's settings have changed since.
            let publishes_whole = plan.full.is_some() && !frame.is_deliberate();
            set(if publishes_whole { "window" } else { "crop" }, &format_area(frame.crop().window));
            set("flip", if frame.turn.is_mirrored() { "true" } else { "false" });
            set("rotate", &(u32::from(frame.turn.quarter_turns()) * 90).to_string());
            source.original.file.clone()
        }
    };
    transfer::attach(&form, &file);
    Some(form)
}

/// JavaScript formats the numbers, which keeps Rust's code for that out of the bundle.
fn format_area(Area { x, y, width, height }: Area) -> String {
    Array::from_iter([x, y, width, height].map(JsValue::from)).join(",").into()
}

/// Encodes transparency and flat art as PNG, and a photograph as JPEG.
async fn encode_copy(canvas: &Canvas, original: FileFormat, max_bytes: f64) -> Option<Blob> {
    // Not reading a JPEG's pixels saves a phone up to 128 MB.
    let is_photograph = original == FileFormat::Jpeg || {
        let rgba = canvas.rgba()?;
        let pixels = RgbaView::new(canvas.size(), &rgba);
        pixels.is_opaque() && !pixels.is_flat_art() && !pixels.is_pixel_art()
    };
    if !is_photograph {
        return canvas.png().await;
    }
    let mut jpeg = None;
    for quality in JPEG_QUALITIES {
        if jpeg.insert(canvas.jpeg(quality).await?).size() <= max_bytes {
            break;
        }
    }
    jpeg
}
