//! Reads tiles' bytes and verifies them, following tiles that move to another pack during the read.

pub mod cached;

use std::{collections::HashMap, ops::Range};

use anyhow::{Result, bail};
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use tilewall_base::{fair, store::pack_file};
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::PictureId,
    grid::{Size, TILE_PX, TilePos},
    refusal::Refusal,
};

use super::{
    TileId, format,
    index::{self, STAGED, TileSlot},
    staging,
};
use crate::{OpenWall, pictures::states};

/// The largest gap that one read spans. Reading this many extra bytes is cheaper than a request.
const MAX_GAP_BYTES: u64 = 256 << 10;
const MAX_RUN_BYTES: u64 = 8 << 20;
const MAX_READS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TileData {
    /// The tile as lossless WebP. The buffer may be shared with neighbouring tiles.
    Intact(Bytes),
    Damaged,
    /// The tile was erased after its index row was read.
    Erased,
}

/// Reads the tile of each slot, in order. Tiles that are close in a pack share one ranged read.
pub async fn read_tiles(wall: &OpenWall, slots: &[TileSlot]) -> Result<Vec<TileData>> {
    let mut tiles = vec![TileData::Erased; slots.len()];
    let mut to_read = Vec::new();
    let mut cached = cached::tiles(wall, slots).await?;
    for (index, slot) in slots.iter().enumerate() {
        match cached.remove(&slot.tile) {
            Some(webp) => tiles[index] = TileData::Intact(webp),
            None => to_read.push((index, *slot)),
        }
    }
    while !to_read.is_empty() {
        let stored =
            read_unverified(wall, &to_read.iter().map(|(_, slot)| *slot).collect::<Vec<_>>())
                .await?;
        let mut failed = Vec::new();
        for ((index, slot), bytes) in to_read.into_iter().zip(stored) {
            let verify = |record: Bytes| format::verify_record(slot.tile, &record);
            match if slot.pack == STAGED { bytes } else { bytes.and_then(verify) } {
                Some(webp) => tiles[index] = TileData::Intact(webp),
                None => failed.push((index, slot)),
            }
        }
        // A failed tile is either damaged or was moved by the packer or compactor. Re-read the
        // index to find out which.
        let positions = Vec::from_iter(failed.iter().map(|(_, slot)| slot.at));
        let current = index::find_at(wall.db(), positions.into_iter()).await?;
        let current: HashMap<_, _> = current.into_iter().map(|slot| (slot.tile, slot)).collect();
        to_read = Vec::new();
        for (index, slot) in failed {
            match current.get(&slot.tile) {
                Some(now) if *now != slot => to_read.push((index, *now)),
                Some(_) => tiles[index] = report_damage(slot),
                None => {}
            }
        }
    }
    Ok(tiles)
}

fn report_damage(TileSlot { at, tile, pack, .. }: TileSlot) -> TileData {
    tracing::error!(
        picture = tile.picture.0,
        x = at.x,
        y = at.y,
        pack = pack.0,
        "a tile is damaged; run `tilewall verify`"
    );
    metrics::counter!("tilewall_damaged_tiles_total").increment(1);
    TileData::Damaged
}

/// Reads each slot's bytes without verifying them: a pack record, or the WebP of a staged tile.
pub(super) async fn read_unverified(
    wall: &OpenWall,
    slots: &[TileSlot],
) -> Result<Vec<Option<Bytes>>> {
    let staged: Vec<_> =
        slots.iter().filter(|slot| slot.pack == STAGED).map(|slot| slot.tile).collect();
    let mut found = staging::get(wall.db(), &staged).await?;
    let reads: Vec<_> = runs(slots).into_iter().map(|run| read_run(wall, run)).collect();
    let records: Vec<_> = stream::iter(reads).buffer_unordered(MAX_READS).try_collect().await?;
    found.extend(records.into_iter().flatten());
    Ok(slots.iter().map(|slot| found.remove(&slot.tile)).collect())
}

/// Groups the packed slots into runs that are close enough in one pack to share a ranged read.
fn runs(slots: &[TileSlot]) -> Vec<Vec<TileSlot>> {
    let mut packed: Vec<_> = slots.iter().filter(|slot| slot.pack != STAGED).copied().collect();
    packed.sort_unstable_by_key(|slot| (slot.pack, slot.start));
    let mut runs: Vec<Vec<TileSlot>> = Vec::new();
    for slot in packed {
        let continues = |run: &&mut Vec<TileSlot>| {
            run[0].pack == slot.pack
                && slot.range().start <= run[run.len() - 1].range().end + MAX_GAP_BYTES
                && slot.range().end <= run[0].range().start + MAX_RUN_BYTES
        };
        match runs.last_mut().filter(continues) {
            Some(run) => run.push(slot),
            None => runs.push(vec![slot]),
        }
    }
    runs
}

async fn read_run(wall: &OpenWall, run: Vec<TileSlot>) -> Result<Vec<(TileId, Bytes)>> {
    let range = byte_span(&run);
    let bytes = wall.store().read(&pack_file(run[0].pack), range.clone()).await?;
    let mut records = records(&run, &bytes, range.start);
    // If the records are under half of the read (as for one row of a large picture), copy them so
    // that they do not keep the whole buffer alive.
    if 2 * records.iter().map(|(_, record)| record.len()).sum::<usize>() < bytes.len() {
        records.iter_mut().for_each(|(_, record)| *record = Bytes::copy_from_slice(record));
    }
    Ok(records)
}

