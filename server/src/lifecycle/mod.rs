//! Every change of a picture's status after intake, with all that follows from it.

mod erase;
pub mod expiry;

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use tilewall_shared::{
    api::PictureId,
    grid::{Rect, Size, TilePos},
    status::{Action, Status},
};

use crate::{
    core::Core,
    db::{BATCH, FromRow, Row, Tx, sql},
    pictures::counters::Counts,
    pyramid::redraws::{self, Kind},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub id: PictureId,
    /// `None` if there is no such picture.
    pub from: Option<Status>,
    /// `None` if the action was not applied.
    pub to: Option<Status>,
}

struct Locked {
    id: PictureId,
    status: Status,
    size: Size,
    place: Option<Rect>,
    public: bool,
}

impl FromRow for Locked {
    fn from_row(row: &mut Row) -> Result<Self> {
        let (id, status, size) = (row.take()?, row.take()?, Size::new(row.take()?, row.take()?));
        let corner = row.take::<Option<u32>>()?.zip(row.take()?);
        Ok(Self {
            id,
            status,
            size,
            place: corner.map(|(x, y)| size.at(TilePos { x, y })),
            public: row.take()?,
        })
    }
}

/// Applies an action to each picture whose status admits it and is `allowed`, in the caller's
/// transaction. There is one outcome for each distinct id, in the order of the ids' values.
pub async fn transition(
    core: &Core,
    tx: &mut Tx,
    ids: &[PictureId],
    action: Action,
    reason: Option<&str>,
    allowed: &(dyn Fn(Status) -> bool + Sync),
) -> Result<Vec<Outcome>> {
    let ids = Vec::from_iter(BTreeSet::from_iter(ids.iter().copied()));
    let mut found = HashMap::new();
    for ids in ids.chunks(BATCH) {
        let query = sql("SELECT id, status, width, height, x, y, public FROM pictures WHERE id IN")
            .list(ids.iter().copied());
        found.extend(
            query
                .push("ORDER BY id FOR UPDATE")
                .all::<Locked>(&mut *tx)
                .await?
                .into_iter()
                .map(|row| (row.id, row)),
        );
    }
    let (mut outcomes, mut moves) = (Vec::new(), Vec::new());
    for id in ids {
        let picture = found.remove(&id);
        let to = picture
            .as_ref()
            .filter(|picture| allowed(picture.status))
            .and_then(|picture| destination(picture, action));
        outcomes.push(Outcome { id, from: picture.as_ref().map(|picture| picture.status), to });
        moves.extend(picture.zip(to));
    }
    if !moves.is_empty() {
        apply(core, tx, &moves, reason).await?;
    }
    Ok(outcomes)
}

fn destination(picture: &Locked, action: Action) -> Option<Status> {
    match picture.status.after(action)? {
        // It has kept its tiles, so there is nothing for a worker to do.
        Status::Approved if picture.place.is_some() => Some(Status::Placed),
        other => Some(other),
    }
}

async fn apply(
    core: &Core,
    tx: &mut Tx,
    moves: &[(Locked, Status)],
    reason: Option<&str>,
) -> Result<()> {
    let (mut counts, mut shown, mut hidden) = (Counts::default(), Vec::new(), Vec::new());
    for (picture, to) in moves {
        let (tiles, has_place) = (picture.size.tiles(), picture.place.is_some());
        counts.count(-1, picture.status, has_place, tiles, picture.public);
        counts.count(1, *to, has_place && *to != Status::Erased, tiles, picture.public);
        shown.extend(picture.place.filter(|_| *to == Status::Placed));
        hidden.extend(picture.place.filter(|_| picture.status == Status::Placed));
    }
    counts.add(tx).await?;
    for status in Status::ALL {
        let ids: Vec<_> =
            moves.iter().filter(|(_, to)| *to == status).map(|(picture, _)| picture.id).collect();
        for ids in ids.chunks(BATCH) {
            let mut query =
                sql("UPDATE pictures SET status = ?, decided_at = NOW_MS / 1000").bind(status);
            query = match status {
                Status::Rejected | Status::Removed => query.push(", reason = ?").bind(reason),
                // The contributor is still told why it was rejected or removed.
                Status::Erased if reason.is_none() => query,
                Status::Erased => query.push(", reason = ?").bind(reason),
                _ => query.push(", reason = NULL"),
            };
            query.push("WHERE id IN").list(ids.iter().copied()).run(&mut *tx).await?;
        }
    }
    let erased: Vec<_> = moves
        .iter()
        .filter(|(_, to)| *to == Status::Erased)
        .map(|(picture, _)| (picture.id, picture.place))
        .collect();
    erase::destroy(tx, &erased).await?;
    redraws::add(core, tx, &hidden, Kind::Takedown).await?;
    redraws::add(core, tx, &shown, Kind::Arrival).await?;
    let wake = core.wake.placement.clone();
    tx.after_commit(move || wake.notify_one());
    Ok(())
}
