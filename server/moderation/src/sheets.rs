//! Contact sheets: batches of the oldest unleased pictures that await review, each leased to one reviewer.

mod table;

use std::collections::HashSet;

use anyhow::{Result, ensure};
use tilewall_base::db::{BATCH, Tx};
use tilewall_shared::{
    api::{
        Picture, PictureId,
        moderation::{SHEET_SIZE, Sheet, SheetRequest},
    },
    refusal::Refusal,
};
use tilewall_wall::{
    OpenWall,
    derived::{
        self,
        content::hints::{self, ReviewHints},
    },
    pictures::counters::PictureCounts,
};

use self::table::Candidate;
use super::{ReviewerId, Staff, begin_moderation, flags, gallery, sheet_order::arrange};

pub(crate) use table::{expire_skips, remove_reviewers};

/// The limit on a sheet's tiles, which bounds decoding work. It equals a full sheet of the largest
/// pictures that the public may upload by default.
const MAX_SHEET_TILES: u64 = 1600;

/// Renews the reviewer's leases and leases new pictures, up to an equal share of the queue.
pub async fn lease(wall: &OpenWall, staff: &Staff, request: SheetRequest) -> Result<Sheet> {
    let SheetRequest { shown, marked, ahead, skip, take } = request;
    let fits = shown.len() + ahead.len() + skip.len() <= BATCH && marked.len() <= BATCH;
    ensure!(fits, Refusal::SheetTooLarge { limit: BATCH });
    let reviewer = staff.reviewer;
    let mut tx = begin_moderation(wall.db()).await?;
    let is_new = !table::release_leases(&mut tx, reviewer).await?;
    if take > 0 || !shown.is_empty() {
        // A reviewer who only renews marked pictures counts as absent, and gets no share of the
        // queue.
        let is_present = take > 0 || shown.iter().any(|id| !marked.contains(id));
        table::add_reviewer(&mut tx, reviewer, is_present).await?;
    }
    table::record_skips(&mut tx, reviewer, skip).await?;
    let reviewers = table::count_present(&mut tx).await?;
    let pending = PictureCounts::read(&mut tx).await?.pending as u64;
    let share = pending.div_ceil(reviewers.max(1)) as usize;

    let waiting = table::pending_among(&mut tx, &[&shown[..], &ahead].concat()).await?;
    let mut free: HashSet<_> =
        waiting.iter().filter(|(_, taken)| !taken).map(|(id, _)| *id).collect();
    let (mut held, mut lost): (Vec<_>, Vec<_>) = shown.into_iter().partition(|id| free.remove(id));
    for id in ahead {
        if held.len() < share && free.remove(&id) { &mut held } else { &mut lost }.push(id);
    }
    table::insert_leases(&mut tx, reviewer, &held, &marked).await?;
    let count = take.min(SHEET_SIZE).min(share.saturating_sub(held.len()));
    if is_new && count > 0 {
        table::release_excess_leases(&mut tx, share).await?;
    }
    let taken = select_pictures(&mut tx, reviewer, count).await?;
    let new: Vec<PictureId> = taken.iter().map(|candidate| candidate.id).collect();
    table::insert_leases(&mut tx, reviewer, &new, &[]).await?;
    tx.commit().await?;

    derived::wait_for(wall, &new).await?;
    let handed_over =
        waiting.into_iter().map(|(id, _)| id).filter(|id| lost.contains(id)).collect();
    let hints = hints::for_pictures(wall, &[&new[..], &held].concat()).await?;
    let digests = taken.iter().map(|candidate| (candidate.id, candidate.digest)).collect();
    let new = load_pending(wall, staff, &new, &hints).await?;
    let overtaken: Vec<PictureId> = marked.into_iter().filter(|id| lost.contains(id)).collect();
    let mut overtaken = gallery::load(wall.db(), staff, &overtaken).await?;
    overtaken.retain(|picture| !picture.status.is_taken_down());
    Ok(Sheet {
        overtaken,
        learns: hints.learns,
        groups: arrange(wall, new, &digests, &hints).await?,
        held: load_pending(wall, staff, &held, &hints).await?,
        watched: flags::watched(&hints),
        lost,
        handed_over,
        pending,
        reviewers,
    })
}

/// Loads the pictures that still await review. Some may have been decided on since they were leased.
async fn load_pending(
    wall: &OpenWall,
    staff: &Staff,
    ids: &[PictureId],
    hints: &ReviewHints,
) -> Result<Vec<Picture>> {
    let mut pictures = gallery::load(wall.db(), staff, ids).await?;
    pictures.retain(Picture::awaits_review);
    flags::add_warnings(&mut pictures, hints);
    flags::add_flagged_words(&mut pictures, &wall.settings());
    Ok(pictures)
}

/// Selects the oldest unleased pictures, each followed by its exact duplicates in the queue. Those
/// that are already shown come last, since nobody is waiting for them.
async fn select_pictures(
    tx: &mut Tx,
    reviewer: ReviewerId,
    count: usize,
) -> Result<Vec<Candidate>> {
    let oldest = table::oldest_free(tx, reviewer, count).await?;
    let mut copies = table::free_duplicates(tx, reviewer, &oldest, count).await?;

    let shown = table::oldest_free_unreviewed(tx, reviewer, count - oldest.len()).await?;

    let (mut chosen, mut tiles) = (Vec::new(), 0);
    for candidate in oldest.into_iter().chain(shown) {
        let digest = candidate.digest;
        for candidate in
            std::iter::once(candidate).chain(copies.extract_if(.., |copy| copy.digest == digest))
        {
            if chosen.len() == count || tiles >= MAX_SHEET_TILES {
                return Ok(chosen);
            }
            tiles += candidate.tiles;
            chosen.push(candidate);
        }
    }
    Ok(chosen)
}
