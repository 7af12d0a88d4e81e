//! The URLs of a picture's images.

use tilewall_shared::{api::Picture, export::full_path};
use web_sys::Url;

use super::{DataSource, export};
use crate::{logic::overlays::ImageChoice, site::site};

/// The longest side at which a picture's tiles are shown. Beyond it the server sends a huge PNG.
const MAX_TILES_SIDE: u32 = 3072;

/// The URL of an image. Dropping it frees the image if it is a `blob:` URL.
pub struct ImageUrl(pub String);

impl Drop for ImageUrl {
    fn drop(&mut self) {
        _ = Url::revoke_object_url(&self.0);
    }
}

/// Returns the longest side of any still of the picture that a visitor can get.
pub fn largest_side(picture: &Picture) -> u32 {
    let (width, height) = picture.image_size();
    let Some(full) = picture.full else { return width.max(height).min(MAX_TILES_SIDE) };
    full.reduced_for_visitors(site().downloads).map_or(width.max(height), |(_, side)| side)
}

impl DataSource {
    /// Returns `None` if an export's chunks, from which it assembles tiles, could not be loaded.
    pub async fn image(
        self,
        picture: &Picture,
        choice: ImageChoice,
        version: u64,
    ) -> Option<ImageUrl> {
        let ImageChoice::Still(side) = choice else { return self.original(picture, version).await };
        let side = side.min(largest_side(picture));
        Some(ImageUrl(match (self, picture.full) {
            (Self::Server, _) => picture.rendition_path(side),
            (Self::Export, Some(full)) => {
                full_path(picture.id, &full, full.still_of_at_least(side).0)
            }
            (Self::Export, None) => export::assemble_tiles(picture.rect()?, side, version).await?,
        }))
    }

    /// Returns the path of the full picture or the animation, or else of the tiles as a PNG. An
    /// export has no file of the tiles.
    pub fn original_path(self, picture: &Picture) -> Option<String> {
        match self {
            Self::Server => Some(picture.image_path()),
            Self::Export => picture.full.map(|full| {
                full_path(picture.id, &full, full.largest_offered_file(site().downloads))
            }),
        }
    }

    /// Returns the image at [`Self::original_path`], which is assembled if it has no file.
    pub async fn original(self, picture: &Picture, version: u64) -> Option<ImageUrl> {
        Some(ImageUrl(match self.original_path(picture) {
            Some(path) => path,
            None => export::assemble_tiles(picture.rect()?, u32::MAX, version).await?,
        }))
    }
}
