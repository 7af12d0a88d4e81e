//! What to make from a file, and the result.

use serde::{Deserialize, Serialize};
use tilewall_shared::{
    crop::{Crop, CropMode, Pixels},
    settings::Settings,
};

use super::Sizing;
use crate::{EncodedFull, Raster};

/// How to turn a file into a picture.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PictureRequest {
    pub size: Sizing,
    pub cropping: Cropping,
    pub keep: Keep,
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
