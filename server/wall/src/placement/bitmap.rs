//! The occupancy bitmap of a placement block, and searches for free space in it. No I/O.

use tilewall_shared::grid::{BLOCK_TILES, Rect, Size, TilePos};

const SIDE: usize = BLOCK_TILES as usize;
const ROW_BYTES: usize = SIDE.div_ceil(8);
const WHOLE_ROW: u128 = (1 << SIDE) - 1;

/// One word per row, with bit `x` set if that tile is taken. Coordinates are relative to the block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockBitmap([u128; SIDE]);

impl Default for BlockBitmap {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl BlockBitmap {
    pub(super) const EMPTY: Self = Self([0; SIDE]);
    pub(super) const FULL: Self = Self([WHOLE_ROW; SIDE]);

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let rows: &[[u8; ROW_BYTES]; SIDE] = bytes.as_chunks().0.try_into().ok()?;
        Some(Self(
            rows.map(|row| row.iter().rev().fold(0, |word, byte| word << 8 | u128::from(*byte))),
        ))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|row| row.to_le_bytes().into_iter().take(ROW_BYTES)).collect()
    }

    pub fn count_taken(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    pub fn is_full(&self) -> bool {
        self.0.iter().all(|row| *row == WHOLE_ROW)
    }

    pub fn all_taken(&self, area: Rect) -> bool {
        self.0[area.y as usize..area.bottom() as usize].iter().all(|row| !row & col_mask(area) == 0)
    }

    pub fn set(&mut self, area: Rect, taken: bool) {
        let bits = col_mask(area);
        for row in &mut self.0[area.y as usize..area.bottom() as usize] {
            *row = if taken { *row | bits } else { *row & !bits };
        }
    }

    pub(crate) fn all_free(&self, area: Rect) -> bool {
        self.0[area.y as usize..area.bottom() as usize].iter().all(|row| row & col_mask(area) == 0)
    }

    /// Returns the size of the smallest rectangle at the origin that covers all taken tiles.
    pub(crate) fn extent(&self) -> Option<Size> {
        let height = self.0.iter().rposition(|row| *row != 0)? as u32 + 1;
        Some(Size::new(self.0.iter().fold(0, |all, row| all | row).ilog2() + 1, height))
    }

    /// Marks every tile outside the top-left `size` rectangle as taken.
    pub(crate) fn clipped_to(mut self, size: Size) -> Self {
        let inside = col_mask(size.at_origin());
        for (y, row) in (0..).zip(&mut self.0) {
            *row |= WHOLE_ROW & !if y < size.height { inside } else { 0 };
        }
        self
    }

    /// Finds the free place whose top-left corner is nearest `(x, y)`, a point that may be outside
    /// the block. Returns the squared distance and the place.
    pub(crate) fn nearest(&self, size: Size, x: i64, y: i64) -> Option<(u64, Rect)> {
        let up_to_x = (2 << x.clamp(0, SIDE as i64 - 1)) - 1;
        let rows = (0..).zip(self.corners(size)).filter(|(_, row)| *row != 0);
        let corners = rows.flat_map(|(y, row): (u32, u128)| {
            let (left, right) = (row & up_to_x, row & !up_to_x);
            let sides = [left.checked_ilog2(), (right != 0).then(|| right.trailing_zeros())];
            sides.into_iter().flatten().map(move |x| TilePos { x, y })
        });
        let dist_sq = |at: u32, from: i64| from.abs_diff(at.into()).pow(2);
        let places =
            corners.map(|corner| (dist_sq(corner.x, x) + dist_sq(corner.y, y), size.at(corner)));
        places.min_by_key(|(dist_sq, _)| *dist_sq)
    }

    /// Finds the free place that lies within the smallest square at the block's top-left corner.
    pub(crate) fn find(&self, size: Size) -> Option<Rect> {
        let leftmost = (0..).zip(self.corners(size)).filter(|(_, row)| *row != 0);
        let places = leftmost.map(|(y, row)| size.at(TilePos { x: row.trailing_zeros(), y }));
        places.min_by_key(|place| corner_rank(*place))
    }

    /// Returns the tiles that share an edge with a taken tile. `beside` holds the blocks to the
    /// left, to the right, above and below.
    pub(super) fn halo(&self, beside: [&Self; 4]) -> Self {
        let [left, right, above, below] = beside;
        Self(std::array::from_fn(|y| {
            let across = self.0[y] << 1 | self.0[y] >> 1;
            let edges = left.0[y] >> (SIDE - 1) | (right.0[y] & 1) << (SIDE - 1);
            let up = if y == 0 { above.0[SIDE - 1] } else { self.0[y - 1] };
            let down = if y == SIDE - 1 { below.0[0] } else { self.0[y + 1] };
            (across | edges | up | down) & WHOLE_ROW
        }))
    }

    /// Returns every free place of `size` that covers one of the taken tiles of `other`.
    pub(super) fn places_over(&self, size: Size, other: &Self) -> Vec<Rect> {
        let mut places = Vec::new();
        if *other == Self::EMPTY {
            return places;
        }
        for ((y, free), apart) in (0..).zip(self.corners(size)).zip(other.corners(size)) {
            let mut corners = free & !apart;
            while corners != 0 {
                places.push(size.at(TilePos { x: corners.trailing_zeros(), y }));
                corners &= corners - 1;
            }
        }
        places
    }

    /// Allocates a place for each picture that fits, in order, and leaves the rest in `waiting`.
    pub fn fill(&mut self, waiting: &mut Vec<(usize, Size)>) -> Vec<(usize, Rect)> {
        let mut placed = Vec::new();
        // For each width, a height that is known not to fit.
        let mut too_tall = [BLOCK_TILES + 1; SIDE + 1];
        waiting.retain(|&(index, size)| {
            if size.height >= too_tall[size.width as usize] {
                return true;
            }
            let Some(place) = self.find(size) else {
                too_tall[size.width as usize..]
                    .iter_mut()
                    .for_each(|height| *height = size.height.min(*height));
                return true;
            };
            self.set(place, true);
            placed.push((index, place));
            false
        });
        placed
    }

    /// Returns, for each width that still fits, the tallest size of that width that fits.
    pub fn largest_free_sizes(&self) -> Vec<Size> {
        let mut room = Vec::new();
        let mut size = Size::new(1, BLOCK_TILES);
        while size.width <= BLOCK_TILES && size.height > 0 {
            if self.corners(size).iter().any(|row| *row != 0) {
                room.push(size);
                size.width += 1;
            } else {
                size.height -= 1;
            }
        }
        room
    }

    /// Returns a bit mask of the tiles that can be the top-left corner of a free area of `size`.
    fn corners(&self, size: Size) -> [u128; SIDE] {
        let mut free = self.0.map(|row| !row & WHOLE_ROW);
        for shift in doubling_shifts(size.width) {
            free.iter_mut().for_each(|row| *row &= *row >> shift);
        }
        for shift in doubling_shifts(size.height) {
            for y in 0..SIDE {
                free[y] &= free.get(y + shift).copied().unwrap_or(0);
            }
        }
        free
    }
}

/// Orders the places of a block so that it fills as a growing square from its top-left corner.
pub(super) fn corner_rank(place: Rect) -> (u32, u32) {
    (place.right().max(place.bottom()), place.x.min(place.y))
}

fn col_mask(area: Rect) -> u128 {
    ((1 << area.width) - 1) << area.x
}

/// Yields the shifts that grow a run of 1 bit to `length` bits, at most doubling it each time.
fn doubling_shifts(length: u32) -> impl Iterator<Item = usize> {
    let mut run = 1;
    std::iter::from_fn(move || {
        let shift = run.min(length - run);
        run += shift;
        (shift > 0).then_some(shift as usize)
    })
}
