//! Bans on a browser or an address. A ban is created from an uploaded picture, and outlasts it.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tilewall_base::db::{Db, Tx, sql};
use tilewall_shared::{
    api::{
        BanId, PictureId,
        moderation::{
            ActiveBan, Ban, BannedSender, Impact, LogKind, MAX_BAN_HOURS, Operation, Subject, Trace,
        },
    },
    refusal::{Banned, Field, Refusal, Sought},
};
use tilewall_wall::{OpenWall, audit};

use super::{
    Staff, begin_moderation, decisions,
    operations::{self, BatchProgress, OperationBatch, OperationRequest, OperationTask},
    sender::{self, Sender},
    validate_note,
};

pub(crate) async fn ensure_not_banned(db: &Db, sender: Sender) -> Result<()> {
    let query = sql("SELECT kind, reason, expires_at - NOW_MS / 1000 FROM bans
        WHERE target IN (?, ?) AND expires_at > NOW_MS / 1000 ORDER BY expires_at DESC LIMIT 1");
    let ban: Option<(String, Option<String>, u64)> =
        query.bind(sender.browser).bind(sender.address).first(db).await?;
    let Some((kind, reason, seconds)) = ban else { return Ok(()) };
    let on = if kind == "browser" { Banned::Browser } else { Banned::Address };
    let hours = seconds.div_ceil(3600);
    Err(match reason {
        Some(reason) => Refusal::BanWithReason { on, hours, seconds, reason },
        None => Refusal::Ban { on, hours, seconds },
    }
    .into())
}

/// Bans a picture's sender, unless this is a dry run. Returns how many of the sender's pictures are
/// waiting or placed, and the operation that takes them down if that was requested.
pub async fn impose(
    wall: &OpenWall,
    staff: &Staff,
    ban: Ban,
) -> Result<(Impact, Option<Operation>)> {
    let Ban { picture, by, hours, reason, take_down, preview, .. } = ban;
    ensure!((1..=MAX_BAN_HOURS).contains(&hours), Refusal::BadBanLength { hours: MAX_BAN_HOURS });
    let reason = validate_note(Field::Reason, reason)?;
    let target = sender::uploader_of(wall.db(), picture, by).await?;
    let (pictures, browsers) = sender::count_active(wall.db(), by, target).await?;
    let impact = Impact { pictures, browsers, left_alone: 0 };
    if preview {
        return Ok((impact, None));
    }

    let mut tx = begin_moderation(wall.db()).await?;
    let row = sql("INSERT INTO bans (target, kind, picture, actor, reason, created_at, expires_at)
        VALUES (?, ?, ?, ?, ?, NOW_MS / 1000, NOW_MS / 1000 + ?)");
    let row = row.bind(target).bind(by.name()).bind(picture).bind(staff.name.as_str());
    row.bind(reason.as_deref()).bind(hours * 3600).run(&mut tx).await?;
    let kind = if by == Trace::Browser { LogKind::BanBrowser } else { LogKind::BanAddress };
    audit::write(&mut tx, &staff.name, kind, reason.as_deref(), &[picture]).await?;
    if !take_down {
        return tx.commit().await.map(|()| (impact, None));
    }
    let request = OperationRequest {
        subject: Subject::Ban(BannedSender { picture, by }),
        task: OperationTask::Ban(BanTask { by, target, reason }),
        preview: false,
        total: pictures,
    };
    Ok((impact, Some(operations::start(wall, tx, staff, request).await?)))
}

/// The task of taking down everything that a banned browser or address has uploaded.
#[derive(Serialize, Deserialize)]
pub(crate) struct BanTask {
    by: Trace,
    target: i64,
    reason: Option<String>,
}

impl BanTask {
    /// Takes down the next pictures. The position is the last picture id processed.
    pub(crate) async fn run(
        &self,
        wall: &OpenWall,
        tx: &mut Tx,
        batch: &OperationBatch,
    ) -> Result<BatchProgress> {
        let ids =
            sender::active_after(tx, self.by, self.target, batch.position, batch.max_pictures())
                .await?;
        Ok(BatchProgress {
            position: ids.last().map_or(batch.position, |id| id.0 as u64),
            done: batch.done + ids.len() as u64,
            is_last: ids.len() < batch.max_pictures(),
            changed: decisions::take_down(wall, tx, &batch.staff, ids, self.reason.clone()).await?,
            left_alone: 0,
        })
    }
}

pub async fn list(db: &Db, before: i64) -> Result<Vec<ActiveBan>> {
    let query = sql("SELECT id, created_at, 'ban_' || kind, actor, reason, expires_at, picture
        FROM bans WHERE expires_at > NOW_MS / 1000 AND");
    let from_row = |(id, at, kind, moderator, reason, until, picture)| ActiveBan {
        id,
        at,
        kind,
        moderator,
        reason,
        until,
        pictures: vec![picture],
    };
    Ok(query.page("id", before).all(db).await?.into_iter().map(from_row).collect())
}

pub(super) async fn lift_all(
    tx: &mut Tx,
    admin: &Staff,
    moderator: &str,
    since: i64,
) -> Result<()> {
    let query = sql("DELETE FROM bans WHERE actor = ? AND created_at >= ? RETURNING picture");
    let pictures = query.bind(moderator).bind(since).all(&mut *tx).await?;
    log_lifted(tx, admin, pictures).await
}

/// Lifts a ban, and every other ban on the same browser or address.
pub async fn lift(db: &Db, admin: &Staff, id: BanId) -> Result<()> {
    let mut tx = db.write().await?;
    let query = sql("DELETE FROM bans WHERE target = (SELECT target FROM bans WHERE id = ?)");
    let pictures: Vec<PictureId> = query.bind(id).push("RETURNING picture").all(&mut tx).await?;
    ensure!(!pictures.is_empty(), Refusal::NoSuch { thing: Sought::Ban });
    log_lifted(&mut tx, admin, pictures).await?;
    tx.commit().await
}

async fn log_lifted(tx: &mut Tx, admin: &Staff, mut pictures: Vec<PictureId>) -> Result<()> {
    pictures.sort_unstable();
    pictures.dedup();
    if !pictures.is_empty() {
        audit::write(tx, &admin.name, LogKind::LiftBan, None, &pictures).await?;
    }
    Ok(())
}

pub(crate) async fn expire(db: &Db) -> Result<()> {
    sql("DELETE FROM bans WHERE expires_at <= CERTAIN_MS / 1000").run(db.writer()).await.map(drop)
}
