//! A slot: one picture on a review sheet, with the moderator's mark on it.

use serde::{Deserialize, Serialize};
use tilewall_shared::{
    api::{Picture, PictureId, moderation::Flag},
    status::Status,
};

/// What the moderator wants done with a picture when the sheet is submitted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Approve,
    Reject,
    Block,
    Skip,
}

impl Mark {
    pub fn is_rejection(self) -> bool {
        matches!(self, Self::Reject | Self::Block)
    }
}

/// Why a picture is no longer under review here. Its slot stays, so that no other card moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoneReason {
    /// This moderator has quarantined the picture, and the server has not confirmed it yet.
    Quarantining,
    Quarantined,
    /// The picture was taken down as an exact duplicate of a blocked or quarantined one.
    ExactDuplicate,
    /// Someone else has decided on the picture.
    DecidedElsewhere,
    /// The picture is now leased to another reviewer.
    HandedOver,
}

/// The number of consecutive ticks for which a card must be visible to count as seen. One is too
/// few: the card may be scrolling past, or Enter may have been pressed twice.
pub const VISIBLE_TICKS_NEEDED: u8 = 3;

/// Identifies a group of similar pictures, which are shown together on one background tint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotGroup {
    /// A group formed by the server, identified by its first picture.
    StartingWith(PictureId),
    LikeRejected,
}

/// A mark stored apart from its slot, so that it survives leaving the review page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedMark {
    pub picture: PictureId,
    pub mark: Mark,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SheetSlot {
    pub picture: Picture,
    pub group: Option<SlotGroup>,
    /// The phrase from the `watch_for` setting that the model thinks the picture shows.
    pub watched_phrase: Option<String>,
    pub mark: Option<Mark>,
    /// The reason of the sheet on which the picture was rejected. It is set only while off screen.
    pub reason: Option<String>,
    pub gone: Option<GoneReason>,
    /// Whether the moderator has unblurred this suspect picture.
    pub revealed: bool,
    /// The number of consecutive ticks on which the card was loaded and fully visible.
    pub visible_ticks: u8,
}

impl SheetSlot {
    pub fn new(picture: Picture, group: Option<SlotGroup>) -> Self {
        Self {
            picture,
            group,
            watched_phrase: None,
            mark: None,
            reason: None,
            gone: None,
            revealed: false,
            visible_ticks: 0,
        }
    }

    pub fn id(&self) -> PictureId {
        self.picture.id
    }

    /// Whether visitors can already see the picture, although it is still under review here.
    pub fn is_on_wall(&self) -> bool {
        self.gone.is_none() && self.picture.status == Status::Placed
    }

    pub fn is_seen(&self) -> bool {
        self.visible_ticks >= VISIBLE_TICKS_NEEDED
    }

    /// Whether the picture has a flag that blurs it until revealed, and requires explicit approval.
    pub fn is_suspect(&self) -> bool {
        Flag::BLURRED.into_iter().any(|flag| self.picture.has_flag(flag))
    }

    pub fn is_blurred(&self) -> bool {
        self.gone.is_none() && self.is_suspect() && !self.revealed
    }

    /// Reveals or blurs a suspect picture. Time spent blurred does not count towards being seen.
    pub fn set_revealed(&mut self, revealed: bool) {
        if revealed && self.is_blurred() {
            self.visible_ticks = 0;
        }
        self.revealed = revealed && self.is_suspect();
    }

    /// Returns the slot's mark, if that mark prevents approval.
    pub fn mark_to_save(&self) -> Option<SavedMark> {
        let mark = self.mark.filter(|mark| *mark != Mark::Approve)?;
        Some(SavedMark { picture: self.id(), mark, reason: self.reason.clone() })
    }

    pub fn is_rejected(&self) -> bool {
        self.mark.is_some_and(Mark::is_rejection)
    }

    /// Whether the moderator may reject or quarantine the picture. That stays possible after
    /// another reviewer takes it over, provided that this moderator had it in view or had rejected
    /// it.
    pub fn can_be_rejected(&self) -> bool {
        match self.gone {
            None => true,
            Some(GoneReason::DecidedElsewhere | GoneReason::HandedOver) => {
                self.visible_ticks > 0 || self.is_rejected()
            }
            Some(_) => false,
        }
    }

    /// Returns what submitting the sheet would do with the picture. An unmarked picture is approved
    /// if it has been seen and is not suspect.
    pub fn effective_mark(&self) -> Option<Mark> {
        match self.mark {
            mark if self.gone.is_some() => mark.filter(|mark| mark.is_rejection()),
            Some(Mark::Approve) if !self.is_seen() || self.is_blurred() => None,
            None if self.is_seen() && !self.is_suspect() => Some(Mark::Approve),
            mark => mark,
        }
    }

    pub fn set_mark(&mut self, mark: Option<Mark>) {
        match mark {
            Some(Mark::Approve) if self.picture.has_flag(Flag::Blocked) => {}
            _ if !self.can_be_rejected() => {}
            mark => self.mark = mark.filter(|mark| self.gone.is_none() || mark.is_rejection()),
        }
    }

    pub fn set_gone(&mut self, why: GoneReason) {
        let is_own_takedown = matches!(
            why,
            GoneReason::Quarantining | GoneReason::Quarantined | GoneReason::ExactDuplicate
        );
        self.mark = self.mark.filter(|mark| !is_own_takedown && mark.is_rejection());
        self.gone = Some(why);
    }

    /// Replaces the picture with a newer version. If its text changed or it is no longer blurred,
    /// it must be seen again. A new blocklist flag or flagged word cancels an approval mark.
    pub fn update_picture(&mut self, picture: Picture) {
        let was_blurred = self.is_blurred();
        let old = std::mem::replace(&mut self.picture, picture);
        let new = &self.picture;
        if was_blurred && !self.is_blurred()
            || (&old.caption, &old.author, &old.link) != (&new.caption, &new.author, &new.link)
        {
            self.visible_ticks = 0;
        }
        let gained = |flag| new.has_flag(flag) && !old.has_flag(flag);
        if [Flag::ResemblesBlocked, Flag::Blocked, Flag::FlaggedWord].into_iter().any(gained) {
            self.mark = self.mark.filter(|mark| *mark != Mark::Approve);
        }
    }
}
