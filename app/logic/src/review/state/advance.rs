//! Moving on to the next sheet: which pictures it holds, and when it appears.

use tilewall_shared::api::moderation::{Flag, SHEET_SIZE};

use super::SheetState;
use crate::review::slot::{Mark, SheetSlot, SlotGroup};

/// After a sheet with rejections, the next sheet is held back until the server has learned from
/// them and updated its flags.
#[derive(Clone, Copy, PartialEq)]
pub enum LearningPause {
    /// The server has not confirmed the rejections yet.
    AwaitingConfirmation,
    /// The rejections are confirmed, and the next sheet response will carry the new flags.
    AwaitingFlags,
}

impl SheetState {
    /// Replaces the current sheet with its undecided pictures, followed by the prefetched ones.
    /// Returns the slots to submit, with the sheet's reason attached to each rejection.
    pub fn advance(&mut self) -> Vec<SheetSlot> {
        self.attach_reason();
        let is_leaving =
            |slot: &mut SheetSlot| slot.gone.is_some() || slot.effective_mark().is_some();
        let mut leaving: Vec<_> = self.slots.extract_if(..self.shown, is_leaving).collect();
        let skipped = leaving.extract_if(.., |slot| slot.effective_mark() == Some(Mark::Skip));
        self.skipped.extend(skipped.map(|slot| slot.id()));
        leaving.retain(|slot| slot.effective_mark().is_some());
        self.revision += 1;
        if self.server_learns && leaving.iter().any(SheetSlot::is_rejected) {
            (self.shown, self.pause) = (0, Some(LearningPause::AwaitingConfirmation));
        } else {
            self.show_next_sheet();
        }
        leaving
    }

    /// Records that the server has responded to a decision. Any sheet response still in flight is
    /// now stale.
    pub fn on_decision_confirmed(&mut self) {
        self.revision += 1;
        self.pause = self.pause.map(|_| LearningPause::AwaitingFlags);
    }

    /// Ends the learning pause, if any, and shows the next sheet with the likely rejections first.
    pub fn resume(&mut self) {
        if self.pause.is_none() {
            return;
        }
        let has = |slot: &SheetSlot, flag| slot.picture.has_flag(flag);
        for slot in self.slots.iter_mut().filter(|slot| has(slot, Flag::LikeRejected)) {
            slot.group = Some(SlotGroup::LikeRejected);
        }
        let first = [Flag::FlaggedWord, Flag::Watched, Flag::LikeRejected];
        self.slots.sort_by_key(|slot| first.map(|flag| !has(slot, flag)));
        self.show_next_sheet();
    }

    /// Shows `slots` again, in front of the pictures of the current sheet.
    pub fn restore(&mut self, slots: Vec<SheetSlot>) {
        self.attach_reason();
        self.shown = 0;
        self.drop_gone_prefetched();
        self.requeue(slots);
    }

    /// Inserts `slots` at the start of the next sheet, so that nothing on screen moves.
    pub fn requeue(&mut self, mut slots: Vec<SheetSlot>) {
        let is_requeued = |old: &mut SheetSlot| slots.iter().any(|slot| slot.id() == old.id());
        self.slots.extract_if(self.shown.., is_requeued).for_each(drop);
        slots.retain(|slot| self.slot(slot.id()).is_none());
        self.slots.splice(self.shown..self.shown, slots);
        self.revision += 1;
        if self.shown == 0 {
            self.show_next_sheet();
        }
    }

    /// Moves the sheet's reason into its rejected slots, which are about to leave the screen.
    fn attach_reason(&mut self) {
        if self.sheet().iter().any(SheetSlot::is_rejected) {
            let reason = std::mem::take(&mut self.reason);
            let rejected = self.slots[..self.shown].iter_mut().filter(|slot| slot.is_rejected());
            rejected.for_each(|slot| slot.reason = Some(reason.trim().into()));
        }
    }

    /// Makes the first slots the current sheet. A sheet has a single reason, so it ends before the
    /// first rejection that has a different one.
    pub(super) fn show_next_sheet(&mut self) {
        let max_len = self.slots.len().min(SHEET_SIZE);
        let reason_of = |slot: &SheetSlot| {
            slot.is_rejected().then(|| slot.reason.clone().unwrap_or_else(|| self.reason.clone()))
        };
        let reason = self.slots[..max_len].iter().find_map(reason_of);
        let differs = |slot: &SheetSlot| reason_of(slot).is_some_and(|own| Some(own) != reason);
        self.shown = self.slots[..max_len].iter().position(differs).unwrap_or(max_len);
        self.reason = reason.unwrap_or_else(|| self.reason.clone());
        self.slots[..self.shown].iter_mut().for_each(|slot| slot.reason = None);
        self.slots.iter_mut().for_each(|slot| slot.visible_ticks = 0);
        (self.focus, self.pause, self.viewed_ms, self.min_view_elapsed) = (0, None, 0, false);
    }
}
