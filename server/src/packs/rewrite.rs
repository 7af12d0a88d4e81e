//! Moves tiles into new packs. The packer does this from the staging table, the compactor from old packs.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail};
use futures::{TryStreamExt, stream};

use super::{
    format::{self, Builder},
    index::{self, STAGED, Slot},
    read, staging,
    write::{self, Written},
};
use crate::{
    core::Core,
    db::{BATCH, sql},
    store::pack_file,
};

/// While one pack is on its way to the store, the next is being merged.
const PACKS_AT_ONCE: usize = 2;

/// Each item is one new pack: its tiles, and the sum of their costs.
pub async fn all(core: &Core, packs: Vec<(Vec<Slot>, u64)>) -> Result<()> {
    let one = |(slots, cost): (Vec<Slot>, u64)| async move {
        let pack = merge(core, &slots, cost).await?;
        let written = write::begin(core, pack).await?.upload(core).await?;
        for part in written.slots.chunks(BATCH) {
            repoint(core, &slots, &written, part).await?;
        }
        written.release().await
    };
    stream::iter(packs.into_iter().map(Ok)).try_for_each_concurrent(PACKS_AT_ONCE, one).await
}

/// `slots` are in Z-order, so that neighbours on the wall are neighbours in the pack.
pub async fn merge(core: &Core, slots: &[Slot], cost: u64) -> Result<Builder> {
    let mut pack = Builder::new(cost);
    for slots in slots.chunks(BATCH) {
        for (slot, bytes) in slots.iter().zip(read::stored(core, slots).await?) {
            match bytes {
                Some(webp) if slot.pack == STAGED => pack.add(slot.tile, slot.at, &webp),
                // Erased meanwhile.
                None if slot.pack == STAGED => {}
                Some(record) if format::open(slot.tile, &record).is_some() => {
                    pack.copy(slot.tile, slot.at, &record)
                }
                // What a second read gives is what the pack holds, and a damaged tile must not keep erased ones alive.
                _ => match read::stored(core, &[*slot]).await?.remove(0) {
                    Some(record) => pack.copy(slot.tile, slot.at, &record),
                    None => bail!(
                        "{} is missing or cut off; run `tilewall verify`",
                        pack_file(slot.pack)
                    ),
                },
            }
        }
    }
    Ok(pack)
}

/// Points the index at `moved`, a part of the new pack. `old` is where the tiles were, in Z-order.
pub async fn repoint(core: &Core, old: &[Slot], written: &Written, moved: &[Slot]) -> Result<()> {
    let was = |slot: &Slot| old[old.partition_point(|old| old.at.z() < slot.at.z())].pack;
    let mut tx = core.db.write().await?;
    // Erasure locks pictures first too, which keeps the two from deadlocking.
    let pictures: HashSet<_> = moved.iter().map(|slot| slot.tile.picture).collect();
    sql("SELECT id FROM pictures WHERE id IN")
        .list(pictures)
        .push("ORDER BY id FOR UPDATE")
        .run(&mut tx)
        .await?;
    let rows = moved.iter().map(|slot| {
        [
            slot.at.z().into(),
            slot.tile.picture.into(),
            was(slot).into(),
            slot.start.into(),
            slot.length.into(),
        ]
    });
    // A tile that was erased meanwhile matches no row, even if another picture has its place.
    // With `was` alone on one side, SQLite would index `v` by it and scan all of `tiles`.
    let query = sql("WITH v (at, owner, was, first, size) AS (").values(rows.collect::<Vec<_>>());
    let query = query.push(
        ") UPDATE tiles SET pack = ?, start = v.first, length = v.size FROM v
        WHERE tiles.z = v.at AND tiles.picture = v.owner AND tiles.pack - v.was = 0 RETURNING z",
    );
    let by_rank: HashMap<_, _> = moved.iter().map(|slot| (slot.at.z(), slot)).collect();
    let (mut staged, mut dead, mut live) = (Vec::new(), BTreeMap::new(), 0);
    for z in query.bind(written.id).all::<u64>(&mut tx).await? {
        let slot = by_rank[&z];
        live += u64::from(slot.length);
        match was(slot) {
            STAGED => staged.push(slot.tile),
            pack => *dead.entry(pack).or_default() += u64::from(slot.length),
        }
    }
    staging::remove(&mut tx, &staged).await?;
    index::count_dead(&mut tx, dead).await?;
    written.count_live(&mut tx, live).await?;
    tx.commit().await
}
