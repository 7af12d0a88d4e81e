//! A backup's packs: the wall's own, each without the records that no tile points at.
//!
//! A copy is named after what it holds. So it is reused until one of its tiles is erased or moved,
//! and no run writes different bytes under a name that the last good backup needs.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use bytes::Bytes;
use sha2::{Digest, Sha256};
use tilewall_shared::{api::PictureId, grid::TilePos};

use super::manifest::{File, damaged};
use crate::{
    archive::{Progress, folder},
    core::Core,
    db::{Tx, sql},
    packs::{
        TileId,
        format::{self, Builder},
        index::{self, Slot},
    },
    store::pack_file,
};

/// A row of the index: `z`, `picture`, `part`, `start` and `length`.
type Live = (u64, i64, u16, usize, usize);

pub struct Wanted {
    id: i64,
    name: String,
}

/// Names the packs that the snapshot needs. Their live tiles are noted on disk, being too many for memory.
pub async fn plan(snapshot: &mut Tx, notes: &Path, progress: &dyn Progress) -> Result<Vec<Wanted>> {
    let used = sql(
        "SELECT id FROM packs WHERE EXISTS (SELECT 1 FROM tiles WHERE pack = packs.id) ORDER BY id",
    );
    let ids: Vec<i64> = used.all(&mut *snapshot).await?;
    progress.stage("Index", ids.len() as u64);
    let mut wanted = Vec::new();
    for id in ids {
        let query = sql("SELECT t.z, t.picture, t.part, t.start, t.length,
            (SELECT digest FROM pictures WHERE id = t.picture) FROM tiles t WHERE t.pack = ? ORDER BY t.start");
        let rows: Vec<(Live, Option<i64>)> = query.bind(id).all(&mut *snapshot).await?;
        let mut hasher = Sha256::new();
        for ((z, picture, part, _, length), digest) in &rows {
            // A wall that was restored from an older backup gives out the same ids to other pixels.
            let fields = [*z as i64, *picture, (*part).into(), *length as i64, digest.unwrap_or(0)];
            hasher.update(fields.map(i64::to_le_bytes).as_flattened());
        }
        let name = format!("{id:010}-{}.pack", hex::encode(&hasher.finalize()[..8]));
        let live: Vec<Live> = rows.into_iter().map(|(live, _)| live).collect();
        let path = notes.join(id.to_string());
        fs::write(&path, serde_json::to_vec(&live)?)
            .with_context(|| folder::cannot_write(&path))?;
        wanted.push(Wanted { id, name });
        progress.advance(1);
    }
    Ok(wanted)
}

impl Wanted {
    /// Copies the pack unless a sound copy is there, and says whether it did.
    pub async fn copy(self, core: &Core, packs: &Path, unfinished: &Path) -> Result<(File, bool)> {
        let path = packs.join(&self.name);
        if let Ok(copy) = fs::read(&path).map(Bytes::from)
            && is_sound(&copy)
        {
            return Ok((File { name: self.name, sha256: folder::sha256(&copy) }, false));
        }
        let live: Vec<Live> =
            serde_json::from_slice(&fs::read(unfinished.join(self.id.to_string()))?)?;
        let copy = self.without_dead_records(core, live).await?;
        let draft = unfinished.join(&self.name);
        folder::write_durably(&draft, &copy)?;
        super::make_private(&draft)?;
        fs::rename(draft, &path).with_context(|| folder::cannot_write(&path))?;
        Ok((File { name: self.name, sha256: folder::sha256(&copy) }, true))
    }

    async fn without_dead_records(&self, core: &Core, live: Vec<Live>) -> Result<Bytes> {
        let file = pack_file(self.id);
        let original = core.store.get(&file).await?.unwrap_or_default();
        let mut copy = Builder::new(original.len() as u64);
        for (z, picture, part, start, length) in live {
            let tile = TileId { picture: PictureId(picture), part };
            let record =
                (start + length <= original.len()).then(|| original.slice(start..start + length));
            // Going on would replace what may be the only sound copy of this picture.
            let record = record.filter(|record| format::open(tile, record).is_some()).with_context(|| {
                format!("picture {picture} is damaged or missing in {file}, so the last backup was left as it was; run `tilewall verify`")
            })?;
            copy.copy(tile, TilePos::from_z(z), &record);
        }
        Ok(copy.finish().0)
    }
}

fn is_sound(pack: &Bytes) -> bool {
    let opens = |entry: &format::Entry| {
        let start = entry.start as usize;
        format::open(entry.tile, &pack.slice(start..start + entry.length as usize)).is_some()
    };
    format::contents(pack).is_ok_and(|entries| entries.iter().all(opens))
}

/// Puts a copy in the store, and derives its row and its tiles' rows from its table of contents.
pub async fn restore(core: &Core, packs: &Path, file: &File) -> Result<()> {
    let path = packs.join(&file.name);
    let id = file.name.split_once('-').and_then(|(id, _)| id.parse().ok());
    let id: i64 = id.with_context(|| damaged(&path, "is not named like a pack"))?;
    let bytes = fs::read(&path).with_context(|| folder::cannot_read(&path))?;
    let entries = format::contents(&bytes).with_context(|| damaged(&path, "is not a pack"))?;
    core.store.put(&pack_file(id), bytes.into()).await?;
    let live: u64 = entries.iter().map(|entry| u64::from(entry.length)).sum();
    let slot =
        |format::Entry { tile, at, start, length }| Slot { at, tile, pack: id, start, length };
    let mut tx = core.db.write().await?;
    sql("INSERT INTO packs VALUES (?, 'sealed', ?, ?, NULL)")
        .bind(id)
        .bind(live)
        .bind(live)
        .run(&mut tx)
        .await?;
    index::insert(&mut tx, entries.into_iter().map(slot).collect()).await?;
    tx.commit().await
}
