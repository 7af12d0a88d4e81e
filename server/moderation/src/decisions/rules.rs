//! The rules for what a decision does to one picture. No I/O.

use tilewall_shared::{
    api::moderation::{Decision, SkipCause},
    status::{Action, Status},
};
use tilewall_wall::{blocklist::BlocklistVerdict, pictures::states::LockedPicture};

use crate::Staff;

/// Returns the status that a decision gives a picture, or the reason for skipping the picture.
pub(crate) fn resulting_status(
    staff: &Staff,
    decision: &Decision,
    picture: &LockedPicture,
    verdict: BlocklistVerdict,
    hidden_by_other: bool,
) -> Result<Status, SkipCause> {
    let status = picture.state.status;
    // A picture that is shown unreviewed is in the queue, so it takes the queue's decisions too.
    let is_unreviewed = picture.state.is_shown_unreviewed();
    let any_status = decision.any_status || !picture.state.reviewed;
    let action = match (decision.action, status) {
        (Action::Reject, Status::Placed | Status::Removed) if any_status => Action::Remove,
        (Action::Remove, Status::Pending | Status::Approved | Status::Rejected) if any_status => {
            Action::Reject
        }
        (action, _) => action,
    };
    let is_expected = decision
        .expect
        .is_none_or(|expected| expected == status || expected == Status::Pending && is_unreviewed);
    let is_late_approval = is_unreviewed && action == Action::Approve;
    if status.is_result_of(action) && !is_late_approval {
        // Record a repeated decision anyway if it adds a blocklist entry, or if it must stay in
        // effect when the other moderator's decision is reverted.
        let lacks_block = decision.block && verdict != BlocklistVerdict::Blocked;
        return if lacks_block || hidden_by_other {
            Ok(status)
        } else {
            Err(SkipCause::AlreadyDone)
        };
    }
    if !staff.may_see(status) {
        return Err(SkipCause::NeedsAdmin);
    }
    let to = if is_late_approval { Some(status) } else { status.after(action) };
    let to = to.filter(|_| is_expected).ok_or(SkipCause::Changed)?;
    match (to, verdict) {
        (Status::Approved | Status::Placed, BlocklistVerdict::Blocked) => Err(SkipCause::Blocked),
        (Status::Approved | Status::Placed, BlocklistVerdict::NearDuplicate)
            if !decision.despite_flags =>
        {
            Err(SkipCause::ResemblesBlocked)
        }
        // The picture kept its tiles, so it needs no placement worker.
        (Status::Approved, BlocklistVerdict::Clear)
            if picture.place().is_some() && !is_late_approval =>
        {
            Ok(Status::Placed)
        }
        _ => Ok(to),
    }
}

/// Returns the new status of an exact duplicate of a picture that is being blocked, if it changes.
pub(crate) fn status_for_duplicate(action: Action, copy: Status) -> Option<Status> {
    match (action, copy) {
        // Moderators can see rejected and removed pictures, so a quarantine hides those too.
        (Action::Quarantine, _) => copy.after(Action::Quarantine),
        (_, Status::Pending | Status::Approved) => Some(Status::Rejected),
        (_, Status::Placed) => Some(Status::Removed),
        _ => None,
    }
}
