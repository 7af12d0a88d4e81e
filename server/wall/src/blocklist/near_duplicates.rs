//! The `resemblances` table: pictures that were found to be near-duplicates of blocked pictures.

use std::collections::HashSet;

use anyhow::Result;
use tilewall_base::db::{BATCH, Db, Tx, sql};
use tilewall_pixels::Closeness;
use tilewall_shared::api::{BlocklistId, PictureId};

/// A picture, the blocklist entry of which it is a near-duplicate, and how closely it matches.
pub(crate) type NearDuplicateMatch = (PictureId, BlocklistId, Closeness);

/// Stores matches, skipping any whose picture was erased or whose blocklist entry was deleted since
/// the comparison. The caller must have locked the pictures.
pub(crate) async fn record(tx: &mut Tx, found: &[NearDuplicateMatch]) -> Result<()> {
    for &(picture, block, closeness) in found {
        let query = sql("INSERT INTO resemblances (picture, block, excused, loose)
            SELECT p.id, b.id, 0, ? FROM pictures p, blocklist b
            WHERE p.id = ? AND b.id = ? AND p.status <> 'erased' AND p.id <> b.picture
            ON CONFLICT DO NOTHING");
        query.bind(closeness == Closeness::Loose).bind(picture).bind(block).run(&mut *tx).await?;
    }
    Ok(())
}

/// Sets whether the pictures may be on the wall despite the matches known so far. Returns the
/// number of matches changed.
pub async fn set_excused(tx: &mut Tx, pictures: &[PictureId], excused: bool) -> Result<u64> {
    let mut changed = 0;
    for pictures in pictures.chunks(BATCH) {
        let query = sql("UPDATE resemblances SET excused = ? WHERE excused <> ? AND picture IN");
        let query = query.bind(excused).bind(excused).list(pictures.iter().copied());
        changed += query.run(&mut *tx).await?;
    }
    Ok(changed)
}

/// Returns which of up to [`BATCH`] pictures match a blocklist entry in force, excused or not.
pub async fn matched_among(db: &Db, pictures: &[PictureId]) -> Result<HashSet<PictureId>> {
    let query = sql("SELECT r.picture FROM resemblances r JOIN blocklist b ON b.id = r.block
        WHERE b.in_force = 1 AND r.picture IN");
    Ok(query.list(pictures.iter().copied()).all::<PictureId>(db).await?.into_iter().collect())
}

/// Returns the oldest placed pictures with an unexcused close match to a blocklist entry in force.
pub async fn placed_unexcused(db: &Db, limit: usize) -> Result<Vec<PictureId>> {
    let query = sql("SELECT DISTINCT r.picture FROM resemblances r
        WHERE r.excused = 0 AND r.loose = 0
            AND (SELECT in_force FROM blocklist WHERE id = r.block) = 1
            AND (SELECT status FROM pictures WHERE id = r.picture) = 'placed'
        ORDER BY r.picture LIMIT ?");
    query.bind(limit).all(db).await
}
