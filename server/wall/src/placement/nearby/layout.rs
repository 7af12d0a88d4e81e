//! The order in which a wall ordinarily fills, and how far a wish may depart from it. No I/O.
//!
//! The wall's *core* is the area that its tiles would cover if they were packed in that order, with
//! a quarter added for the gaps between pictures. It depends on how many tiles are taken, and not
//! on where they are, so a chain of wishes cannot pull it outwards.

use tilewall_shared::grid::{BLOCK_TILES, Rect, Size, TilePos};

use super::tile_set::TileSet;
use crate::placement::{
    bitmap::corner_rank,
    blocks::{self, BlockNumber},
};

/// How many tiles from the core, or from a friend's picture, a place may begin.
const MARGIN_TILES: u64 = 3;
/// The most tiles that are added for gaps. Gaps are only at the growing edge, which is short.
const MAX_GAP_TILES: u64 = 2500;

#[derive(Clone, Copy, Debug)]
pub enum Layout {
    /// The blocks before `next` are open, and each fills as a square from its corner.
    Growing { next: BlockNumber },
    /// The wall fills as a disc from its centre.
    Shaped { shape: Size, core_radius: u64 },
}

/// The places that a wish may choose in one part of the wall.
pub(super) struct Reach(Vec<(Rect, u64)>);

impl Reach {
    pub(super) fn includes(&self, place: Rect) -> bool {
        self.0.iter().any(|(area, tiles)| area.distance_squared(place) <= tiles.pow(2))
    }
}

impl Layout {
    pub fn shaped(shape: Size, taken_tiles: u64) -> Self {
        let wanted = with_gaps(taken_tiles).min(shape.tiles());
        let (mut least, mut most) = (0, u64::from(shape.width + shape.height));
        while least < most {
            let radius = least.midpoint(most);
            if disc_tiles(shape, radius) < wanted { least = radius + 1 } else { most = radius }
        }
        Self::Shaped { shape, core_radius: least }
    }

    /// Returns a key that is lower for the places that would ordinarily be taken sooner.
    pub(super) fn rank(self, place: Rect) -> (u64, (u32, u32)) {
        match self {
            Self::Growing { .. } => {
                let block = blocks::containing(place.origin());
                (block.0 as u64, corner_rank(blocks::within_block(place)))
            }
            Self::Shaped { shape, .. } => (centres_apart(place, shape.at_origin()), (0, 0)),
        }
    }

    pub(super) fn contains(self, place: Rect) -> bool {
        match self {
            Self::Growing { .. } => true,
            Self::Shaped { shape, .. } => shape.contains_rect(place),
        }
    }

    /// Whether the wall has grown as far as the place, or will do so next.
    pub(super) fn is_open(self, place: Rect) -> bool {
        match self {
            Self::Growing { next } => blocks::containing(place.origin()) <= next,
            Self::Shaped { .. } => true,
        }
    }

    /// Moves a tile that is outside the wall onto the wall's edge.
    pub(super) fn clamp(self, tile: TilePos) -> TilePos {
        let size = match self {
            Self::Growing { next } => {
                let side = ((next.0 - 1).max(0).isqrt() as u32 + 1) * BLOCK_TILES;
                Size::new(side, side)
            }
            Self::Shaped { shape, .. } => shape,
        };
        TilePos { x: tile.x.min(size.width - 1), y: tile.y.min(size.height - 1) }
    }

    /// Returns the reach of a wish in the blocks around `tile`.
    pub(super) fn reach(self, taken: &TileSet, tile: TilePos, friend: Option<Rect>) -> Reach {
        let mut areas = Vec::from_iter(friend.map(|friend| (friend, MARGIN_TILES)));
        match self {
            Self::Growing { next } => {
                for block in blocks::around(tile).filter(|block| *block < next) {
                    let tiles = taken.0.get(&block).map_or(0, |bitmap| bitmap.count_taken());
                    let side = (with_gaps(tiles.into()).isqrt() as u32).clamp(1, BLOCK_TILES);
                    areas.push((Size::new(side, side).at(blocks::corner(block)), MARGIN_TILES));
                }
            }
            Self::Shaped { shape, core_radius } => {
                let centre = TilePos { x: shape.width / 2, y: shape.height / 2 };
                areas.push((Size::ONE.at(centre), core_radius + MARGIN_TILES));
            }
        }
        Reach(areas)
    }
}

/// Returns the squared distance between the centres of two rectangles, in half tiles.
pub(super) fn centres_apart(a: Rect, b: Rect) -> u64 {
    let squared = |a: u32, b: u32| u64::from(a.abs_diff(b)).pow(2);
    squared(a.x + a.right(), b.x + b.right()) + squared(a.y + a.bottom(), b.y + b.bottom())
}

fn with_gaps(tiles: u64) -> u64 {
    tiles + (tiles / 4).min(MAX_GAP_TILES)
}

/// Counts the tiles of `shape` that are within `radius` of its centre.
fn disc_tiles(shape: Size, radius: u64) -> u64 {
    let row_tiles = |y: u32| {
        let from_centre = u64::from(y.abs_diff(shape.height / 2));
        let half_width = radius.pow(2).checked_sub(from_centre.pow(2))?.isqrt();
        Some((2 * half_width + 1).min(shape.width.into()))
    };
    (0..shape.height).filter_map(row_tiles).sum()
}
