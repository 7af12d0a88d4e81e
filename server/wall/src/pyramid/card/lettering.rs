//! Breaks a text into lines, at the largest font size at which it fits a box.

use std::ops::RangeInclusive;

use icu_properties::{CodePointSetData, props::EmojiPresentation};
use tilewall_pixels::Raster;
use tilewall_shared::colour::Colour;
use unicode_segmentation::UnicodeSegmentation;

const SPACE_EMS: f32 = 0.26;
/// Chinese, Japanese and Korean begin here in Unicode. A line may break before any of their letters.
const FIRST_EAST_ASIAN: char = '\u{2e80}';
/// The variation selector that asks for a character to be shown as an emoji.
const AS_EMOJI: char = '\u{fe0f}';

pub(super) struct TextBox {
    pub width: u32,
    pub height: u32,
    pub font_sizes: RangeInclusive<u32>,
}

pub(super) struct Paragraph {
    lines: Vec<String>,
    font_size: u32,
    width: u32,
}

/// A part of a text within which no line breaks.
struct Word {
    text: String,
    follows_space: bool,
    ems: f32,
}

impl Paragraph {
    /// Lays out the first of the wordings that the fonts can draw.
    pub(super) fn fit(wordings: &[String], bounds: TextBox) -> Option<Self> {
        wordings.iter().find_map(|text| Self::fit_one(text, &bounds))
    }

    fn fit_one(text: &str, TextBox { width, height, font_sizes }: &TextBox) -> Option<Self> {
        let line_ems = |font_size: u32| *width as f32 / font_size as f32;
        let smallest = *font_sizes.start();
        let words = words(text, line_ems(smallest), height / line_height(smallest))?;
        let fits = |&font_size: &u32| {
            words.iter().all(|word| word.ems <= line_ems(font_size))
                && wrap(&words, line_ems(font_size)).len() as u32 * line_height(font_size)
                    <= *height
        };
        let largest = font_sizes.clone().rev().find(fits).unwrap_or(smallest);
        // A slightly smaller size is better than a last line with one short word.
        let sizes = (smallest.max(largest * 85 / 100)..=largest).rev();
        let font_size = sizes.min_by_key(|size| wrap(&words, line_ems(*size)).len())?;
        let mut lines = wrap(&words, line_ems(font_size));
        let max_lines = (height / line_height(font_size)) as usize;
        if lines.len() > max_lines {
            lines.truncate(max_lines);
            lines.last_mut()?.push('…');
        }
        // Words that need different fonts cannot always be drawn together.
        let is_drawable = lines.iter().all(|line| Raster::text_width(line).is_some());
        (is_drawable && !lines.is_empty()).then_some(Self { lines, font_size, width: *width })
    }

    pub(super) fn height(&self) -> u32 {
        self.lines.len() as u32 * line_height(self.font_size)
    }

    pub(super) fn draw(&self, on: &mut Raster, x: u32, y: u32, colour: Colour) {
        let step = line_height(self.font_size);
        for (index, line) in (0..).zip(&self.lines) {
            if let Some(line) = Raster::from_text(line, self.font_size as f32, self.width, colour) {
                on.overlay(&line, x, y + index * step + step / 2 - line.height() / 2);
            }
        }
    }
}

fn line_height(font_size: u32) -> u32 {
    font_size * 118 / 100
}

/// Splits a text into words of at most `max_ems`, and stops once they overflow `max_lines` lines.
/// Returns `None` if the fonts lack one of the letters, since the rest would be misleading.
fn words(text: &str, max_ems: f32, max_lines: u32) -> Option<Vec<Word>> {
    let text = text.replace(char::is_control, " ");
    let kept: String = text.graphemes(true).filter(|it| is_kept(it)).collect();
    let (mut words, mut ems_left) = (Vec::new(), max_ems * max_lines as f32);
    for spaced in kept.split_whitespace() {
        let mut parts: Vec<String> = Vec::new();
        for character in spaced.graphemes(true) {
            let may_break =
                character.starts_with(|c: char| c >= FIRST_EAST_ASIAN && c.is_alphabetic());
            match parts.last_mut() {
                Some(part) if !may_break => part.push_str(character),
                _ => parts.push(character.into()),
            }
        }
        let mut follows_space = true;
        for part in parts {
            if ems_left < 0.0 {
                return Some(words);
            }
            let ems = Raster::text_width(&part)?;
            ems_left -= ems;
            // A word that is too long is cut into equal pieces, whose widths are estimated.
            let characters = Vec::from_iter(part.graphemes(true));
            let average = ems / characters.len() as f32;
            for piece in characters.chunks(((max_ems / average) as usize).max(1)) {
                let ems = average * piece.len() as f32;
                words.push(Word { text: piece.concat(), follows_space, ems });
                follows_space = false;
            }
        }
    }
    Some(words)
}

/// Returns false for an emoji, and for a symbol that the fonts lack. A text reads well without them.
fn is_kept(character: &str) -> bool {
    let is_emoji =
        |c: char| c == AS_EMOJI || CodePointSetData::new::<EmojiPresentation>().contains(c);
    let is_essential = |c: char| c.is_alphanumeric() || c.is_whitespace();
    character.is_ascii()
        || !character.contains(is_emoji)
            && (character.starts_with(is_essential) || Raster::text_width(character).is_some())
}

fn wrap(words: &[Word], line_ems: f32) -> Vec<String> {
    let (mut lines, mut used) = (Vec::<String>::new(), 0.0);
    for word in words {
        let (space, space_ems) = if word.follows_space { (" ", SPACE_EMS) } else { ("", 0.0) };
        match lines.last_mut() {
            Some(line) if used + space_ems + word.ems <= line_ems => {
                line.extend([space, word.text.as_str()]);
                used += space_ems + word.ems;
            }
            _ => {
                lines.push(word.text.clone());
                used = word.ems;
            }
        }
    }
    lines
}
