//! What to make from a file, and the result.

use serde::{Deserialize, Serialize};
use tilewall_shared::{
    crop::{Crop, CropMode, Pixels},
    settings::{CellFit, Settings},
};

use super::Sizing;
use crate::{EncodedFull, Raster};

/// How to turn a file into a picture.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PictureRequest {
    pub size: Sizing,
    pub cropping: Cropping,
    pub keep: Keep,
    /// Set if `size` is the wall's cell, which may not be the shape that the sender cropped for.
    pub cell_fit: Option<CellFit>,
}

impl PictureRequest {
    /// Makes a request that keeps only tiles.
    pub fn new(size: Sizing, cropping: Cropping) -> Self {
        Self { size, cropping, keep: Keep::default(), cell_fit: None }
    }

    /// Makes the request for a wall with these settings. Its cell, if it has one, overrides `size`.
    pub fn for_wall(settings: &Settings, size: Sizing, cropping: Cropping) -> Self {
        let cell = settings.cell_size();
        Self {
            size: cell.map_or(size, Sizing::Exact),
            cropping,
            keep: Keep::from(settings),
            cell_fit: cell.map(|_| settings.cell_fit),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Cropping {
    /// The mode chooses what the tiles show. The full picture is whole.
    Mode(CropMode),
    /// The tiles show this part. The full picture is whole.
    Window(Crop),
    /// The tiles show this part, and nothing outside it is kept.
    Deliberate(Crop),
}

/// What is kept beside the tiles. The default is nothing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Keep {
    /// The longest side of a full picture, or 0 to keep none of a still picture.
    pub pixels: u32,
    pub animations: bool,
}

impl From<&Settings> for Keep {
    fn from(settings: &Settings) -> Self {
        Self { pixels: settings.keep_pixels, animations: settings.animations }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Target {
    Picture(PictureRequest),
    /// The whole image, scaled down if a side is longer than this many pixels.
    Whole(u32),
}

#[derive(Debug)]
pub struct Decoded {
    /// The picture's tiles, as one image.
    pub pixels: Raster,
    pub full: Option<EncodedFull>,
    /// The size of the upright image in the file, or `None` for a vector drawing.
    pub original_size: Option<Pixels>,
    /// The digest of the tiles that the centred crop gives, unless the request chose another part.
    pub centred_digest: Option<i64>,
}
