//! Checks a public upload before its file is read: pause, bans, capacity and rate limits.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use tilewall_base::{
    db::{self, Db, sql},
    jobs::{BatchHandler, Batcher},
};
use tilewall_shared::{
    api::{
        ExemptionId,
        moderation::{ExemptAddress, LogKind},
    },
    refusal::{Counted, Field, Refusal, Sought},
};
use tilewall_wall::{
    OpenWall, audit,
    pictures::counters::{PictureCost, PictureCounts},
};

use super::{
    Staff, bans,
    limiter::{self, RateLimit},
    sender::{self, Sender},
    validate_note,
};

/// How long a batch waits for concurrent uploads to join it.
const BATCHING_DELAY: Duration = Duration::from_millis(2);

/// Why a file is sent. Each purpose has its own rate limits, so that previewing or retrying a
/// picture does not count as another upload.
#[derive(Clone, Copy, PartialEq)]
pub enum UploadPurpose {
    Upload,
    /// The server decodes the file for a browser that cannot.
    Preview,
    /// A retry with the idempotency key of a stored upload. It adds no picture, so only rate limits
    /// apply.
    Repeat,
}

db::rows! {
    /// The database state that decides whether one sender's upload is admitted.
    struct AdmissionState {
        paused: Option<String>,
        counts: PictureCounts,
        exempt: bool,
        banned: bool,
    }
}

/// Admits uploads. Concurrent uploads share one query, and one commit for their rate limits.
pub(crate) struct Admission {
    wall: Arc<OpenWall>,
    states: Batcher<AdmissionLookups>,
    rate_limits: Batcher<RateLimitSpender>,
}

impl Admission {
    pub(crate) fn new(wall: Arc<OpenWall>) -> Self {
        Self {
            states: Batcher::start(wall.jobs(), AdmissionLookups(wall.db().clone())),
            rate_limits: Batcher::start(wall.jobs(), RateLimitSpender(wall.clone())),
            wall,
        }
    }

    pub(crate) async fn admit(&self, sender: Sender, purpose: UploadPurpose) -> Result<()> {
        let (wall, settings) = (&*self.wall, self.wall.settings());
        let AdmissionState { paused, counts, exempt, banned } = self.states.submit(sender).await?;
        if purpose != UploadPurpose::Repeat {
            ensure!(!settings.closed, Refusal::Closed);
            if let Some(message) = paused {
                return Err(Refusal::Paused { message }.into());
            }
            if banned {
                bans::ensure_not_banned(wall.db(), sender).await?;
            }
            counts.ensure_room(&settings, PictureCost::LEAST, true)?;
            if !exempt {
                check_queue_share(wall, sender, counts).await?;
            }
        }
        let bucket_owner = |hash: i64| match purpose {
            UploadPurpose::Upload => hash,
            UploadPurpose::Preview => sender::keyed_hash(wall, "previews", &hash.to_be_bytes()),
            UploadPurpose::Repeat => sender::keyed_hash(wall, "repeats", &hash.to_be_bytes()),
        };
        let mut limits = vec![
            RateLimit {
                counted: Counted::BrowserUploads,
                owner: bucket_owner(sender.browser),
                burst: settings.browser_burst,
                hourly: settings.browser_hourly,
            },
            RateLimit {
                counted: Counted::AddressUploads,
                owner: bucket_owner(sender.address),
                burst: settings.address_burst,
                hourly: settings.address_hourly,
            },
        ];
        if exempt {
            limits.pop();
        }
        Ok(self.rate_limits.submit(limits).await??)
    }
}

struct AdmissionLookups(Db);

impl BatchHandler for AdmissionLookups {
    const NAME: &str = "admissions";
    const DELAY: Duration = BATCHING_DELAY;
    type Request = Sender;
    type Response = AdmissionState;

    async fn handle(&self, senders: Vec<Sender>) -> Result<Vec<AdmissionState>> {
        let row = |(rank, it): (usize, Sender)| [rank.into(), it.browser.into(), it.address.into()];
        let senders = senders.into_iter().enumerate().map(row);
        let query = sql("WITH senders (rank, browser, address) AS (").values(senders).push(
            ") SELECT paused, pending, pending_public, held_tiles, queued_bytes,
            EXISTS (SELECT 1 FROM exemptions WHERE address = s.address),
            EXISTS (SELECT 1 FROM bans
                WHERE target IN (s.browser, s.address) AND expires_at > NOW_MS / 1000)
        FROM senders s, moderation, counters ORDER BY s.rank",
        );
        query.all(&self.0).await
    }
}

