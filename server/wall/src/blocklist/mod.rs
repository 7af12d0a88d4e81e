//! The blocklist. An entry keeps a digest of the picture's pixels, to refuse exact duplicates, and
//! a thumbnail, to find near-duplicates. Neither is ever served, and both survive erasure.
//!
//! Adding an entry needs only the database. A job in `derived` makes the thumbnail afterwards, and
//! placement pauses until that job has compared it with the review queue: see [`verdicts`].

pub(crate) mod index;
pub mod near_duplicates;
pub mod screening;
mod verdict;

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use tilewall_base::db::{self, BATCH, Db, Executor, Tx, sql};
use tilewall_shared::api::{BlocklistId, EntryId, PictureId};

pub use verdict::{BlocklistVerdict, verdicts};

db::rows! {
    #[derive(Clone)]
    pub struct BlocklistRow {
        pub id: BlocklistId,
        pub digest: i64,
        pub actor: String,
        pub in_force: bool,
    }
}

pub async fn is_empty<'a>(on: impl Into<Executor<'a>>) -> Result<bool> {
    sql("SELECT NOT EXISTS (SELECT 1 FROM blocklist WHERE in_force = 1)").one(on).await
}

pub async fn blocked_digests<'a>(
    on: impl Into<Executor<'a>>,
    digests: &[i64],
) -> Result<HashSet<i64>> {
    let (mut on, mut blocked) = (on.into(), HashSet::new());
    for digests in digests.chunks(BATCH) {
        let query = sql("SELECT digest FROM blocklist WHERE in_force = 1 AND digest IN");
        blocked.extend(query.list(digests.iter().copied()).all::<i64>(on.reborrow()).await?);
    }
    Ok(blocked)
}

pub async fn entries_in_force(tx: &mut Tx, digests: &[i64]) -> Result<Vec<BlocklistRow>> {
    let mut blocks = Vec::new();
    for digests in Vec::from_iter(HashSet::<i64>::from_iter(digests.iter().copied())).chunks(BATCH)
    {
        let query = sql(
            "SELECT id, digest, actor, in_force FROM blocklist WHERE in_force = 1 AND digest IN",
        );
        blocks.extend(query.list(digests.iter().copied()).all::<BlocklistRow>(&mut *tx).await?);
    }
    Ok(blocks)
}

