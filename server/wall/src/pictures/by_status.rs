//! Finds and counts pictures by status.

use std::ops::Range;

use anyhow::Result;
use tilewall_base::db::{Db, Executor, Query, Tx, sql};
use tilewall_shared::api::PictureId;

use super::states::PictureLocation;

/// SQL for the ids of the pictures that are on their way to the wall.
pub(crate) const PENDING_OR_APPROVED: &str = "SELECT id FROM pictures WHERE status = 'pending'
    UNION ALL SELECT id FROM pictures WHERE status = 'approved'";

/// The SQL condition for a picture that is shown, or about to be, without having been reviewed. It
/// is that of the index `pictures_unreviewed`.
pub const UNREVIEWED: &str = "reviewed = 0 AND status IN ('approved', 'placed')";

pub async fn count_unreviewed<'a>(on: impl Into<Executor<'a>>) -> Result<u64> {
    sql("SELECT COUNT(*) FROM pictures WHERE").push(UNREVIEWED).one(on).await
}

/// Returns the unreviewed pictures that wait for a place, oldest first, each with its digest.
pub(crate) async fn unreviewed_approved_within(
    db: &Db,
    ids: Range<i64>,
) -> Result<Vec<(PictureId, i64)>> {
    let query = sql("SELECT id, digest FROM pictures
        WHERE status = 'approved' AND reviewed = 0 AND id >= ? AND id < ? ORDER BY id");
    query.bind(ids.start).bind(ids.end).all(db).await
}

pub(crate) async fn pending_or_approved(tx: &mut Tx) -> Result<Vec<PictureId>> {
    sql(PENDING_OR_APPROVED).all(tx).await
}

pub(crate) async fn pending(tx: &mut Tx) -> Result<Vec<PictureId>> {
    sql("SELECT id FROM pictures WHERE status = 'pending'").all(tx).await
}

/// Returns how many seconds the oldest pending picture has waited, or 0 if there is none.
pub async fn longest_wait(db: &Db) -> Result<u64> {
    let query = sql("SELECT NOW_MS / 1000 - created_at FROM pictures
        WHERE status = 'pending' ORDER BY id LIMIT 1");
    Ok(query.first::<i64>(db).await?.map_or(0, |seconds| seconds.max(0) as u64))
}

/// Counts up to `limit` pending pictures, and returns when the oldest was sent, in milliseconds.
pub async fn review_backlog(db: &Db, limit: u64) -> Result<(u64, Option<i64>)> {
    let query = sql("SELECT COUNT(*), MIN(since_ms) FROM (SELECT created_at * 1000 AS since_ms
        FROM pictures WHERE status = 'pending' ORDER BY id LIMIT ?) AS queue");
    query.bind(limit).one(db).await
}

/// Counts up to `limit` approved pictures, and returns the earliest approval, in milliseconds.
pub async fn placement_backlog(db: &Db, limit: u64) -> Result<(u64, Option<i64>)> {
    let query = sql("SELECT COUNT(*), MIN(since_ms) FROM (
        SELECT COALESCE(decided_at, created_at) * 1000 AS since_ms
        FROM pictures WHERE status = 'approved' ORDER BY id LIMIT ?) AS queue");
    query.bind(limit).one(db).await
}

pub(crate) async fn count_approved_up_to(db: &Db, limit: u32) -> Result<u32> {
    let query = sql("SELECT COUNT(*) FROM
        (SELECT 1 FROM pictures WHERE status = 'approved' LIMIT ?) AS queue");
    query.bind(limit).one(db).await
}

pub(crate) async fn first_approved_from(db: &Db, id: i64) -> Result<Option<i64>> {
    let query =
        sql("SELECT id FROM pictures WHERE status = 'approved' AND id >= ? ORDER BY id LIMIT 1");
    query.bind(id).first(db).await
}

pub(crate) async fn approved_within(db: &Db, ids: Range<i64>) -> Result<Vec<PictureLocation>> {
    let query = sql("SELECT id, width, height, x, y FROM pictures
        WHERE status = 'approved' AND id >= ? AND id < ? ORDER BY id");
    query.bind(ids.start).bind(ids.end).all(db).await
}

fn select_refused(min_age_seconds: u32) -> Query {
    let query = sql("SELECT id FROM pictures
        WHERE status IN ('rejected', 'removed') AND decided_at <= CERTAIN_MS / 1000 - ?");
    query.bind(min_age_seconds)
}

/// Returns the pictures that were rejected or removed at least `seconds` ago, oldest first.
pub(crate) async fn refused_for(db: &Db, seconds: u32, limit: usize) -> Result<Vec<PictureId>> {
    select_refused(seconds).push("ORDER BY decided_at LIMIT ?").bind(limit).all(db).await
}

/// Locks and returns the pictures among `ids` that [`refused_for`] would still find.
pub(crate) async fn lock_refused_for(
    tx: &mut Tx,
    seconds: u32,
    ids: Vec<PictureId>,
) -> Result<Vec<PictureId>> {
    select_refused(seconds).push("AND id IN").list(ids).push("ORDER BY id FOR UPDATE").all(tx).await
}

pub async fn quarantined_page(db: &Db, before: i64) -> Result<Vec<PictureId>> {
    sql("SELECT id FROM pictures WHERE status = 'quarantined' AND").page("id", before).all(db).await
}

pub async fn count_quarantined(db: &Db) -> Result<u64> {
    sql("SELECT COUNT(*) FROM pictures WHERE status = 'quarantined'").one(db).await
}

pub async fn count_quarantined_up_to(db: &Db, limit: usize) -> Result<u64> {
    let query = sql("SELECT COUNT(*) FROM
        (SELECT 1 FROM pictures WHERE status = 'quarantined' LIMIT ?) AS counted");
    query.bind(limit).one(db).await
}

/// Counts the pictures that are not erased. Scans the whole table.
pub async fn count_unerased(tx: &mut Tx) -> Result<u64> {
    sql("SELECT COUNT(*) FROM pictures WHERE status <> 'erased'").one(tx).await
}
