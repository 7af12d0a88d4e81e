//! The size requested for a picture, in tiles.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use tilewall_shared::{
    crop::{Pixels, size_for_aspect_ratio},
    grid::{BLOCK_TILES, Size},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sizing {
    /// The picture has this shape, whatever the file's.
    Exact(Size),
    /// The picture keeps its aspect ratio, with this many tiles on its long side.
    LongSide(u32),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a size is a width and a height, such as 3x2, or the long side alone, such as 3; each is a whole number of tiles from 1 to {BLOCK_TILES}"
)]
pub struct BadSizing;

impl Sizing {
    pub(crate) fn for_image(self, image: Pixels) -> Size {
        match self {
            Self::Exact(size) => size,
            Self::LongSide(side) => size_for_aspect_ratio(image, side),
        }
    }

    pub fn largest(self) -> Size {
        match self {
            Self::Exact(size) => size,
            Self::LongSide(side) => Size::new(side, side),
        }
    }
}

impl fmt::Display for Sizing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exact(size) => size.fmt(f),
            Self::LongSide(side) => side.fmt(f),
        }
    }
}

impl FromStr for Sizing {
    type Err = BadSizing;

    fn from_str(text: &str) -> Result<Self, BadSizing> {
        Ok(match text.split_once(['x', 'X', '×']) {
            Some((width, height)) => {
                Self::Exact(Size::new(parse_side(width)?, parse_side(height)?))
            }
            None => Self::LongSide(parse_side(text)?),
        })
    }
}

/// Parses a number of tiles. Accepts `3.0` and `3,00`, which spreadsheets write, but not `3.000`,
/// which may mean three thousand.
pub fn parse_side(text: &str) -> Result<u32, BadSizing> {
    let whole = match text.trim().split_once(['.', ',']) {
        Some((whole, "0" | "00")) => whole,
        _ => text.trim(),
    };
    whole.parse().ok().filter(|side| (1..=BLOCK_TILES).contains(side)).ok_or(BadSizing)
}
