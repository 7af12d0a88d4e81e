//! Finds near-duplicates of blocked pictures, comparing sketches first and then full fingerprints.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use tilewall_base::{
    db::{BATCH, Tx},
    jobs::{Lease, task::run_blocking},
};
use tilewall_pixels::{Fingerprints, Matchers};
use tilewall_shared::api::{BlocklistId, PictureId};

use super::{
    pixels,
    sketches::{self, SketchedPicture},
};
use crate::{
    OpenWall,
    blocklist::{
        near_duplicates::{self, NearDuplicateMatch},
        screening::{self as blocks, UnscreenedEntry},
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
    let sketch = |block: &UnscreenedEntry| block.thumbnail.as_ref().map(Fingerprints::sketches);
    let sketched = |block| Some(blocks::EntrySketch { sketch: sketch(block)?, id: block.id });
    let sketched: Vec<_> = new.iter().filter_map(sketched).collect();
    let found =
        find_matches(wall, sketches::pending_or_approved(wall.db()).await?, sketched).await?;
    let mut tx = begin_recording(wall, &found, lease).await?;
    for block in &new {
        blocks::start_scan(&mut tx, block.id, sketch(block)).await?;
    }
    tx.commit().await
}

/// Compares blocklist entries with the next batch of all pictures, starting after id `after`.
pub(crate) async fn scan_wall(
    wall: &OpenWall,
    after: PictureId,
    entries: Vec<blocks::EntrySketch>,
    lease: Lease,
) -> Result<()> {
    let pictures = sketches::after(wall.db(), after, SCAN_BATCH).await?;
    let through = pictures.get(SCAN_BATCH - 1).map(|picture| picture.id);
    let found = find_matches(wall, pictures, entries.clone()).await?;
    let mut tx = begin_recording(wall, &found, lease).await?;
    blocks::advance_scan(&mut tx, &entries, through).await?;
    tx.commit().await
}

/// Records the matches and finishes the lease in a new transaction, which the caller must commit.
async fn begin_recording(
    wall: &OpenWall,
    found: &[NearDuplicateMatch],
    lease: Lease,
) -> Result<Tx> {
    let mut tx = wall.db().write().await?;
    states::lock(&mut tx, &Vec::from_iter(found.iter().map(|(picture, _)| *picture))).await?;
    lease.finish(&mut tx).await?;
    near_duplicates::record(&mut tx, found).await?;
    Ok(tx)
}

pub(crate) async fn find_matches(
    wall: &OpenWall,
    pictures: Vec<SketchedPicture>,
    sketched: Vec<blocks::EntrySketch>,
) -> Result<Vec<NearDuplicateMatch>> {
    let near = run_blocking(move || {
        let near = |picture: SketchedPicture| {
            let near = sketched.iter().filter(|block| block.sketch.is_near(&picture.sketch));
            let near: Vec<BlocklistId> = near.map(|block| block.id).collect();
            (!near.is_empty()).then_some((picture.id, near))
        };
        BTreeMap::from_iter(pictures.into_iter().filter_map(near))
    });
    let near = near.await?;
    let involved: BTreeSet<BlocklistId> = near.values().flatten().copied().collect();
    let thumbnails = blocks::thumbnails(wall.db(), &Vec::from_iter(involved)).await?;
    let mut found = Vec::new();
    for pictures in Vec::from_iter(near.keys().copied()).chunks(BATCH) {
        for (picture, likeness) in pixels::map(wall, pictures, Matchers::new).await? {
            let resembles = |block: &&BlocklistId| {
                thumbnails.get(block).is_some_and(|thumbnail| likeness.matches(thumbnail))
            };
            found.extend(near[&picture].iter().filter(resembles).map(|block| (picture, *block)));
        }
    }
    Ok(found)
}
