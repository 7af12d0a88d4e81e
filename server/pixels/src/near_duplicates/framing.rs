//! The ways in which a copy can be cut from a photograph: eight orientations, a zoom and a pan.

use super::fingerprint::LUMA_SIDE;

/// A value for each cell of a fingerprint's luma plane, row by row.
pub(super) type Plane<T = f32> = [[T; LUMA_SIDE]; LUMA_SIDE];

/// Returns a plane in each of the eight orientations that flips and quarter turns give.
pub(super) fn orientations(plane: &Plane) -> impl Iterator<Item = Plane> {
    (0..8).map(|bits| {
        let flipped = |at: usize, bit: u8| if bits & bit == 0 { at } else { LUMA_SIDE - 1 - at };
        std::array::from_fn(|y| {
            std::array::from_fn(|x| {
                let (x, y) = (flipped(x, 1), flipped(y, 2));
                if bits & 4 == 0 { plane[y][x] } else { plane[x][y] }
            })
        })
    })
}

/// A square part of a picture, in fractions of the picture's width and height. It may reach
/// outside the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub side: f32,
    /// The offset of its centre from the picture's centre, across and down.
    pub offset: [f32; 2],
}

impl Window {
    pub(super) const fn centred(side: f32) -> Self {
        Self { side, offset: [0.0; 2] }
    }

    /// Returns where this part of a picture lies in a copy that shows the window `shown`.
    pub(super) fn seen_through(self, shown: Self) -> Self {
        let offset = [0, 1].map(|axis| (self.offset[axis] - shown.offset[axis]) / shown.side);
        Self { side: self.side / shown.side, offset }
    }

    /// Converts a position along one axis from a fraction of the window to one of the picture.
    pub(super) fn position(self, axis: usize, fraction: f32) -> f32 {
        0.5 + self.offset[axis] + (fraction - 0.5) * self.side
    }

    /// Returns the six windows whose edges are `step` away: larger, smaller and moved each way.
    pub(super) fn neighbours(self, step: f32) -> impl Iterator<Item = Self> {
        let Self { side, offset: [x, y] } = self;
        let moved =
            move |by: f32| [(side + 2.0 * by, [x, y]), (side, [x + by, y]), (side, [x, y + by])];
        [-step, step].into_iter().flat_map(moved).map(|(side, offset)| Self { side, offset })
    }

    /// Returns `count` × `count` windows of one size, with offsets of up to `reach` each way.
    pub(super) fn grid(side: f32, count: u8, reach: f32) -> impl Iterator<Item = Self> {
        let offset = move |at: u8| reach * (2.0 * f32::from(at) / f32::from(count - 1) - 1.0);
        (0..count * count)
            .map(move |at| Self { side, offset: [at % count, at / count].map(offset) })
    }
}
