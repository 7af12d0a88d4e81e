//! The wall's icon for browsers and home screens: its logo, or else the project's.

use anyhow::{Context, Result};
use tilewall_pixels::Raster;
use tilewall_shared::{colour::Colour, crop::Pixels};

use super::images::{EncodedImage, ImageCache, ImageKey};
use crate::state::live_settings::SettingsVersion;

const DEFAULT_LOGO: &str = include_str!("../../../../public/icon.svg");
const FAVICON_SIDE: u8 = 48;
const TOUCH_ICON_SIDE: u32 = 180;
/// The logo's side on a touch icon, which keeps it clear of the corners that a phone cuts off.
const TOUCH_LOGO_SIDE: u32 = 132;

impl ImageCache {
    /// Returns the icon as an ICO file.
    pub async fn favicon(&self) -> Result<EncodedImage> {
        let side = u32::from(FAVICON_SIDE);
        self.icon(side, move |now| {
            let (logo, mut icon) = (logo(now, (side, side))?, Raster::transparent(side, side));
            let margin = |length: u32| i64::from(side - length) / 2;
            icon.paste(&logo, margin(logo.width()), margin(logo.height()));
            Ok(wrap_in_ico(&icon.to_png()))
        })
        .await
    }

    /// Returns the icon as an opaque PNG, since iOS shows transparency as black.
    pub async fn touch_icon(&self) -> Result<EncodedImage> {
        self.icon(TOUCH_ICON_SIDE, |now| {
            let logo = logo(now, (TOUCH_LOGO_SIDE, TOUCH_LOGO_SIDE))?;
            let size = (TOUCH_ICON_SIDE, TOUCH_ICON_SIDE);
            Ok(Raster::filled(size, logo.backing(Colour::WHITE)).with_centred(&logo).to_png())
        })
        .await
    }

    async fn icon(
        &self,
        side: u32,
        encode: impl FnOnce(&SettingsVersion) -> Result<Vec<u8>> + Send + 'static,
    ) -> Result<EncodedImage> {
        let now = self.wall.live_settings.current();
        let key = ImageKey::Icon(side, now.number);
        self.image(key, 1, self.draw(move || encode(&now).map(EncodedImage::new))).await
    }
}

/// Returns the wall's logo, or else the project's, scaled to fit `bounds`.
pub(super) fn logo(now: &SettingsVersion, bounds: Pixels) -> Result<Raster> {
    match &now.logo {
        Some(logo) => Ok(Raster::from_full_file(&logo.png)?.fitted(bounds)),
        None => Raster::from_own_svg(DEFAULT_LOGO, bounds.0.min(bounds.1))
            .context("the default logo cannot be drawn"),
    }
}

/// Returns an ICO file whose one image is `png`.
fn wrap_in_ico(png: &[u8]) -> Vec<u8> {
    // A reserved word, the type (an icon) and the number of images.
    let header = [0, 0, 1, 0, 1, 0];
    // The width, the height, no palette, a reserved byte, one plane and 32 bits a pixel.
    let entry = [FAVICON_SIDE, FAVICON_SIDE, 0, 0, 1, 0, 32, 0];
    let [length, offset] = [png.len() as u32, 22].map(u32::to_le_bytes);
    [&header[..], &entry, &length, &offset, png].concat()
}
