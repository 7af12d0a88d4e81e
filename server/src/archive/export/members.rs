//! Which pictures an export shows: a bit for each id, which is 1.25 MB on a full wall.

use anyhow::Result;
use tilewall_shared::{api::PictureId, grid::Size};

use crate::db::{BATCH, Db, sql};

#[derive(Default)]
pub struct Ids(Vec<u8>);

impl Ids {
    pub fn add(&mut self, PictureId(id): PictureId) {
        let byte = id as usize / 8;
        self.0.resize(self.0.len().max(byte + 1), 0);
        self.0[byte] |= 1 << (id % 8);
    }

    pub fn has(&self, PictureId(id): PictureId) -> bool {
        self.0.get(id as usize / 8).is_some_and(|byte| byte >> (id % 8) & 1 == 1)
    }
}

pub struct Members {
    pub ids: Ids,
    pub count: u64,
    /// As it was at the start. It does not shrink with a later takedown.
    pub extent: Size,
}

impl Members {
    /// The pictures that are public now.
    pub async fn read(db: &Db) -> Result<Self> {
        let mut members = Self { ids: Ids::default(), count: 0, extent: Size::new(0, 0) };
        let (mut after, last) =
            (PictureId(0), sql("SELECT last_picture FROM counters").one::<i64>(db).await?);
        loop {
            let query = sql("SELECT id, x + width, y + height FROM pictures
                WHERE id > ? AND id <= ? AND status || '' = 'placed' ORDER BY id LIMIT ?");
            let page: Vec<(PictureId, u32, u32)> =
                query.bind(after).bind(last).bind(BATCH).all(db).await?;
            if page.is_empty() {
                return Ok(members);
            }
            for (id, right, bottom) in page {
                members.ids.add(id);
                members.count += 1;
                members.extent =
                    Size::new(members.extent.width.max(right), members.extent.height.max(bottom));
                after = id;
            }
        }
    }
}
