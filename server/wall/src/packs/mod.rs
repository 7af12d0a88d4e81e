//! Tile storage. A tile's bytes are first staged in the database, then moved to an immutable pack
//! file in the store. Full pictures go straight to packs. `docs/storage.md` specifies the file format.

pub mod compactor;
pub mod format;
pub mod full;
pub mod index;
pub mod packer;
pub mod read;
pub mod rewrite;
pub mod staging;
pub mod table;
pub mod write;

use std::sync::Arc;

use tilewall_shared::api::PictureId;

use crate::OpenWall;

/// Identifies a tile's bytes. Grid coordinates cannot, because they are reused after an erasure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TileId {
    pub picture: PictureId,
    /// The tile's index within the picture, in row-major order. Higher numbers are pieces of the
    /// picture's full picture.
    pub part: u16,
}

pub(crate) fn start_jobs(wall: &Arc<OpenWall>) {
    wall.jobs().start(packer::Packer, wall.clone());
    wall.jobs().start(compactor::Compactor, wall.clone());
    if wall.store().folder().is_none() {
        wall.disk_cache.enable();
        wall.jobs().start(compactor::OldVersionCleaner, wall.clone());
        wall.jobs().start(read::cached::DiskCacheCleaner, wall.clone());
    }
}
