//! Near-duplicate detection. Each view of a picture has a 20-byte sketch, a cheap filter that selects the few
//! pictures whose full fingerprints are worth comparing.
//!
//! A single leased job compares each new picture with every blocklist entry, and each new entry
//! with every sketched picture. A match is therefore found whichever of the two arrives later.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use tilewall_base::jobs::Lease;
use tilewall_pixels::{Fingerprints, Matchers};
use tilewall_shared::{api::PictureId, status::Status};

use super::{
    pixels,
    queue::{self, DerivationBatch},
    screening,
    sketches::{self, SketchedPicture},
};
use crate::{
    OpenWall,
    blocklist::{self, near_duplicates},
    pictures::states::{self, LockedPicture},
};

/// How many preceding pending pictures are searched for near-duplicates: a few contact sheets.
const DUPLICATE_WINDOW: usize = 300;
/// For each new picture, the most candidates with a close sketch that are compared in full.
const MAX_FULL_COMPARISONS: usize = 3;

/// Does one unit of work. New blocklist entries come first, because placement stops until the
/// review queue has been checked against them. Then come urgent pictures, scans of the wall, and
/// backfill.
pub(super) async fn process(wall: &OpenWall, batch: DerivationBatch, lease: Lease) -> Result<()> {
    let new_blocks = blocklist::screening::unscreened_entries(wall.db()).await?;
    if !new_blocks.is_empty() {
        screening::scan_review_queue(wall, new_blocks, lease).await?;
    } else if !batch.urgent
        && let Some((after, blocks)) = blocklist::screening::current_scan(wall.db()).await?
    {
        screening::scan_wall(wall, after, blocks, lease).await?;
    } else {
        sketch_batch(wall, batch, lease).await?;
    }
    wall.jobs().wake(crate::placement::JOB);
    Ok(())
}

async fn sketch_batch(wall: &OpenWall, batch: DerivationBatch, lease: Lease) -> Result<()> {
    let due = sketches::unsketched(wall.db(), &batch.pictures).await?;
    let ids: Vec<PictureId> = due.iter().map(|(id, ..)| *id).collect();
    let cached = wall.sketch_cache.take(due.iter().map(|&(id, _, digest)| (id, digest)));
    let uncached: Vec<PictureId> =
        ids.iter().copied().filter(|id| !cached.contains_key(id)).collect();
    let mut sketches =
        pixels::map(wall, &uncached, |images| Some(Fingerprints::of(images)?.sketches())).await?;
    sketches.extend(cached.into_iter().filter_map(|(id, sketch)| Some((id, sketch?))));

    let sketched =
        |id: &PictureId| Some(SketchedPicture { id: *id, sketch: sketches.get(id)?.clone() });
    let is_waiting = |status| matches!(status, Status::Pending | Status::Approved);
    let waiting = due.iter().filter(|(_, status, _)| is_waiting(*status));
    let waiting = HashSet::from_iter(waiting.map(|(id, ..)| *id));
    let index = wall.blocklist_index.get(wall.db()).await?;
    let all = Vec::from_iter(ids.iter().filter_map(sketched));
    let found = screening::find_matches(wall, index, all, waiting.clone()).await?;
    let pending = due.iter().filter(|(_, status, _)| *status == Status::Pending);
    let pending: Vec<_> = pending.filter_map(|(id, ..)| sketched(id)).collect();
    let groups = group_near_duplicates(wall, pending).await?;

    let mut tx = wall.db().write().await?;
    let pictures = states::lock(&mut tx, &ids).await?;
    lease.finish(&mut tx).await?;
    // A picture whose rejection was undone meanwhile is queued again, for the loose comparison.
    let is_compared = |picture: &&LockedPicture| match picture.state.status {
        Status::Erased => false,
        status => !is_waiting(status) || waiting.contains(&picture.id) || picture.place().is_some(),
    };
    let ids = Vec::from_iter(pictures.iter().filter(is_compared).map(|picture| picture.id));
    sketches::insert(&mut tx, &ids, &sketches, &groups).await?;
    near_duplicates::record(&mut tx, &found).await?;
    queue::finish(&mut tx, &batch).await?;
    tx.commit().await
}

/// Maps each new pending picture that is a near-duplicate of an earlier one to the first picture of
/// that group.
async fn group_near_duplicates(
    wall: &OpenWall,
    new: Vec<SketchedPicture>,
) -> Result<HashMap<PictureId, PictureId>> {
    let Some(first) = new.first() else { return Ok(HashMap::new()) };
    let mut earlier = sketches::pending_before(wall.db(), first.id, DUPLICATE_WINDOW).await?;
    let mut pairs = Vec::new();
    for picture in new {
        let recent = &earlier[earlier.len().saturating_sub(DUPLICATE_WINDOW)..];
        let near = recent.iter().filter(|other| other.sketch.is_near(&picture.sketch));
        pairs.extend(near.take(MAX_FULL_COMPARISONS).map(|other| (picture.id, other.id)));
        earlier.push(picture);
    }
    let involved: HashSet<PictureId> =
        pairs.iter().flat_map(|&(one, other)| [one, other]).collect();
    let fingerprints = pixels::map(wall, &Vec::from_iter(involved), Matchers::new).await?;
    let mut groups = HashMap::new();
    for (picture, other) in pairs {
        let both = fingerprints.get(&picture).zip(fingerprints.get(&other));
        if both.is_some_and(|(one, other)| one.matches(&other.fingerprints())) {
            let first = groups.get(&other).copied().unwrap_or(other);
            groups.entry(picture).or_insert(first);
        }
    }
    Ok(groups)
}
