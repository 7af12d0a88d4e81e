//! Limits the copies of one picture that one address may have waiting on a public wall. At a private
//! event, many guests behind one address may well send the same forwarded photo.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use tilewall_base::db::{Tx, sql};
use tilewall_shared::refusal::Refusal;

use super::commit::Upload;

/// This allows for a slip or a small pattern, but not for a flood of one advert.
const MAX_WAITING_COPIES: usize = 5;
/// Copies are counted among this many of an address's latest uploads, which bounds the cost.
const RECENT_UPLOADS: usize = 200;

/// The number of waiting pictures with each pair of an address and a digest.
pub(super) struct WaitingCopies(HashMap<(i64, i64), usize>);

impl WaitingCopies {
    /// Counts the waiting copies of a batch's uploads. The caller holds the counters' lock, so no
    /// other node can add one meanwhile.
    pub(super) async fn count(tx: &mut Tx, batch: &[Upload]) -> Result<Self> {
        let (addresses, digests): (BTreeSet<_>, Vec<_>) = batch.iter().filter_map(key).unzip();
        if addresses.is_empty() {
            return Ok(Self(HashMap::new()));
        }
        let mut query = sql("SELECT u.address, p.digest, COUNT(*) FROM (");
        for (index, address) in addresses.into_iter().enumerate() {
            query = query.push(if index == 0 { "" } else { "UNION ALL" }).push(
                "SELECT * FROM (SELECT address, picture FROM uploaders
                WHERE address = ? ORDER BY picture DESC LIMIT ?) AS latest",
            );
            query = query.bind(address).bind(RECENT_UPLOADS);
        }
        let query = query.push(
            ") AS u JOIN pictures p ON p.id = u.picture
            WHERE p.status || '' = 'pending' AND p.digest + 0 IN",
        );
        let query = query.list(digests).push("GROUP BY u.address, p.digest");
        Ok(Self(query.all::<((i64, i64), usize)>(tx).await?.into_iter().collect()))
    }

    /// Counts an upload as waiting, or refuses it if its address has sent too many copies.
    pub(super) fn add(&mut self, upload: &Upload) -> Result<(), Refusal> {
        let Some(key) = key(upload) else { return Ok(()) };
        let count = self.0.entry(key).or_default();
        if *count >= MAX_WAITING_COPIES {
            return Err(Refusal::TooManyCopies { limit: MAX_WAITING_COPIES });
        }
        *count += 1;
        Ok(())
    }
}

fn key(upload: &Upload) -> Option<(i64, i64)> {
    Some((upload.uploader.sender()?.address, upload.prepared.digest))
}
