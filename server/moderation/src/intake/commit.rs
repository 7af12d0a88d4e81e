//! Commits concurrent uploads in one transaction, so that they share one wait for the disk.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use tilewall_base::{
    db::Tx,
    jobs::{BatchHandler, Job},
};
use tilewall_shared::{api::PictureId, refusal::Refusal, settings::ReviewTime, status::Status};
use tilewall_wall::{
    OpenWall, blocklist,
    lifecycle::{self, placing::Placer},
    packs::{
        staging,
        write::{self, UploadedPack},
    },
    pictures::{
        self, Arrival, NewPicture, PreparedPicture,
        counters::{self, ReservedIds},
    },
    placement::wishes::{self, Wish},
    state::live_settings,
    statistics::{self, DailyTotals},
};

use super::{Uploader, copies::WaitingCopies, ensure_same_picture, keys};
use crate::sender;

pub(super) type UploadResult = Result<(PictureId, Status), Refusal>;

pub(super) struct Upload {
    pub prepared: PreparedPicture,
    pub wish: Wish,
    pub uploader: Uploader,
    pub receipt_hash: Vec<u8>,
    /// Whether the upload has an idempotency key, in which case a retry has the same receipt.
    pub has_key: bool,
    /// The packs that hold the full picture, and the picture's id, which their records name.
    pub stored_full: Option<(PictureId, Vec<UploadedPack>)>,
}

pub(super) struct UploadCommitter(pub(super) Arc<OpenWall>);

impl BatchHandler for UploadCommitter {
    const NAME: &str = "uploads";
    /// A commit costs as much as decoding ten small files, and this delay is too short to notice.
    const DELAY: Duration = Duration::from_millis(10);
    type Request = Upload;
    type Response = UploadResult;

    async fn handle(&self, batch: Vec<Upload>) -> Result<Vec<UploadResult>> {
        let wall = &self.0;
        wall.backend.ensure_disk_space()?;
        let licence = match &wall.settings().licence {
            Some(licence) => Some(pictures::licence_id(wall.db(), licence).await?),
            None => None,
        };
        let mut tx = wall.db().write().await?;
        // The counters' lock also stops two nodes from using the same idempotency key at once.
        let ReservedIds { first_id, mut counts, now } = counters::lock_and_reserve(
            &mut tx,
            batch.iter().filter(|it| it.stored_full.is_none()).count(),
        )
        .await?;
        let arrival = arrival(wall, &mut tx).await?;
        let (status, reviewed) = arrival.state();
        let with_key = batch.iter().filter(|upload| upload.has_key);
        let keys = with_key.map(|upload| upload.receipt_hash.clone()).collect();
        let mut known = keys::find(&mut tx, keys).await?;
        let digests = Vec::from_iter(batch.iter().flat_map(|upload| upload.prepared.digests()));
        let blocked = blocklist::blocked_digests(&mut tx, &digests).await?;
        let mut copies = match wall.settings().is_private() {
            true => None,
            false => Some(WaitingCopies::count(&mut tx, &batch).await?),
        };
        let (mut results, mut new) = (Vec::new(), Vec::new());
        let mut new_ids = (first_id..).map(PictureId);
        for upload in &batch {
            let id = upload.stored_full.as_ref().map(|(id, _)| *id).or_else(|| new_ids.next());
            let id = id.expect("the range has no end");
            let (cost, public) = (upload.prepared.cost(), upload.uploader.is_public());
            results.push(match known.get(&upload.receipt_hash) {
                _ if upload.prepared.is_among(&blocked) => Err(Refusal::Blocked),
                Some(&(id, status, digest)) => {
                    ensure_same_picture(digest, &upload.prepared).map(|()| (id, status))
                }
                None => counts
                    .ensure_room(&wall.settings(), cost, public)
                    .and_then(|()| copies.as_mut().map_or(Ok(()), |copies| copies.add(upload)))
                    .map(|()| {
                        counts.tally(1, (status, reviewed), false, cost, public);
                        known.insert(
                            upload.receipt_hash.clone(),
                            (id, status, Some(upload.prepared.digest)),
                        );
                        new.push((id, upload));
                        (id, status)
                    }),
            });
        }
        let rows = new.iter().map(|&(id, upload)| NewPicture {
            id,
            prepared: &upload.prepared,
            arrival,
            licence,
            public: upload.uploader.is_public(),
            receipt_hash: Some(upload.receipt_hash.clone()),
        });
        let rows: Vec<_> = rows.collect();
        lifecycle::add(&mut tx, &rows, now).await?;
        wishes::insert(&mut tx, new.iter().map(|(id, upload)| (*id, upload.wish)).collect())
            .await?;
        if arrival == Arrival::Unreviewed {
            wall.jobs().wake_after_commit(&mut tx, Placer::NAME);
        }
        let tiles: Vec<_> =
            new.iter().map(|(id, upload)| (*id, upload.prepared.tiles.as_slice())).collect();
        staging::add(&mut tx, &tiles).await?;
        // The packs of a refused or repeated upload stay unused, and the compactor deletes them.
        let packs = Vec::from_iter(
            new.iter().flat_map(|(_, upload)| &upload.stored_full).flat_map(|(_, packs)| packs),
        );
        let pieces = packs.iter().flat_map(|pack| &pack.slots).copied().collect();
        write::index_records(&mut tx, &packs, pieces).await?;
        let senders = new.iter().filter_map(|(id, upload)| Some((*id, upload.uploader.sender()?)));
        sender::record(&mut tx, senders.collect(), now).await?;
        let keys = new.iter().filter(|(_, upload)| upload.has_key);
        let keys = Vec::from_iter(keys.map(|(id, upload)| (upload.receipt_hash.clone(), *id)));
        keys::insert(&mut tx, keys, now).await?;
        let contributions = new.len() as u64;
        statistics::add(&mut tx, DailyTotals { contributions, ..DailyTotals::default() }).await?;
        tx.commit().await?;
        wall.sketch_cache.insert(
            rows.iter().map(|it| ((it.id, it.prepared.digest), it.prepared.sketches.clone())),
        );
        Ok(results)
    }
}

/// Returns where uploads go. The cached settings may be stale, so they are trusted only to ask for
/// review. The caller holds the counters' lock, which a change of the settings takes too.
async fn arrival(wall: &OpenWall, tx: &mut Tx) -> Result<Arrival> {
    let reviews_after = wall.settings().review == ReviewTime::After
        && live_settings::stored(tx).await?.review == ReviewTime::After;
    Ok(if reviews_after { Arrival::Unreviewed } else { Arrival::Pending })
}
