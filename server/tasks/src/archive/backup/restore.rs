//! Restores a backup of any released format into an empty wall, on any database and store.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};
use tilewall_base::{
    clock,
    db::{
        Db,
        schema::{self, FORMAT},
        sql,
    },
    jobs::Lease,
    progress::Progress,
    settings::{Flags, Location},
    store::pack_file,
};
use tilewall_shared::grid::Size;
use tilewall_wall::{
    OpenWall,
    derived::{self, Recipe},
    packs::{format, index, write},
    pyramid::{
        BASE_LEVEL, changes,
        redraws::{self, RedrawPriority},
        writer,
    },
};

use super::{
    Generations, Manifest, access_note, catalogue, lineage,
    manifest::{ManifestFile, PACKS, damage_message},
    notes::TakedownNotes,
    packs,
    replay::{self, ReplayCounts},
    rows::{self, TablePager},
    table_file::{self, TableFile},
    target,
};
use crate::archive::folder::{self, LockedFolder};

/// An upper bound on how many change numbers the original wall can have used per second.
const MAX_CHANGES_PER_SECOND: u64 = 10_000;
/// The number of chunks that the pyramid's writer draws in one batch.
const CHUNKS_PER_BATCH: usize = 16;

pub struct RestoreOutcome {
    pub manifest: Manifest,
    pub replayed: ReplayCounts,
    /// The error of each manifest in the folder that could not be used.
    pub unusable: Vec<anyhow::Error>,
}

/// Restores the newest generation, or the one with the date `from`.
///
/// The whole backup is verified before anything is created, and a failure leaves no wall behind.
pub async fn restore(
    path: &Path,
    from: Option<&str>,
    location: Location,
    flags: Flags,
    progress: &dyn Progress,
) -> Result<RestoreOutcome> {
    let folder = LockedFolder::lock_shared(path).await?;
    let mut generations = Generations::read_non_empty(path)?;
    let manifest = generations.choose(path, from)?;
    for table in catalogue::backed_up_tables(manifest.schema).await? {
        let name = table_file::file_name(table.name);
        ensure!(
            manifest.tables.iter().any(|file| file.name == name),
            damage_message(&manifest.tables_folder(path).join(name), "is not in the manifest")
        );
    }
    manifest.check_files(&folder, progress)?;
    let notes = TakedownNotes::read(path, &generations, &manifest)?;
    let (wall, lease) = target::reserve(location, flags).await?;
    let outcome = fill_wall(&wall, lease, &folder, &generations, &manifest, notes, progress).await;
    wall.backend.close().await;
    if outcome.is_err() {
        // If the cleanup fails too, the wall stays unopenable until the next restore cleans it up.
        _ = target::clear_unfinished(wall.location()).await;
    }
    outcome.map(|replayed| RestoreOutcome { manifest, replayed, unusable: generations.unusable })
}

async fn fill_wall(
    wall: &OpenWall,
    lease: Lease,
    folder: &LockedFolder,
    generations: &Generations,
    manifest: &Manifest,
    notes: TakedownNotes,
    progress: &dyn Progress,
) -> Result<ReplayCounts> {
    let tables = manifest.tables_folder(folder.path());
    match manifest.schema {
        FORMAT => load_tables(wall.db(), FORMAT, &tables, progress).await?,
        older => load_and_migrate_tables(wall, older, &tables, progress).await?,
    }
    progress.stage("Packs", manifest.packs.len() as u64);
    for file in &manifest.packs {
        restore_pack(wall, &folder.join(PACKS), file).await?;
        progress.advance(1);
    }
    if !wall.db().is_sqlite() {
        // Without fresh statistics, PostgreSQL plans queries as if the tables were empty.
        sql("ANALYZE pictures, tiles, texts, staged_tiles").run(wall.db().writer()).await?;
    }
    // Browsers and caches identify chunks by change number, so skip every number that the original
    // wall may have used since the backup.
    let age = u64::try_from(clock::now(wall.db()).await? - manifest.taken_at).unwrap_or(0) + 1;
    changes::set_version(wall.db(), manifest.version + age * MAX_CHANGES_PER_SECOND).await?;
    draw_pyramid(wall, progress).await?;
    // Only the search index is rebuilt here. Fingerprints take longer, and are left to the server.
    derived::reset(wall).await?;
    derived::catch_up(wall, Recipe::Search).await?;
    access_note::replay(wall.db(), folder.path()).await?;
    let replayed = replay::apply(wall, notes).await?;
    lineage::record_restore(wall.db(), generations.newest().unwrap_or(manifest)).await?;
    writer::catch_up(wall, &Default::default()).await?;
    derived::catch_up(wall, Recipe::Search).await?;
    target::finish(wall, lease, manifest).await.map(|()| replayed)
}

