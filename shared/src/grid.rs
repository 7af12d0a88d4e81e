//! The wall's geometry: tiles, rectangles of tiles, and the chunks that show them.

use std::{fmt, ops::Range, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::refusal::Refusal;

/// A tile's side in pixels.
pub const TILE_PX: u32 = 64;
/// A chunk's side in pixels, at every level.
pub const CHUNK_PX: u32 = 512;
/// A level-0 chunk's side in tiles.
pub const CHUNK_TILES: u32 = CHUNK_PX / TILE_PX;
/// A placement block's side in tiles, which is also the longest possible side of a picture.
pub const BLOCK_TILES: u32 = 100;
/// The highest chunk level. It limits a wall to 2^23 tiles a side, so coordinates cannot overflow.
pub const MAX_LEVEL: u8 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TilePos {
    pub x: u32,
    pub y: u32,
}

impl TilePos {
    /// Returns the tile's Z-order (Morton) index. The tiles of any chunk have consecutive indices.
    pub fn z(self) -> u64 {
        spread(self.x) | spread(self.y) << 1
    }

    /// Whether the position is within the largest possible wall.
    pub fn is_possible(self) -> bool {
        self.x.max(self.y) < CHUNK_TILES << MAX_LEVEL
    }

    pub fn from_z(z: u64) -> Self {
        Self { x: gather(z), y: gather(z >> 1) }
    }

    pub fn chunk(self, level: u8) -> ChunkId {
        let side = CHUNK_TILES << level;
        ChunkId { level, col: self.x / side, row: self.y / side }
    }
}

/// Parses `X,Y`, as in an upload's `near`.
impl FromStr for TilePos {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let parse = |(x, y): (&str, &str)| {
            Some(Self { x: x.trim().parse().ok()?, y: y.trim().parse().ok()? })
        };
        let tile = text.split_once(',').and_then(parse);
        tile.filter(|tile| tile.is_possible()).ok_or(Refusal::BadNear)
    }
}

impl fmt::Display for TilePos {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// The shifts and masks that insert a zero bit between the bits of a number, for Morton encoding.
const INTERLEAVE: [(u32, u64); 5] = [
    (16, 0x0000_ffff_0000_ffff),
    (8, 0x00ff_00ff_00ff_00ff),
    (4, 0x0f0f_0f0f_0f0f_0f0f),
    (2, 0x3333_3333_3333_3333),
    (1, 0x5555_5555_5555_5555),
];

fn spread(value: u32) -> u64 {
    INTERLEAVE.iter().fold(value.into(), |bits: u64, (by, mask)| (bits | bits << by) & mask)
}

fn gather(bits: u64) -> u32 {
    let undo = |bits: u64, (by, mask): &(u32, u64)| bits & mask | (bits & mask) >> by;
    INTERLEAVE.iter().rev().fold(bits, undo) as u32
}

/// A width and a height in tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const ONE: Self = Self::new(1, 1);

    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    pub fn tiles(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }

    pub fn at(self, TilePos { x, y }: TilePos) -> Rect {
        Rect { x, y, width: self.width, height: self.height }
    }

    pub fn at_origin(self) -> Rect {
        self.at(TilePos { x: 0, y: 0 })
    }

    /// Returns the larger width and the larger height of the two sizes.
    pub fn max(self, other: Self) -> Self {
        Self::new(self.width.max(other.width), self.height.max(other.height))
    }

    /// Whether `area` lies entirely within a wall of this size.
    pub fn contains_rect(self, area: Rect) -> bool {
        area.right() <= self.width && area.bottom() <= self.height
    }

    /// Returns the number of pyramid levels for a wall of this size. The top level is one chunk.
    pub fn levels(self) -> u8 {
        let chunks = self.width.max(self.height).div_ceil(CHUNK_TILES);
        chunks.next_power_of_two().ilog2() as u8 + 1
    }

    /// Whether the chunk exists in a wall of this size.
    pub fn has_chunk(self, chunk: ChunkId) -> bool {
        chunk.level < self.levels()
            && chunk.col < self.width.div_ceil(chunk.side())
            && chunk.row < self.height.div_ceil(chunk.side())
    }
}

impl From<Size> for (u32, u32) {
    fn from(Size { width, height }: Size) -> Self {
        (width, height)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}×{}", self.width, self.height)
    }
}

/// A rectangle of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    pub fn origin(self) -> TilePos {
        TilePos { x: self.x, y: self.y }
    }

    pub fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    pub fn right(self) -> u32 {
        self.x.saturating_add(self.width)
    }

    pub fn bottom(self) -> u32 {
        self.y.saturating_add(self.height)
    }

    pub fn contains(self, tile: TilePos) -> bool {
        (self.x..self.right()).contains(&tile.x) && (self.y..self.bottom()).contains(&tile.y)
    }

    /// Returns the rectangle translated by `corner`'s coordinates.
    pub fn moved_by(self, corner: TilePos) -> Self {
        Self { x: corner.x + self.x, y: corner.y + self.y, ..self }
    }

    /// Returns the overlap of the two rectangles, if they have one.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        (x < right && y < bottom).then(|| Self { x, y, width: right - x, height: bottom - y })
    }

    /// Returns the squared distance between the nearest tiles of the two rectangles. It is 0 if
    /// they overlap, and 1 if they share an edge.
    pub fn distance_squared(self, other: Self) -> u64 {
        let along = |last_start: u32, first_end: u32| {
            u64::from((last_start + 1).saturating_sub(first_end)).pow(2)
        };
        along(self.x.max(other.x), self.right().min(other.right()))
            + along(self.y.max(other.y), self.bottom().min(other.bottom()))
    }

    /// Returns the smallest rectangle that contains both rectangles.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self { x, y, width: right - x, height: bottom - y }
    }

    /// Returns the tiles row by row, which is also the order in which a picture's tiles are stored.
    pub fn tiles(self) -> impl Iterator<Item = TilePos> {
        (self.y..self.bottom())
            .flat_map(move |y| (self.x..self.right()).map(move |x| TilePos { x, y }))
    }

    /// Returns the chunks at `level` that overlap the rectangle.
    pub fn chunks(self, level: u8) -> impl Iterator<Item = ChunkId> {
        let side = CHUNK_TILES << level;
        let cols = self.x / side..self.right().div_ceil(side);
        (self.y / side..self.bottom().div_ceil(side))
            .flat_map(move |row| cols.clone().map(move |col| ChunkId { level, col, row }))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChunkId {
    pub level: u8,
    pub col: u32,
    pub row: u32,
}

impl ChunkId {
    /// Returns the chunk's side in tiles.
    pub fn side(self) -> u32 {
        CHUNK_TILES << self.level
    }

    pub fn rect(self) -> Rect {
        let side = self.side();
        Rect { x: self.col * side, y: self.row * side, width: side, height: side }
    }

    /// Returns the range of Z-order indices of the chunk's tiles.
    pub fn z_range(self) -> Range<u64> {
        let first = self.rect().origin().z();
        first..first + self.rect().size().tiles()
    }

    pub fn parent(self) -> Self {
        Self { level: self.level + 1, col: self.col / 2, row: self.row / 2 }
    }

    /// Returns the chunk's four quadrants, one level down. A level-0 chunk has none.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.level.checked_sub(1).into_iter().flat_map(move |level| self.rect().chunks(level))
    }
}

impl fmt::Display for ChunkId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}/{}", self.level, self.col, self.row)
    }
}
