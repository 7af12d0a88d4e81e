//! Pinning pictures, and ordering posters and films.

use crate::crop::CropMode;
use serde::{Deserialize, Serialize};

use crate::{
    api::PrintId,
    grid::{Rect, Size, TILE_PX},
};

/// Pins the uploaded file at a chosen place.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NewPin {
    /// The file's name.
    pub name: String,
    pub place: Rect,
    /// How the image is fitted to the shape of `place`.
    #[serde(default)]
    pub crop_mode: CropMode,
    pub caption: Option<String>,
    pub author: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum FilmFormat {
    Gif,
    Mp4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PosterOrder {
    /// Draw every picture uncropped, in even rows that fill paper of these proportions, instead of
    /// the wall as it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub collage: Option<Paper>,
    /// The region to draw. Defaults to the whole wall. A collage cannot have one.
    pub region: Option<Rect>,
    /// The poster's width in pixels. By default a collage, or a wall that keeps full pictures, has
    /// about 10,000 on its long side, and any other wall has 64 per tile.
    pub width: Option<u32>,
    /// The print resolution, in pixels per inch.
    pub dpi: u32,
    /// Draw only the stored pixels, without the cover or the background.
    #[serde(default)]
    pub plain: bool,
}

/// The proportions of a sheet of paper, in any unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Paper {
    pub width: u32,
    pub height: u32,
}

impl PosterOrder {
    /// A poster's longest side in pixels. At this size, two rows of chunks take at most 250 MB.
    pub const MAX_SIDE_PX: u32 = 30_000;
    pub const DEFAULT_DPI: u32 = 300;
    pub const MAX_COLLAGE_PICTURES: u64 = 20_000;
    /// The default long side of a poster that is drawn from full pictures: A1 paper at 300 dpi.
    const PRINTABLE_SIDE_PX: u32 = 10_000;
    /// A small wall's default poster has at most this many pixels per tile, which a photo can fill.
    const MAX_DEFAULT_TILE_PX: u32 = 512;

    /// Returns the default width in pixels of a poster of this many tiles of the wall.
    pub fn default_wall_width(tiles: Size, keeps_full_pictures: bool) -> u64 {
        let printable = Self::PRINTABLE_SIDE_PX / tiles.width.max(tiles.height).max(1);
        let most = if keeps_full_pictures { Self::MAX_DEFAULT_TILE_PX } else { TILE_PX };
        u64::from(tiles.width) * u64::from(printable.clamp(TILE_PX, most))
    }

    /// Returns the default width in pixels of a collage.
    pub fn default_collage_width(Paper { width, height }: Paper) -> u64 {
        let long_side = u64::from(width.max(height).max(1));
        (u64::from(Self::PRINTABLE_SIDE_PX) * u64::from(width)).div_ceil(long_side)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FilmOrder {
    pub format: FilmFormat,
    /// How long the wall's growth lasts in the film.
    pub seconds: u32,
}

impl FilmOrder {
    pub const DEFAULT_SECONDS: u32 = 12;
}

/// A request for a poster or a film of the wall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum PrintOrder {
    Poster(PosterOrder),
    Film(FilmOrder),
}

impl PrintOrder {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Poster(_) => "poster.png",
            Self::Film(FilmOrder { format: FilmFormat::Gif, .. }) => "timelapse.gif",
            Self::Film(FilmOrder { format: FilmFormat::Mp4, .. }) => "timelapse.mp4",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum PrintState {
    Waiting,
    Making,
    Done,
    Failed,
    /// Withdrawn because a picture in the print was taken down or had its text changed.
    Withdrawn,
    /// Discarded by an admin, or replaced by a later print of the same kind. Not listed.
    Discarded,
}

/// A poster or a film that the server makes and keeps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Print {
    pub id: PrintId,
    pub order: PrintOrder,
    pub state: PrintState,
    pub percent: u8,
    /// The size of the file, once the print is done.
    pub bytes: u64,
    /// Why the print failed.
    pub error: Option<String>,
    pub created_at: i64,
}
