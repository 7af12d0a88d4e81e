//! Draws any area of the wall at any scale, from the coarsest pyramid level that has enough pixels.

use std::{collections::HashMap, ops::Range};

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use tilewall_base::jobs::task::{cpu_count, run_blocking};
use tilewall_pixels::Raster;
use tilewall_shared::{
    crop::{Area, Pixels},
    grid::{CHUNK_PX, ChunkId, Size, TILE_PX},
};
use tilewall_wall::{
    OpenWall,
    pyramid::{above, draw::ChunkSource},
};

/// The extra pixel rows that the resampling filter reads above and below a band.
const MARGIN_PX: f64 = 3.0;

/// Draws areas of the wall. It caches the chunks of the last drawing, since the next reuses most.
pub(crate) struct AreaRenderer<'a> {
    wall: &'a OpenWall,
    extent: Size,
    chunks: HashMap<ChunkId, Raster>,
}

impl<'a> AreaRenderer<'a> {
    pub(crate) fn new(wall: &'a OpenWall, extent: Size) -> Self {
        Self { wall, extent, chunks: HashMap::new() }
    }

    /// Draws `rows` of an image of `area` that is `size` pixels large. `area` is in tiles, and may
    /// extend beyond the wall.
    pub(crate) async fn draw(
        &mut self,
        area: Area,
        size: Pixels,
        rows: Range<u32>,
    ) -> Result<Raster> {
        let reduction = area.width * f64::from(TILE_PX) / f64::from(size.0);
        let level = reduction.log2() as u8;
        let px = f64::from(TILE_PX) / f64::from(1_u32 << level);
        let (all, band) = (area.scaled(px, px), band(area, size, &rows).scaled(px, px));
        let (left, right) = (all.x.floor(), (all.x + all.width).ceil());
        let top = (band.y - MARGIN_PX).max(all.y).floor();
        let bottom = (band.y + band.height + MARGIN_PX).min(all.y + all.height).ceil();
        let [columns, lines] = [left..right, top..bottom].map(|it| it.start as i64..it.end as i64);
        let window = self.window(level, columns, lines).await?;
        let from = Area { x: band.x - left, y: band.y - top, ..band };
        Ok(window.resampled(from, (size.0, rows.len() as u32), false))
    }

    /// Returns the ranges `x` and `y` of a pyramid level's pixels, transparent beyond the wall.
    async fn window(&mut self, level: u8, x: Range<i64>, y: Range<i64>) -> Result<Raster> {
        let span = |px: &Range<i64>| {
            px.start.max(0) as u32 / CHUNK_PX..(px.end.max(0) as u32).div_ceil(CHUNK_PX)
        };
        let needed = span(&y).flat_map(|row| span(&x).map(move |col| ChunkId { level, col, row }));
        let needed = Vec::from_iter(
            needed.filter(|it| self.extent.contains_rect(Size::ONE.at(it.rect().origin()))),
        );
        self.chunks.retain(|chunk, _| needed.contains(chunk));
        let missing = needed.iter().filter(|chunk| !self.chunks.contains_key(chunk));
        let loads = Vec::from_iter(missing.map(|&chunk| load(self.wall, self.extent, chunk)));
        let loaded: Vec<_> =
            stream::iter(loads).buffer_unordered(cpu_count()).try_collect().await?;
        self.chunks.extend(loaded);
        let mut window = Raster::transparent((x.end - x.start) as u32, (y.end - y.start) as u32);
        for (chunk, pixels) in &self.chunks {
            let px = |index: u32| i64::from(index * CHUNK_PX);
            window.paste(pixels, px(chunk.col) - x.start, px(chunk.row) - y.start);
        }
        Ok(window)
    }
}

/// Returns the part of `area` that is shown by `rows` of its image.
pub(crate) fn band(area: Area, image: Pixels, rows: &Range<u32>) -> Area {
    part(area, image, (0, rows.start), (image.0, rows.end - rows.start))
}

/// Returns the part of `area` that is shown by the rectangle of its image at `corner`.
pub(crate) fn part(area: Area, image: Pixels, corner: Pixels, size: Pixels) -> Area {
    let across = |pixels: u32| area.width * f64::from(pixels) / f64::from(image.0);
    let down = |pixels: u32| area.height * f64::from(pixels) / f64::from(image.1);
    Area {
        x: area.x + across(corner.0),
        y: area.y + down(corner.1),
        width: across(size.0),
        height: down(size.1),
    }
}

async fn load(wall: &OpenWall, extent: Size, chunk: ChunkId) -> Result<(ChunkId, Raster)> {
    let stored = above::source_chunk(chunk, extent);
    let source = ChunkSource::read(wall, stored).await?;
    Ok((chunk, run_blocking(move || above::downscale(source.pixels(), stored, chunk.level)).await?))
}
