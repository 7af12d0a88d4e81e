//! Tiles' bytes: staged in the database, then kept in immutable packs. `docs/storage.md` has the format.

pub mod compactor;
pub mod format;
pub mod index;
pub mod packer;
pub mod read;
pub mod rewrite;
pub mod staging;
pub mod write;

use tilewall_shared::api::PictureId;

/// What a tile's bytes are known by. Coordinates would not do, since they are used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileId {
    pub picture: PictureId,
    /// Its rank in the picture, row by row.
    pub part: u16,
}
