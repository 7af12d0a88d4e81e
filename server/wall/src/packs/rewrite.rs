//! Moves tiles into new packs: from staging for the packer, and from old packs for the compactor.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail};
use futures::{TryStreamExt, stream};
use tilewall_base::{db::BATCH, store::pack_file};

use super::{
    format::{self, PackBuilder},
    index::{self, STAGED, TileSlot},
    read, staging, table,
    write::{self, UploadedPack},
};
use crate::{OpenWall, pictures::states};

/// With two packs in flight, the next pack is built while the previous one uploads.
const CONCURRENT_PACKS: usize = 2;

/// The most bytes that are read at once while a pack is built.
const READ_BYTES: u64 = 8 << 20;

/// Writes one new pack for each `(tiles, total cost)` item, and points the index at it.
pub(crate) async fn write_packs(wall: &OpenWall, packs: Vec<(Vec<TileSlot>, u64)>) -> Result<()> {
    let write_pack = |(slots, cost): (Vec<TileSlot>, u64)| async move {
        let pack = build_pack(wall, &slots, cost).await?;
        let written = write::begin(wall, pack).await?.upload(wall).await?;
        for part in written.slots.chunks(BATCH) {
            repoint(wall, &slots, &written, part).await?;
        }
        written.release().await
    };
    stream::iter(packs.into_iter().map(Ok))
        .try_for_each_concurrent(CONCURRENT_PACKS, write_pack)
        .await
}

/// Reads the tiles into a new pack in memory. `slots` must be in Z-order, so that neighbours on the
/// wall are neighbours in the pack.
pub async fn build_pack(wall: &OpenWall, slots: &[TileSlot], cost: u64) -> Result<PackBuilder> {
    let mut pack = PackBuilder::new(cost);
    // A staged tile's length is not known yet, so every record has a minimum weight.
    let weigh = |slot: &TileSlot| (*slot, u64::from(slot.length).max(READ_BYTES / BATCH as u64));
    for (slots, _) in write::split(slots.iter().map(weigh), READ_BYTES) {
        for (slot, bytes) in slots.iter().zip(read::read_unverified(wall, &slots).await?) {
            match bytes {
                Some(webp) if slot.pack == STAGED => pack.add(slot.tile, slot.at, &webp),
                // The tile was erased after its index row was read.
                None if slot.pack == STAGED => {}
                Some(record) if format::verify_record(slot.tile, &record).is_some() => {
                    pack.copy(slot.tile, slot.at, &record)
                }
                // Read a bad or missing record again, in case the error was transient. Then copy it
                // even if it is damaged: otherwise the old pack and its erased tiles could never be
                // deleted.
                _ => match read::read_unverified(wall, &[*slot]).await?.remove(0) {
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

/// Points the index at `moved`, a subset of the new pack's tiles. `old` holds the tiles' previous
/// index rows, in Z-order.
pub async fn repoint(
    wall: &OpenWall,
    old: &[TileSlot],
    written: &UploadedPack,
    moved: &[TileSlot],
) -> Result<()> {
    let old_pack = |slot: &TileSlot| old[old.partition_point(|old| old.at.z() < slot.at.z())].pack;
    let mut tx = wall.db().write().await?;
    // Lock the pictures first, as erasure does, so that the two cannot deadlock.
    let pictures: HashSet<_> = moved.iter().map(|slot| slot.tile.picture).collect();
    states::lock_rows(&mut tx, pictures).await?;
    let by_z: HashMap<_, _> = moved.iter().map(|slot| (slot.at.z(), slot)).collect();
    let (mut staged, mut dead, mut live) = (Vec::new(), BTreeMap::new(), 0);
    for z in index::move_to_pack(&mut tx, written.id, moved, old_pack).await? {
        let slot = by_z[&z];
        live += u64::from(slot.length);
        match old_pack(slot) {
            STAGED => staged.push(slot.tile),
            pack => *dead.entry(pack).or_default() += u64::from(slot.length),
        }
    }
    staging::remove(&mut tx, &staged).await?;
    table::add_dead_bytes(&mut tx, dead).await?;
    written.add_live_bytes(&mut tx, live).await?;
    tx.commit().await
}
