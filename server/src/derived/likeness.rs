//! Each picture's sketch: twenty bytes that tell which few others it is worth comparing with.
//!
//! One leased job compares each new picture with every block, and each new block with every
//! picture that has a sketch. So whichever of the two comes later finds the other.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use tilewall_pixels::Likeness;
use tilewall_shared::{api::PictureId, status::Status};

use super::{
    pixels,
    queue::{self, Batch},
    screening::{self, Sketched},
};
use crate::{
    blocklist::{self, resemblances},
    core::Core,
    db::{self, BATCH, Db, Tx, sql},
    jobs::Lease,
    pictures::{sketch, states},
};

/// The newest pending pictures among which look-alikes are sought: a few sheets.
const NEIGHBOURS: usize = 300;
/// How many of those, that a picture's sketch is near, are compared in full.
const TRIES: usize = 3;

/// New blocks come first, since nothing is placed until the queue has been searched for their copies.
pub(super) async fn step(core: &Core, batch: Batch, lease: Lease) -> Result<()> {
    let new_blocks = blocklist::screening::new_blocks(&core.db).await?;
    if !new_blocks.is_empty() {
        screening::search_queue(core, new_blocks, lease).await?;
    } else if !batch.urgent
        && let Some((after, blocks)) = blocklist::screening::sweeping(&core.db).await?
    {
        screening::sweep(core, after, blocks, lease).await?;
    } else {
        make(core, batch, lease).await?;
    }
    core.wake.placement.notify_one();
    Ok(())
}

async fn make(core: &Core, batch: Batch, lease: Lease) -> Result<()> {
    let query = sql("SELECT id, status, digest FROM pictures p
        WHERE status <> 'erased' AND NOT EXISTS (SELECT 1 FROM likenesses WHERE picture = p.id) AND id IN");
    let due = query.list(batch.pictures.iter().copied()).push("ORDER BY id");
    let due: Vec<(PictureId, Status, i64)> = due.all(&core.db).await?;
    let ids: Vec<PictureId> = due.iter().map(|(id, ..)| *id).collect();
    let at_hand = core.sketches.take(due.iter().map(|&(id, _, digest)| (id, digest)));
    let unread: Vec<PictureId> =
        ids.iter().copied().filter(|id| !at_hand.contains_key(id)).collect();
    let mut sketches = pixels::map(core, &unread, sketch).await?;
    sketches.extend(at_hand.into_iter().filter_map(|(id, sketch)| Some((id, sketch?))));

    let sketched = |id: &PictureId| Some(Sketched { id: *id, sketch: *sketches.get(id)? });
    let blocks = blocklist::screening::sketched(&core.db).await?;
    let found = screening::compare(core, ids.iter().filter_map(sketched).collect(), blocks).await?;
    let pending = due.iter().filter(|(_, status, _)| *status == Status::Pending);
    let pending: Vec<_> = pending.filter_map(|(id, ..)| sketched(id)).collect();
    let groups = look_alikes(core, pending).await?;

    let mut tx = core.db.write().await?;
    let pictures = states::lock(&mut tx, &ids).await?;
    lease.finish(&mut tx).await?;
    let rows =
        pictures.iter().filter(|picture| picture.state.status != Status::Erased).map(|picture| {
            let id = picture.id;
            [id.into(), sketches.get(&id).copied().into(), groups.get(&id).copied().into()]
        });
    db::insert(&mut tx, "INSERT INTO likenesses", rows.collect()).await?;
    resemblances::record(&mut tx, &found).await?;
    queue::finish(&mut tx, &batch).await?;
    tx.commit().await
}

/// For each new pending picture, an earlier one that it looks like and that looks like none before it.
async fn look_alikes(core: &Core, new: Vec<Sketched>) -> Result<HashMap<PictureId, PictureId>> {
    let Some(first) = new.first() else { return Ok(HashMap::new()) };
    let query = sql("SELECT picture, sketch FROM likenesses
        WHERE sketch IS NOT NULL AND like_picture IS NULL AND picture IN
            (SELECT id FROM pictures WHERE status = 'pending' AND id < ? ORDER BY id DESC LIMIT ?)
        ORDER BY picture");
    let mut earlier: Vec<Sketched> = query.bind(first.id).bind(NEIGHBOURS).all(&core.db).await?;
    let mut pairs = Vec::new();
    for picture in new {
        let recent = &earlier[earlier.len().saturating_sub(NEIGHBOURS)..];
        let near = recent.iter().filter(|other| other.sketch.is_near(&picture.sketch));
        pairs.extend(near.take(TRIES).map(|other| (picture.id, other.id)));
        earlier.push(picture);
    }
    let involved: HashSet<PictureId> =
        pairs.iter().flat_map(|&(one, other)| [one, other]).collect();
    let likenesses = pixels::map(core, &Vec::from_iter(involved), Likeness::of).await?;
    let mut groups = HashMap::new();
    for (picture, other) in pairs {
        let both = likenesses.get(&picture).zip(likenesses.get(&other));
        if both.is_some_and(|(one, other)| one.resembles(other.thumbnail())) {
            let first = groups.get(&other).copied().unwrap_or(other);
            groups.entry(picture).or_insert(first);
        }
    }
    Ok(groups)
}

/// For those of up to [`BATCH`] pictures that looked like an earlier pending one: which.
pub async fn alike(db: &Db, pictures: &[PictureId]) -> Result<HashMap<PictureId, PictureId>> {
    let query = sql("SELECT picture, like_picture FROM likenesses
        WHERE like_picture IS NOT NULL AND picture IN");
    let found: Vec<(PictureId, PictureId)> = query.list(pictures.iter().copied()).all(db).await?;
    Ok(found.into_iter().collect())
}

pub(super) async fn remove(tx: &mut Tx, pictures: &[PictureId]) -> Result<()> {
    for pictures in pictures.chunks(BATCH) {
        let query = sql("DELETE FROM likenesses WHERE picture IN").list(pictures.iter().copied());
        query.run(&mut *tx).await?;
    }
    Ok(())
}

pub(super) async fn clear(tx: &mut Tx) -> Result<()> {
    sql("DELETE FROM likenesses").run(&mut *tx).await?;
    blocklist::screening::start_over(tx).await
}
