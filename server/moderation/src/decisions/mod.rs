//! Applies moderators' decisions. One transaction updates the pictures, their exact duplicates, the
//! blocklist and the audit log, based on current database state and not on what the client last
//! saw.

mod rules;

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use tilewall_base::{db::Tx, jobs::Job};
use tilewall_shared::{
    api::{
        BlocklistId, PictureId,
        moderation::{Decided, Decision, LogKind, SkipCause},
    },
    grid::Size,
    limits::MAX_DECISION_IDS,
    refusal::{Field, Refusal},
    status::{Action, Status},
};
use tilewall_wall::{
    OpenWall, audit,
    blocklist::{self, BlocklistVerdict, near_duplicates},
    derived,
    lifecycle::{self, StatusChange, history::Histories},
    pictures::{
        counters::PictureCounts,
        duplicates,
        states::{self, LockedPicture},
    },
    placement::shape,
    state::live_settings::stored_shape,
};

use self::rules::resulting_status;
use super::{Staff, begin_moderation, validate_note};

pub(super) use self::rules::status_for_duplicate;

pub async fn decide(wall: &OpenWall, staff: &Staff, decision: Decision) -> Result<Decided> {
    validate(staff, &decision)?;
    let decision = Decision { reason: validate_note(Field::Reason, decision.reason)?, ..decision };
    // Actions that hide a picture never wait for derived data.
    match decision.action {
        Action::Approve => derived::wait_for(wall, &decision.ids).await?,
        Action::Erase => derived::wait_for_thumbnails(wall, &decision.ids).await?,
        _ => {}
    }
    let mut tx = begin_moderation(wall.db()).await?;
    let decided = apply_decision(wall, &mut tx, staff, &decision).await?;
    tx.commit().await?;
    if decision.action == Action::Quarantine && decided.entry.is_some() {
        tracing::warn!(
            by = staff.name,
            pictures = decided.applied.len() + decided.copies.len(),
            "pictures were quarantined: an admin should see /moderate/quarantine"
        );
    }
    Ok(decided)
}

fn validate(staff: &Staff, Decision { ids, action, block, .. }: &Decision) -> Result<(), Refusal> {
    if *action == Action::Erase && !staff.admin {
        return Err(Refusal::ErasingNeedsAdmin);
    }
    if ids.len() > MAX_DECISION_IDS {
        return Err(Refusal::TooManyIds { count: ids.len(), limit: MAX_DECISION_IDS });
    }
    if *block && !matches!(action, Action::Reject | Action::Remove | Action::Quarantine) {
        return Err(Refusal::CannotBlock);
    }
    Ok(())
}

