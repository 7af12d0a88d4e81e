//! The `likenesses` table: each picture's sketch, and the first picture of its group of
//! near-duplicates.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use tilewall_base::db::{self, BATCH, Db, Tx, sql};
use tilewall_pixels::Sketches;
use tilewall_shared::{api::PictureId, status::Status};

use crate::pictures::by_status::PENDING_OR_APPROVED;

db::rows! {
    pub(crate) struct SketchedPicture {
        pub id: PictureId,
        pub sketch: Sketches,
    }
}

/// Returns the id, status and digest of each of `pictures` that has no row and is not erased.
pub(crate) async fn unsketched(
    db: &Db,
    pictures: &BTreeSet<PictureId>,
) -> Result<Vec<(PictureId, Status, i64)>> {
    let query = sql("SELECT id, status, digest FROM pictures p
        WHERE status <> 'erased' AND NOT EXISTS (SELECT 1 FROM likenesses WHERE picture = p.id) AND id IN");
    query.list(pictures.iter().copied()).push("ORDER BY id").all(db).await
}

/// Inserts a row for each of `pictures`, even one without a sketch, to mark it as compared.
pub(crate) async fn insert(
    tx: &mut Tx,
    pictures: &[PictureId],
    sketches: &HashMap<PictureId, Sketches>,
    groups: &HashMap<PictureId, PictureId>,
) -> Result<()> {
    let row = |id: &PictureId| {
        [(*id).into(), sketches.get(id).cloned().into(), groups.get(id).copied().into()]
    };
    db::insert(tx, "INSERT INTO likenesses", pictures.iter().map(row).collect()).await
}

pub(crate) async fn pending_or_approved(db: &Db) -> Result<Vec<SketchedPicture>> {
    let query =
        sql("SELECT picture, sketch FROM likenesses WHERE sketch IS NOT NULL AND picture IN (");
    query.push(PENDING_OR_APPROVED).push(")").all(db).await
}

pub(crate) async fn after(
    db: &Db,
    picture: PictureId,
    limit: usize,
) -> Result<Vec<SketchedPicture>> {
    let query = sql("SELECT picture, sketch FROM likenesses
        WHERE picture > ? AND sketch IS NOT NULL ORDER BY picture LIMIT ?");
    query.bind(picture).bind(limit).all(db).await
}

/// Returns the `count` pending pictures before `picture`, leaving out near-duplicates of others.
pub(crate) async fn pending_before(
    db: &Db,
    picture: PictureId,
    count: usize,
) -> Result<Vec<SketchedPicture>> {
    let query = sql("SELECT picture, sketch FROM likenesses
        WHERE sketch IS NOT NULL AND like_picture IS NULL AND picture IN
            (SELECT id FROM pictures WHERE status = 'pending' AND id < ? ORDER BY id DESC LIMIT ?)
        ORDER BY picture");
    query.bind(picture).bind(count).all(db).await
}

/// Maps each of up to [`BATCH`] pictures to the earlier pending picture that it is a near-duplicate
/// of, if there is one.
pub async fn duplicate_groups(
    db: &Db,
    pictures: &[PictureId],
) -> Result<HashMap<PictureId, PictureId>> {
    let query = sql("SELECT picture, like_picture FROM likenesses
        WHERE like_picture IS NOT NULL AND picture IN");
    Ok(query.list(pictures.iter().copied()).all(db).await?.into_iter().collect())
}

pub(crate) async fn remove(tx: &mut Tx, pictures: &[PictureId]) -> Result<()> {
    for pictures in pictures.chunks(BATCH) {
        let query = sql("DELETE FROM likenesses WHERE picture IN").list(pictures.iter().copied());
        query.run(&mut *tx).await?;
    }
    Ok(())
}

pub(crate) async fn clear(tx: &mut Tx) -> Result<()> {
    sql("DELETE FROM likenesses").run(tx).await.map(drop)
}
