//! Reads packs from a remote store through the disk cache, in fixed-size windows.
//!
//! A window's cache file holds the live records that start in the window, with zeros between them.
//! The file name includes the pack's live byte count, so any erasure in the pack makes it stale.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
    time::Duration,
};

use anyhow::{Context, Result};
use bytes::Bytes;
use futures::{StreamExt, TryStreamExt, stream};
use tilewall_base::{
    jobs::{Job, Outcome, task::run_blocking},
    store::{PackId, pack_file},
};

use super::{MAX_READS, byte_span, records};
use crate::{
    OpenWall,
    packs::{
        TileId, format,
        index::{self, STAGED, TileSlot},
        table,
    },
};

/// The size of a window: about 400 tiles, or six level-0 chunks, or a quarter of a large screen.
const WINDOW_BYTES: u64 = 2 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PackWindow {
    pack: PackId,
    live_bytes: i64,
    start: u64,
}

impl PackWindow {
    fn name(self, wall: &OpenWall) -> String {
        format!("{}{}", prefix(wall, self.pack, self.live_bytes), self.start / WINDOW_BYTES)
    }
}

/// Returns the prefix of a pack's cache file names. It includes a hash of the wall's id, because
/// another wall may have used the cache directory before.
fn prefix(wall: &OpenWall, pack: PackId, live_bytes: i64) -> String {
    format!("{:08x}-{pack}-{live_bytes}-", crc32fast::hash(wall.backend.identity.id.as_bytes()))
}

/// Returns the WebP of each packed tile whose record is intact, or nothing if the cache is off.
/// Pieces of full pictures are left out: a window would fetch a whole photograph for its thumbnail.
pub(super) async fn tiles(wall: &OpenWall, slots: &[TileSlot]) -> Result<HashMap<TileId, Bytes>> {
    let slots = Vec::from_iter(slots.iter().filter(|slot| !slot.tile.is_piece()));
    let mut packs: Vec<_> = slots.iter().map(|slot| slot.pack).filter(|id| *id != STAGED).collect();
    if packs.is_empty() || !wall.disk_cache.is_enabled() {
        return Ok(HashMap::new());
    }
    packs.sort_unstable();
    packs.dedup();
    let live = table::live_bytes(wall.db(), packs).await?;
    let mut windows: HashMap<PackWindow, Vec<TileSlot>> = HashMap::new();
    for slot in slots {
        let Some(&live_bytes) = live.get(&slot.pack) else { continue };
        let start = slot.range().start / WINDOW_BYTES * WINDOW_BYTES;
        windows.entry(PackWindow { pack: slot.pack, live_bytes, start }).or_default().push(*slot);
    }
    let reads: Vec<_> =
        windows.into_iter().map(|(window, slots)| read(wall, window, slots)).collect();
    let found: Vec<_> = stream::iter(reads).buffer_unordered(MAX_READS).try_collect().await?;
    Ok(found.into_iter().flatten().collect())
}

async fn read(
    wall: &OpenWall,
    window: PackWindow,
    slots: Vec<TileSlot>,
) -> Result<Vec<(TileId, Bytes)>> {
    let intact_tiles = |bytes: &Bytes, start| -> Vec<_> {
        let open = |(tile, record)| Some((tile, format::verify_record(tile, &record)?));
        records(&slots, bytes, start).into_iter().filter_map(open).collect()
    };
    let (cache, name, needed) = (wall.disk_cache.clone(), window.name(wall), byte_span(&slots));
    let within = needed.start - window.start..needed.end - window.start;
    let cached = run_blocking(move || cache.read(&name, within)).await?.unwrap_or_default();
    let tiles = intact_tiles(&cached, needed.start);
    if tiles.len() == slots.len() {
        metrics::counter!("tilewall_disk_cache_hits_total").increment(1);
        return Ok(tiles);
    }
    metrics::counter!("tilewall_disk_cache_misses_total").increment(1);
    let fetched =
        wall.disk_cache.fetch_once(&window.name(wall), Box::pin(fetch(wall, window))).await?;
    Ok(intact_tiles(&fetched, window.start))
}

/// Fetches a window from the store and caches it.
///
/// The cache file is created before the index is read. So if a tile is erased too late to be left
/// out of the copy, the file already exists for [`delete_stale`] to find.
async fn fetch(wall: &OpenWall, window: PackWindow) -> Result<Bytes> {
    let (cache, name) = (wall.disk_cache.clone(), window.name(wall));
    let file = run_blocking(move || cache.create(&name)).await?;
    let starts = window.start..window.start + WINDOW_BYTES;
    let live = index::starting_within(wall.db(), window.pack, starts).await?;
    if live.is_empty() {
        return Ok(Bytes::new());
    }
    let Range { start, end } = byte_span(&live);
    let run = wall.store().read(&pack_file(window.pack), start..end).await?;
    let cache = wall.disk_cache.clone();
    run_blocking(move || {
        let mut copy = vec![0; (end - window.start) as usize];
        for slot in live {
            let (at, length) = (slot.range().start, slot.length as usize);
            if let Some(record) =
                run.get((at - start) as usize..).and_then(|rest| rest.get(..length))
            {
                copy[(at - window.start) as usize..][..length].copy_from_slice(record);
            }
        }
        if let Err(error) = file.and_then(|file| cache.fill(&file, &copy)) {
            tracing::warn!(%error, "the disk cache cannot be written");
        }
        copy.into()
    })
    .await
}

/// The job that removes tiles from this node's disk cache after any node has erased them.
pub(crate) struct DiskCacheCleaner;

impl Job<OpenWall> for DiskCacheCleaner {
    const NAME: &str = "disk cache";
    const INTERVAL: Duration = Duration::from_secs(5);

    async fn run(&self, wall: &OpenWall) -> Result<Outcome> {
        delete_stale(wall).await.map(|()| Outcome::Idle)
    }
}

/// Deletes stale cache files, including every copy of a tile that was erased before the call.
pub async fn delete_stale(wall: &OpenWall) -> Result<()> {
    const ERROR_CONTEXT: &str = "cannot clear the folder `cache` in the data folder";
    let cache = wall.disk_cache.clone();
    let names = run_blocking(move || cache.names()).await?.context(ERROR_CONTEXT)?;
    if names.is_empty() {
        return Ok(());
    }
    let packs = table::all_live_bytes(wall.db()).await?;
    let current: HashSet<_> =
        packs.into_iter().map(|(pack, live_bytes)| prefix(wall, pack, live_bytes)).collect();
    let cache = wall.disk_cache.clone();
    let clear = move || {
        for name in names {
            if !current.contains(name.trim_end_matches(|last: char| last.is_ascii_digit())) {
                cache.remove(&name)?;
            }
        }
        if cache.is_enabled() { cache.trim() } else { Ok(()) }
    };
    run_blocking(clear).await?.context(ERROR_CONTEXT)
}
