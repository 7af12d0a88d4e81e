//! A set of tiles that spans several placement blocks. No I/O.

use std::collections::HashMap;

use tilewall_shared::grid::{BLOCK_TILES, Rect, TilePos};

use crate::placement::{
    bitmap::BlockBitmap,
    blocks::{self, BlockNumber},
};

#[derive(Clone, Default)]
pub struct TileSet(pub HashMap<BlockNumber, BlockBitmap>);

impl TileSet {
    /// Adds the tiles of `area` to the set, or removes them.
    pub fn set(&mut self, area: Rect, is_member: bool) {
        for part in blocks::split_at_blocks(area) {
            let bitmap = self.0.entry(blocks::containing(part.origin())).or_default();
            bitmap.set(blocks::within_block(part), is_member);
        }
    }

    pub(super) fn overlaps(&self, area: Rect) -> bool {
        blocks::split_at_blocks(area)
            .any(|part| !self.bitmap_at(part.origin()).all_free(blocks::within_block(part)))
    }

    /// Returns the tiles of `block` that share an edge with a tile of the set.
    pub(super) fn halo(&self, block: BlockNumber) -> BlockBitmap {
        let corner = blocks::corner(block);
        let step = |at: u32, blocks: i32| at.checked_add_signed(blocks * BLOCK_TILES as i32);
        let beside = [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(across, down)| {
            let tile = step(corner.x, across).zip(step(corner.y, down));
            tile.map_or(&BlockBitmap::EMPTY, |(x, y)| self.bitmap_at(TilePos { x, y }))
        });
        self.bitmap_at(corner).halo(beside)
    }

    fn bitmap_at(&self, tile: TilePos) -> &BlockBitmap {
        self.0.get(&blocks::containing(tile)).unwrap_or(&BlockBitmap::EMPTY)
    }
}
