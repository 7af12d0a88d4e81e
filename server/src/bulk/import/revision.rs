//! Brings a picture up to date with its file's row in the table, and notes where the file now is.

use std::collections::HashMap;

use anyhow::Result;
use tilewall_shared::{api::PictureId, status::Status};

use super::marks;
use crate::{
    bulk::{commit::BREATH, files::captions::Details},
    core::Core,
    derived,
    jobs::Lease,
    lifecycle,
    pictures::{
        counters::Counts,
        files::{self, Contents, Marks},
        states,
        text::{self, Text},
    },
};

/// The pictures in one transaction, which then holds the write lock for some 50 ms.
const SLICE: usize = 100;

pub struct Revision {
    picture: PictureId,
    pub contents: Contents,
    pub marks: Marks,
    text: Text,
    /// Whether the table's caption, author and link differ from those that it gave before. A field
    /// that does not is left alone, and so stays as a moderator has made it.
    changed: [bool; 3],
}

impl Revision {
    /// `before` are the hashes of the text that a table last gave the file.
    pub fn new(
        picture: PictureId,
        contents: Contents,
        marks: Marks,
        before: [[u8; 4]; 3],
        table: &Details,
    ) -> Self {
        let after = marks::of_text_after(before, table);
        let changed = |field| before[field] != after[field] && before[field] != marks::UNKNOWN;
        Self {
            picture,
            contents,
            marks: Marks { text: after, ..marks },
            text: table.text.clone(),
            changed: std::array::from_fn(changed),
        }
    }

    fn correct(&self, old: Text) -> Text {
        let (new, [caption, author, link]) = (self.text.clone(), self.changed);
        Text {
            caption: if caption { new.caption } else { old.caption },
            author: if author { new.author } else { old.author },
            link: if link { new.link } else { old.link },
        }
    }
}

/// Returns of how many pictures it corrected the text.
pub async fn apply(core: &Core, lease: &Lease, revisions: &[Revision]) -> Result<u64> {
    let mut corrected = Vec::new();
    for slice in revisions.chunks(SLICE).take_while(|_| !core.stop.is_cancelled()) {
        let revisions: HashMap<_, _> = slice.iter().map(|it| (it.picture, it)).collect();
        let mut tx = core.db.write().await?;
        lease.confirm(&mut tx).await?;
        let pictures = states::lock(&mut tx, &Vec::from_iter(revisions.keys().copied())).await?;
        // New text takes its id from the counters, which come next in the order of locking.
        Counts::lock(&mut tx).await?;
        for picture in pictures {
            // Nothing of a quarantined picture is destroyed. An import after its release corrects it.
            if matches!(picture.state.status, Status::Quarantined | Status::Erased) {
                continue;
            }
            let revision = revisions[&picture.id];
            files::update(&mut tx, picture.id, revision.contents, revision.marks).await?;
            if revision.changed.contains(&true) {
                let old = text::of(&mut tx, picture.id).await?.map(|stored| stored.text);
                let new = revision.correct(old.unwrap_or_default());
                lifecycle::replace_text(core, &mut tx, &picture, &new).await?;
                corrected.push(picture.id);
            }
        }
        tx.commit().await?;
        tokio::time::sleep(BREATH).await;
    }
    if let Some((&first, &last)) = corrected.iter().min().zip(corrected.iter().max()) {
        derived::make_for(core, first, last).await?;
    }
    Ok(corrected.len() as u64)
}