struct RateLimitSpender(Arc<OpenWall>);

impl BatchHandler for RateLimitSpender {
    const NAME: &str = "allowances";
    const DELAY: Duration = BATCHING_DELAY;
    type Request = Vec<RateLimit>;
    type Response = Result<(), Refusal>;

    async fn handle(&self, requests: Vec<Vec<RateLimit>>) -> Result<Vec<Result<(), Refusal>>> {
        limiter::spend_each(&self.0, &Vec::from_iter(requests.iter().map(Vec::as_slice))).await
    }
}

/// Refuses if the sender's address holds half of the review queue's capacity, in pictures or bytes.
/// The picture limit is never below the address's burst.
async fn check_queue_share(wall: &OpenWall, sender: Sender, all: PictureCounts) -> Result<()> {
    let settings = wall.settings();
    let max_pictures = (settings.max_queue / 2).max(settings.address_burst.into());
    let is_over =
        |pictures, bytes| pictures >= max_pictures || bytes >= settings.max_queue_bytes() / 2;
    // Skip the per-address count while the whole queue is below the limit.
    if !is_over(all.pending_public as u64, all.queued_bytes as u64) {
        return Ok(());
    }
    let (pictures, bytes) = sender::count_pending(wall.db(), sender.address).await?;
    if is_over(pictures, bytes) { Err(Refusal::QueueShareUsed.into()) } else { Ok(()) }
}

/// Returns the pause message, or `None` if uploads are not paused.
pub(crate) async fn paused(db: &Db) -> Result<Option<String>> {
    sql("SELECT paused FROM moderation").one(db).await
}

pub async fn pause(db: &Db, staff: &Staff, message: Option<String>) -> Result<()> {
    let pausing = message.is_some();
    let message = validate_note(Field::Message, message)?;
    ensure!(!pausing || message.is_some(), Refusal::PauseNeedsMessage);
    let mut tx = db.write().await?;
    sql("UPDATE moderation SET paused = ?").bind(message.as_deref()).run(&mut tx).await?;
    let kind = if pausing { LogKind::Pause } else { LogKind::Resume };
    audit::write(&mut tx, &staff.name, kind, message.as_deref(), &[]).await?;
    tx.commit().await
}

pub async fn exempt(db: &Db, staff: &Staff, address: i64, label: String) -> Result<()> {
    let label = validate_note(Field::Label, Some(label))?.ok_or(Refusal::ExemptionNeedsLabel)?;
    let mut tx = db.write().await?;
    let query = sql(
        "INSERT INTO exemptions (address, label, actor, created_at)
        VALUES (?, ?, ?, NOW_MS / 1000) ON CONFLICT (address) DO UPDATE SET label = excluded.label",
    );
    query.bind(address).bind(label.as_str()).bind(staff.name.as_str()).run(&mut tx).await?;
    audit::write(&mut tx, &staff.name, LogKind::Exempt, Some(&label), &[]).await?;
    tx.commit().await
}

pub(crate) async fn is_exempt(db: &Db, sender: Sender) -> Result<bool> {
    let query = sql("SELECT EXISTS (SELECT 1 FROM exemptions WHERE address = ?)");
    query.bind(sender.address).one(db).await
}

pub async fn exemptions(db: &Db, before: i64) -> Result<Vec<ExemptAddress>> {
    let from_row = |(id, at, admin, label)| ExemptAddress { id, at, admin, label };
    let query = sql("SELECT id, created_at, actor, label FROM exemptions WHERE").page("id", before);
    Ok(query.all(db).await?.into_iter().map(from_row).collect())
}

pub async fn end_exemption(db: &Db, staff: &Staff, id: ExemptionId) -> Result<()> {
    let mut tx = db.write().await?;
    let label =
        sql("DELETE FROM exemptions WHERE id = ? RETURNING label").bind(id).first(&mut tx).await?;
    let label: String = label.ok_or(Refusal::NoSuch { thing: Sought::Exemption })?;
    audit::write(&mut tx, &staff.name, LogKind::EndExemption, Some(&label), &[]).await?;
    tx.commit().await
}