async fn load_tables(db: &Db, format: u32, from: &Path, progress: &dyn Progress) -> Result<()> {
    let tables = catalogue::backed_up_tables(format).await?;
    progress.stage("Tables", tables.len() as u64);
    for table in &tables {
        let mut file = TableFile::open(from, table.name)?;
        file.check_columns(table)?;
        rows::replace(db, table, async || file.next_rows()).await?;
        progress.advance(1);
    }
    Ok(())
}

/// Loads an older backup's tables into a scratch database and migrates them there, so that the wall
/// itself only ever has the current schema.
async fn load_and_migrate_tables(
    wall: &OpenWall,
    format: u32,
    from: &Path,
    progress: &dyn Progress,
) -> Result<()> {
    let folder = target::make_scratch_folder(wall.location())?;
    let scratch = Db::sqlite(&folder.join("older.sqlite")).await?;
    let migrate = async |from, to| {
        let mut tx = scratch.write().await?;
        schema::migrate(&mut tx, from, to).await?;
        tx.commit().await
    };
    migrate(0, format).await?;
    load_tables(&scratch, format, from, progress).await?;
    migrate(format, FORMAT).await?;
    let (tables, mut snapshot) =
        (catalogue::backed_up_tables(FORMAT).await?, scratch.snapshot().await?);
    progress.stage("Upgrading", tables.len() as u64);
    for table in &tables {
        let mut pages = TablePager::of(table);
        rows::replace(wall.db(), table, async || pages.next(&mut snapshot).await).await?;
        progress.advance(1);
    }
    drop(snapshot);
    scratch.close().await;
    folder::remove(&folder)
}

/// Copies a pack into the store, and recreates its rows from its table of contents.
async fn restore_pack(wall: &OpenWall, from: &Path, file: &ManifestFile) -> Result<()> {
    let path = from.join(&file.name);
    let id = packs::parse_pack_id(&file.name)
        .with_context(|| damage_message(&path, "is not named like a pack"))?;
    let bytes = fs::read(&path).with_context(|| folder::cannot_read(&path))?;
    let entries =
        format::read_contents(&bytes).with_context(|| damage_message(&path, "is not a pack"))?;
    wall.store().put(&pack_file(id), bytes.into()).await?;
    let mut tx = wall.db().write().await?;
    write::add_restored(&mut tx, id, entries).await?;
    tx.commit().await
}

async fn draw_pyramid(wall: &OpenWall, progress: &dyn Progress) -> Result<()> {
    let (mut sample_tiles, mut from) = (Vec::new(), 0);
    while let Some(tile) = index::first_from(wall.db(), from).await? {
        // Queueing one tile per chunk is enough: the writer draws an unstored chunk whole.
        sample_tiles.push(Size::ONE.at(tile));
        from = tile.chunk(BASE_LEVEL).z_range().end;
    }
    progress.stage("Drawing", sample_tiles.len() as u64);
    for sample_tiles in sample_tiles.chunks(CHUNKS_PER_BATCH) {
        let mut tx = wall.db().write().await?;
        redraws::add(wall, &mut tx, sample_tiles, RedrawPriority::Arrival).await?;
        tx.commit().await?;
        writer::catch_up(wall, &Default::default()).await?;
        progress.advance(sample_tiles.len() as u64);
    }
    Ok(())
}
