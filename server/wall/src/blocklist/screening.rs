//! Tracks the near-duplicate search for each blocklist entry. An entry is `new` until it has been
//! compared with the review queue, `sweeping` while all other pictures are scanned, and then
//! `done`.

use anyhow::Result;
use tilewall_base::db::{self, BATCH, Db, Executor, Tx, sql};
use tilewall_pixels::{Fingerprints, Sketches};
use tilewall_shared::api::{BlocklistId, PictureId};

db::rows! {
    /// A blocklist entry that has not been compared with the review queue yet.
    pub(crate) struct UnscreenedEntry {
        pub id: BlocklistId,
        pub picture: PictureId,
        pub thumbnail: Option<Fingerprints>,
    }
}

/// A blocklist entry and the fingerprints of its picture.
pub(crate) type EntryThumbnail = (BlocklistId, Fingerprints);

pub(crate) async fn has_unscreened<'a>(on: impl Into<Executor<'a>>) -> Result<bool> {
    let query =
        sql("SELECT EXISTS (SELECT 1 FROM blocklist WHERE screening = 'new' AND in_force = 1)");
    query.one(on).await
}

/// Whether any of the pictures has a `new` entry, whose thumbnail may still need its pixels.
pub(crate) async fn needs_pixels(db: &Db, pictures: &[PictureId]) -> Result<bool> {
    let query = sql("SELECT id FROM blocklist WHERE screening = 'new' AND picture IN");
    let query = query.list(pictures.iter().copied()).push("LIMIT 1");
    Ok(query.first::<BlocklistId>(db).await?.is_some())
}

pub(crate) async fn is_unfinished(db: &Db) -> Result<bool> {
    sql("SELECT EXISTS (SELECT 1 FROM blocklist WHERE screening IN ('new', 'sweeping'))")
        .one(db)
        .await
}

pub(crate) async fn unscreened_entries(db: &Db) -> Result<Vec<UnscreenedEntry>> {
    let query = sql("SELECT id, picture, thumbnail FROM blocklist WHERE screening = 'new' LIMIT ?");
    query.bind(BATCH).all(db).await
}

pub(crate) async fn save_thumbnail(
    tx: &mut Tx,
    block: BlocklistId,
    thumbnail: &Fingerprints,
) -> Result<()> {
    let query = sql("UPDATE blocklist SET thumbnail = ? WHERE id = ?");
    query.bind(thumbnail.clone()).bind(block).run(tx).await.map(drop)
}

/// Records that an entry has been compared with the review queue, and starts its scan of the wall.
/// An entry without a sketch matches only exact duplicates, so it needs no scan.
pub(crate) async fn start_scan(
    tx: &mut Tx,
    block: BlocklistId,
    sketch: Option<Sketches>,
) -> Result<()> {
    let query =
        sql("UPDATE blocklist SET screening = ?, swept_through = 0, sketch = ? WHERE id = ?");
    let screening = if sketch.is_some() { "sweeping" } else { "done" };
    query.bind(screening).bind(sketch).bind(block).run(tx).await.map(drop)
}

/// Returns the last picture id that the most advanced scan has reached, and the entries in that
/// scan. Entries that are still waiting all start together once it finishes.
pub(crate) async fn current_scan(db: &Db) -> Result<Option<(PictureId, Vec<EntryThumbnail>)>> {
    let furthest = sql("SELECT MAX(swept_through) FROM blocklist WHERE screening = 'sweeping'");
    let Some(through): Option<PictureId> = furthest.one(db).await? else { return Ok(None) };
    let query = sql(
        "SELECT id, thumbnail FROM blocklist WHERE screening = 'sweeping' AND swept_through = ?",
    );
    Ok(Some((through, query.bind(through).all(db).await?)))
}

/// Records that the entries' scan has reached `through`, or has finished if `through` is `None`.
pub(crate) async fn advance_scan(
    tx: &mut Tx,
    blocks: &[BlocklistId],
    through: Option<PictureId>,
) -> Result<()> {
    for blocks in blocks.chunks(BATCH) {
        let query = match through {
            Some(picture) => sql("UPDATE blocklist SET swept_through = ?").bind(picture),
            None => sql("UPDATE blocklist SET screening = 'done'"),
        };
        query.push("WHERE id IN").list(blocks.iter().copied()).run(&mut *tx).await?;
    }
    Ok(())
}

/// Returns the id and digest of the newest entry that new pictures must be compared with.
pub(super) async fn newest_screened(db: &Db) -> Result<Option<(BlocklistId, i64)>> {
    let query =
        sql("SELECT id, digest FROM blocklist WHERE sketch IS NOT NULL ORDER BY id DESC LIMIT 1");
    query.first(db).await
}

/// Returns the entries that new pictures must be compared with. Disabled entries are included so
/// that re-enabling one needs no new search.
pub(super) async fn screened_thumbnails(db: &Db) -> Result<Vec<EntryThumbnail>> {
    sql("SELECT id, thumbnail FROM blocklist WHERE sketch IS NOT NULL").all(db).await
}

pub async fn thumbnails_in_force(db: &Db) -> Result<Vec<Fingerprints>> {
    let query = sql("SELECT thumbnail FROM blocklist WHERE in_force = 1 AND thumbnail IS NOT NULL");
    query.all(db).await
}

/// Resets every entry to `new`. Called when the algorithm that computes sketches changes.
pub(crate) async fn reset_all(tx: &mut Tx) -> Result<()> {
    sql("UPDATE blocklist SET screening = 'new', sketch = NULL").run(tx).await.map(drop)
}