/// Applies a validated decision. The caller must hold the moderation lock.
async fn apply_decision(
    wall: &OpenWall,
    tx: &mut Tx,
    staff: &Staff,
    decision: &Decision,
) -> Result<Decided> {
    let blocks = decision.block || decision.action == Action::Quarantine;
    let named: BTreeSet<PictureId> = decision.ids.iter().copied().collect();
    let mut ids = decision.ids.clone();
    if blocks {
        ids.extend(duplicates::find_duplicates(&mut *tx, &decision.ids).await?);
    }
    let pictures = states::lock(tx, &ids).await?;
    let liftable = liftable_blocks(tx, staff, decision, &pictures).await?;
    let verdicts = load_verdicts(tx, decision, &pictures, &liftable).await?;

    let decided_by_others = decided_by_others(tx, staff, decision, &pictures).await?;

    let mut outcomes: HashMap<PictureId, Result<Status, SkipCause>> = HashMap::new();
    for picture in pictures.iter().filter(|picture| named.contains(&picture.id)) {
        let hidden_by_other = decided_by_others.contains(&picture.id);
        let outcome =
            resulting_status(staff, decision, picture, verdicts[&picture.id], hidden_by_other);
        outcomes.insert(picture.id, outcome);
    }
    if decision.action == Action::Approve {
        skip_if_wall_is_full(wall, tx, &pictures, &mut outcomes).await?;
    }
    let chosen = pictures.iter().filter(|picture| matches!(outcomes.get(&picture.id), Some(Ok(_))));
    let (chosen, digests): (Vec<_>, HashSet<_>) = chosen.map(|it| (it.id, it.digest)).unzip();
    for copy in pictures.iter().filter(|picture| blocks && digests.contains(&picture.digest)) {
        if let Some(status) = status_for_duplicate(decision.action, copy.state.status) {
            outcomes.insert(copy.id, Ok(status));
        }
    }

    let (mut decided, mut moves) = (Decided::default(), Vec::new());
    for &id in &named {
        match outcomes.get(&id).copied().unwrap_or(Err(SkipCause::Missing)) {
            Ok(_) => decided.applied.push(id),
            Err(cause) => decided.skip(id, cause),
        }
    }
    for picture in pictures {
        if let Some(&Ok(status)) = outcomes.get(&picture.id) {
            decided.copies.extend((!named.contains(&picture.id)).then_some(picture.id));
            if !status.is_taken_down() && verdicts[&picture.id] == BlocklistVerdict::Blocked {
                decided.still_blocked.push(picture.id);
            }
            moves.push(StatusChange::to(picture, status, decision.reason.as_deref()));
        }
    }
    if moves.is_empty() {
        return Ok(decided);
    }

    let changed: Vec<PictureId> = moves.iter().map(|change| change.picture.id).collect();
    let reason = decision.reason.as_deref();
    let entry = audit::write(tx, &staff.name, log_kind(decision, &moves), reason, &changed).await?;
    if blocks {
        blocklist::add(tx, entry, &chosen).await?;
        wall.jobs().wake_after_commit(tx, derived::Fingerprinter::NAME);
    }
    if decision.action == Action::Erase {
        blocklist::block_quarantined(tx, entry, &chosen).await?;
    }
    let lifted = liftable.into_iter().filter(|(_, digest)| digests.contains(&Some(*digest)));
    blocklist::set_in_force(tx, entry, &Vec::from_iter(lifted.map(|(block, _)| block)), false)
        .await?;
    if decision.action == Action::Approve && decision.despite_flags {
        near_duplicates::set_excused(tx, &chosen, true).await?;
    }
    lifecycle::apply(wall, tx, moves, Some(entry)).await?;
    Ok(Decided { entry: Some(entry), ..decided })
}

/// Skips approvals that do not fit, allocating space oldest first. A public upload uses up wall
/// capacity only on approval. If the wall has a shape, every picture also needs a free area.
async fn skip_if_wall_is_full(
    wall: &OpenWall,
    tx: &mut Tx,
    pictures: &[LockedPicture],
    outcomes: &mut HashMap<PictureId, Result<Status, SkipCause>>,
) -> Result<()> {
    let mut free = PictureCounts::lock(tx).await?.free_tiles(&wall.settings());
    // A one-tile picture fits any free tile, so only larger ones need the shape checked.
    let has_larger = pictures.iter().any(|picture| picture.size != Size::ONE);
    let mut field = match stored_shape(&mut *tx).await?.filter(|_| has_larger) {
        Some(size) => Some(shape::load_free_space(tx, size, Size::ONE).await?),
        None => None,
    };
    for picture in pictures.iter().filter(|picture| picture.state.status == Status::Pending) {
        let Some(outcome @ Ok(Status::Approved)) = outcomes.get_mut(&picture.id) else { continue };
        let left = free.checked_sub(if picture.public { picture.size.tiles() } else { 0 });
        let mut has_place = || {
            picture.place().is_some()
                || field.as_mut().is_none_or(|field| field.allocate(picture.size).is_some())
        };
        match left.filter(|_| has_place()) {
            Some(left) => free = left,
            None => *outcome = Err(SkipCause::WallFull),
        }
    }
    Ok(())
}

