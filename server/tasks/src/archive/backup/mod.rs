//! Makes a consistent backup of a running wall, in a format independent of its database and store.
//!
//! A run only adds files until it replaces the manifest, and deletes old files afterwards. The last
//! good backup therefore stays intact wherever a run is interrupted.

mod access_note;
mod catalogue;
mod generations;
mod lineage;
mod manifest;
pub mod nightly;
mod notes;
mod packs;
mod replay;
mod restore;
mod retention;
mod rows;
mod salvage;
mod table_file;
mod target;

use std::{
    collections::{BTreeMap, HashSet},
    ffi::OsString,
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use tilewall_base::{db::schema, progress::Progress, secret};
use tilewall_wall::{OpenWall, packs::compactor, pictures::by_status};

use self::{
    generations::GENERATIONS,
    manifest::{PACKS, TABLES},
    packs::{ErasedDuringBackup, PackCopier},
};
use super::{
    DamagedPictures,
    disk_reserve::DiskReserve,
    folder::{self, LockedFolder},
};

pub use generations::Generations;
pub use manifest::Manifest;
pub use restore::{RestoreOutcome, restore};

const KIND: &str = "backup";
/// The subfolder for a run's temporary files: its lists of live tiles, and half-written files.
const UNFINISHED: &str = "unfinished";
/// How often a run is tried if pictures are erased under it. Each attempt reuses the packs that
/// earlier attempts copied, and so is shorter.
const MAX_ATTEMPTS: usize = 5;

pub struct BackupOutcome {
    pub manifest: Manifest,
    /// The number of packs that were copied because the folder did not have them yet.
    pub copied: u64,
    /// The pictures that are damaged in the wall.
    pub damaged: DamagedPictures,
    /// The damaged pictures of which neither this backup nor the last one has an intact copy.
    pub lost: DamagedPictures,
}

/// Backs up the wall into the folder `path`. A nightly backup's folder gains a generation; in any
/// other folder, the new backup replaces the previous one.
pub async fn create(
    wall: &OpenWall,
    path: &Path,
    progress: &dyn Progress,
) -> Result<BackupOutcome> {
    let folder = LockedFolder::claim(path, KIND, &wall.backend.identity.id).await?;
    // The backup holds password hashes, the wall's secret, and pictures that nobody has reviewed.
    fs::set_permissions(path, Permissions::from_mode(0o700))
        .with_context(|| format!("cannot make {} private", path.display()))?;
    let earlier = Generations::read(path)?;
    if let Some(last) = earlier.newest() {
        lineage::ensure_wall_is_not_older(wall.db(), &folder, last).await?;
        if earlier.unusable.is_empty() {
            // Delete the tables of runs that were killed, which would otherwise accumulate.
            delete_all_except(&folder.join(TABLES), earlier.manifests().map(|it| &it.run))?;
        }
    }
    let is_nightly =
        folder.join(GENERATIONS).exists() || nightly::is_scheduled(wall.db(), path).await?;
    for name in [TABLES, PACKS].into_iter().chain(is_nightly.then_some(GENERATIONS)) {
        folder::ensure_exists(&folder.join(name))?;
    }
    let (tables, packs) = (folder.join(TABLES), folder.join(PACKS));
    let before = (folder::list_names(&tables)?, folder::list_names(&packs)?);
    let taken = match write_generation(wall, &folder, &earlier, is_nightly, progress).await {
        Ok(taken) => taken,
        Err(error) => {
            // Delete what this run wrote, since the cause may be a full disk.
            _ = folder::remove(&folder.join(UNFINISHED));
            _ = delete_all_except(&tables, before.0);
            _ = delete_all_except(&packs, before.1);
            return Err(error);
        }
    };
    folder::sync(path)?;
    let (generations, mut runs) = (Generations::read(path)?, HashSet::new());
    if is_nightly {
        folder::sync(&folder.join(GENERATIONS))?;
        runs = retention::runs_to_keep(wall.db(), &folder, &generations).await?;
    }
    generations.prune(&folder, &runs)?;
    folder::remove(&folder.join(UNFINISHED))?;
    Ok(taken)
}

/// Writes a backup and adds its manifest. On failure, the folder keeps the same generations.
async fn write_generation(
    wall: &OpenWall,
    folder: &LockedFolder,
    earlier: &Generations,
    is_nightly: bool,
    progress: &dyn Progress,
) -> Result<BackupOutcome> {
    for _ in 0..MAX_ATTEMPTS {
        let run = hex::encode(rand::random::<[u8; 8]>());
        let tables = folder.join(TABLES).join(&run);
        // This lease stops the compactor from deleting packs, so it is taken before the snapshot.
        // If it cannot be taken, or expires, moved tiles are read from their new packs instead.
        let pack_lease = wall.leases().take(&format!("{}{run}", compactor::PIN_LEASE_PREFIX)).await;
        let copied = copy_snapshot(wall, folder, run, earlier.newest(), progress).await;
        drop(pack_lease);
        if copied.as_ref().is_err_and(|error| error.is::<ErasedDuringBackup>()) {
            folder::remove(&tables)?;
            continue;
        }
        let taken = copied?;
        for path in [&tables, &folder.join(TABLES), &folder.join(PACKS), folder.path()] {
            folder::sync(path)?;
        }
        if is_nightly {
            // Earlier generations need notes of later takedowns, and no server may be running to
            // write them.
            notes::write(wall.db(), folder.path(), earlier).await?;
        }
        earlier.add(folder, &taken.manifest, is_nightly)?;
        return Ok(taken);
    }
    bail!("pictures kept being erased before they could be copied; try again")
}

async fn copy_snapshot(
    wall: &OpenWall,
    folder: &LockedFolder,
    run: String,
    last: Option<&Manifest>,
    progress: &dyn Progress,
) -> Result<BackupOutcome> {
    let (tables, unfinished) = (folder.join(TABLES).join(&run), folder.join(UNFINISHED));
    folder::remove(&unfinished)?;
    for path in [&tables, &unfinished] {
        fs::create_dir(path).with_context(|| folder::cannot_write(path))?;
    }
    let reserve = DiskReserve::in_folder(wall, folder.path());
    let backed_up = catalogue::backed_up_tables(schema::FORMAT).await?;
    let mut snapshot = wall.db().snapshot().await?;
    let (taken_at, version, last_takedown) = lineage::position(&mut snapshot).await?;
    let pictures = by_status::count_unerased(&mut snapshot).await?;
    let mut manifest = Manifest {
        schema: schema::FORMAT,
        wall: wall.backend.identity.id.clone(),
        secret: secret::encode(&wall.backend.identity.secret),
        taken_at,
        version,
        pictures,
        last_takedown,
        run,
        tables: Vec::new(),
        packs: Vec::new(),
    };
    progress.stage("Tables", backed_up.len() as u64);
    for table in &backed_up {
        manifest.tables.push(table_file::dump(&mut snapshot, table, &tables, &reserve).await?);
        progress.advance(1);
    }
    let needed = packs::plan(&mut snapshot, &unfinished, &reserve, progress).await?;
    // Close the snapshot before the slow copying: it keeps the database from truncating its log.
    drop(snapshot);

    progress.stage("Packs", needed.len() as u64);
    let mut copier = PackCopier::new(wall, folder, reserve, last, &needed);
    for pack in &needed {
        manifest.packs.push(copier.copy(pack).await?);
        progress.advance(1);
    }
    let PackCopier { copied, damaged, lost, .. } = copier;
    Ok(BackupOutcome { manifest, copied, damaged, lost })
}

fn delete_all_except(path: &Path, keep: impl IntoIterator<Item: Into<OsString>>) -> Result<()> {
    if !path.exists() {
        return Ok(());
    }
    let keep: HashSet<OsString> = keep.into_iter().map(Into::into).collect();
    for name in folder::list_names(path)?.into_iter().filter(|name| !keep.contains(name)) {
        folder::remove(&path.join(name))?;
    }
    folder::sync(path)
}

/// Lists the files named `{number}.json`, by number. A missing folder has none.
fn numbered_files(path: &Path) -> Result<BTreeMap<u64, PathBuf>> {
    let names = if path.exists() { folder::list_names(path)? } else { Vec::new() };
    let numbered = |name: &OsString| {
        Some((name.to_str()?.strip_suffix(".json")?.parse().ok()?, path.join(name)))
    };
    Ok(names.iter().filter_map(numbered).collect())
}

/// Restricts a file to its owner, so that it stays private when copied out of the private folder.
fn make_private(file: &Path) -> Result<()> {
    fs::set_permissions(file, Permissions::from_mode(0o600))
        .with_context(|| folder::cannot_write(file))
}
