//! An image of the whole wall under its cover, drawn from at most four chunks of the pyramid.

use anyhow::Result;
use tilewall_pixels::Raster;
use tilewall_shared::{
    cover::CoverBlend,
    crop::Area,
    grid::{CHUNK_PX, ChunkId, Rect, Size, TILE_PX, TilePos},
    history::{HistoryMap, Moment, map_levels},
};

use crate::{
    OpenWall, landmarks,
    pyramid::{above, draw::ChunkSource, history},
    state::live_settings::SettingsVersion,
};

pub(super) struct Overview {
    /// The wall's fixed shape if it has one, and otherwise its extent.
    frame: Size,
    level: u8,
    chunks: Vec<(ChunkId, ChunkSource)>,
    /// The history map that covers the wall, which says which tiles are placed.
    map: (ChunkId, HistoryMap),
    /// The places of the landmarks, which the cover does not tint.
    spared: Vec<Rect>,
}

impl Overview {
    pub(super) async fn read(wall: &OpenWall, extent: Size, frame: Size) -> Result<Self> {
        let level = frame.levels().saturating_sub(2);
        let mut chunks = Vec::new();
        for chunk in Vec::from_iter(extent.at_origin().chunks(level)) {
            let chunk = above::source_chunk(chunk, extent);
            chunks.push((chunk, ChunkSource::read(wall, chunk).await?));
        }
        let top = ChunkId { level: *map_levels(extent).end(), col: 0, row: 0 };
        let (mut map, mut spared) = (HistoryMap::default(), Vec::new());
        if wall.live_settings.current().cover.is_some() {
            map = history::map(wall.db(), top, |_| true).await?;
            spared = landmarks::places(wall.db()).await?;
        }
        Ok(Self { frame, level, chunks, map: (top, map), spared })
    }

    pub(super) fn draw(self, now: &SettingsVersion) -> Result<Raster> {
        let Self { frame, level, chunks, map: (top, map), spared } = self;
        let pixels = |tiles: u32| (tiles * TILE_PX).div_ceil(1 << level);
        let mut image = Raster::transparent(pixels(frame.width), pixels(frame.height));
        for (chunk, source) in chunks {
            let (x, y) = (i64::from(chunk.col * CHUNK_PX), i64::from(chunk.row * CHUNK_PX));
            image.paste(&above::downscale(source.pixels(), chunk, level), x, y);
        }
        if let Some(cover) = now.cover_pixels()? {
            let tiles_per_pixel = f64::from(1_u32 << level) / f64::from(TILE_PX);
            let area = Area::all(image.view().size).scaled(tiles_per_pixel, tiles_per_pixel);
            let blend = CoverBlend::full(now.settings.cover_strength);
            let is_placed = |tile: TilePos| {
                top.rect().contains(tile)
                    && map.0[HistoryMap::cell_index(top, tile)] != Moment::NEVER
            };
            image = cover.blend_over(&image, area, frame, blend, &spared).masked(area, is_placed);
        }
        Ok(image.flattened(now.settings.background.0))
    }
}