/// Blocks up to [`BATCH`] pictures, taking the actor, reason and time from the audit log `entry`.
pub async fn add(tx: &mut Tx, entry: EntryId, pictures: &[PictureId]) -> Result<()> {
    let query = sql("INSERT INTO blocklist (picture, digest, in_force, actor, reason, created_at)
        SELECT p.id, p.digest, 1, l.actor, l.note, l.at
        FROM pictures p, audit_log l
        WHERE l.id = ? AND p.id IN");
    let added = query.bind(entry).list(pictures.iter().copied()).push("RETURNING id");
    let added: Vec<BlocklistId> = added.all(&mut *tx).await?;
    record(tx, entry, &added, true).await
}

/// Adds a blocklist entry for each quarantined picture that has none of its own, such as one that
/// was quarantined only as a duplicate. Call this before erasing up to [`BATCH`] pictures.
pub async fn block_quarantined(tx: &mut Tx, entry: EntryId, pictures: &[PictureId]) -> Result<()> {
    let query = sql("SELECT id FROM pictures p WHERE status || '' = 'quarantined'
        AND NOT EXISTS (SELECT 1 FROM blocklist WHERE picture = p.id AND in_force = 1) AND id IN");
    let lacking: Vec<PictureId> = query.list(pictures.iter().copied()).all(&mut *tx).await?;
    add(tx, entry, &lacking).await
}

/// Returns the blocklist entries that the audit log `entries` changed, oldest change first, each
/// with `in_force` as that change left it. Entries of erased pictures are left out: erasure cannot
/// be undone, so only [`lift`] removes them.
pub async fn changed_by(
    tx: &mut Tx,
    entries: &BTreeSet<EntryId>,
) -> Result<Vec<(EntryId, BlocklistRow)>> {
    let mut changes = Vec::new();
    for entries in Vec::from_iter(entries.iter().copied()).chunks(BATCH) {
        let query = sql("SELECT c.entry, b.id, b.digest, b.actor, c.in_force
            FROM blocklist_changes c JOIN blocklist b ON b.id = c.block
            WHERE (SELECT status FROM pictures WHERE id = b.picture) <> 'erased' AND c.entry IN");
        let query = query.list(entries.iter().copied()).push("ORDER BY c.entry");
        changes.extend(query.all::<(EntryId, BlocklistRow)>(&mut *tx).await?);
    }
    Ok(changes)
}

/// Enables or disables blocklist entries, and records each change under the audit log `entry`.
pub async fn set_in_force(
    tx: &mut Tx,
    entry: EntryId,
    blocks: &[BlocklistId],
    in_force: bool,
) -> Result<()> {
    for blocks in blocks.chunks(BATCH) {
        let query = sql("UPDATE blocklist SET in_force = ? WHERE in_force <> ? AND id IN");
        let query = query.bind(in_force).bind(in_force).list(blocks.iter().copied());
        let changed: Vec<BlocklistId> = query.push("RETURNING id").all(&mut *tx).await?;
        record(tx, entry, &changed, in_force).await?;
    }
    Ok(())
}

async fn record(tx: &mut Tx, entry: EntryId, blocks: &[BlocklistId], in_force: bool) -> Result<()> {
    let rows = blocks.iter().map(|&block| [entry.into(), block.into(), in_force.into()]);
    db::insert(tx, "INSERT INTO blocklist_changes", rows.collect()).await
}

/// Permanently deletes a blocklist entry and all others with its digest. Returns their pictures.
pub async fn lift(tx: &mut Tx, id: BlocklistId) -> Result<Vec<PictureId>> {
    let query = sql("SELECT id, picture FROM blocklist
        WHERE digest = (SELECT digest FROM blocklist WHERE id = ? AND in_force = 1)");
    let found: Vec<(BlocklistId, PictureId)> = query.bind(id).all(&mut *tx).await?;
    let (blocks, mut pictures): (Vec<_>, Vec<_>) = found.into_iter().unzip();
    delete(tx, &blocks).await?;
    pictures.sort_unstable();
    pictures.dedup();
    Ok(pictures)
}

/// Deletes erased pictures' near-duplicate matches and their entries that are not in force.
pub(crate) async fn erase(tx: &mut Tx, pictures: &[PictureId]) -> Result<()> {
    let ids = || pictures.iter().copied();
    sql("DELETE FROM resemblances WHERE picture IN").list(ids()).run(&mut *tx).await?;
    let undone = sql("SELECT id FROM blocklist WHERE in_force = 0 AND picture IN").list(ids());
    let undone = undone.all(&mut *tx).await?;
    delete(tx, &undone).await
}

async fn delete(tx: &mut Tx, blocks: &[BlocklistId]) -> Result<()> {
    for blocks in blocks.chunks(BATCH) {
        for statement in [
            "DELETE FROM resemblances WHERE block IN",
            "DELETE FROM blocklist_changes WHERE block IN",
            "DELETE FROM blocklist WHERE id IN",
        ] {
            sql(statement).list(blocks.iter().copied()).run(&mut *tx).await?;
        }
    }
    Ok(())
}

db::rows! {
    /// A blocklist entry as the panel lists it.
    pub struct ListedEntry {
        pub id: BlocklistId,
        pub at: i64,
        pub moderator: String,
        pub reason: Option<String>,
        pub picture: PictureId,
    }
}

pub async fn page(db: &Db, before: i64) -> Result<Vec<ListedEntry>> {
    let query =
        sql("SELECT id, created_at, actor, reason, picture FROM blocklist WHERE in_force = 1 AND");
    query.page("id", before).all(db).await
}
