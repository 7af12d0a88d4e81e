//! Rolls back one moderator's decisions, undos, blocklist entries, report dismissals and bans since
//! a given time.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tilewall_base::db::{Db, Tx};
use tilewall_shared::{
    api::{
        EntryId, PictureId,
        moderation::{Decided, LogEntry, LogKind, Operation, Rollback, RolledBackWork, Subject},
    },
    refusal::{Field, Refusal},
};
use tilewall_wall::{
    OpenWall, audit, blocklist,
    lifecycle::history::{Histories, History, HistoryStep},
    pictures::states,
    reports,
};

use super::{
    restoration::{Restoration, UndoTarget},
    revert::reopen_reports,
};
use crate::{
    Staff, bans, begin_moderation,
    operations::{self, BatchProgress, OperationBatch, OperationRequest, OperationTask},
    validate_note,
};

/// How many audit entries, by any actor, one query scans.
const ENTRIES_PER_QUERY: i64 = 200;
/// The kinds of audit entry that add to the blocklist.
const BLOCKING_KINDS: [LogKind; 3] =
    [LogKind::RejectBlock, LogKind::RemoveBlock, LogKind::Quarantine];

/// The audit entries to roll back. Anything the moderator does after the rollback starts is kept.
#[derive(Serialize, Deserialize)]
pub(crate) struct RollbackTask {
    moderator: String,
    since: i64,
    first: EntryId,
    last: EntryId,
}

pub async fn start(wall: &OpenWall, admin: &Staff, rollback: Rollback) -> Result<Operation> {
    let Rollback { moderator, since, preview, .. } = rollback;
    let moderator = logged_name(wall.db(), moderator).await?;
    let mut tx = begin_moderation(wall.db()).await?;
    // Read under the moderation lock, so that no batch of the moderator's own operations can commit
    // after `last`.
    let Some((first, last)) = audit::id_range(&mut tx, &moderator, since).await? else {
        return Err(Refusal::NothingToRollBack { moderator }.into());
    };
    if !preview {
        // Skipped when admins roll back their own work, or repeating the request would stop the
        // rollback itself.
        if moderator != admin.name {
            operations::stop_started_by(&mut tx, &moderator).await?;
        }
        bans::lift_all(&mut tx, admin, &moderator, since).await?;
    }
    let request = OperationRequest {
        subject: Subject::Rollback(RolledBackWork { moderator: moderator.clone(), since }),
        task: OperationTask::Rollback(RollbackTask { moderator, since, first, last }),
        preview,
        total: (last.0 - first.0 + 1) as u64,
    };
    operations::start(wall, tx, admin, request).await
}

/// Returns one page of the moderator's audit entries that a rollback cannot revert, such as caption
/// edits.
pub async fn irreversible(
    db: &Db,
    moderator: String,
    since: i64,
    before: i64,
) -> Result<Vec<LogEntry>> {
    use LogKind::*;
    let reversed = [
        Approve,
        Reject,
        RejectBlock,
        Remove,
        RemoveBlock,
        Quarantine,
        Undo,
        Revert,
        RollBack,
        Dismiss,
        BanBrowser,
        BanAddress,
    ];
    audit::list_irreversible(db, &logged_name(db, moderator).await?, since, &reversed, before).await
}

/// Returns an actor's name as the audit log spells it, matching case-insensitively.
async fn logged_name(db: &Db, requested: String) -> Result<String> {
    let requested = validate_note(Field::Name, Some(requested))?.unwrap_or_default();
    let names = audit::actors(db).await?.into_iter().map(|actor| actor.name);
    let matching = names.filter(|name| name.to_lowercase() == requested.to_lowercase());
    // Prefer an exact match, since two tokens' names may differ only in case.
    Ok(matching.max_by_key(|name| *name == requested).unwrap_or(requested))
}

impl RollbackTask {
    /// Rolls back the next entries, newest first. The position is the number of audit ids covered,
    /// counting down from `last`.
    pub(crate) async fn run(
        &self,
        wall: &OpenWall,
        tx: &mut Tx,
        batch: &OperationBatch,
    ) -> Result<BatchProgress> {
        let (entries, next) = self.next_entries(tx, batch).await?;
        let (dismissals, entries): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.kind == LogKind::Dismiss);
        let reopened = reopen_all(tx, batch, dismissals).await?;

