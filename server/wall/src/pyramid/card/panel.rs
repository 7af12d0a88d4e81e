//! The right part of a card: the logo, the words and the invitation, on the wall's accent colour.

use anyhow::Result;
use tilewall_pixels::Raster;
use tilewall_shared::colour::Colour;

use super::{
    CardWords, HEIGHT,
    lettering::{Paragraph, TextBox},
};
use crate::{pyramid::icon, state::live_settings::SettingsVersion};

/// The colours of a wall without an accent, which are those of the app's light theme.
const PAPER: Colour = Colour([0xf6, 0xf5, 0xf2]);
const INK: Colour = Colour([0x1c, 0x1b, 0x19]);

const MARGIN: u32 = 48;
const LOGO_HEIGHT: u32 = 56;
const LOGO_PADDING: u32 = 12;
const BUTTON_HEIGHT: u32 = 76;
const BUTTON_PADDING: u32 = 34;
const PARAGRAPH_GAP: u32 = 14;

pub(super) fn draw(width: u32, words: &CardWords, now: &SettingsVersion) -> Result<Raster> {
    let accent = now.settings.accent;
    let (paper, ink) = accent.map_or((PAPER, INK), |accent| (accent, accent.contrasting_text()));
    let (mut panel, inner) = (Raster::filled((width, HEIGHT), paper), width - 2 * MARGIN);

    // The logo is on a plate, because it often has the accent colour itself.
    let logo = icon::logo(now, (4 * LOGO_HEIGHT, LOGO_HEIGHT))?;
    let size = (logo.width() + 2 * LOGO_PADDING, logo.height() + 2 * LOGO_PADDING);
    let plate = Raster::filled(size, logo.backing(Colour::WHITE)).with_centred(&logo);
    panel.overlay(&plate.rounded(18), MARGIN, MARGIN);

    let (top, mut bottom) = (MARGIN + size.1, HEIGHT - MARGIN);
    let label = |text: &String| Raster::from_text(text, 30.0, inner - 2 * BUTTON_PADDING, paper);
    if let Some(label) = words.invitation.iter().find_map(label) {
        let button = Raster::filled((label.width() + 2 * BUTTON_PADDING, BUTTON_HEIGHT), ink);
        bottom -= BUTTON_HEIGHT;
        panel.overlay(&button.with_centred(&label).rounded(BUTTON_HEIGHT), MARGIN, bottom);
    }

    let headline = TextBox { width: inner, height: 210, font_sizes: 34..=76 };
    let detail = TextBox { width: inner, height: 112, font_sizes: 26..=38 };
    let paragraphs = [
        (Paragraph::fit(&words.headline, headline), ink),
        (Paragraph::fit(&words.detail, detail), ink.mix(paper, 22)),
    ];
    let paragraphs = paragraphs.iter().filter_map(|(text, colour)| Some((text.as_ref()?, *colour)));
    let height: u32 = paragraphs.clone().map(|(text, _)| text.height() + PARAGRAPH_GAP).sum();
    let mut y = (top + bottom + PARAGRAPH_GAP - height) / 2;
    for (text, colour) in paragraphs {
        text.draw(&mut panel, MARGIN, y, colour);
        y += text.height() + PARAGRAPH_GAP;
    }
    Ok(panel)
}
