//! Opens a wall's database and store: creates or upgrades the database, and checks the store.

use std::{
    fs::{DirBuilder, File},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path,
};

use anyhow::{Context, Result, ensure};

use super::{
    Backend,
    pairing::{check_mark, check_owner, check_packs, database_identity, mark_store, take_store},
    upgrade,
};
use crate::{
    clock,
    db::{
        Db,
        identity::{self, Identity},
        schema,
    },
    jobs::{Leases, Supervisor},
    messages::notify_operator,
    settings::{Location, Tuning},
    store::{MARKER, RESTORING, Store, owner::chown_like_parent, parse_pack_id},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OpenMode {
    /// Creates the wall if there is none, and says so, in case the folder's name was mistyped.
    Create,
    /// Creates the wall if there is none, for a command whose purpose is to create one.
    CreateQuietly,
    /// Fails if there is no wall.
    Existing,
    /// Opens an existing wall only to read it, and so tolerates failed writes, as on a full disk.
    Read,
    /// Opens an existing wall whose database has moved, and takes the store from the old database.
    Adopt,
}

impl Backend {
    pub async fn open(location: Location, tuning: Tuning, mode: OpenMode) -> Result<Self> {
        let may_create = matches!(mode, OpenMode::Create | OpenMode::CreateQuietly);
        let has_database = || location.database.is_some() || location.sqlite_file().exists();
        ensure!(may_create || has_database(), no_wall_message(&location));
        if location.database.is_none() {
            make_data_folder(&location)?;
        }
        let store = Store::open(&location)?;
        // The store is listed before the database is read, so the database knows every listed file.
        let files = store.list().await?;
        refuse_unfinished_restore(&store).await?;
        let in_use = files.iter().any(|file| file == MARKER || parse_pack_id(file).is_some());
        ensure!(!in_use || has_database(), orphaned_store_message(&store));

        let db = connect(&location).await?;

        if schema::format(&mut db.snapshot().await?).await?.is_none() {
            ensure!(!in_use, orphaned_store_message(&store));
            ensure!(may_create, no_wall_message(&location));
            if identity::create(&db, location.kind.unwrap_or_default()).await?
                && mode == OpenMode::Create
            {
                notify_operator(format_args!(
                    "there was no wall in {}, so a new one was made",
                    describe(&location)
                ));
            }
        }
        // The store is checked first, so that a command with the wrong store upgrades nothing.
        let database = database_identity(&db, &location).await?;
        let is_marked = check_mark(&db, &store).await?;
        let is_owner =
            is_marked && mode != OpenMode::Adopt && check_owner(&store, &database).await?;
        upgrade::run(&db).await?;

        let jobs = Supervisor::new(&db);
        let leases = Leases::new(db.clone(), &jobs);
        if !is_marked {
            mark_store(&db, &leases, &store).await?;
        }
        check_packs(&db, &store, &files).await?;
        let mut recorded = clock::watch::record_first_reading(&db).await;
        if !is_owner {
            recorded = recorded.and(take_store(&leases, &store, &database).await);
        }
        // A reader erases nothing and changes no pack, so it needs neither the clock nor the owner.
        if mode != OpenMode::Read {
            recorded?;
        }

        let identity = Identity::read(&db).await?;
        let store = store.paired_with(database);
        Ok(Self { db, store, identity, jobs, leases, location, tuning })
    }
}

/// Creates the data folder. It is private, because it holds password hashes and unreviewed uploads.
fn make_data_folder(location: &Location) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(&location.data).with_context(|| {
        let folder = location.data.display();
        format!("cannot make the data folder {folder}; choose another with --data")
    })
}

async fn connect(location: &Location) -> Result<Db> {
    if let Some(url) = &location.database {
        return Db::postgres(url, location.database_connections).await;
    }
    let file = location.sqlite_file();
    // The operator may have created a folder that others can read, so the file is private too.
    // SQLite gives its log files the same mode.
    if File::options().write(true).create_new(true).mode(0o600).open(&file).is_ok() {
        chown_like_parent(&file)?;
    }
    Db::sqlite(&file).await
}

async fn refuse_unfinished_restore(store: &Store) -> Result<()> {
    ensure!(
        !store.get(MARKER).await?.is_some_and(|mark| mark.starts_with(RESTORING.as_bytes())),
        "a restore into this wall is running or was interrupted; let it finish, or run `tilewall restore` again"
    );
    Ok(())
}

/// Describes the wall's location for a message, without the URL, which may contain a password.
fn describe(location: &Location) -> String {
    match (&location.database, path::absolute(&location.data)) {
        (Some(_), _) => "that database".into(),
        (None, absolute) => absolute.as_ref().unwrap_or(&location.data).display().to_string(),
    }
}

fn no_wall_message(location: &Location) -> String {
    let flag = if location.database.is_some() { "--database" } else { "--data" };
    let place = describe(location);
    format!("there is no wall in {place}; check {flag}, or make one with `tilewall serve`")
}

fn orphaned_store_message(store: &Store) -> String {
    format!(
        "the store {} belongs to a wall, but this database has none; point --data or --database at that wall's, or --store at an empty place",
        store.name()
    )
}
