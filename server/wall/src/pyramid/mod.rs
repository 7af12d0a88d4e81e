//! The image pyramid: the wall at every zoom level, cut into 512×512 px chunks. Level 0 is full
//! size. Every level is derived from the tiles without a lossy step in between.

pub mod above;
pub mod card;
pub mod changes;
pub mod draw;
pub mod feed;
pub mod history;
mod icon;
pub mod images;
mod parts;
pub mod redraws;
pub mod renditions;
pub mod stored;
pub mod writer;

/// The lowest stored level. The two below would be fifteen times its size, so are drawn on demand.
pub const BASE_LEVEL: u8 = 2;
