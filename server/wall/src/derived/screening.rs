//! Finds near-duplicates of blocked pictures. Any picture may be a close match, which its sketch
//! can rule out. Only pictures that are on their way to the wall are also matched loosely.

use std::collections::HashSet;

use anyhow::Result;
use tilewall_base::{
    db::Tx,
    jobs::{Lease, task::run_blocking},
};
use tilewall_pixels::{Closeness, Fingerprints};
use tilewall_shared::api::PictureId;

use super::{
    pixels,
    sketches::{self, SketchedPicture},
};
use crate::{
    OpenWall,
    blocklist::{
        index::{BlocklistIndex, index_of},
        near_duplicates::{self, NearDuplicateMatch},
        screening::{self as blocks, EntryThumbnail, UnscreenedEntry},
    },
    pictures::states,
};

/// How many sketches one batch of a wall scan reads. A new picture waits for at most one batch.
const SCAN_BATCH: usize = 20_000;

/// Makes thumbnails for new blocklist entries, and compares the entries with every pending or
/// approved picture.
pub(crate) async fn scan_review_queue(
    wall: &OpenWall,
    mut new: Vec<UnscreenedEntry>,
    lease: Lease,
) -> Result<()> {
    let lacking = new.iter().filter(|block| block.thumbnail.is_none());
    let lacking: Vec<PictureId> = lacking.map(|block| block.picture).collect();
    let thumbnails_made = pixels::map(wall, &lacking, Fingerprints::of).await?;
    if !thumbnails_made.is_empty() {
        let mut tx = wall.db().write().await?;
        lease.confirm(&mut tx).await?;
        for block in &mut new {
            if let Some(thumbnail) = thumbnails_made.get(&block.picture) {
                blocks::save_thumbnail(&mut tx, block.id, thumbnail).await?;
                block.thumbnail = Some(thumbnail.clone());
            }
        }
        tx.commit().await?;
    }
    let entries = new.iter().filter_map(|block| Some((block.id, block.thumbnail.clone()?)));
    let index = index_of(entries.collect()).await?;
    let (waiting, searched) = (sketches::pending_or_approved(wall.db()).await?, index.clone());
    let (waiting, likely) = run_blocking(move || {
        let likely = searched.likely_loose_matches(waiting.iter().map(|picture| &picture.sketch));
        let likely = Vec::from_iter(likely.into_iter().map(|at| waiting[at].id));
        (waiting, likely)
    })
    .await?;
    let found = find_matches(wall, index, waiting, HashSet::new()).await?;
    let mut tx = begin_recording(wall, &found, &likely, lease).await?;
    // Only these pictures wait for the loose comparison, so that placement can go on meanwhile.
    super::compare_again(&mut tx, &likely).await?;
    for block in &new {
        let sketch = block.thumbnail.as_ref().map(Fingerprints::sketches);
        blocks::start_scan(&mut tx, block.id, sketch).await?;
    }
    tx.commit().await
}

/// Compares blocklist entries with the next batch of all pictures, starting after id `after`.
pub(crate) async fn scan_wall(
    wall: &OpenWall,
    after: PictureId,
    entries: Vec<EntryThumbnail>,
    lease: Lease,
) -> Result<()> {
    let pictures = sketches::after(wall.db(), after, SCAN_BATCH).await?;
    let through = pictures.get(SCAN_BATCH - 1).map(|picture| picture.id);
    let ids = Vec::from_iter(entries.iter().map(|(id, _)| *id));
    let found = find_matches(wall, index_of(entries).await?, pictures, HashSet::new()).await?;
    let mut tx = begin_recording(wall, &found, &[], lease).await?;
    blocks::advance_scan(&mut tx, &ids, through).await?;
    tx.commit().await
}

/// Records the matches and finishes the lease in a new transaction, which the caller must commit.
async fn begin_recording(
    wall: &OpenWall,
    found: &[NearDuplicateMatch],
    also_locked: &[PictureId],
    lease: Lease,
) -> Result<Tx> {
    let mut tx = wall.db().write().await?;
    let matched = found.iter().map(|(picture, ..)| picture);
    states::lock(&mut tx, &Vec::from_iter(matched.chain(also_locked).copied())).await?;
    lease.finish(&mut tx).await?;
    near_duplicates::record(&mut tx, found).await?;
    Ok(tx)
}

/// Finds the close matches of `pictures`, and also the loose matches of those that are in `loose`.
pub(crate) async fn find_matches(
    wall: &OpenWall,
    index: BlocklistIndex,
    pictures: Vec<SketchedPicture>,
    loose: HashSet<PictureId>,
) -> Result<Vec<NearDuplicateMatch>> {
    if index.is_empty() {
        return Ok(Vec::new());
    }
    let searched = index.clone();
    let to_read = run_blocking(move || {
        let (loosely, mut closely): (Vec<_>, Vec<_>) =
            pictures.into_iter().partition(|picture| loose.contains(&picture.id));
        closely.retain(|picture| searched.may_match_closely(&picture.sketch));
        [(Closeness::Loose, loosely), (Closeness::Close, closely)]
    });
    let mut found = Vec::new();
    for (threshold, pictures) in to_read.await? {
        let (ids, index) = (Vec::from_iter(pictures.iter().map(|it| it.id)), index.clone());
        let matches = pixels::map(wall, &ids, move |images| Some(index.matches(images, threshold)));
        for (picture, blocks) in matches.await? {
            found.extend(blocks.into_iter().map(|(block, closeness)| (picture, block, closeness)));
        }
    }
    Ok(found)
}
