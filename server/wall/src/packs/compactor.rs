//! The job that removes erased tiles from the store. It picks the packs to rewrite, copies their
//! live tiles into new packs, and only then deletes the old files.

use std::time::Duration;

use anyhow::{Result, anyhow};
use tilewall_base::{
    clock,
    jobs::{Job, Outcome},
    store::{PackId, pack_file, parse_pack_id},
};

use super::{
    format, index, packer, rewrite,
    table::{self, SealedPack},
    write,
};
use crate::OpenWall;

const LEASE: &str = "compactor";
/// While any lease with this name prefix is held (by a backup, for example), no pack is deleted.
pub const PIN_LEASE_PREFIX: &str = "pin/";

/// How long a pack may keep dead bytes. Erasure is promised within 24 hours; the other 12 are a
/// margin for failures and backups.
const MAX_DEAD_SECONDS: i64 = 12 * 3600;
const MAX_DEAD_PERCENT: u64 = 30;
/// Packs are merged in tiers: those with under a sixteenth of a full pack's live bytes, and then
/// those with under a half. So a few new bytes do not cause a large pack to be rewritten.
const TIER_DIVISORS: [u64; 2] = [16, 2];
/// The background job merges a tier once it has this many packs.
const MIN_PACKS_TO_MERGE: usize = 8;

pub struct Compactor;

impl Job<OpenWall> for Compactor {
    const NAME: &str = "compactor";
    const INTERVAL: Duration = Duration::from_secs(60);

    async fn run(&self, wall: &OpenWall) -> Result<Outcome> {
        let cutoff = clock::now(wall.db()).await? - MAX_DEAD_SECONDS;
        let groups = plan(wall, cutoff, MIN_PACKS_TO_MERGE).await?;
        if groups.is_empty() && !table::any_without_live_bytes(wall.db()).await? {
            return Ok(Outcome::Idle);
        }
        let Some(lease) = wall.leases().try_take(LEASE).await? else { return Ok(Outcome::Idle) };
        rewrite_groups(wall, groups, &|_, _| {}).await?;
        lease.release().await?;
        Ok(Outcome::Idle)
    }
}

