//! The set of pictures that an export shows, as one bit per id (1.25 MB on a full wall).

use anyhow::Result;
use tilewall_base::db::Db;
use tilewall_shared::{api::PictureId, grid::Size};
use tilewall_wall::pictures::{counters, scans};

#[derive(Default)]
pub(crate) struct IdBitSet(Vec<u8>);

impl IdBitSet {
    pub(crate) fn add(&mut self, PictureId(id): PictureId) {
        let byte = id as usize / 8;
        self.0.resize(self.0.len().max(byte + 1), 0);
        self.0[byte] |= 1 << (id % 8);
    }

    pub(crate) fn contains(&self, PictureId(id): PictureId) -> bool {
        self.0.get(id as usize / 8).is_some_and(|byte| byte >> (id % 8) & 1 == 1)
    }
}

pub(crate) struct PictureSelection {
    pub ids: IdBitSet,
    pub count: u64,
    /// The wall's size when the export began. A later takedown does not shrink it.
    pub extent: Size,
}

impl PictureSelection {
    /// Selects the pictures that are on the wall now, and have been reviewed.
    pub(crate) async fn read(db: &Db) -> Result<Self> {
        let mut selection = Self { ids: IdBitSet::default(), count: 0, extent: Size::new(0, 0) };
        let (mut after, last) = (PictureId(0), counters::last_picture_id(db).await?);
        loop {
            let page = scans::extents(db, after, last).await?;
            if page.is_empty() {
                return Ok(selection);
            }
            for (id, right, bottom) in page {
                selection.ids.add(id);
                selection.count += 1;
                selection.extent = selection.extent.max(Size::new(right, bottom));
                after = id;
            }
        }
    }
}
