//! The left part of a card: one picture in a frame, or a grid of pictures.

use anyhow::Result;
use tilewall_pixels::Raster;
use tilewall_shared::{
    colour::Colour,
    crop::{Area, Pixels},
    settings::Settings,
};

use super::{HEIGHT, SourceImage};

/// The largest size of a framed picture.
pub(super) const PICTURE: Pixels = (644, 554);
const FRAME: u32 = 6;
/// The columns and rows of the tiles behind a framed picture, which are 90 pixels apart.
const BACKDROP: Pixels = (8, 7);

const MAX_COLUMNS: usize = 6;
pub(super) const MAX_CELLS: usize = MAX_COLUMNS * MAX_COLUMNS;
const GRID_MARGIN: u32 = 30;

const GROUND: Colour = Colour([0x14, 0x14, 0x13]);
/// The colours of the project's logo, for the empty cells of a wall that has no accent colour.
const LOGO_COLOURS: [Colour; 3] =
    [Colour([0xe8, 0x60, 0x4c]), Colour([0xf2, 0xb1, 0x34]), Colour([0x3f, 0x7f, 0xd9])];

/// Draws a picture in a white frame, over tiles in its own colours.
pub(super) fn framed(picture: &Raster, background: Colour) -> Raster {
    let picture = picture.fitted(PICTURE).flattened(picture.backing(background).0);
    let (colours, pitch) = (picture.resized(BACKDROP), HEIGHT / BACKDROP.1);
    let mut stage = Raster::filled((BACKDROP.0 * pitch, HEIGHT), GROUND);
    for (column, row) in (0..BACKDROP.1).flat_map(|y| (0..BACKDROP.0).map(move |x| (x, y))) {
        let [red, green, blue, _] = colours.pixel(column, row);
        // The strength varies, so that a picture of one colour also gives distinct tiles.
        let strength = 22 + (column * column * 5 + row * row * 3 + column * row) % 7 * 4;
        let colour = GROUND.mix(Colour([red, green, blue]), strength);
        let tile = Raster::filled((pitch - 6, pitch - 6), colour).rounded(10);
        stage.overlay(&tile, column * pitch + 3, row * pitch + 3);
    }
    let outer = (picture.width() + 2 * FRAME, picture.height() + 2 * FRAME);
    let frame = Raster::filled(outer, Colour::WHITE).with_centred(&picture.rounded(8));
    stage.with_centred(&frame.rounded(8 + FRAME))
}

/// An outlined cell at the end of a grid, which stands for the next picture.
#[derive(Clone, Copy)]
pub(super) enum Vacancy {
    /// It shows a plus sign.
    Inviting,
    /// It shows three dots.
    Waiting,
}

/// The layout of a square grid.
pub(super) struct Grid {
    columns: u32,
    has_vacancy: bool,
}

impl Grid {
    /// Chooses the largest grid that the pictures fill. The smallest, 2×2, may have empty cells.
    pub(super) fn new(pictures: usize, vacancy: Option<Vacancy>) -> Self {
        let has_vacancy = vacancy.is_some();
        let columns = (pictures + usize::from(has_vacancy)).isqrt().clamp(2, MAX_COLUMNS);
        Self { columns: columns as u32, has_vacancy }
    }

    pub(super) fn picture_cells(&self) -> usize {
        self.columns.pow(2) as usize - usize::from(self.has_vacancy)
    }

    pub(super) fn cell_side(&self) -> u32 {
        (HEIGHT - 2 * GRID_MARGIN + self.gap()) / self.columns - self.gap()
    }

    fn gap(&self) -> u32 {
        36 / self.columns
    }
}

/// Draws the pictures as a grid of squares.
pub(super) fn grid(
    pictures: Vec<SourceImage>,
    vacancy: Option<Vacancy>,
    settings: &Settings,
) -> Result<Raster> {
    let grid = Grid::new(pictures.len(), vacancy);
    let (columns, side) = (grid.columns, grid.cell_side());
    let (pitch, radius) = (side + grid.gap(), side / 9);
    let margin = (HEIGHT + grid.gap() - columns * pitch) / 2;
    let (mut stage, mut pictures) =
        (Raster::filled((HEIGHT, HEIGHT), GROUND), pictures.into_iter());
    for index in 0..columns.pow(2) {
        let vacancy = vacancy.filter(|_| index as usize == grid.picture_cells());
        let cell = match (vacancy, pictures.next()) {
            (Some(vacancy), _) => vacant_cell(vacancy, side, radius),
            (None, Some(picture)) => thumbnail(&picture.decode()?, side, settings.background),
            (None, None) => Raster::filled((side, side), empty_colour(index, settings.accent)),
        };
        let (x, y) = (margin + index % columns * pitch, margin + index / columns * pitch);
        stage.overlay(&cell.rounded(radius), x, y);
    }
    Ok(stage)
}

fn thumbnail(picture: &Raster, side: u32, background: Colour) -> Raster {
    let Area { x, y, width, .. } = Area::centred(picture.view().size, (1, 1));
    let square = picture.crop(x as i64, y as i64, width as u32, width as u32);
    square.fitted((side, side)).flattened(square.backing(background).0)
}

fn empty_colour(index: u32, accent: Option<Colour>) -> Colour {
    match accent {
        Some(accent) => accent.mix(Colour::WHITE, 15 + 20 * index.min(3)),
        None => LOGO_COLOURS[index as usize % LOGO_COLOURS.len()],
    }
}

fn vacant_cell(vacancy: Vacancy, side: u32, radius: u32) -> Raster {
    let (ink, line) = (GROUND.mix(Colour::WHITE, 90), side / 60 + 2);
    let inside = Raster::filled((side - 2 * line, side - 2 * line), GROUND).rounded(radius - line);
    let mut cell = Raster::filled((side, side), ink).with_centred(&inside);
    let bar = |size: Pixels| Raster::filled(size, ink).rounded(side);
    match vacancy {
        Vacancy::Inviting => {
            // Both lengths are even, so that the bars cross exactly in their middles.
            let (long, short) = (side / 5 * 2, side / 30 * 2);
            cell.with_centred(&bar((long, short))).with_centred(&bar((short, long)))
        }
        Vacancy::Waiting => {
            let dot = side / 9;
            for index in 0..3 {
                let x = (side - 5 * dot) / 2 + 2 * index * dot;
                cell.overlay(&bar((dot, dot)), x, (side - dot) / 2);
            }
            cell
        }
    }
}
