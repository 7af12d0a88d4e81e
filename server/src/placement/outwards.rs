//! Where pictures go on a wall with a shape: as near its middle as they fit. No I/O.

use tilewall_shared::grid::{BLOCK_TILES, Rect, Size, TilePos};

use super::{
    bitmap::Bitmap,
    blocks::{self, BlockNumber},
};

/// A picture takes the best place in this many of the innermost blocks that have one. Up to some
/// 45,000 tiles the wall is then a disc. Past that it fills a few blocks at a time, which keeps
/// neighbours in the same pack and spares the pyramid a redrawing of its whole rim for each batch.
const OPEN_BLOCKS: usize = 9;

/// The free tiles of a shape.
pub struct Field {
    shape: Size,
    /// The innermost first.
    blocks: Vec<Block>,
}

struct Block {
    corner: TilePos,
    /// What is outside the shape counts as taken.
    bitmap: Bitmap,
    /// Sizes that are known not to fit.
    too_large: Vec<Size>,
}

impl Field {
    /// `bitmap_of` may leave out the blocks that are too full to matter.
    pub fn new(shape: Size, mut bitmap_of: impl FnMut(BlockNumber) -> Option<Bitmap>) -> Self {
        let mut parts = Vec::from_iter(blocks::parts(shape.at_origin()));
        let middle = TilePos { x: shape.width / 2, y: shape.height / 2 };
        parts.sort_by_key(|part| {
            let away = |at: u32, from: u32, end: u32| at.abs_diff(at.clamp(from, end - 1)).pow(2);
            away(middle.x, part.x, part.right()) + away(middle.y, part.y, part.bottom())
        });
        let block = |part: Rect| {
            let bitmap = bitmap_of(blocks::number(part.origin()))?.cut_to(part.size());
            Some(Block { corner: part.origin(), bitmap, too_large: Vec::new() })
        };
        Self { shape, blocks: parts.into_iter().filter_map(block).collect() }
    }

    /// Takes a place of that size, if there is one.
    pub fn take(&mut self, size: Size) -> Option<Rect> {
        let (x, y) = (ideal(self.shape.width, size.width), ideal(self.shape.height, size.height));
        let offers =
            self.blocks.iter_mut().filter_map(|block| Some((block.offer(size, x, y)?, block)));
        let ((_, place), block) = offers.take(OPEN_BLOCKS).min_by_key(|((away, _), _)| *away)?;
        block.bitmap.set(place, true);
        Some(place.moved_by(block.corner))
    }
}

impl Block {
    /// Its place whose corner is nearest (x, y) of the wall, and the square of how far that is.
    fn offer(&mut self, size: Size, x: u32, y: u32) -> Option<(u64, Rect)> {
        let is_within = |large: &Size| large.width <= size.width && large.height <= size.height;
        if self.too_large.iter().any(is_within) {
            return None;
        }
        let own = |at: u32, corner: u32| i64::from(at) - i64::from(corner);
        let offer = self.bitmap.nearest(size, own(x, self.corner.x), own(y, self.corner.y));
        self.too_large.extend(offer.is_none().then_some(size));
        offer
    }
}

/// Along one axis, where a picture would start if it were the first. That is in the middle, but a
/// whole number of its sides from its block's edge, so that pictures of one size leave no slivers.
fn ideal(length: u32, side: u32) -> u32 {
    let edge = (length - 1) / 2 / BLOCK_TILES * BLOCK_TILES;
    let steps = ((length.saturating_sub(side) / 2).saturating_sub(edge) + side / 2) / side;
    let most = (BLOCK_TILES.min(length - edge) / side).saturating_sub(1);
    edge + steps.min(most) * side
}
