//! Records in a backup's folder that the wall is private now, and which link opens it. Restoring an
//! earlier generation then neither publishes the wall nor revives a link that was replaced.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde_json::json;
use tilewall_base::{db::Db, settings};
use tilewall_shared::settings::{Access, Key};
use tilewall_wall::state::live_settings;

use super::notes::{FOLDER, write_atomically};
use crate::archive::folder;

/// The file has the access link's nonce, and exists only while the wall is private.
const FILE: &str = "private";

pub(super) async fn write(db: &Db, backup: &Path) -> Result<()> {
    let mut snapshot = db.snapshot().await?;
    let is_private = live_settings::stored(&mut snapshot).await?.is_private();
    let nonce = live_settings::access_nonce(&mut snapshot).await?;
    drop(snapshot);
    match read(backup)? {
        Some(_) if !is_private => folder::remove(&backup.join(FOLDER).join(FILE)),
        noted if is_private && noted.as_ref() != Some(&nonce) => {
            write_atomically(&backup.join(FOLDER), FILE, nonce.as_bytes())
        }
        _ => Ok(()),
    }
}

fn read(backup: &Path) -> Result<Option<String>> {
    let path = backup.join(FOLDER).join(FILE);
    let nonce = path.exists().then(|| fs::read_to_string(&path));
    nonce.transpose().with_context(|| folder::cannot_read(&path))
}

/// Makes the restored wall private, with the latest link, if the folder has a note.
pub(super) async fn replay(db: &Db, backup: &Path) -> Result<()> {
    let Some(nonce) = read(backup)? else { return Ok(()) };
    let mut tx = db.write().await?;
    settings::store(&mut tx, &[(Key::Access, json!(Access::Link))].into()).await?;
    live_settings::set_access_nonce(&mut tx, &nonce).await?;
    tx.commit().await
}
