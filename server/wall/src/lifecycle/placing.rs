//! Places batches of approved pictures on the wall.
//!
//! The blocklist is checked again here, because an entry may be newer than the approval or not yet
//! compared with the picture. A picture waits until the comparison is done, and returns to review
//! if it matches. A picture that does not fit the wall's shape also returns to review, so that it
//! cannot hold up the queue.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use anyhow::Result;
use tilewall_base::{
    db::Tx,
    jobs::{Job, Lease, Outcome},
};
use tilewall_shared::{
    api::{PictureId, moderation::LogKind},
    grid::Rect,
    status::Status,
};

use super::{StatusChange, unreviewed};
use crate::{
    OpenWall, audit,
    blocklist::{self, BlocklistVerdict},
    pictures::{
        by_status,
        states::{self, PictureLocation},
    },
    placement::{PlacementPlan, nearby, plan},
};

/// Workers divide the queue by leasing ranges of this many picture ids.
const LEASE_RANGE_IDS: i64 = 2048;
/// The queue length from which a second placement block may be opened. With a shorter queue, a
/// second block would only leave an isolated patch of pictures.
const SPREAD_THRESHOLD: u32 = 5000;

#[derive(Clone, Copy)]
enum PlannedPlace {
    Nothing,
    At(Rect),
    /// The wall's shape has no free area of the picture's size.
    NoPlace,
}

/// The job that places approved pictures, one batch in each run. A process runs several of them.
pub struct Placer;

impl Job<OpenWall> for Placer {
    const NAME: &str = crate::placement::JOB;
    const INTERVAL: Duration = Duration::from_millis(250);

    async fn run(&self, wall: &OpenWall) -> Result<Outcome> {
        let Some((lease, mut batch)) = claim(wall).await? else { return Ok(Outcome::Idle) };
        let ids: Vec<PictureId> = batch.iter().map(|picture| picture.id).collect();
        let verdicts = blocklist::verdicts(wall.db(), &ids).await?;
        batch.retain(|picture| verdicts.get(&picture.id) != Some(&BlocklistVerdict::Unknown));
        let (new, others): (Vec<_>, Vec<_>) = batch.into_iter().partition(|picture| {
            picture.corner.0.is_none()
                && verdicts.get(&picture.id) == Some(&BlocklistVerdict::Clear)
        });
        if !others.is_empty() {
            let mut tx = wall.db().write().await?;
            let planned =
                others.iter().map(|picture| (picture.id, PlannedPlace::Nothing)).collect();
            place_or_return(wall, &mut tx, planned).await?;
            tx.commit().await?;
        }
        let spread =
            by_status::count_approved_up_to(wall.db(), SPREAD_THRESHOLD).await? == SPREAD_THRESHOLD;
        let ids: Vec<_> = new.iter().map(|picture| picture.id).collect();
        let mut waiting: Vec<_> = new.iter().map(|picture| picture.size).enumerate().collect();
        // Wishes go first, before the other pictures can take the places that they ask for.
        let mut postponed = 0;
        for wished in nearby::with_wishes(wall.db(), &new).await?.chunks(nearby::PLAN_PICTURES) {
            let mut handled = HashSet::new();
            match nearby::plan(wall, wished).await? {
                Some(plan) if plan.places.is_empty() => {}
                Some(plan) => {
                    handled.extend(plan.places.iter().map(|(index, _)| *index));
                    commit(wall, &ids, plan).await?;
                }
                None => {
                    handled.extend(wished.iter().map(|picture| picture.index));
                    postponed += wished.len();
                }
            }
            waiting.retain(|(index, _)| !handled.contains(index));
        }
        while let Some(plan) = plan(wall, &mut waiting, spread).await? {
            commit(wall, &ids, plan).await?;
        }
        lease.release().await?;
        Ok(Outcome::more_if(waiting.len() + postponed < ids.len() || !others.is_empty()))
    }
}

/// Leases the oldest range of approved pictures that no other worker holds, and returns those that
/// are not held back. A range that has only held pictures does not keep later ones waiting.
pub async fn claim(wall: &OpenWall) -> Result<Option<(Lease, Vec<PictureLocation>)>> {
    let mut from = 0;
    while let Some(oldest) = by_status::first_approved_from(wall.db(), from).await? {
        let range = oldest / LEASE_RANGE_IDS;
        from = (range + 1) * LEASE_RANGE_IDS;
        if let Some(lease) = wall.leases().try_take(format!("queue/{range}")).await? {
            let mut batch = by_status::approved_within(wall.db(), oldest..from).await?;
            let held = unreviewed::hold_back_flagged(wall, oldest..from).await?;
            batch.retain(|picture| !held.contains(&picture.id));
            if !batch.is_empty() {
                return Ok(Some((lease, batch)));
            }
            lease.release().await?;
        }
    }
    Ok(None)
}

/// Commits a plan: statuses, tiles and the placement blocks' bitmaps change in one transaction.
pub async fn commit(wall: &OpenWall, ids: &[PictureId], plan: PlacementPlan) -> Result<()> {
    let mut tx = wall.db().write().await?;
    for lease in plan.leases {
        lease.finish(&mut tx).await?;
    }
    let places = plan.places.iter().map(|&(index, place)| (ids[index], PlannedPlace::At(place)));
    let left_out = plan.unplaced.iter().map(|&index| (ids[index], PlannedPlace::NoPlace));
    place_or_return(wall, &mut tx, places.chain(left_out).collect()).await?;
    tx.commit().await
}

/// Places each picture that is still approved, returns it to review, or leaves it waiting,
/// according to the plan and the blocklist.
async fn place_or_return(
    wall: &OpenWall,
    tx: &mut Tx,
    planned: HashMap<PictureId, PlannedPlace>,
) -> Result<()> {
    let ids: Vec<PictureId> = planned.keys().copied().collect();
    let mut pictures = states::lock(tx, &ids).await?;
    pictures.retain(|picture| picture.state.status == Status::Approved);
    let verdicts = blocklist::verdicts(&mut *tx, &ids).await?;
    let (mut moves, mut held_back, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for picture in pictures {
        match (verdicts[&picture.id], picture.place(), planned[&picture.id]) {
            (BlocklistVerdict::Clear, Some(_), _) => {
                moves.push(StatusChange::onto_wall(picture, None))
            }
            (BlocklistVerdict::Clear, None, PlannedPlace::At(place)) => {
                moves.push(StatusChange::onto_wall(picture, Some(place)))
            }
            (BlocklistVerdict::Clear, None, PlannedPlace::NoPlace) => {
                left_out.push(picture.id);
                moves.push(StatusChange::to(picture, Status::Pending, None));
            }
            (BlocklistVerdict::Clear | BlocklistVerdict::Unknown, ..) => {}
            (BlocklistVerdict::Blocked | BlocklistVerdict::NearDuplicate, ..) => {
                held_back.push(picture.id);
                moves.push(StatusChange::to(picture, Status::Pending, None));
            }
        }
    }
    for (kind, ids) in [(LogKind::HoldBack, held_back), (LogKind::NoPlace, left_out)] {
        if !ids.is_empty() {
            audit::write(tx, audit::SERVER, kind, None, &ids).await?;
        }
    }
    super::apply(wall, tx, moves, None).await
}
