//! The tables by which the audit log is filtered.
//!
//! A new entry is indexed in the transaction that writes it. The entries that a wall already had
//! when it was upgraded or restored are a backlog, which a job indexes from the newest back.

use std::time::Duration;

use anyhow::Result;
use tilewall_base::{
    db::{self, BATCH, Db, Tx, Value, sql},
    jobs::{Job, Outcome},
};
use tilewall_shared::api::{
    EntryId, PictureId,
    moderation::{LogFilter, LogKind},
};

use crate::OpenWall;

/// In `audit_actions`, this matches any actor or any kind.
const ANY: &str = "";
/// The most entries in one batch of the backlog.
const BATCH_ENTRIES: usize = 250;
/// A batch ends with the entry that brings it to this many pictures, so that a takedown never waits
/// long for it.
const BATCH_PICTURES: usize = 5000;
/// The pause between batches, in which other processes can write.
const BATCH_PAUSE: Duration = Duration::from_millis(20);

/// The fields of an entry that it can be found by.
pub(super) struct Indexed<'a> {
    pub id: EntryId,
    pub actor: &'a str,
    pub kind: LogKind,
    pub pictures: &'a [PictureId],
}

/// Indexes the entries. Indexing one again changes nothing.
pub(super) async fn add(tx: &mut Tx, entries: &[Indexed<'_>]) -> Result<()> {
    let mut actions: Vec<Vec<Value>> = Vec::new();
    let mut pictures: Vec<Vec<Value>> = Vec::new();
    for entry in entries {
        let kind = db::to_name(entry.kind);
        for (actor, kind) in [(entry.actor, ANY), (ANY, &*kind), (entry.actor, &*kind)] {
            actions.push(vec![actor.into(), kind.into(), entry.id.into()]);
        }
        for &picture in entry.pictures {
            pictures.push(vec![picture.into(), entry.id.into()]);
        }
    }
    insert_missing(tx, "INSERT INTO audit_actions", actions).await?;
    insert_missing(tx, "INSERT INTO audit_pictures", pictures).await
}

async fn insert_missing(tx: &mut Tx, into: &'static str, rows: Vec<Vec<Value>>) -> Result<()> {
    for rows in rows.chunks(BATCH) {
        sql(into).values(rows.to_vec()).push("ON CONFLICT DO NOTHING").run(&mut *tx).await?;
    }
    Ok(())
}

/// Returns the ids of one page of the entries that match, or `None` if the filter is empty.
pub(super) async fn find(db: &Db, filter: &LogFilter, before: i64) -> Result<Option<Vec<EntryId>>> {
    let actor = filter.person.as_deref().unwrap_or(ANY);
    let kind = filter.action.map_or(ANY.into(), db::to_name);
    // No name has a NUL, and PostgreSQL refuses text that does.
    if actor.contains('\0') {
        return Ok(Some(Vec::new()));
    }
    let query = match (filter.picture, actor != ANY || kind != ANY) {
        (None, false) => return Ok(None),
        (None, true) => sql("SELECT entry FROM audit_actions WHERE actor = ? AND kind = ?")
            .bind(actor)
            .bind(kind),
        (Some(picture), false) => {
            sql("SELECT entry FROM audit_pictures WHERE picture = ?").bind(picture)
        }
        // One picture has few entries, so each is checked. With a join, the planner could start
        // from the actor's entries instead.
        (Some(picture), true) => {
            sql("SELECT entry FROM audit_pictures p WHERE picture = ? AND
            (SELECT 1 FROM audit_actions a WHERE actor = ? AND kind = ? AND a.entry = p.entry) = 1")
            .bind(picture)
            .bind(actor)
            .bind(kind)
        }
    };
    query.push("AND").page("entry", before).all(db).await.map(Some)
}

/// Returns whether some older entries may not be indexed yet.
pub async fn has_backlog(db: &Db) -> Result<bool> {
    sql("SELECT below > 0 FROM audit_backlog").one(db).await
}

/// The job that indexes the backlog.
pub(crate) struct AuditIndexer;

impl Job<OpenWall> for AuditIndexer {
    const NAME: &str = "log index";
    const INTERVAL: Duration = Duration::from_mins(10);

    async fn run(&self, wall: &OpenWall) -> Result<Outcome> {
        if !has_backlog(wall.db()).await? {
            return Ok(Outcome::Idle);
        }
        let mut tx = wall.db().write().await?;
        let below: i64 = sql("SELECT below FROM audit_backlog FOR UPDATE").one(&mut tx).await?;
        let query = sql(super::SELECT).push("WHERE l.id < ? ORDER BY l.id DESC LIMIT ?");
        let entries = super::fetch(&mut tx, query.bind(below).bind(BATCH_ENTRIES)).await?;
        let (mut batch, mut picture_count) = (Vec::new(), 0);
        for entry in &entries {
            let (id, kind) = (entry.id, entry.kind);
            batch.push(Indexed { id, actor: &entry.actor, kind, pictures: &entry.pictures });
            picture_count += entry.pictures.len();
            if picture_count >= BATCH_PICTURES {
                break;
            }
        }
        add(&mut tx, &batch).await?;
        let below = batch.last().map_or(0, |entry| entry.id.0);
        sql("UPDATE audit_backlog SET below = ?").bind(below).run(&mut tx).await?;
        tx.commit().await?;
        Ok(Outcome::Pause(BATCH_PAUSE))
    }
}
