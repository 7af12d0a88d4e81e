//! Writes a new pack in a crash-safe order: first the `packs` row, then the file, and only then the
//! index rows that point at the file.

use anyhow::{Result, ensure};
use bytes::Bytes;
use tilewall_base::{
    db::{Tx, sql},
    jobs::Lease,
    store::{PackId, pack_file},
};
use tilewall_shared::grid::TilePos;

use super::{
    TileId,
    format::{self, PackBuilder, PackEntry},
    index::{self, TileSlot},
};
use crate::{OpenWall, pictures::counters};

/// A pack whose database row exists but whose file has not been uploaded yet.
pub struct PendingPack {
    id: PackId,
    lease: Lease,
    bytes: Bytes,
    entries: Vec<PackEntry>,
}

/// A durably stored pack that no tile points at yet. Its lease keeps the compactor away from it.
pub struct UploadedPack {
    pub id: PackId,
    lease: Lease,
    /// The index rows that will point at this pack.
    pub slots: Vec<TileSlot>,
}

/// A tile, or a piece of a full picture, that has not been stored yet.
pub struct NewRecord<'a> {
    pub tile: TileId,
    pub at: TilePos,
    pub bytes: &'a [u8],
}

/// Writes new records to as many packs as they need. The caller must then call [`index_records`].
pub async fn write_records(
    wall: &OpenWall,
    mut records: Vec<NewRecord<'_>>,
) -> Result<Vec<UploadedPack>> {
    records.sort_by_cached_key(|record| record.at.z());
    let costs = Vec::from_iter(records.iter().map(|record| format::cost(record.bytes.len())));
    let mut packs = Vec::new();
    for (records, cost) in split(records.into_iter().zip(costs), wall.tuning().pack_bytes()) {
        let mut pack = PackBuilder::new(cost);
        records.into_iter().for_each(|record| pack.add(record.tile, record.at, record.bytes));
        packs.push(begin(wall, pack).await?.upload(wall).await?);
    }
    Ok(packs)
}

/// Points the index at `slots`, which are some or all of the records in the new `packs`.
pub async fn index_records(
    tx: &mut Tx,
    packs: &[&UploadedPack],
    slots: Vec<TileSlot>,
) -> Result<()> {
    let live_bytes = |pack: &&UploadedPack| {
        slots.iter().filter(|slot| slot.pack == pack.id).map(|slot| u64::from(slot.length)).sum()
    };
    let live_bytes: Vec<u64> = packs.iter().map(live_bytes).collect();
    index::insert(tx, slots).await?;
    for (pack, bytes) in packs.iter().zip(live_bytes) {
        pack.add_live_bytes(tx, bytes).await?;
    }
    Ok(())
}

pub(super) fn lease_name(id: PackId) -> String {
    format!("pack/{id}")
}

pub async fn begin(wall: &OpenWall, pack: PackBuilder) -> Result<PendingPack> {
    let (bytes, entries) = pack.finish();
    let id = counters::reserve_pack_id(wall.db()).await?;
    let lease = wall.leases().take(&lease_name(id)).await?;
    // The pack counts as having dead bytes until the index points at every record. If a crash
    // leaves a stray copy of a tile in it and the tile is later erased, the compactor therefore
    // still removes that copy within the erasure deadline.
    let row = sql("INSERT INTO packs VALUES (?, 'writing', ?, 0, NOW_MS / 1000)").bind(id);
    row.bind(record_bytes(&entries)).run(wall.db().writer()).await?;
    Ok(PendingPack { id, lease, bytes, entries })
}

impl PendingPack {
    pub async fn upload(self, wall: &OpenWall) -> Result<UploadedPack> {
        let Self { id, lease, bytes, entries } = self;
        let put = wall.store().put(&pack_file(id), bytes).await;
        if put.is_err() {
            // Delete the partial file: on a full disk, the database needs the space. If the delete
            // fails too, the compactor finds the file through the pack's row.
            _ = wall.store().delete(&pack_file(id)).await;
        }
        put?;
        // If this process stalled, the compactor may have deleted the row before the file existed.
        // Insert it again as dead, so that the file is not orphaned.
        let row = sql("INSERT INTO packs VALUES (?, 'dead', 0, 0, 0) ON CONFLICT DO NOTHING");
        row.bind(id).run(wall.db().writer()).await?;
        Ok(UploadedPack { id, lease, slots: slots(id, entries) })
    }
}

fn record_bytes(entries: &[PackEntry]) -> u64 {
    entries.iter().map(|entry| u64::from(entry.length)).sum()
}

fn slots(pack: PackId, entries: Vec<PackEntry>) -> Vec<TileSlot> {
    let slot = |PackEntry { tile, at, start, length }| TileSlot { at, tile, pack, start, length };
    entries.into_iter().map(slot).collect()
}

/// Indexes a pack restored from a backup. The file must be in the store and hold only live tiles.
pub async fn add_restored(tx: &mut Tx, id: PackId, entries: Vec<PackEntry>) -> Result<()> {
    let bytes = record_bytes(&entries);
    let row = sql("INSERT INTO packs VALUES (?, 'sealed', ?, ?, NULL)").bind(id);
    row.bind(bytes).bind(bytes).run(&mut *tx).await?;
    index::insert(tx, slots(id, entries)).await
}

impl UploadedPack {
    /// Seals the pack and adds `bytes` to its live bytes. Every transaction that points tiles at
    /// the pack must call this, with the total length of those tiles' records.
    pub(super) async fn add_live_bytes(&self, tx: &mut Tx, bytes: u64) -> Result<()> {
        self.lease.confirm(tx).await?;
        let query = sql("UPDATE packs
            SET state = 'sealed',
                live_bytes = live_bytes + ?,
                dead_since = CASE WHEN live_bytes + ? = bytes THEN NULL ELSE dead_since END
            WHERE id = ? AND state <> 'dead'");
        let changed = query.bind(bytes).bind(bytes).bind(self.id).run(tx).await?;
        ensure!(changed == 1, "pack {} was given up while it was being written", self.id);
        Ok(())
    }

    pub async fn release(self) -> Result<()> {
        self.lease.release().await
    }
}

/// Splits `(tile, cost)` pairs, in order, into packs of at most `limit` bytes. Returns each pack's
/// tiles and total cost.
pub fn split<T>(tiles: impl IntoIterator<Item = (T, u64)>, limit: u64) -> Vec<(Vec<T>, u64)> {
    let mut packs: Vec<(Vec<T>, u64)> = Vec::new();
    for (tile, cost) in tiles {
        match packs.last_mut().filter(|(_, total)| format::fits(total + cost, limit)) {
            Some((tiles, total)) => {
                tiles.push(tile);
                *total += cost;
            }
            None => packs.push((vec![tile], cost)),
        }
    }
    packs
}
