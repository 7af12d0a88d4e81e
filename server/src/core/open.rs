//! Opens a wall: makes it if that is wanted, upgrades it if it is old, and checks its store.

use std::{
    fs::{DirBuilder, File},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path,
    sync::Arc,
};

use anyhow::{Context, Result, ensure};

use super::{
    Core, LiveSettings,
    pairing::{check_mark, check_owner, check_packs, database_identity, mark_store, take_store},
    tell, upgrade,
};
use crate::{
    clock,
    db::{
        Db, Unlocked,
        identity::{self, Identity},
        schema,
    },
    jobs::{Leases, Supervisor},
    settings::{Flags, Location, MB},
    store::{MARKER, RESTORING, Store, cache::DiskCache, owner::give_to_folders_user, pack_id},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfMissing {
    /// And says so, in case the folder was mistyped.
    Create,
    /// For a command whose work it is to make one.
    CreateQuietly,
    Fail,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Change(IfMissing),
    Read,
    Adopt,
}

impl Core {
    pub async fn open(
        location: Location,
        flags: Flags,
        if_missing: IfMissing,
    ) -> Result<Arc<Self>> {
        open(location, flags, Purpose::Change(if_missing)).await
    }

    /// Works on a disk that is read-only or full too. Call [`Self::check_undisturbed`] after reading.
    pub async fn open_to_read(location: Location, flags: Flags) -> Result<Arc<Self>> {
        open(location, flags, Purpose::Read).await
    }

    /// Opens a wall whose database has moved, and takes the store from the old one.
    pub async fn adopt(location: Location, flags: Flags) -> Result<Arc<Self>> {
        open(location, flags, Purpose::Adopt).await
    }

    /// Fails if the database had to be read without locks, and has been written to meanwhile.
    pub fn check_undisturbed(&self) -> Result<()> {
        self.unlocked.as_ref().map_or(Ok(()), Unlocked::check)
    }
}

async fn open(location: Location, flags: Flags, purpose: Purpose) -> Result<Arc<Core>> {
    let may_create =
        matches!(purpose, Purpose::Change(IfMissing::Create | IfMissing::CreateQuietly));
    let has_database = || location.database.is_some() || location.sqlite_file().exists();
    ensure!(may_create || has_database(), no_wall(&location));
    if location.database.is_none() {
        make_data_folder(&location)?;
    }
    let store = Store::open(&location)?;
    // The store is listed first, so whatever is in it was known to its database by now.
    let files = store.list().await?;
    refuse_unfinished_restore(&store).await?;
    let in_use = files.iter().any(|file| file == MARKER || pack_id(file).is_some());
    ensure!(!in_use || has_database(), orphaned(&store));

    let (db, unlocked) = connect(&location, purpose).await?;
    if schema::format(&mut db.snapshot().await?).await?.is_none() {
        ensure!(!in_use, orphaned(&store));
        ensure!(may_create, no_wall(&location));
        if identity::create(&db).await? && purpose == Purpose::Change(IfMissing::Create) {
            tell(format_args!("there was no wall in {}, so a new one was made", place(&location)));
        }
    }
    // A wall is not upgraded by a command that then refuses its store.
    let database = database_identity(&db, &location).await?;
    let is_marked = check_mark(&db, &store).await?;
    let is_owner = is_marked && purpose != Purpose::Adopt && check_owner(&store, &database).await?;
    upgrade::run(&db).await?;

    let jobs = Supervisor::new(&db);
    let leases = Leases::new(db.clone(), &jobs);
    if !is_marked {
        mark_store(&db, &leases, &store).await?;
    }
    check_packs(&db, &store, &files).await?;
    let mut recorded = clock::watch::first_reading(&db).await;
    if !is_owner {
        recorded = recorded.and(take_store(&leases, &store, &database).await);
    }
    // A reader erases nothing and changes no pack, so it can do without either record.
    if purpose != Purpose::Read {
        recorded?;
    }

    let Identity { id, secret, .. } = Identity::read(&db).await?;
    let (generations, sketches, wake, stop) = Default::default();
    let (health, store) = (jobs.health(), store.marked().changed_by(database));
    let disk_cache = Arc::new(DiskCache::new(
        location.cache_folder(),
        location.disk_cache_mb * MB,
        flags.tuning.disk_reserve_mb * MB,
    ));
    let live_settings = LiveSettings::load(&db, flags.given.0).await?;
    Ok(Arc::new(Core {
        db,
        unlocked,
        health,
        store,
        disk_cache,
        jobs,
        leases,
        location,
        tuning: flags.tuning,
        live_settings,
        id,
        secret,
        generations,
        sketches,
        wake,
        stop,
    }))
}

/// It is private, since the database holds password hashes and pictures that nobody has reviewed.
fn make_data_folder(location: &Location) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(&location.data).with_context(|| {
        let folder = location.data.display();
        format!("cannot make the data folder {folder}; choose another with --data")
    })
}

async fn connect(location: &Location, purpose: Purpose) -> Result<(Db, Option<Unlocked>)> {
    if let Some(url) = &location.database {
        return Ok((Db::postgres(url, location.database_connections).await?, None));
    }
    let file = location.sqlite_file();
    // The folder may be the operator's own, and open to others. SQLite's other files take this mode.
    if File::options().write(true).create_new(true).mode(0o600).open(&file).is_ok() {
        give_to_folders_user(&file)?;
    }
    match Db::sqlite(&file).await {
        Err(_) if purpose == Purpose::Read => {
            Unlocked::open(&file).await.map(|(db, unlocked)| (db, Some(unlocked)))
        }
        opened => Ok((opened?, None)),
    }
}

async fn refuse_unfinished_restore(store: &Store) -> Result<()> {
    ensure!(
        !store.get(MARKER).await?.is_some_and(|mark| mark.starts_with(RESTORING.as_bytes())),
        "a restore into this wall is running or was interrupted; let it finish, or run `tilewall restore` again"
    );
    Ok(())
}

/// A database's URL may hold a password, so it is not repeated.
fn place(location: &Location) -> String {
    match (&location.database, path::absolute(&location.data)) {
        (Some(_), _) => "that database".into(),
        (None, whole) => whole.as_ref().unwrap_or(&location.data).display().to_string(),
    }
}

fn no_wall(location: &Location) -> String {
    let flag = if location.database.is_some() { "--database" } else { "--data" };
    let place = place(location);
    format!("there is no wall in {place}; check {flag}, or make one with `tilewall serve`")
}

fn orphaned(store: &Store) -> String {
    format!(
        "the store {} belongs to a wall, but this database has none; point --data or --database at that wall's, or --store at an empty place",
        store.name()
    )
}
