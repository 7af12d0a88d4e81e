//! The safeguards for pictures that a private wall shows before they are reviewed.

use std::{collections::HashSet, ops::Range};

use anyhow::Result;
use tilewall_base::db::{BATCH, Tx};
use tilewall_shared::{api::PictureId, status::Status};

use super::StatusChange;
use crate::{
    OpenWall,
    derived::content::hints,
    pictures::{
        self, by_status, duplicates,
        states::{self, PictureState},
        text::FlagWords,
    },
    state::live_settings,
};

/// Sends a picture to the review queue if an undo would show it unreviewed on a wall that has
/// become public. Undos and changes of the settings both hold the moderation lock.
pub(super) async fn hold_back_if_public(tx: &mut Tx, moves: &mut [StatusChange]) -> Result<()> {
    let returns_unreviewed = |change: &&mut StatusChange| {
        change.to.is_shown_unreviewed() && !change.picture.state.is_shown_unreviewed()
    };
    let returning = Vec::from_iter(moves.iter_mut().filter(returns_unreviewed));
    if !returning.is_empty() && !live_settings::stored(tx).await?.is_private() {
        for change in returning {
            change.to = PictureState {
                status: Status::Pending,
                reason: None,
                decided_at: None,
                reviewed: true,
            };
        }
    }
    Ok(())
}

/// Checks the unreviewed pictures among the approved ones in `ids` for the flags that a moderator would see,
/// and makes the flagged ones pending. Returns the pictures that must not be placed now, which
/// include those that the model has not seen yet.
pub(super) async fn hold_back_flagged(
    wall: &OpenWall,
    ids: Range<i64>,
) -> Result<HashSet<PictureId>> {
    let (mut flagged, mut held) = (Vec::new(), HashSet::new());
    let mut shown = HashSet::new();
    for batch in by_status::unreviewed_approved_within(wall.db(), ids).await?.chunks(BATCH) {
        let (ids, digests): (Vec<_>, Vec<_>) = batch.iter().copied().unzip();
        let hints = hints::for_pictures(wall, &ids).await?;
        shown.extend(duplicates::placed_digests(wall.db(), digests.clone()).await?);
        let with_words = with_flagged_words(wall, &ids).await?;
        for (id, digest) in ids.into_iter().zip(digests) {
            if hints.is_incomplete_for(id) {
                held.insert(id);
            } else if hints.warnings.contains_key(&id)
                || with_words.contains(&id)
                || !shown.insert(digest)
            {
                flagged.push(id);
            }
        }
    }
    if !flagged.is_empty() {
        let mut tx = wall.db().write().await?;
        let pictures = states::lock(&mut tx, &flagged).await?.into_iter();
        // A moderator may have decided meanwhile.
        let undecided = pictures
            .filter(|picture| picture.state.status == Status::Approved && !picture.state.reviewed);
        let moves = undecided.map(|picture| StatusChange::to(picture, Status::Pending, None));
        super::apply(wall, &mut tx, moves.collect(), None).await?;
        tx.commit().await?;
    }
    held.extend(flagged);
    Ok(held)
}

async fn with_flagged_words(wall: &OpenWall, ids: &[PictureId]) -> Result<HashSet<PictureId>> {
    let settings = wall.settings();
    if settings.flag_words.is_empty() {
        return Ok(HashSet::new());
    }
    let records = pictures::get_many(wall.db(), ids).await?;
    let words = FlagWords::new(&settings.flag_words);
    let flagged = records.iter().filter(|record| words.find(&record.picture).is_some());
    Ok(flagged.map(|record| record.picture.id).collect())
}
