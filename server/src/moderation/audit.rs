//! The log of who did what, when and why.

use anyhow::Result;
use tilewall_shared::api::{PictureId, moderation::Record};

use crate::db::{Db, Tx, sql};

/// Who the log says has acted, when a command has.
pub const COMMAND_LINE: &str = ":command-line";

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

pub async fn list(db: &Db, before: i64) -> Result<Vec<Record>> {
    super::page(
        db,
        sql("SELECT id, at, kind, actor, note, NULL, pictures FROM audit_log WHERE"),
        before,
    )
    .await
}

/// The pictures that an entry names.
pub async fn pictures(db: &Db, entry: i64) -> Result<Vec<PictureId>> {
    let json: Option<String> =
        sql("SELECT pictures FROM audit_log WHERE id = ?").bind(entry).first(db).await?;
    Ok(serde_json::from_str(json.as_deref().unwrap_or("[]"))?)
}
