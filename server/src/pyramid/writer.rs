//! The one leased writer, which patches the stored chunks in batches.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use tilewall_pixels::Raster;
use tilewall_shared::grid::{ChunkId, TILE_PX};

use super::{
    BASE,
    changes::{self, Patch},
    draw,
    redraws::{self, Mask},
    stored::{self, Totals},
};
use crate::{
    core::{Core, blocking, cores},
    db::sql,
    packs::{TileId, index, read},
};

pub const LEASE: &str = "pyramid";

/// Tiles that the caller has at hand, reduced to the base level. They spare a read and a decode.
pub type Reduced = HashMap<TileId, Raster>;

/// A chunk that is drawn and not yet committed.
struct Drawn {
    totals: Totals,
    webp: Vec<u8>,
    half: Raster,
}

impl Drawn {
    fn new(totals: Totals, pixels: &Raster) -> Self {
        Self { totals, webp: pixels.to_webp(), half: pixels.halved() }
    }
}

/// Returns when all that is queued now has been drawn, here or by another process.
pub async fn catch_up(core: &Core, at_hand: &Reduced) -> Result<()> {
    let Some(last) = redraws::last(&core.db).await? else { return Ok(()) };
    while sql("SELECT EXISTS (SELECT 1 FROM redraws WHERE id <= ?)")
        .bind(last)
        .one(&core.db)
        .await?
    {
        if !step(core, at_hand).await? {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
    Ok(())
}

/// Draws one batch at every level and commits it at once. Returns whether there was one.
///
/// The queue is read before the index. So a tile that changes during the drawing has a newer row
/// in the queue, which this batch does not delete.
pub async fn step(core: &Core, at_hand: &Reduced) -> Result<bool> {
    if redraws::last(&core.db).await?.is_none() {
        return Ok(false);
    }
    let Some(lease) = core.leases.try_take(LEASE).await? else { return Ok(false) };
    let batch = redraws::next(&core.db).await?;
    let old_top: u8 = sql("SELECT top FROM pyramid").one(&core.db).await?;
    let covers_all = |level: &u8| {
        batch.masks.keys().all(|chunk| chunk.col.max(chunk.row) >> (level - BASE) == 0)
    };
    let top = (old_top..).find(covers_all).unwrap_or(old_top);

    let bases: Vec<_> =
        batch.masks.iter().map(|(chunk, mask)| draw_base(core, *chunk, *mask, at_hand)).collect();
    let bases: Vec<_> = stream::iter(bases).buffer_unordered(cores()).try_collect().await?;
    let (mut drawn, mut patches) = (BTreeMap::new(), Vec::new());
    for (patch, base) in bases {
        drawn.insert(patch.chunk, base);
        patches.push(patch);
    }
    for level in BASE + 1..=top {
        let mut parents: BTreeSet<_> = drawn
            .keys()
            .filter(|chunk| chunk.level + 1 == level)
            .map(|chunk| chunk.parent())
            .collect();
        if level > old_top {
            parents.insert(ChunkId { level, col: 0, row: 0 });
        }
        let parents: Vec<_> =
            parents.into_iter().map(|chunk| draw_parent(core, chunk, &drawn)).collect();
        let parents: Vec<_> = stream::iter(parents).buffer_unordered(cores()).try_collect().await?;
        drawn.extend(parents);
    }

    let mut tx = core.db.write().await?;
    lease.finish(&mut tx).await?;
    for (chunk, Drawn { totals, webp, .. }) in drawn {
        stored::put(&mut tx, chunk, totals, webp).await?;
    }
    sql("DELETE FROM redraws WHERE id IN").list(batch.ids).run(&mut tx).await?;
    sql("UPDATE pyramid SET top = ?").bind(top).run(&mut tx).await?;
    changes::append(&mut tx, &patches).await?;
    tx.commit().await?;
    core.wake.feed.notify_one();
    Ok(true)
}

async fn draw_base(
    core: &Core,
    chunk: ChunkId,
    mask: Mask,
    at_hand: &Reduced,
) -> Result<(Patch, Drawn)> {
    let mut slots = index::shown(&core.db, chunk).await?;
    let totals = Totals::of(&slots);
    let patch = Patch::new(chunk, mask, &slots);
    let old = load(core, chunk).await?;
    slots.retain(|slot| old.is_none() || mask.has(slot.at));
    let mut pixels = old.unwrap_or_else(draw::blank);
    let nothing = Raster::transparent(TILE_PX >> BASE, TILE_PX >> BASE);
    mask.tiles(chunk).for_each(|at| draw::put_tile(&mut pixels, chunk, at, &nothing));
    slots.retain(|slot| {
        at_hand
            .get(&slot.tile)
            .inspect(|tile| draw::put_tile(&mut pixels, chunk, slot.at, tile))
            .is_none()
    });
    let tiles = read::tiles(core, &slots).await?;
    let drawn = blocking(move || {
        draw::put_tiles(&mut pixels, chunk, &slots, &tiles);
        Drawn::new(totals, &pixels)
    });
    Ok((patch, drawn.await?))
}

async fn draw_parent(
    core: &Core,
    chunk: ChunkId,
    drawn: &BTreeMap<ChunkId, Drawn>,
) -> Result<(ChunkId, Drawn)> {
    let old = load(core, chunk).await?;
    let afresh = old.is_none();
    let (mut pixels, mut totals) = (old.unwrap_or_else(draw::blank), Totals::default());
    for child in chunk.children() {
        if let Some(new) = drawn.get(&child) {
            totals = totals.plus(new.totals);
            draw::put_quadrant(&mut pixels, child, &new.half);
            continue;
        }
        totals = totals.plus(stored::totals(&core.db, child).await?);
        if afresh && let Some(unchanged) = load(core, child).await? {
            draw::put_quadrant(&mut pixels, child, &unchanged.halved());
        }
    }
    Ok((chunk, blocking(move || Drawn::new(totals, &pixels)).await?))
}

async fn load(core: &Core, chunk: ChunkId) -> Result<Option<Raster>> {
    let Some(webp) = stored::bytes(&core.db, chunk).await? else { return Ok(None) };
    blocking(move || stored::decode(chunk, &webp)).await
}
