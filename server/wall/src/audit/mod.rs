//! The audit log, which records who did what, when and why.

mod index;

use std::ops::RangeInclusive;

use anyhow::Result;
use tilewall_base::db::{Db, Executor, FromRow, Query, Row, Tx, sql};
use tilewall_shared::api::{
    EntryId, PictureId,
    moderation::{Actor, LogEntry, LogFilter, LogKind, RevertedEntry},
};

pub(crate) use index::AuditIndexer;
pub use index::has_backlog;

pub const COMMAND_LINE: &str = "tilewall:cli";
/// The actor recorded for actions that the server takes on its own.
pub(crate) const SERVER: &str = "tilewall:server";

pub async fn write(
    tx: &mut Tx,
    actor: &str,
    kind: LogKind,
    note: Option<&str>,
    pictures: &[PictureId],
) -> Result<EntryId> {
    let query = sql("INSERT INTO audit_log (at, actor, kind, note, pictures)
        VALUES (NOW_MS / 1000, ?, ?, ?, ?) RETURNING id");
    let query = query.bind(actor).bind(kind).bind(note).bind(serde_json::to_string(pictures)?);
    let id = query.one(&mut *tx).await?;
    index::add(tx, &[index::Indexed { id, actor, kind, pictures }]).await?;
    Ok(id)
}

pub async fn write_revert(
    tx: &mut Tx,
    actor: &str,
    reverted: EntryId,
    pictures: &[PictureId],
) -> Result<EntryId> {
    let entry = write(tx, actor, LogKind::Revert, None, pictures).await?;
    sql("UPDATE audit_log SET reverts = ? WHERE id = ?").bind(reverted).bind(entry).run(tx).await?;
    Ok(entry)
}

const SELECT: &str =
    "SELECT l.id, l.at, l.kind, l.actor, l.note, l.pictures, r.id, r.at, r.kind, r.actor
    FROM audit_log l LEFT JOIN audit_log r ON r.id = l.reverts";

struct AuditRow(LogEntry);

impl FromRow for AuditRow {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self(LogEntry {
            id: row.take()?,
            at: row.take()?,
            kind: row.take()?,
            actor: row.take()?,
            note: row.take()?,
            pictures: serde_json::from_str(&row.take::<String>()?)?,
            reverts: match row.take()? {
                Some(id) => Some(RevertedEntry {
                    id,
                    at: row.take()?,
                    kind: row.take()?,
                    actor: row.take()?,
                }),
                None => None,
            },
            thumbnails: Vec::new(),
        }))
    }
}

async fn fetch<'a>(on: impl Into<Executor<'a>>, query: Query) -> Result<Vec<LogEntry>> {
    Ok(query.all::<AuditRow>(on).await?.into_iter().map(|row| row.0).collect())
}

/// Returns one page of the entries that match the filter, newest first.
pub async fn list(db: &Db, filter: &LogFilter, before: i64) -> Result<Vec<LogEntry>> {
    let query = match index::find(db, filter, before).await? {
        Some(ids) => sql(SELECT).push("WHERE l.id IN").list(ids).push("ORDER BY l.id DESC"),
        None => sql(SELECT).push("WHERE").page("l.id", before),
    };
    fetch(db, query).await
}

pub async fn entry<'a>(on: impl Into<Executor<'a>>, id: EntryId) -> Result<Option<LogEntry>> {
    Ok(fetch(on, sql(SELECT).push("WHERE l.id = ?").bind(id)).await?.pop())
}

/// Returns the ids of `actor`'s first and last entries at or after the time `since`.
pub async fn id_range(tx: &mut Tx, actor: &str, since: i64) -> Result<Option<(EntryId, EntryId)>> {
    let query = sql("SELECT MIN(id + 0), MAX(id + 0) FROM audit_log WHERE actor = ? AND at >= ?");
    let (first, last): (Option<EntryId>, _) = query.bind(actor).bind(since).one(tx).await?;
    Ok(first.zip(last))
}

/// Returns `actor`'s entries in the range `ids` made at or after the time `since`, newest first.
pub async fn list_by_actor(
    tx: &mut Tx,
    actor: &str,
    since: i64,
    ids: RangeInclusive<i64>,
) -> Result<Vec<LogEntry>> {
    let query = sql(SELECT).push("WHERE l.id BETWEEN ? AND ?").bind(*ids.start()).bind(*ids.end());
    let query = query.push("AND l.actor || '' = ? AND l.at >= ? ORDER BY l.id DESC");
    fetch(tx, query.bind(actor).bind(since)).await
}

/// Returns a page of `actor`'s entries since `since` that a rollback cannot reverse: those whose
/// kind is not in `kinds`, and undos that are in no picture's history (undos of dismissals, and
/// undos made by release 0.2.0).
pub async fn list_irreversible(
    db: &Db,
    actor: &str,
    since: i64,
    kinds: &[LogKind],
    before: i64,
) -> Result<Vec<LogEntry>> {
    let query = sql(SELECT).push("WHERE l.actor = ? AND l.at >= ?").bind(actor).bind(since);
    let query = query.push("AND (r.kind = ?").bind(LogKind::Dismiss);
    let query = query
        .push("OR l.reverts IS NOT NULL AND l.id <= (SELECT last_unrecorded_undo FROM moderation)");
    let query = query.push("OR l.kind NOT IN");
    fetch(db, query.list(kinds.iter().copied()).push(") AND").page("l.id", before)).await
}

/// Lists all actors, sorted by name. Each actor costs one index seek, however long the log is.
pub async fn actors(db: &Db) -> Result<Vec<Actor>> {
    let mut actors: Vec<Actor> = Vec::new();
    loop {
        let next = sql("SELECT actor, (SELECT MAX(at) FROM audit_log WHERE actor = l.actor)
            FROM audit_log l WHERE actor > ? ORDER BY actor LIMIT 1");
        let after = actors.last().map_or("", |actor| &actor.name);
        match next.bind(after).first(db).await? {
            Some((name, last_at)) => actors.push(Actor { name, last_at }),
            None => return Ok(actors),
        }
    }
}
