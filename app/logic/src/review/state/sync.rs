//! Builds the requests that renew leases and fetch pictures, and applies their responses.

use std::collections::BTreeMap;

use tilewall_shared::api::{
    Picture, PictureId,
    moderation::{SHEET_SIZE, Sheet, SheetRequest, Watched},
};

use super::{LearningPause, QueueStats, SheetState};
use crate::review::slot::{GoneReason, SheetSlot, SlotGroup};

/// Fetching stops while this many pictures have decisions that the server has not confirmed.
const MAX_UNCONFIRMED: usize = 2 * SHEET_SIZE;

impl SheetState {
    /// Builds the next sheet request. Pictures with a saved mark or an `unconfirmed` decision stay
    /// leased, so that no other reviewer gets them. A short queue is not prefetched, so that its
    /// pictures accumulate into one sheet.
    pub fn build_request(&self, unconfirmed: &[PictureId]) -> SheetRequest {
        let saved = self.saved_marks.iter().map(|saved| saved.picture);
        let held: Vec<PictureId> = saved.chain(unconfirmed.iter().copied()).collect();
        let mut request = SheetRequest {
            shown: held.clone(),
            marked: held,
            skip: self.skipped.clone(),
            ..SheetRequest::default()
        };
        for (index, slot) in self.slots.iter().enumerate().filter(|(_, slot)| slot.gone.is_none()) {
            let is_shown = index < self.shown || slot.mark.is_some();
            if is_shown { &mut request.shown } else { &mut request.ahead }.push(slot.id());
            request.marked.extend(slot.mark.map(|_| slot.id()));
        }
        let is_long = |queue: QueueStats| queue.pending > queue.reviewers * SHEET_SIZE as u64;
        let wants_more = self.is_finished() || self.queue.is_some_and(is_long);
        if wants_more && unconfirmed.len() < MAX_UNCONFIRMED {
            request.take = SHEET_SIZE.saturating_sub(self.slots.len() - self.shown);
        }
        request
    }

    /// Applies the server's response to `request`, which was built at `revision`.
    pub fn apply_response(&mut self, request: &SheetRequest, revision: u64, sheet: Sheet) {
        self.queue = Some(QueueStats { pending: sheet.pending, reviewers: sheet.reviewers });
        self.synced_revision = Some(revision);
        self.skipped.retain(|id| !request.skip.contains(id));
        self.server_learns = sheet.learns;
        let gone_reason = |id| {
            let handed_over = sheet.handed_over.contains(&id);
            if handed_over { GoneReason::HandedOver } else { GoneReason::DecidedElsewhere }
        };
        self.restore_saved_marks(request, &sheet.held, &sheet.overtaken, gone_reason);
        if revision == self.revision {
            let is_lost =
                |slot: &&mut SheetSlot| slot.gone.is_none() && sheet.lost.contains(&slot.id());
            for slot in self.slots.iter_mut().filter(is_lost) {
                slot.set_gone(gone_reason(slot.id()));
            }
            sheet.held.into_iter().for_each(|picture| self.update_picture(picture));
            self.drop_gone_prefetched();
        }
        for pictures in flagged_words_first(sheet.groups) {
            let group = pictures.get(1).map(|_| SlotGroup::StartingWith(pictures[0].id));
            for picture in pictures {
                if self.slot(picture.id).is_none() && !request.marked.contains(&picture.id) {
                    self.slots.push(SheetSlot::new(picture, group));
                }
            }
        }
        // Marks adopted while the request was in flight may belong to the pictures just added.
        let adopted = std::mem::take(&mut self.saved_marks);
        self.adopt_marks(adopted);
        for Watched { picture, phrase } in sheet.watched {
            if let Some(slot) = self.slots.iter_mut().find(|slot| slot.id() == picture) {
                slot.watched_phrase = Some(phrase);
            }
        }
        match self.pause {
            Some(LearningPause::AwaitingFlags) if revision == self.revision => self.resume(),
            None if self.shown == 0 => self.show_next_sheet(),
            _ => {}
        }
    }

    /// Turns saved marks back into slots, using the pictures in the response. A rejection is
    /// restored even if another reviewer has since leased or approved the picture.
    fn restore_saved_marks(
        &mut self,
        request: &SheetRequest,
        held: &[Picture],
        overtaken: &[Picture],
        gone_reason: impl Fn(PictureId) -> GoneReason,
    ) {
        for saved in
            self.saved_marks.extract_if(.., |saved| request.marked.contains(&saved.picture))
        {
            let find = |among: &[Picture]| among.iter().find(|it| it.id == saved.picture).cloned();
            let (picture, gone) = match (find(held), find(overtaken)) {
                (Some(picture), _) => (picture, None),
                (_, Some(picture)) if saved.mark.is_rejection() => {
                    (picture, Some(gone_reason(saved.picture)))
                }
                _ => continue,
            };
            let (mark, reason) = (Some(saved.mark), saved.reason);
            if self.slots.iter().all(|slot| slot.id() != saved.picture) {
                self.slots.push(SheetSlot { mark, reason, gone, ..SheetSlot::new(picture, None) });
            }
        }
    }
}

/// Moves the pictures that have a flagged word to the front, with one group for each word.
fn flagged_words_first(mut groups: Vec<Vec<Picture>>) -> Vec<Vec<Picture>> {
    let mut by_word: BTreeMap<Option<String>, Vec<Picture>> = BTreeMap::new();
    for group in &mut groups {
        for picture in group.extract_if(.., |picture| picture.flagged_word.is_some()) {
            by_word.entry(picture.flagged_word.clone()).or_default().push(picture);
        }
    }
    by_word.into_values().chain(groups).collect()
}
