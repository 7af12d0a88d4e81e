//! The numbers that decide which part of the wall a screen shows, and how sharply.
//!
//! The app's camera uses them directly. The server also writes them into the wall's page, where
//! `public/opening.js` reads them to show the first view before the app has loaded.

use serde::Serialize;

use crate::{
    grid::{CHUNK_TILES, TILE_PX},
    limits::MAX_FULL_SIDE,
};

/// A zoom is the size of a tile in CSS pixels. A magnification is the number of device pixels per
/// picture pixel.
#[derive(Serialize)]
pub struct Framing {
    /// The side of a level 0 chunk, in tiles.
    pub chunk_tiles: u32,
    /// The zoom at which one picture pixel is one CSS pixel.
    pub actual_size: f64,
    pub max_zoom: f64,
    /// The highest zoom on a wall with full pictures, at which the largest one has a single tile.
    pub max_full_zoom: f64,
    /// The minimum zoom, as a fraction of the zoom that shows the whole wall.
    pub min_zoom_factor: f64,
    /// The highest zoom used to show a picture or the wall, so that one tile is not blown up.
    pub max_fit_zoom: f64,
    /// The fraction of the screen's width or height that the whole wall fills.
    pub whole_wall_fill: f64,
    /// The largest fractions of the screen's width and height that an opened picture fills.
    pub picture_fill: [f64; 2],
    /// On a screen wider than this many CSS pixels, the details are a card over the wall.
    pub min_width_for_card: f64,
    /// The CSS pixels that an opened picture leaves free at each side for that card.
    pub card_margin: f64,
    /// A small picture is magnified only until the screen's longer side shows this many tiles.
    pub min_tiles_across: f64,
    /// The zoom at which small pictures can be recognised.
    pub legible_zoom: f64,
    /// The zoom at which large pictures can be recognised.
    pub large_legible_zoom: f64,
    /// A wall's pictures count as large if they average more than this many tiles.
    pub large_picture_tiles: u64,
    /// The first view is the whole wall if that reaches this fraction of the legible zoom.
    pub nearly_legible: f64,
    /// A chunk that is enlarged by at most this factor still counts as sharp.
    pub max_stretch: f64,
    /// From this magnification up, chunks are lossless and smoothing is off. Below it, unsmoothed
    /// pixels would look uneven.
    pub crisp_magnification: f64,
    /// A region in a URL is ignored unless its numbers are smaller than this.
    pub max_coordinate: f64,
}

/// The long side, in pixels, of the image in a picture's details.
pub const PORTRAIT_SIDE: u32 = 384;

const ACTUAL_SIZE: f64 = TILE_PX as f64;

pub const FRAMING: Framing = Framing {
    chunk_tiles: CHUNK_TILES,
    actual_size: ACTUAL_SIZE,
    max_zoom: 32.0 * ACTUAL_SIZE,
    max_full_zoom: MAX_FULL_SIDE as f64,
    min_zoom_factor: 0.5,
    max_fit_zoom: 3.0 * ACTUAL_SIZE,
    whole_wall_fill: 0.92,
    picture_fill: [0.92, 0.8],
    min_width_for_card: 896.0,
    card_margin: 350.0,
    min_tiles_across: 5.0,
    legible_zoom: 32.0,
    large_legible_zoom: 16.0,
    large_picture_tiles: 9,
    nearly_legible: 0.6,
    max_stretch: 1.01,
    crisp_magnification: 1.99,
    max_coordinate: 1e9,
};
