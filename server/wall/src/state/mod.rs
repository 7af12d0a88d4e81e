//! The state that a process keeps for an open wall.

mod generations;
pub mod live_settings;
mod sketch_cache;

use std::sync::Arc;

use anyhow::Result;
pub use generations::Generations;
use live_settings::LiveSettings;
use sketch_cache::SketchCache;
use tilewall_base::{
    backend::{Backend, OpenMode},
    db::Db,
    jobs::{Leases, Supervisor},
    messages::notify_operator,
    settings::{Flags, Location, MB, Settings, Tuning},
    store::{Store, cache::DiskCache},
};

use crate::blocklist::index::BlocklistIndexCache;

/// The wall that a command, request or job works on.
pub struct OpenWall {
    pub backend: Backend,
    pub live_settings: LiveSettings,
    pub sketch_cache: SketchCache,
    pub(crate) blocklist_index: BlocklistIndexCache,
    /// The cache of tiles from a remote store. It is off until the background jobs start.
    pub(crate) disk_cache: Arc<DiskCache>,
    pub(crate) generations: Arc<Generations>,
}

impl OpenWall {
    pub async fn open(location: Location, flags: Flags, mode: OpenMode) -> Result<Arc<Self>> {
        let disk_cache = Arc::new(DiskCache::new(
            location.cache_folder(),
            location.disk_cache_mb * MB,
            flags.tuning.disk_reserve_mb * MB,
        ));
        let backend = Backend::open(location, flags.tuning, mode).await?;
        let kind = backend.location.kind.filter(|_| mode == OpenMode::Create);
        let live_settings = LiveSettings::load(&backend.db, flags.overrides.0).await?;
        if kind.is_some_and(|kind| kind != live_settings.current().settings.kind) {
            notify_operator(format_args!(
                "--kind was ignored, because this wall exists already; change its kind in the panel's Settings"
            ));
        }
        let (sketch_cache, blocklist_index, generations) = Default::default();
        Ok(Arc::new(Self {
            backend,
            live_settings,
            sketch_cache,
            blocklist_index,
            disk_cache,
            generations,
        }))
    }

    /// Returns the current settings. Call it each time, because an admin may change them.
    pub fn settings(&self) -> Arc<Settings> {
        self.live_settings.current().settings.clone()
    }

    pub fn db(&self) -> &Db {
        &self.backend.db
    }

    pub fn store(&self) -> &Store {
        &self.backend.store
    }

    pub fn jobs(&self) -> &Supervisor {
        &self.backend.jobs
    }

    pub fn leases(&self) -> &Leases {
        &self.backend.leases
    }

    pub fn location(&self) -> &Location {
        &self.backend.location
    }

    pub fn tuning(&self) -> &Tuning {
        &self.backend.tuning
    }
}