/// Returns the smallest byte range that covers all of `slots`, which must be in one pack.
fn byte_span(slots: &[TileSlot]) -> Range<u64> {
    let ranges = slots.iter().map(TileSlot::range);
    ranges.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end)).unwrap_or_default()
}

/// Slices the slots' records out of `bytes`, which holds their pack from offset `start`. Records
/// that end past `bytes` are skipped.
fn records(slots: &[TileSlot], bytes: &Bytes, start: u64) -> Vec<(TileId, Bytes)> {
    let record = |slot: &TileSlot| {
        let (from, to) =
            ((slot.range().start - start) as usize, (slot.range().end - start) as usize);
        (to <= bytes.len()).then(|| (slot.tile, bytes.slice(from..to)))
    };
    slots.iter().filter_map(record).collect()
}

/// Reads a picture's tiles, whatever its status. Returns `None` if it is erased or does not exist.
pub async fn read_picture(wall: &OpenWall, id: PictureId) -> Result<Option<PictureTiles>> {
    read_rows(wall, id, 0..u32::MAX).await
}

/// Draws a picture of any size with each side halved `halvings` times. It reads a band of rows at a
/// time, so it needs little more memory than its result. Returns `None` if the picture is erased.
pub(crate) async fn read_reduced(
    wall: &OpenWall,
    id: PictureId,
    size: Size,
    halvings: u8,
) -> Result<Option<Raster>> {
    const BAND_TILES: u32 = 128;
    let (tile_px, band_rows) = (TILE_PX >> halvings, (BAND_TILES / size.width).max(1));
    let mut drawing = Raster::transparent(size.width * tile_px, size.height * tile_px);
    for top in (0..size.height).step_by(band_rows as usize) {
        let Some(tiles) = read_rows(wall, id, top..top + band_rows).await? else { return Ok(None) };
        let reduce =
            move || anyhow::Ok((0..halvings).fold(tiles.decode()?, |band, _| band.halved()));
        drawing.paste(&fair::compute(reduce).await??, 0, (top * tile_px).into());
    }
    Ok(Some(drawing))
}

/// Like [`read_picture`], but reads only the given rows of tiles.
pub(crate) async fn read_rows(
    wall: &OpenWall,
    id: PictureId,
    rows: Range<u32>,
) -> Result<Option<PictureTiles>> {
    // Between the queries a picture can be placed and packed, or erased. Each of the two happens at
    // most once, so three attempts are enough.
    for _ in 0..3 {
        let Some((size, corner)) = states::footprint(wall.db(), id).await? else {
            return Ok(None);
        };
        let size = Size::new(size.width, rows.end.min(size.height) - rows.start);
        let first = (rows.start * size.width) as u16;
        let parts = match corner {
            Some(TilePos { x, y }) => {
                read_placed(wall, id, size, TilePos { x, y: y + rows.start }).await?
            }
            None => {
                let ids: Vec<_> = (first..first + size.tiles() as u16)
                    .map(|part| TileId { picture: id, part })
                    .collect();
                staging::get(wall.db(), &ids).await?.into_iter().collect()
            }
        };
        if parts.len() as u64 == size.tiles() {
            return Ok(Some(PictureTiles { size, first, parts }));
        }
    }
    bail!(Refusal::DamagedTile)
}

async fn read_placed(
    wall: &OpenWall,
    id: PictureId,
    size: Size,
    place: TilePos,
) -> Result<Vec<(TileId, Bytes)>> {
    let mut slots = index::find_at(wall.db(), size.at(place).tiles()).await?;
    slots.retain(|slot| slot.tile.picture == id);
    let mut parts = Vec::new();
    for (slot, tile) in slots.iter().zip(read_tiles(wall, &slots).await?) {
        match tile {
            TileData::Intact(webp) => parts.push((slot.tile, webp)),
            TileData::Damaged => bail!(Refusal::DamagedTile),
            TileData::Erased => {}
        }
    }
    Ok(parts)
}

/// Complete rows of one picture's tiles, still encoded.
pub struct PictureTiles {
    size: Size,
    /// The [`TileId::part`] of the top-left tile.
    first: u16,
    parts: Vec<(TileId, Bytes)>,
}

impl PictureTiles {
    pub(crate) fn new(size: Size, tiles: Vec<(TileId, Bytes)>) -> Self {
        Self { size, first: 0, parts: tiles }
    }

    pub fn decode(self) -> Result<Raster> {
        let Self { size, first, parts } = self;
        let mut pixels = Raster::transparent(size.width * TILE_PX, size.height * TILE_PX);
        let webps = Vec::from_iter(parts.iter().map(|(_, webp)| &webp[..]));
        for ((tile, _), part) in parts.iter().zip(Raster::from_webp_tiles(&webps)) {
            let index = u32::from(tile.part - first);
            let (x, y) = (index % size.width, index / size.width);
            pixels.paste(&part?, (x * TILE_PX).into(), (y * TILE_PX).into());
        }
        Ok(pixels)
    }
}
