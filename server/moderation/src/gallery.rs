//! Loads pictures with their flags for moderators. Only admins get quarantined pictures.

use anyhow::Result;
use tilewall_base::db::{BATCH, Db};
use tilewall_shared::api::{
    EntryId, Picture, PictureId,
    moderation::{LIST_PAGE_SIZE, LOG_THUMBNAILS, LogEntry, Quarantined, Trace},
};
use tilewall_wall::{
    OpenWall, audit,
    lifecycle::history::Histories,
    pictures::{self, by_status, duplicates},
    reports,
};

use super::{Staff, flags, sender};

/// Loads up to [`BATCH`] pictures, oldest first.
pub(crate) async fn load(db: &Db, staff: &Staff, ids: &[PictureId]) -> Result<Vec<Picture>> {
    let mut records = pictures::get_many(db, ids).await?;
    records.retain(|record| staff.may_see(record.picture.status));
    flags::add(db, records).await
}

async fn newest_first(db: &Db, staff: &Staff, ids: &[PictureId]) -> Result<Vec<Picture>> {
    Ok(load(db, staff, ids).await?.into_iter().rev().collect())
}

/// Returns one page of the uploads from the same browser or address as `picture`.
pub async fn from_same_sender(
    db: &Db,
    staff: &Staff,
    picture: PictureId,
    by: Trace,
    before: i64,
) -> Result<Vec<Picture>> {
    let target = sender::uploader_of(db, picture, by).await?;
    newest_first(db, staff, &sender::uploads_page(db, by, target, before).await?).await
}

/// Loads pictures that the audit log names, newest first.
async fn logged(wall: &OpenWall, staff: &Staff, ids: &[PictureId]) -> Result<Vec<Picture>> {
    let mut pictures = newest_first(wall.db(), staff, ids).await?;
    flags::add_flagged_words(&mut pictures, &wall.settings());
    Ok(pictures)
}

/// Returns one page of the pictures that an audit entry refers to.
pub async fn for_audit_entry(
    wall: &OpenWall,
    staff: &Staff,
    entry: EntryId,
    before: i64,
) -> Result<Vec<Picture>> {
    let entry = audit::entry(wall.db(), entry).await?;
    let mut named = entry.map(|entry| entry.pictures).unwrap_or_default();
    named.retain(|id| id.0 < before);
    named.sort_unstable_by(|one, other| other.cmp(one));
    named.truncate(BATCH);
    Ok(logged(wall, staff, &named).await?.into_iter().take(LIST_PAGE_SIZE).collect())
}

/// Gives each entry of a page of the audit log its first few pictures. `leading` is a picture that
/// all the entries refer to, and comes first in each.
pub async fn add_thumbnails(
    wall: &OpenWall,
    staff: &Staff,
    entries: &mut [LogEntry],
    leading: Option<PictureId>,
) -> Result<()> {
    let chosen = |entry: &LogEntry| -> Vec<PictureId> {
        let others = entry.pictures.iter().copied().filter(|&id| Some(id) != leading);
        leading.into_iter().chain(others).take(LOG_THUMBNAILS).collect()
    };
    let mut ids: Vec<PictureId> = entries.iter().flat_map(chosen).collect();
    ids.sort_unstable();
    ids.dedup();
    let pictures = logged(wall, staff, &ids).await?;
    for entry in entries {
        let find = |id| pictures.iter().find(|picture| picture.id == id).cloned();
        entry.thumbnails = chosen(entry).into_iter().filter_map(find).collect();
    }
    Ok(())
}

pub async fn quarantined(db: &Db, staff: &Staff, before: i64) -> Result<Vec<Quarantined>> {
    let ids = by_status::quarantined_page(db, before).await?;
    let histories = Histories::load(db, &ids).await?;
    let mut listed = Vec::new();
    for picture in newest_first(db, staff, &ids).await? {
        let entry = match histories.of(picture.id).decision() {
            Some(step) => audit::entry(db, step.entry).await?,
            None => None,
        };
        listed.push(Quarantined {
            entry: entry.as_ref().map(|entry| entry.id),
            quarantined_at: entry.as_ref().map_or(picture.created_at, |entry| entry.at),
            moderator: entry.as_ref().map(|entry| entry.actor.clone()),
            note: entry.and_then(|entry| entry.note),
            reports: reports::first_of_case(db, picture.id, None).await?,
            report_count: reports::count_undismissed(db, picture.id).await?,
            picture,
        });
    }
    Ok(listed)
}

/// Returns a picture's exact duplicates that have not been erased, oldest first.
pub async fn exact_duplicates(db: &Db, picture: PictureId) -> Result<Vec<PictureId>> {
    let mut copies = duplicates::find_duplicates(db, &[picture]).await?;
    copies.retain(|&copy| copy != picture);
    copies.sort_unstable();
    Ok(copies)
}
