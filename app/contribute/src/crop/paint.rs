//! Keeps a canvas in step with the draft.

use leptos::{html, prelude::*};
use tilewall_app_logic::contribute::frame::CropFrame;

use crate::{
    draft::Draft,
    source::{SourceImage, canvas::Canvas},
};

/// Calls `paint` once the canvas is mounted, and whenever the decoded picture or its crop changes.
pub fn repaint_on_change(
    draft: Draft,
    node: NodeRef<html::Canvas>,
    paint: impl Fn(&Canvas, &SourceImage, CropFrame) + 'static,
) {
    Effect::new(move || {
        let canvas = node.get().and_then(Canvas::from_element);
        if let Some((canvas, decoded)) = canvas.zip(draft.decoded.get()) {
            paint(&canvas, &decoded.source, draft.frame.get());
        }
    });
}