        let in_batch: BTreeSet<EntryId> = entries.iter().map(|entry| entry.id).collect();
        let ids = entries.iter().flat_map(|entry| entry.pictures.iter().copied());
        let ids: Vec<PictureId> = BTreeSet::from_iter(ids).into_iter().collect();
        let pictures = states::lock(tx, &ids).await?;
        let histories = Histories::load(&mut *tx, &ids).await?;
        let (mut targets, mut left_alone) = (Vec::new(), 0);
        for picture in pictures {
            let (steps, kept) = self.steps_to_revert(histories.of(picture.id));
            // A picture can be in several batches. Count it only in the one with its oldest step.
            let oldest_kept = kept.0.iter().find(|step| self.includes(step));
            left_alone += u64::from(oldest_kept.is_some_and(|step| in_batch.contains(&step.entry)));
            if !steps.is_empty() {
                targets.push(UndoTarget { picture, steps });
            }
        }
        let blocking = entries.iter().filter(|entry| BLOCKING_KINDS.contains(&entry.kind));
        let created = blocklist::changed_by(tx, &blocking.map(|entry| entry.id).collect()).await?;
        let created = created.into_iter().map(|(_, block)| block).collect();
        let plan = Restoration::plan(tx, &batch.staff, targets, created).await?;

        // A dry run changes nothing, so later batches see the picture again. Count it only once.
        let is_counted = |entry| !batch.preview || in_batch.contains(entry);
        let restored = plan.restored.iter().filter(|(_, entry)| is_counted(entry)).count();
        left_alone += plan.refused.len() as u64;
        let is_last = next < self.first.0;
        // The last batch always writes an entry, so that every rollback appears in the audit log.
        if !batch.preview && (is_last || !plan.is_empty()) {
            let (admin, note) = (&batch.staff.name, Some(self.moderator.as_str()));
            let entry = audit::write(tx, admin, LogKind::RollBack, note, &plan.pictures()).await?;
            plan.apply(wall, tx, entry).await?;
        }
        let position = (self.last.0 - next) as u64;
        let changed = restored as u64 + reopened;
        Ok(BatchProgress { position, done: position, changed, left_alone, is_last })
    }

    /// Returns the moderator's entries for one batch, and the id at which the next batch starts.
    async fn next_entries(
        &self,
        tx: &mut Tx,
        batch: &OperationBatch,
    ) -> Result<(Vec<LogEntry>, i64)> {
        let (mut entries, mut next) = (Vec::new(), self.last.0 - batch.position as i64);
        // A query costs as much as a picture, which bounds the batch when most entries are by
        // others.
        let mut cost = 0;
        while next >= self.first.0 && cost < batch.max_pictures() {
            let lowest = self.first.0.max(next - ENTRIES_PER_QUERY + 1);
            let found =
                audit::list_by_actor(tx, &self.moderator, self.since, lowest..=next).await?;
            (next, cost) = (lowest - 1, cost + 1);
            for entry in found {
                if cost > batch.max_pictures() {
                    return Ok((entries, entry.id.0));
                }
                cost += entry.pictures.len().max(1);
                entries.push(entry);
            }
        }
        Ok((entries, next))
    }

    fn includes(&self, step: &HistoryStep) -> bool {
        step.actor == self.moderator && step.at >= self.since && step.entry <= self.last
    }

    /// Walks a picture's history backwards up to someone else's decision, skipping what others have
    /// undone. Returns the moderator's steps, oldest first, and the history before them. Returns no
    /// steps if they cancel each other out.
    fn steps_to_revert<'a>(&self, history: History<'a>) -> (Vec<&'a HistoryStep>, History<'a>) {
        let (mut steps, mut kept) = (Vec::new(), history);
        while let Some(step) = kept.0.last() {
            kept = match step.undoes {
                _ if self.includes(step) => {
                    steps.insert(0, step);
                    kept.before(step.entry)
                }
                Some(undone) => kept.before(undone),
                None => break,
            };
        }
        let decision = |history: History| history.decision().map(|step| step.entry);
        if decision(kept) == decision(history) {
            steps.clear();
        }
        (steps, kept)
    }
}

/// Reopens dismissed reports. Returns the number of pictures affected.
async fn reopen_all(tx: &mut Tx, batch: &OperationBatch, dismissals: Vec<LogEntry>) -> Result<u64> {
    if batch.preview {
        return reports::count_dismissed_by(tx, dismissals.iter().map(|entry| entry.id)).await;
    }
    let mut decided = Decided::default();
    for entry in dismissals {
        reopen_reports(tx, &batch.staff, entry, &mut decided).await?;
    }
    Ok(decided.applied.len() as u64)
}