/// Packs all placed tiles, then compacts until no file in the store holds a tile that was erased
/// before the call. `progress` is called with the number of packs done and the total.
pub async fn compact(wall: &OpenWall, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<()> {
    let (lease, packing) =
        (wall.leases().take(LEASE).await?, wall.leases().take(packer::LEASE).await?);
    // The cutoff is no earlier than any pack's `dead_since`, in case the clock has been set back.
    let start = table::latest_dead_since(wall.db()).await?;
    let start = start.max(clock::now(wall.db()).await?);
    // Delete first, because that may free the disk space that the later steps need.
    delete_unused(wall).await?;
    delete_old_versions(wall).await?;
    packer::flush(wall).await?;
    packing.release().await?;
    loop {
        rewrite_groups(wall, plan(wall, start, 2).await?, progress).await?;
        // Any remaining pack is leased by an import, a backup, or a process that has just died.
        if !table::any_due(wall.db(), start).await? {
            return lease.release().await;
        }
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}

/// Picks the packs worth rewriting, in groups whose live tiles fill about one new pack.
async fn plan(wall: &OpenWall, cutoff: i64, min_to_merge: usize) -> Result<Vec<Vec<PackId>>> {
    let limit = wall.tuning().pack_bytes();
    let packs = table::sealed_with_live_bytes(wall.db()).await?;
    let tier = |pack: &SealedPack| {
        TIER_DIVISORS.iter().position(|divisor| pack.live_bytes < limit / divisor)
    };
    let merges =
        [0, 1].map(|it| packs.iter().filter(|pack| tier(pack) == Some(it)).count() >= min_to_merge);
    let chosen = packs.iter().filter(|pack| {
        pack.live_bytes * 100 < pack.bytes * (100 - MAX_DEAD_PERCENT)
            || pack.dead_since.is_some_and(|since| since <= cutoff)
            || tier(pack).is_some_and(|tier| merges[tier])
    });
    let groups = write::split(chosen.map(|pack| (pack.id, pack.live_bytes)), limit);
    Ok(groups.into_iter().map(|(ids, _)| ids).collect())
}

/// Rewrites each group and deletes the old packs. A group that fails does not stop the others; the
/// first error is returned at the end.
async fn rewrite_groups(
    wall: &OpenWall,
    groups: Vec<Vec<PackId>>,
    progress: &(dyn Fn(usize, usize) + Sync),
) -> Result<()> {
    delete_unused(wall).await?;
    let (total, mut done, mut outcome) = (groups.iter().map(Vec::len).sum(), 0, Ok(()));
    for group in groups {
        outcome = outcome.and(rewrite_group(wall, &group).await);
        delete_unused(wall).await?;
        done += group.len();
        progress(done, total);
    }
    outcome
}

async fn rewrite_group(wall: &OpenWall, packs: &[PackId]) -> Result<()> {
    let (mut slots, mut leases, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
    for &pack in packs {
        // Skip a leased pack: its writer may still be pointing tiles at it.
        let Some(lease) = wall.leases().try_take(write::lease_name(pack)).await? else { continue };
        let live = index::live_slots(wall.db(), pack).await?;
        let needed = live.iter().map(|slot| slot.range().end).max().unwrap_or(0);
        if wall.store().length(&pack_file(pack)).await?.unwrap_or(0) < needed {
            outcome = Err(anyhow!(
                "{} is missing or cut off; `tilewall verify` names its pictures",
                pack_file(pack)
            ));
        } else {
            slots.extend(live);
        }
        leases.push(lease);
    }
    slots.sort_by_cached_key(|slot| slot.at.z());
    let costs = slots.into_iter().map(|slot| (slot, format::cost(slot.length as usize)));
    rewrite::write_packs(wall, write::split(costs, wall.tuning().pack_bytes())).await?;
    for lease in leases {
        lease.release().await?;
    }
    outcome
}

/// Deletes the packs that no tile points at: rewritten, fully erased or half-written ones.
pub async fn delete_unused(wall: &OpenWall) -> Result<()> {
    mark_unused_dead(wall).await?;
    let dead = table::dead_ids(wall.db()).await?;
    // A backup that pins packs after this check cannot need these packs, which were already dead.
    if dead.is_empty() || wall.leases().any_held(PIN_LEASE_PREFIX).await? {
        return Ok(());
    }
    for id in dead {
        wall.store().delete(&pack_file(id)).await?;
        table::delete(wall.db(), id).await?;
    }
    Ok(())
}

/// The job that permanently deletes packs that a versioned bucket keeps behind a delete marker. A
/// pack that still has a row is skipped, because its old version may be the only way to recover it.
pub(crate) struct OldVersionCleaner;

impl Job<OpenWall> for OldVersionCleaner {
    const NAME: &str = "old versions";
    const INTERVAL: Duration = Duration::from_hours(6);

    async fn run(&self, wall: &OpenWall) -> Result<Outcome> {
        delete_old_versions(wall).await.map(|()| Outcome::Idle)
    }
}

async fn delete_old_versions(wall: &OpenWall) -> Result<()> {
    for id in wall.store().list_soft_deleted().await?.iter().filter_map(|file| parse_pack_id(file))
    {
        if !table::exists(wall.db(), id).await? {
            wall.store().delete(&pack_file(id)).await?;
        }
    }
    Ok(())
}

/// Marks every pack that has no index rows as dead. No tile can point at a dead pack again.
pub async fn mark_unused_dead(wall: &OpenWall) -> Result<()> {
    for id in table::unused_ids(wall.db()).await? {
        let Some(lease) = wall.leases().try_take(write::lease_name(id)).await? else { continue };
        let mut tx = wall.db().write().await?;
        lease.finish(&mut tx).await?;
        table::mark_dead_if_unused(&mut tx, id).await?;
        tx.commit().await?;
    }
    Ok(())
}
