//! Limits the copies of one picture that one address may have waiting for review.

use std::collections::HashMap;

use anyhow::Result;
use tilewall_base::db::{Tx, sql};
use tilewall_shared::{api::PictureId, refusal::Refusal};
use tilewall_wall::pictures::duplicates;

use super::commit::Upload;

/// This allows for a slip or a small pattern, but not for a flood of one advert.
const MAX_WAITING_COPIES: usize = 5;

/// The number of waiting pictures with each pair of an address and a digest.
pub(super) struct WaitingCopies(HashMap<(i64, i64), usize>);

impl WaitingCopies {
    /// Counts the waiting copies of a batch's uploads. The caller holds the counters' lock, so no
    /// other node can add one meanwhile.
    pub(super) async fn count(tx: &mut Tx, batch: &[Upload]) -> Result<Self> {
        let (addresses, digests): (Vec<_>, Vec<_>) = batch.iter().filter_map(key).unzip();
        if digests.is_empty() {
            return Ok(Self(HashMap::new()));
        }
        let oldest = sql("SELECT MIN(id) FROM pictures WHERE status = 'pending'");
        let Some(oldest): Option<PictureId> = oldest.one(&mut *tx).await? else {
            return Ok(Self(HashMap::new()));
        };
        let eras = duplicates::eras_from(&mut *tx, oldest).await?;
        let query = sql("SELECT address, digest, COUNT(*) FROM (
            SELECT (SELECT address FROM uploaders WHERE picture = p.id) AS address, digest
            FROM pictures p WHERE status || '' = 'pending' AND");
        let query = duplicates::push_digest_filter(query, eras, digests);
        let query = query.push(") AS copies WHERE address IN").list(addresses);
        let counts = query.push("GROUP BY address, digest").all::<((i64, i64), usize)>(tx).await?;
        Ok(Self(counts.into_iter().collect()))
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
