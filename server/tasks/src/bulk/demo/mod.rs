//! Generates pictures for trying out a wall of any size. They are pixel art, which compresses well.

mod art;

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use tilewall_shared::{grid::Size, settings::Settings, shape::Shape};
use tilewall_wall::pictures::{PreparedPicture, text::PictureText};

use super::{BulkPicture, PictureInput};

const SINGLE_TILE_SHARE: f64 = 0.97;
const LARGER_SIZES: [(u32, u32); 8] =
    [(2, 1), (2, 1), (1, 2), (2, 2), (2, 2), (3, 2), (3, 3), (4, 3)];
/// The hue cycles once in this many tiles, which gives the zoomed-out wall regions of colour.
const TILES_PER_HUE_CYCLE: f64 = 170_000.0;

/// The parameters from which one picture is drawn.
pub struct Design {
    size: Size,
    hue: f32,
    seed: u64,
}

/// Returns how many of the `free` tiles can be filled before multi-tile pictures may no longer fit.
pub fn tiles_for_mixed_sizes(settings: &Settings, free: u64) -> u64 {
    match settings.shape {
        None => free,
        Some(Shape(shape)) if shape.width.min(shape.height) < 16 => 0,
        Some(Shape(shape)) => free.saturating_sub((shape.tiles() / 4).max(400)),
    }
}

/// Generates designs that total exactly `tiles` tiles. After the first `mixed_size_tiles` tiles,
/// every picture is a single tile. On a wall with a `cell`, every picture has that size.
pub fn designs(
    tiles: u64,
    cell: Option<Size>,
    mixed_size_tiles: u64,
    seed: u64,
) -> impl Iterator<Item = Design> + Send {
    let (mut rng, mut remaining) = (SmallRng::seed_from_u64(seed), tiles);
    let start: f64 = rng.random();
    std::iter::from_fn(move || {
        let (width, height) =
            if rng.random_bool(SINGLE_TILE_SHARE) || tiles - remaining >= mixed_size_tiles {
                (1, 1)
            } else {
                LARGER_SIZES[rng.random_range(0..LARGER_SIZES.len())]
            };
        let size = cell
            .or(Some(Size::new(width, height)))
            .filter(|size| size.tiles() <= remaining)
            .unwrap_or(Size::ONE);
        remaining = remaining.checked_sub(size.tiles())?;
        let hue = (start + remaining as f64 / TILES_PER_HUE_CYCLE + rng.random_range(0.0..0.3))
            .fract() as f32;
        Some(Design { size, hue, seed: rng.random() })
    })
}

impl PictureInput for Design {
    fn weight(&self) -> u64 {
        self.size.tiles()
    }

    fn load(self) -> Option<BulkPicture> {
        const HUES: [&str; 12] = [
            "Red", "Amber", "Yellow", "Lime", "Green", "Jade", "Teal", "Azure", "Blue", "Violet",
            "Orchid", "Rose",
        ];
        let mut rng = SmallRng::seed_from_u64(self.seed);
        let (subject, pixels) = match self.size {
            Size::ONE if rng.random_bool(0.6) => ("rosette", art::rosette(&mut rng, self.hue)),
            Size::ONE => ("creature", art::creature(&mut rng, self.hue)),
            size => ("hills", art::hills(&mut rng, self.hue, size)),
        };
        let caption = format!("{} {subject}", HUES[(self.hue * 12.0).round() as usize % 12]);
        let text = PictureText { caption: Some(caption), ..PictureText::default() };
        Some(BulkPicture::new(&pixels, PreparedPicture::new(&pixels, text)))
    }
}
