//! Renders the wall as one PNG, a horizontal band at a time to bound memory.

use std::{collections::HashMap, fs::File, io::Write};

use anyhow::{Result, ensure};
use tilewall_base::{db::Db, progress::Progress};
use tilewall_pixels::PngStream;
use tilewall_shared::{
    api::moderation::PosterOrder,
    colour::Colour,
    crop::{Area, Pixels},
    grid::{ChunkId, Rect, TILE_PX, TilePos},
    history::{FINEST_MAP_LEVEL, HistoryMap, Moment},
    refusal::Refusal,
};
use tilewall_wall::{OpenWall, landmarks, pyramid::history};

use super::{
    Scene,
    view::{self, AreaRenderer},
};

const BAND_ROWS: u32 = 64;
const MAX_DPI: u32 = 10_000;

pub struct Poster {
    pub pixels: Pixels,
    order: PosterOrder,
}

impl Poster {
    pub(crate) fn plan(order: PosterOrder, region: Rect) -> Result<Self> {
        let out_of_range =
            |key, most: u32| Refusal::BadNumber { least: 1, most: most.into() }.about(key);
        ensure!((1..=MAX_DPI).contains(&order.dpi), out_of_range("dpi", MAX_DPI));
        let limit = PosterOrder::MAX_SIDE_PX;
        ensure!(order.width != Some(0), out_of_range("width", limit));
        let (across, down) = (u64::from(region.width), u64::from(region.height));
        let width = order.width.map_or(across * u64::from(TILE_PX), u64::from);
        let height = ((width * down + across / 2) / across).max(1);
        let fitting = u64::from(limit) * across / across.max(down);
        ensure!(
            width.max(height) <= limit.into(),
            Refusal::PosterTooLarge { width, height, limit, fitting }
        );
        Ok(Self { pixels: (width as u32, height as u32), order })
    }

    pub(super) async fn write(
        &self,
        wall: &OpenWall,
        scene: Scene,
        mut file: &File,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (live, (width, height)) = (wall.live_settings.current(), self.pixels);
        let area = Area::from(scene.region);
        let cover = match super::cover_for(&live, scene, area)?.filter(|_| !self.order.plain) {
            Some(cover) => {
                Some((cover, PlacedTiles::read(wall.db(), scene.region, progress).await?))
            }
            None => None,
        };
        let landmark_areas = landmarks::places(wall.db()).await?;
        // A white background without a cover stays transparent, since the paper supplies the white.
        let background = live.settings.background;
        let is_opaque = !self.order.plain && (live.cover.is_some() || background != Colour::WHITE);

        progress.stage("Drawing", height.into());
        let mut view = AreaRenderer::new(wall, scene.summary.extent());
        let mut png = PngStream::with_dpi(width, height, self.order.dpi)?;
        for top in (0..height).step_by(BAND_ROWS as usize) {
            let rows = top..height.min(top + BAND_ROWS);
            let shown = view::band(area, self.pixels, &rows);
            let mut band = view.draw(area, self.pixels, rows).await?;
            if let Some(((cover, blend), placed)) = &cover {
                band = cover.blend_over(&band, shown, scene.frame, *blend, &landmark_areas);
                band = band.masked(shown, |tile| placed.contains(tile));
            }
            if is_opaque {
                band = band.flattened(background.0);
            }
            file.write_all(&png.add_rows(&band)?)?;
            progress.advance(band.height().into());
            // Yield, because the background job can be cancelled only at an await point.
            tokio::task::yield_now().await;
        }
        Ok(())
    }
}

/// The set of tiles that show a picture. Only these tiles are tinted with the cover.
struct PlacedTiles(HashMap<ChunkId, Vec<bool>>);

impl PlacedTiles {
    async fn read(db: &Db, region: Rect, progress: &dyn Progress) -> Result<Self> {
        progress.stage("Listing", region.chunks(FINEST_MAP_LEVEL).count() as u64);
        let mut maps = HashMap::new();
        for chunk in region.chunks(FINEST_MAP_LEVEL) {
            let HistoryMap(cells) = history::map(db, chunk, |_| true).await?;
            maps.insert(chunk, cells.into_iter().map(|moment| moment != Moment::NEVER).collect());
            progress.advance(1);
        }
        Ok(Self(maps))
    }

    fn contains(&self, tile: TilePos) -> bool {
        let chunk = tile.chunk(FINEST_MAP_LEVEL);
        self.0.get(&chunk).is_some_and(|cells| cells[HistoryMap::cell_index(chunk, tile)])
    }
}