/// Returns the pictures that someone else has already hidden, if this decision also hides pictures.
async fn decided_by_others(
    tx: &mut Tx,
    staff: &Staff,
    decision: &Decision,
    pictures: &[LockedPicture],
) -> Result<HashSet<PictureId>> {
    if !matches!(decision.action, Action::Reject | Action::Remove | Action::Quarantine) {
        return Ok(HashSet::new());
    }
    let hidden = [Status::Rejected, Status::Removed, Status::Quarantined];
    let hidden = pictures.iter().filter(|picture| hidden.contains(&picture.state.status));
    let mut ids: Vec<PictureId> = hidden.map(|picture| picture.id).collect();
    let histories = Histories::load(tx, &ids).await?;
    ids.retain(|&id| histories.of(id).decision().is_some_and(|step| step.actor != staff.name));
    Ok(ids.into_iter().collect())
}

/// Returns the blocklist entries that an undo lifts, with their digests: those added by each
/// picture's current decision. Only an admin may lift someone else's entry.
async fn liftable_blocks(
    tx: &mut Tx,
    staff: &Staff,
    decision: &Decision,
    pictures: &[LockedPicture],
) -> Result<HashMap<BlocklistId, i64>> {
    if decision.action != Action::Undo {
        return Ok(HashMap::new());
    }
    let histories = Histories::load(&mut *tx, &decision.ids).await?;
    let undone = |it: &LockedPicture| Some((histories.of(it.id).decision()?.entry, it.digest?));
    let undone: HashSet<_> = pictures.iter().filter_map(undone).collect();
    let entries = undone.iter().map(|(entry, _)| *entry).collect();
    let mut changes = blocklist::changed_by(tx, &entries).await?;
    changes.retain(|(entry, block)| {
        block.in_force && undone.contains(&(*entry, block.digest)) && staff.may_lift(block)
    });
    Ok(changes.into_iter().map(|(_, block)| (block.id, block.digest)).collect())
}

/// Returns each picture's blocklist verdict, ignoring the `liftable` entries.
async fn load_verdicts(
    tx: &mut Tx,
    decision: &Decision,
    pictures: &[LockedPicture],
    liftable: &HashMap<BlocklistId, i64>,
) -> Result<HashMap<PictureId, BlocklistVerdict>> {
    if decision.action == Action::Approve {
        return blocklist::verdicts(tx, &decision.ids).await;
    }
    // Other actions check only for exact duplicates. A near-duplicate that returns to the wall is
    // listed for a moderator to review.
    let digests: Vec<i64> = pictures.iter().filter_map(|picture| picture.digest).collect();
    let in_force = blocklist::entries_in_force(tx, &digests).await?.into_iter();
    let remaining = in_force.filter(|block| !liftable.contains_key(&block.id));
    let blocked: HashSet<Option<i64>> = remaining.map(|block| Some(block.digest)).collect();
    let verdict = |digest| {
        if blocked.contains(&digest) { BlocklistVerdict::Blocked } else { BlocklistVerdict::Clear }
    };
    Ok(pictures.iter().map(|picture| (picture.id, verdict(picture.digest))).collect())
}

fn log_kind(decision: &Decision, moves: &[StatusChange]) -> LogKind {
    let only_rejects = moves.iter().all(|change| change.status() == Status::Rejected);
    match (decision.action, decision.block) {
        (Action::Approve, _) => LogKind::Approve,
        (Action::Reject, false) => LogKind::Reject,
        (Action::Reject, true) => LogKind::RejectBlock,
        (Action::Remove, false) if only_rejects => LogKind::Reject,
        (Action::Remove, false) => LogKind::Remove,
        (Action::Remove, true) => LogKind::RemoveBlock,
        (Action::Quarantine, _) => LogKind::Quarantine,
        (Action::Erase, _) => LogKind::Erase,
        (Action::Undo, _) => LogKind::Undo,
    }
}

/// Rejects or removes each picture, as its status requires, and returns how many changed. The
/// caller must hold the moderation lock.
pub(super) async fn take_down(
    wall: &OpenWall,
    tx: &mut Tx,
    staff: &Staff,
    ids: Vec<PictureId>,
    reason: Option<String>,
) -> Result<u64> {
    let decision = Decision { reason, any_status: true, ..Decision::new(ids, Action::Remove) };
    Ok(apply_decision(wall, tx, staff, &decision).await?.applied.len() as u64)
}
