//! What moderators are told about a picture. Flags are worked out when it is shown to them, so a
//! block covers what was already waiting, and a lifted block leaves nothing behind.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use tilewall_shared::{
    api::{
        Picture, PictureId,
        moderation::{COPY_ON_WALL, RESEMBLES_BLOCKED},
    },
    status::Status,
};

use super::blocks::{self, Blocklist, Likenesses};
use crate::{
    core::{Core, blocking},
    db::sql,
    pictures::browse,
};

/// Fills in the flags of up to a sheet of pictures.
pub async fn fill(core: &Core, blocklist: &Blocklist, pictures: &mut [Picture]) -> Result<()> {
    let needed = !blocklist.current(&core.db).await?.is_empty();
    let ids: Vec<_> = pictures.iter().map(|picture| picture.id).collect();
    let likenesses = if needed { blocks::likenesses(core, &ids).await? } else { HashMap::new() };
    fill_from(core, blocklist, pictures, likenesses).await
}

pub(super) async fn fill_from(
    core: &Core,
    blocklist: &Blocklist,
    pictures: &mut [Picture],
    likenesses: Likenesses,
) -> Result<()> {
    let blocked = blocklist.current(&core.db).await?;
    let near: HashSet<PictureId> = blocking(move || {
        let near = likenesses
            .into_iter()
            .filter(|(_, likeness)| blocked.iter().any(|other| likeness.resembles(other)));
        near.map(|(id, _)| id).collect()
    })
    .await?;
    let exact = sql(
        "SELECT id, digest, EXISTS (SELECT 1 FROM blocked_pictures b WHERE b.digest = p.digest) FROM pictures p WHERE id IN",
    );
    let exact = exact.list(pictures.iter().map(|picture| picture.id)).all(&core.db).await?;
    let exact: HashMap<PictureId, (Option<i64>, bool)> = exact.into_iter().collect();
    for picture in pictures {
        let mut flags = Vec::new();
        if let Some(&(Some(digest), blocked)) = exact.get(&picture.id) {
            if blocked || near.contains(&picture.id) {
                flags.push(RESEMBLES_BLOCKED.into());
            }
            if picture.status == Status::Pending
                && browse::placed_copy(&core.db, digest).await?.is_some()
            {
                flags.push(COPY_ON_WALL.into());
            }
        }
        picture.flags = Some(flags);
    }
    Ok(())
}
