//! Pages of pictures for moderators, newest first. Only admins are given quarantined ones.

use anyhow::Result;
use tilewall_shared::api::{
    Picture, PictureId,
    moderation::{PAGE, Trace},
};

use super::{Staff, audit, sender};
use crate::{
    db::{BATCH, Db, sql},
    pictures::{self, Record},
};

/// Oldest first.
pub(super) async fn load(db: &Db, staff: &Staff, ids: &[PictureId]) -> Result<Vec<Picture>> {
    let query =
        pictures::select().push("WHERE p.id IN").list(ids.iter().copied()).push("ORDER BY p.id");
    let pictures = query.all::<Record>(db).await?.into_iter().map(|record| record.picture);
    Ok(pictures.filter(|picture| staff.may_see(picture.status)).collect())
}

async fn newest_first(db: &Db, staff: &Staff, ids: &[PictureId]) -> Result<Vec<Picture>> {
    Ok(load(db, staff, ids).await?.into_iter().rev().collect())
}

/// What the browser or the address that sent one picture has sent.
pub async fn sent_with(
    db: &Db,
    staff: &Staff,
    picture: PictureId,
    by: Trace,
    before: i64,
) -> Result<Vec<Picture>> {
    let query = sender::sent_by(sql("SELECT u.picture"), by, sender::trace(db, picture, by).await?);
    let query = query.push("AND u.picture < ? AND p.status NOT IN ('erased', 'quarantined') ORDER BY u.picture DESC LIMIT ?");
    newest_first(db, staff, &query.bind(before).bind(PAGE).all(db).await?).await
}

/// The pictures that an entry of the log names.
pub async fn of_entry(db: &Db, staff: &Staff, entry: i64, before: i64) -> Result<Vec<Picture>> {
    let mut named = audit::entry(db, entry).await?.unwrap_or_default().pictures;
    named.retain(|id| id.0 < before);
    named.truncate(BATCH);
    Ok(newest_first(db, staff, &named).await?.into_iter().take(PAGE).collect())
}

pub async fn quarantined(db: &Db, staff: &Staff, before: i64) -> Result<Vec<Picture>> {
    let query = sql(
        "SELECT id FROM pictures WHERE status = 'quarantined' AND id < ? ORDER BY id DESC LIMIT ?",
    );
    newest_first(db, staff, &query.bind(before).bind(PAGE).all(db).await?).await
}
