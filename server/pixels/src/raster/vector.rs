//! Draws lines of text, and the project's own SVG files.

use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{Node, Options, Resolvers, Tree},
};
use tilewall_shared::{colour::Colour, crop::Pixels};

use super::fonts::FONTS;
use crate::Raster;

/// The font size at which text is laid out, before it is scaled.
const LAYOUT_SIZE: f32 = 100.0;
/// The height of a line's image in ems, which leaves room for stacked accents.
const LINE_HEIGHT: f32 = 1.6;
/// The baseline's position in ems, which puts capital letters in the middle of the image.
const BASELINE: f32 = 1.16;

impl Raster {
    /// Draws a square SVG that is part of the program. Others must go through [`crate::decode`].
    pub fn from_own_svg(svg: &'static str, side: u32) -> Option<Self> {
        let tree = Tree::from_str(svg, &Options::default(), &Resolvers::default()).ok()?;
        render(&tree, side as f32 / tree.size().width(), (side, side))
    }

    /// Returns the width of a line of text in ems, or `None` if it is blank or the fonts lack one
    /// of its characters.
    pub fn text_width(text: &str) -> Option<f32> {
        Some(lay_out(text, Colour::BLACK)?.1)
    }

    /// Draws a line of text with a font size of `size` pixels, or smaller if it would be wider than
    /// `max_width`. Returns `None` when [`Self::text_width`] does.
    pub fn from_text(text: &str, size: f32, max_width: u32, colour: Colour) -> Option<Self> {
        let (tree, ems) = lay_out(text, colour)?;
        let size = size.min(max_width as f32 / ems);
        let pixels = |ems: f32| (ems * size).ceil() as u32;
        render(&tree, size / LAYOUT_SIZE, (pixels(ems) + 1, pixels(LINE_HEIGHT)))
    }
}

/// Returns the text as a drawing, and its width in ems.
fn lay_out(text: &str, colour: Colour) -> Option<(Tree, f32)> {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let baseline = BASELINE * LAYOUT_SIZE;
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"><text y="{baseline}" font-size="{LAYOUT_SIZE}" fill="{colour}">{escaped}</text></svg>"#
    );
    let resolvers = Resolvers { font: &*FONTS, ..Resolvers::default() };
    let tree = Tree::from_str(&svg, &Options::default(), &resolvers).ok()?;
    let [Node::Text(line)] = tree.root().children() else { return None };
    // Glyph 0 of every font is the box that stands for a missing character.
    let mut spans = line.layouted().iter();
    let is_complete = spans.all(|span| span.positioned_glyphs.iter().all(|glyph| glyph.id.0 != 0));
    let ems = line.bounding_box().right() / LAYOUT_SIZE;
    (is_complete && ems > 0.0).then_some((tree, ems))
}

fn render(tree: &Tree, scale: f32, (width, height): Pixels) -> Option<Raster> {
    let mut canvas = Pixmap::new(width, height)?;
    resvg::render(tree, Transform::from_scale(scale, scale), &mut canvas.as_mut());
    Some(Raster::from_rgba(width, height, canvas.take_demultiplied()))
}
