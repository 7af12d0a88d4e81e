//! Builds the form that uploads one picture.

use js_sys::Array;
use tilewall_app_logic::contribute::{
    draft::{AcceptedTerms, Submission},
    plan::Payload,
};
use tilewall_shared::{
    appearance::RgbaView,
    crop::{Area, FileFormat},
    grid::Size,
    link::with_scheme,
};
use wasm_bindgen::JsValue;
use web_sys::{Blob, FormData};

use super::{edits::initial_side, state::TextField};
use crate::{
    site::site,
    source::{SourceImage, canvas::Canvas},
    transfer,
};

/// A photograph is sent at the first of these qualities that keeps it small enough.
const JPEG_QUALITIES: [f64; 3] = [0.92, 0.85, 0.75];
/// How much larger than the chosen JPEG its copy may be, before a lower quality is tried.
const MAX_GROWTH: f64 = 1.25;
/// The last resort for a photograph that exceeds the wall's file size limit.
const LOWEST_JPEG_QUALITY: f64 = 0.6;

/// Builds the form for a file that has not been decoded. The server chooses its crop.
pub fn for_file(file: &Blob, submission: &Submission, terms: &AcceptedTerms) -> Option<FormData> {
    let side = if site().cell > 0 { site().cell } else { initial_side() };
    let form = with_text(Size::new(side, side), submission, terms)?;
    transfer::attach(&form, file);
    Some(form)
}

pub async fn for_image(
    source: &SourceImage,
    submission: &Submission,
    terms: &AcceptedTerms,
) -> Option<FormData> {
    let frame = submission.frame?;
    let form = with_text(frame.size(), submission, terms)?;
    let set = |name: &str, value: &str| _ = form.append_with_str(name, value);
    let plan = source.plan(frame, terms.keep);
    if let Some(time) = source.taken_at.filter(|_| plan.full.is_some()) {
        set("taken_at", &time.to_string());
    }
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
            let copy = encode_copy(&canvas, source).await;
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

/// Starts a form with the size, the terms, and the text that the wall asks for.
fn with_text(size: Size, submission: &Submission, terms: &AcceptedTerms) -> Option<FormData> {
    let form = FormData::new().ok()?;
    let set = |name: &str, value: &str| _ = form.append_with_str(name, value);
    set("width", &size.width.to_string());
    set("height", &size.height.to_string());
    set("licence", terms.licence.as_deref().unwrap_or_default());
    if let Some(tile) = terms.near {
        set("near", &tile.to_string());
    }
    if let Some(batch) = &terms.batch {
        set("batch", batch);
    }
    for (field, name, text) in [
        (TextField::Caption, "caption", &*submission.caption),
        (TextField::Author, "author", &submission.author),
        (TextField::Link, "link", &with_scheme(submission.link.trim())),
    ] {
        if field.limit(&site()).is_some() {
            set(name, text);
        }
    }
    Some(form)
}

/// JavaScript formats the numbers, which keeps Rust's code for that out of the bundle.
fn format_area(Area { x, y, width, height }: Area) -> String {
    Array::from_iter([x, y, width, height].map(JsValue::from)).join(",").into()
}

/// Encodes transparency and flat art as PNG, and a photograph as JPEG.
async fn encode_copy(canvas: &Canvas, source: &SourceImage) -> Option<Blob> {
    // Not reading the pixels of a camera's file saves a phone up to 128 MB.
    let is_photograph = match source.format {
        FileFormat::Jpeg => true,
        FileFormat::Heif if is_photograph(source.overview.view()) => true,
        _ => is_photograph(RgbaView::new(canvas.size(), &canvas.rgba()?)),
    };
    if !is_photograph {
        return canvas.png().await;
    }
    let limit = site().limits.file_bytes as f64;
    let budget = match source.format {
        FileFormat::Jpeg => limit.min(source.original.file.size() * MAX_GROWTH),
        _ => limit,
    };
    let mut jpeg = None;
    for quality in JPEG_QUALITIES {
        if jpeg.insert(canvas.jpeg(quality).await?).size() <= budget {
            break;
        }
    }
    match jpeg.filter(|jpeg| jpeg.size() <= limit) {
        None => canvas.jpeg(LOWEST_JPEG_QUALITY).await,
        within_limit => within_limit,
    }
}

fn is_photograph(pixels: RgbaView) -> bool {
    pixels.is_opaque() && !pixels.is_flat_art() && !pixels.is_pixel_art()
}
