//! Each picture's history of decisions, with the state that each one replaced. An undo appends a
//! step like any other decision, so it can itself be undone. Only erasure deletes steps.

use std::{collections::HashMap, iter};

use anyhow::Result;
use tilewall_base::db::{self, BATCH, Executor, Tx, sql};
use tilewall_shared::{
    api::{EntryId, PictureId},
    status::Status,
};

use super::StatusChange;
use crate::pictures::states::PictureState;

db::rows! {
    /// The effect of one audit entry on one picture.
    #[derive(Clone, Debug)]
    pub struct HistoryStep {
        pub entry: EntryId,
        pub actor: String,
        pub at: i64,
        /// The earliest audit entry that this step reverts, if the step is an undo.
        pub undoes: Option<EntryId>,
        pub previous: PictureState,
    }
}

/// One picture's history, oldest step first, or a prefix of it that describes an earlier time.
#[derive(Clone, Copy, Default)]
pub struct History<'a>(pub &'a [HistoryStep]);

impl<'a> History<'a> {
    /// Returns the history as it was just before `entry`.
    pub fn before(self, entry: EntryId) -> Self {
        Self(&self.0[..self.0.partition_point(|step| step.entry < entry)])
    }

    /// Returns the steps that led to the current state, newest first: any undos, and then the
    /// decision whose result they restored. Only these steps can be reverted.
    pub fn revertible_steps(self) -> impl Iterator<Item = &'a HistoryStep> {
        iter::successors(self.0.last(), move |step| self.before(step.undoes?).0.last())
    }

    /// Returns the decision behind the current state, even if it has since been undone and redone.
    pub fn decision(self) -> Option<&'a HistoryStep> {
        self.revertible_steps().find(|step| step.undoes.is_none())
    }

    /// Returns whether `entry` is currently undone: a later undo restored a state from before it.
    pub fn has_undone(self, entry: EntryId) -> bool {
        let undoes_it =
            |step: &HistoryStep| step.entry > entry && step.undoes.is_some_and(|it| it <= entry);
        self.revertible_steps().any(undoes_it)
    }
}

pub struct Histories(HashMap<PictureId, Vec<HistoryStep>>);

impl Histories {
    pub async fn load<'a>(on: impl Into<Executor<'a>>, pictures: &[PictureId]) -> Result<Self> {
        let (mut on, mut steps) = (on.into(), HashMap::<_, Vec<_>>::new());
        for pictures in pictures.chunks(BATCH) {
            let query = sql("SELECT d.picture, d.entry, l.actor, l.at, d.undoes,
                    d.previous, d.previous_reason, d.previous_decided_at, d.previous_reviewed
                FROM decisions d JOIN audit_log l ON l.id = d.entry WHERE d.picture IN");
            let query = query.list(pictures.iter().copied()).push("ORDER BY d.picture, d.entry");
            for (picture, step) in query.all::<(PictureId, HistoryStep)>(on.reborrow()).await? {
                steps.entry(picture).or_default().push(step);
            }
        }
        Ok(Self(steps))
    }

    pub fn of(&self, picture: PictureId) -> History<'_> {
        History(self.0.get(&picture).map_or(&[], Vec::as_slice))
    }
}

pub(super) async fn record(tx: &mut Tx, entry: EntryId, moves: &[StatusChange]) -> Result<()> {
    let rows = moves.iter().filter(|change| change.status() != Status::Erased).map(|change| {
        let PictureState { status, reason, decided_at, reviewed } = change.picture.state.clone();
        let (picture, undoes) = (change.picture.id.into(), change.undoes.into());
        [
            picture,
            entry.into(),
            undoes,
            status.into(),
            reason.into(),
            decided_at.into(),
            reviewed.into(),
        ]
    });
    let into = "INSERT INTO decisions
        (picture, entry, undoes, previous, previous_reason, previous_decided_at, previous_reviewed)";
    db::insert(tx, into, rows.collect()).await
}

pub(super) async fn erase(tx: &mut Tx, pictures: &[PictureId]) -> Result<()> {
    let query = sql("DELETE FROM decisions WHERE picture IN").list(pictures.iter().copied());
    query.run(tx).await.map(drop)
}
