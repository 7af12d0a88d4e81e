//! The shape that the admin is editing, which the form and the preview share.

use leptos::prelude::*;
use tilewall_app_common::{site::site, text::Text};
use tilewall_app_logic::artwork::{cells, seams};
use tilewall_shared::{api::Wall, grid::Size, shape::Shape};

use crate::words;

pub const RATIOS: &[(f64, Text)] = &[
    (16.0 / 9.0, words::RATIO_16_9),
    (3.0 / 2.0, words::RATIO_3_2),
    (4.0 / 3.0, words::RATIO_4_3),
    (1.0, words::RATIO_1_1),
    (3.0 / 4.0, words::RATIO_3_4),
    (2.0 / 3.0, words::RATIO_2_3),
];

#[derive(Clone, Copy)]
pub struct ShapeDraft {
    pub is_fixed: RwSignal<bool>,
    /// On a wall without a cell, the shape in tiles.
    pub width: RwSignal<u32>,
    pub height: RwSignal<u32>,
    /// On a wall without a cell, a new usual size that will be saved with the shape.
    pub new_side: RwSignal<Option<u32>>,
    /// On a wall with a cell, the number of pictures and the width over the height.
    pub pictures: RwSignal<u32>,
    pub ratio: RwSignal<f64>,
    /// The shape in tiles that the fields describe, even while the wall is set to grow.
    pub size: Memo<Size>,
}

impl ShapeDraft {
    /// Starts from the saved shape, or else from one with room for a few hundred pictures.
    pub fn new(wall: Memo<Wall>) -> Self {
        let (saved, cell) = (site().shape, site().cell.max(1));
        let side = if site().cell > 0 { cell } else { site().default_side.max(2) };
        let start = saved.unwrap_or(Size::new(20 * side, 15 * side).max(wall.get().extent()));
        let first_pictures = cells::covering(start, cell).tiles() as u32;
        let first_ratio = cells::closest_ratio(start, RATIOS.iter().map(|(ratio, _)| *ratio));
        let (width, height) = (RwSignal::new(start.width), RwSignal::new(start.height));
        let (pictures, ratio) = (RwSignal::new(first_pictures), RwSignal::new(first_ratio));
        let size = Memo::new(move |_| match (site().cell, pictures.get(), ratio.get()) {
            (0, ..) => Size::new(width.get(), height.get()),
            // A saved shape may have proportions that are not on offer, so it stays until edited.
            (_, pictures, ratio)
                if saved.is_some() && (pictures, ratio) == (first_pictures, first_ratio) =>
            {
                start
            }
            (cell, pictures, ratio) => {
                let taken = cells::covering(wall.get().extent(), cell);
                cells::to_tiles(cells::grid_for(pictures, ratio, taken), cell)
            }
        });
        let (is_fixed, new_side) = (RwSignal::new(saved.is_some()), RwSignal::new(None));
        Self { is_fixed, width, height, new_side, pictures, ratio, size }
    }

    /// Returns the fixed shape, limited to the sizes that a wall can have, or `None` if it grows.
    pub fn possible_shape(self) -> Option<Size> {
        let possible = |side: u32| side.clamp(1, Shape::LONGEST_SIDE);
        let Size { width, height } = self.size.get();
        self.is_fixed.get().then(|| Size::new(possible(width), possible(height)))
    }

    /// Returns the long side of a usual picture on a wall without a cell.
    pub fn side(self) -> u32 {
        self.new_side.get().unwrap_or(site().default_side)
    }

    /// Returns the footprint of a usual picture.
    pub fn picture(self) -> Size {
        match site().cell {
            0 => seams::photo_size(self.side()),
            cell => Size::new(cell, cell),
        }
    }
}
