//! The `reviewers`, `review_leases` and `review_skips` tables.

use anyhow::Result;
use tilewall_base::db::{self, Db, Query, Tx, sql};
use tilewall_shared::api::PictureId;
use tilewall_wall::pictures::{by_status::UNREVIEWED, duplicates};

use crate::ReviewerId;

/// How long a lease lasts without renewal. The panel renews every few seconds, so this survives a
/// brief outage and still frees a closed tab's sheet soon.
const LEASE_SECONDS: u32 = 45;
/// How long marked pictures stay leased to a reviewer who has switched tabs or gone offline.
const MARK_SECONDS: u32 = 3600;
const SKIP_SECONDS: u32 = 3600;

/// The condition for a picture in the review queue, written so that it is checked row by row.
const AWAITS_REVIEW: &str =
    "(status || '' = 'pending' OR reviewed = 0 AND status || '' IN ('approved', 'placed'))";

db::rows! {
    pub(crate) struct Candidate {
        pub id: PictureId,
        pub digest: i64,
        pub tiles: u64,
    }
}

pub(crate) async fn add_reviewer(
    tx: &mut Tx,
    reviewer: ReviewerId,
    is_present: bool,
) -> Result<()> {
    let query = sql("INSERT INTO reviewers VALUES (?, NOW_MS / 1000 + ?)").bind(reviewer);
    query.bind(if is_present { LEASE_SECONDS } else { 0 }).run(tx).await.map(drop)
}

pub(crate) async fn count_present(tx: &mut Tx) -> Result<u64> {
    sql("SELECT COUNT(*) FROM reviewers WHERE expires_at > NOW_MS / 1000").one(tx).await
}

/// Removes reviewers. The next sheet request by anyone releases their leases.
pub(crate) async fn remove_reviewers(tx: &mut Tx, reviewers: Vec<ReviewerId>) -> Result<()> {
    for reviewer in reviewers {
        sql("DELETE FROM reviewers WHERE id = ?").bind(reviewer).run(&mut *tx).await?;
    }
    Ok(())
}

/// Releases this reviewer's leases, and absent reviewers' leases on unmarked pictures. Returns
/// whether this reviewer was present.
pub(crate) async fn release_leases(tx: &mut Tx, reviewer: ReviewerId) -> Result<bool> {
    let gone = sql("DELETE FROM reviewers WHERE expires_at <= NOW_MS / 1000 - ?");
    gone.bind(MARK_SECONDS).run(&mut *tx).await?;
    let own = sql("DELETE FROM reviewers WHERE id = ? RETURNING expires_at > NOW_MS / 1000");
    let was_present = own.bind(reviewer).first(&mut *tx).await?;
    let ended = sql("DELETE FROM review_leases WHERE NOT EXISTS (SELECT 1 FROM reviewers r
        WHERE r.id = reviewer AND (marked = 1 OR r.expires_at > NOW_MS / 1000))");
    ended.run(tx).await?;
    Ok(was_present == Some(true))
}

pub(crate) async fn record_skips(
    tx: &mut Tx,
    reviewer: ReviewerId,
    pictures: Vec<PictureId>,
) -> Result<()> {
    for picture in pictures {
        let query = sql("INSERT INTO review_skips VALUES (?, ?, NOW_MS / 1000 + ?)
            ON CONFLICT (reviewer, picture) DO UPDATE SET expires_at = excluded.expires_at");
        query.bind(reviewer).bind(picture).bind(SKIP_SECONDS).run(&mut *tx).await?;
    }
    Ok(())
}

pub(crate) async fn insert_leases(
    tx: &mut Tx,
    reviewer: ReviewerId,
    ids: &[PictureId],
    marked: &[PictureId],
) -> Result<()> {
    let rows = ids.iter().map(|id| [(*id).into(), reviewer.into(), marked.contains(id).into()]);
    db::insert(tx, "INSERT INTO review_leases", rows.collect()).await
}

/// Releases the newest unmarked pictures that reviewers hold beyond their share. Runs only when a
/// reviewer arrives, so that sheets do not keep shrinking.
pub(crate) async fn release_excess_leases(tx: &mut Tx, share: usize) -> Result<()> {
    let query = sql("DELETE FROM review_leases WHERE marked = 0 AND picture IN (
        SELECT picture FROM (
            SELECT picture, ROW_NUMBER() OVER (PARTITION BY reviewer ORDER BY marked DESC, picture) AS place
            FROM review_leases l
            WHERE (SELECT");
    let query = query.push(AWAITS_REVIEW).push("FROM pictures WHERE id = l.picture)");
    query.push(") AS ranked WHERE place > ?)").bind(share).run(tx).await.map(drop)
}

/// Returns the pictures among `ids` that await review, each with whether it is leased.
pub(crate) async fn pending_among(
    tx: &mut Tx,
    ids: &[PictureId],
) -> Result<Vec<(PictureId, bool)>> {
    let query = sql("SELECT id, EXISTS (SELECT 1 FROM review_leases WHERE picture = p.id)
        FROM pictures p WHERE");
    query.push(AWAITS_REVIEW).push("AND id IN").list(ids.iter().copied()).all(tx).await
}

/// Starts a query for the pictures that nobody has leased and that `reviewer` has not skipped.
fn select_free(reviewer: ReviewerId) -> Query {
    let query = sql("SELECT id, digest, width * height FROM pictures p
        WHERE NOT EXISTS (SELECT 1 FROM review_leases WHERE picture = p.id)
        AND NOT EXISTS (SELECT 1 FROM review_skips WHERE reviewer = ? AND picture = p.id)");
    query.bind(reviewer)
}

pub(crate) async fn oldest_free(
    tx: &mut Tx,
    reviewer: ReviewerId,
    limit: usize,
) -> Result<Vec<Candidate>> {
    let query = select_free(reviewer).push("AND status = 'pending' ORDER BY id LIMIT ?");
    query.bind(limit).all(tx).await
}

/// Returns the oldest free pictures that are already shown.
pub(crate) async fn oldest_free_unreviewed(
    tx: &mut Tx,
    reviewer: ReviewerId,
    limit: usize,
) -> Result<Vec<Candidate>> {
    let query = select_free(reviewer).push("AND").push(UNREVIEWED).push("ORDER BY id LIMIT ?");
    query.bind(limit).all(tx).await
}

/// Returns the free exact duplicates of `oldest` that come later in the review queue.
pub(crate) async fn free_duplicates(
    tx: &mut Tx,
    reviewer: ReviewerId,
    oldest: &[Candidate],
    limit: usize,
) -> Result<Vec<Candidate>> {
    let Some(newest) = oldest.last().map(|candidate| candidate.id) else { return Ok(Vec::new()) };
    let eras = duplicates::eras_from(&mut *tx, newest).await?;
    let digests = Vec::from_iter(oldest.iter().map(|candidate| candidate.digest));
    let query = duplicates::push_digest_filter(select_free(reviewer).push("AND"), eras, digests);
    let query = query.push("AND id + 0 > ? AND status || '' = 'pending' LIMIT ?");
    query.bind(newest).bind(limit).all(tx).await
}

pub(crate) async fn expire_skips(db: &Db) -> Result<()> {
    let query = sql("DELETE FROM review_skips WHERE expires_at <= CERTAIN_MS / 1000");
    query.run(db.writer()).await.map(drop)
}
