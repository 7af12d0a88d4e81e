//! This process's copy of the wall's settings, which is refreshed when they change in the database.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use anyhow::{Context, Result};
use bytes::Bytes;
use serde_json::{Map, Value};
use tilewall_base::{
    db::{Db, Executor, Tx, sql},
    jobs::{Job, Outcome},
    secret,
    settings::{SettingValues, Settings},
};
use tilewall_pixels::Cover;
use tilewall_shared::{grid::Size, settings::Key, shape::Shape};
use tokio::sync::watch;

pub struct LiveSettings {
    /// The values from this process's flags and variables.
    overrides: SettingValues,
    now: watch::Sender<Arc<SettingsVersion>>,
}

pub struct SettingsVersion {
    pub number: u64,
    pub settings: Arc<Settings>,
    /// The secret in the access link.
    pub access_key: String,
    pub logo: Option<SiteImage>,
    pub cover: Option<SiteImage>,
    decoded_cover: OnceLock<Cover>,
}

impl SettingsVersion {
    /// Returns the decoded cover. The first call blocks while it decodes the image.
    pub fn cover_pixels(&self) -> Result<Option<&Cover>> {
        if let (None, Some(cover)) = (self.decoded_cover.get(), &self.cover) {
            _ = self.decoded_cover.set(Cover::from_png(&cover.png, self.settings.background)?);
        }
        Ok(self.decoded_cover.get())
    }
}

#[derive(Clone)]
pub struct SiteImage {
    pub png: Bytes,
    /// A checksum of the bytes, which is used as the ETag.
    pub tag: u32,
}

impl LiveSettings {
    pub(crate) async fn load(db: &Db, overrides: SettingValues) -> Result<Self> {
        let now = read(&mut db.snapshot().await?, &overrides).await?;
        Ok(Self { overrides, now: watch::Sender::new(now.into()) })
    }

    pub fn current(&self) -> Arc<SettingsVersion> {
        self.now.borrow().clone()
    }

    /// Returns a receiver that wakes when the settings change.
    pub fn subscribe(&self) -> watch::Receiver<Arc<SettingsVersion>> {
        self.now.subscribe()
    }

    /// Returns the settings that this process overrides, which the panel therefore cannot change.
    pub fn locked(&self) -> impl Iterator<Item = Key> {
        self.overrides.keys().copied()
    }

    /// Reloads the settings if they have changed in the database.
    pub async fn refresh(&self, db: &Db) -> Result<()> {
        self.catch_up(db, stored_version(db).await?).await
    }

    /// Reloads the settings if the database's version, `number`, is newer than this copy.
    pub async fn catch_up(&self, db: &Db, number: u64) -> Result<()> {
        if number > self.current().number {
            let read = read(&mut db.snapshot().await?, &self.overrides).await?;
            self.now.send_if_modified(|now| {
                // Another caller may have loaded a later version in the meantime.
                let is_newer = read.number > now.number;
                if is_newer {
                    *now = read.into();
                }
                is_newer
            });
        }
        Ok(())
    }

    /// Reads the settings as `tx` sees them, bypassing this copy.
    pub async fn read_in(&self, tx: &mut Tx) -> Result<Settings> {
        merged(tx, &self.overrides).await
    }
}

async fn read(snapshot: &mut Tx, overrides: &SettingValues) -> Result<SettingsVersion> {
    let number = stored_version(&mut *snapshot).await?;
    let settings = merged(snapshot, overrides).await?.into();
    let (logo, cover) = (image(snapshot, "logo").await?, image(snapshot, "cover").await?);
    let query = sql("SELECT secret, access_nonce FROM wall, settings_version");
    let (wall_secret, nonce): (Vec<u8>, String) = query.one(snapshot).await?;
    let access_key = secret::encode(&secret::keyed(&wall_secret, "access link", nonce.as_bytes()));
    Ok(SettingsVersion {
        number,
        settings,
        access_key,
        logo,
        cover,
        decoded_cover: OnceLock::new(),
    })
}

async fn image(snapshot: &mut Tx, name: &str) -> Result<Option<SiteImage>> {
    let png = sql("SELECT png FROM site_images WHERE name = ?").bind(name);
    let png: Option<Vec<u8>> = png.first(snapshot).await?;
    Ok(png.map(|png| SiteImage { tag: crc32fast::hash(&png), png: png.into() }))
}

/// Merges the settings: an override wins over a stored value, and a stored value over the default.
async fn merged(tx: &mut Tx, overrides: &SettingValues) -> Result<Settings> {
    let mut values = Map::new();
    for (name, value) in sql("SELECT name, value FROM settings").all::<(String, String)>(tx).await?
    {
        values.insert(name, serde_json::from_str(&value)?);
    }
    values.extend(overrides.iter().map(|(key, value)| (key.name().into(), value.clone())));
    values.retain(|_, value| !value.is_null());
    values.values_mut().filter(|value| *value == "").for_each(|value| *value = Value::Null);
    serde_json::from_value(Value::Object(values)).context("the stored settings cannot be read")
}

/// The job that reloads the settings after another process has changed them.
pub(crate) struct SettingsRefresher;

impl Job<super::OpenWall> for SettingsRefresher {
    const NAME: &str = "settings";
    const INTERVAL: Duration = Duration::from_millis(250);

    async fn run(&self, wall: &super::OpenWall) -> Result<Outcome> {
        wall.live_settings.refresh(wall.db()).await.map(|()| Outcome::Idle)
    }
}

/// Reads the settings as `tx` sees them, without this process's flags. That is exact for the
/// settings that are never flags.
pub async fn stored(tx: &mut Tx) -> Result<Settings> {
    merged(tx, &SettingValues::new()).await
}

/// Reads the wall's shape from the database, since the cached settings may be slightly stale.
pub async fn stored_shape<'a>(on: impl Into<Executor<'a>>) -> Result<Option<Size>> {
    let query = sql("SELECT value FROM settings WHERE name = ?").bind(Key::Shape.name());
    let Some(json) = query.first::<String>(on).await? else { return Ok(None) };
    Ok(Some(serde_json::from_str::<Shape>(&json)?.0))
}

async fn stored_version<'a>(on: impl Into<Executor<'a>>) -> Result<u64> {
    sql("SELECT version FROM settings_version").one(on).await
}

/// Returns the random text from which the access link is derived.
pub async fn access_nonce(tx: &mut Tx) -> Result<String> {
    sql("SELECT access_nonce FROM settings_version").one(tx).await
}

pub async fn set_access_nonce(tx: &mut Tx, nonce: &str) -> Result<()> {
    sql("UPDATE settings_version SET access_nonce = ?").bind(nonce).run(tx).await.map(drop)
}

/// Stores the logo or cover, or removes it if `png` is `None`.
pub async fn store_image(tx: &mut Tx, name: &str, png: Option<Vec<u8>>) -> Result<()> {
    sql("DELETE FROM site_images WHERE name = ?").bind(name).run(&mut *tx).await?;
    if let Some(png) = png {
        sql("INSERT INTO site_images VALUES (?, ?)").bind(name).bind(png).run(tx).await?;
    }
    Ok(())
}

/// Makes every process reload the settings once `tx` commits.
pub async fn increment_version(tx: &mut Tx) -> Result<()> {
    sql("UPDATE settings_version SET version = version + 1").run(tx).await.map(drop)
}
