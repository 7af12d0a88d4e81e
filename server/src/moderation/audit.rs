//! The log of who did what, when and why.

use anyhow::Result;
use tilewall_shared::api::{PictureId, moderation::Record};

use crate::db::{Db, Tx, sql};

/// Who the log says has acted, when a command has.
pub const COMMAND_LINE: &str = "tilewall:cli";

/// Adds an entry, and returns its id.
pub async fn write(
    tx: &mut Tx,
    actor: &str,
    kind: &str,
    note: Option<&str>,
    pictures: &[PictureId],
) -> Result<i64> {
    sql("INSERT INTO audit_log (at, actor, kind, note, pictures) VALUES (NOW_MS / 1000, ?, ?, ?, ?) RETURNING id")
        .bind(actor)
        .bind(kind)
        .bind(note)
        .bind(serde_json::to_string(pictures)?)
        .one(tx)
        .await
}

const SELECT: &str = "SELECT id, at, kind, actor, note, NULL, pictures FROM audit_log WHERE";

pub async fn list(db: &Db, before: i64) -> Result<Vec<Record>> {
    super::page(db, sql(SELECT), before).await
}

pub async fn entry(db: &Db, id: i64) -> Result<Option<Record>> {
    Ok(super::records(db, sql(SELECT).push("id = ?").bind(id)).await?.pop())
}
