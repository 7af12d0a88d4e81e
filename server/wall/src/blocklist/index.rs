//! The blocklist's fingerprints in memory, so that screening an upload need not read them.

use std::sync::{Arc, Mutex};

use anyhow::Result;
use tilewall_base::{db::Db, jobs::task::run_blocking};
use tilewall_pixels::FingerprintIndex;
use tilewall_shared::api::BlocklistId;

use super::screening::{self, EntryThumbnail};

pub(crate) type BlocklistIndex = Arc<FingerprintIndex<BlocklistId>>;

pub(crate) async fn index_of(entries: Vec<EntryThumbnail>) -> Result<BlocklistIndex> {
    run_blocking(move || Arc::new(FingerprintIndex::new(entries))).await
}

/// The index of the whole blocklist, which is rebuilt when the newest screened entry changes.
///
/// That is enough to notice every addition: entries are added in order under the moderation lock,
/// and the job screens all new ones before it asks for the index. A deleted entry may linger, but
/// no match with it is recorded.
#[derive(Default)]
pub(crate) struct BlocklistIndexCache(Mutex<Option<CachedIndex>>);

#[derive(Clone)]
struct CachedIndex {
    /// The entry's digest is included because an id may be reused after a database has lost commits.
    newest_entry: Option<(BlocklistId, i64)>,
    index: BlocklistIndex,
}

impl BlocklistIndexCache {
    /// Returns the current index. The caller must hold the fingerprint job's lease.
    pub(crate) async fn get(&self, db: &Db) -> Result<BlocklistIndex> {
        let newest_entry = screening::newest_screened(db).await?;
        let cached = self.0.lock().unwrap().clone();
        if let Some(cached) = cached.filter(|cached| cached.newest_entry == newest_entry) {
            return Ok(cached.index);
        }
        let index = index_of(screening::screened_thumbnails(db).await?).await?;
        *self.0.lock().unwrap() = Some(CachedIndex { newest_entry, index: index.clone() });
        Ok(index)
    }
}
