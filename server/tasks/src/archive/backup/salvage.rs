//! Recovers tiles that are damaged in the wall from the last backup, before it is replaced.

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use bytes::Bytes;
use tilewall_base::db::Value;
use tilewall_wall::packs::{TileId, format, staging};

use super::table_file::TableFile;

/// The tiles to recover, each with its WebP once that has been found.
pub(crate) type MissingTiles = HashMap<TileId, Option<Bytes>>;

/// The files of the last backup that the new backup does not reuse.
#[derive(Default)]
pub(crate) struct SalvageSources {
    pub packs: Vec<PathBuf>,
    pub tables: Option<PathBuf>,
}

impl SalvageSources {
    /// Fills in the tiles that these files have. Unreadable files are skipped.
    pub(crate) fn search(&self, missing: &mut MissingTiles) {
        for pack in &self.packs {
            _ = search_pack(pack, missing);
        }
        if let Some(tables) = &self.tables {
            _ = search_staged(tables, missing);
        }
    }
}

pub(crate) fn search_pack(path: &Path, missing: &mut MissingTiles) -> Result<()> {
    if missing.values().all(Option::is_some) {
        return Ok(());
    }
    let pack = Bytes::from(fs::read(path)?);
    for entry in format::read_contents(&pack)? {
        if let Some(found @ None) = missing.get_mut(&entry.tile) {
            let record = &pack[entry.start as usize..][..entry.length as usize];
            *found = format::verify_record(entry.tile, &Bytes::copy_from_slice(record));
        }
    }
    Ok(())
}

fn search_staged(tables: &Path, missing: &mut MissingTiles) -> Result<()> {
    let mut by_row: HashMap<_, _> = missing
        .iter_mut()
        .filter(|(tile, _)| !tile.is_piece())
        .map(|(tile, found)| (staging::row_id(*tile), found))
        .collect();
    let mut file = TableFile::open(tables, "staged_tiles")?;
    while let Some(rows) = file.next_rows()? {
        for row in rows {
            if let [Value::Int(id), .., Value::Blob(webp)] = row.as_slice()
                && let Some(found) = by_row.get_mut(id)
            {
                found.get_or_insert_with(|| Bytes::copy_from_slice(webp));
            }
        }
    }
    Ok(())
}
