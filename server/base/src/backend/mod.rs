//! A wall's database and store, opened and checked to belong together, and the background jobs of
//! the process that opened them.

mod open;
pub mod pairing;
pub mod upgrade;

use anyhow::{Result, ensure};
pub use open::OpenMode;
use tilewall_shared::refusal::Refusal;

use crate::{
    db::{Db, identity::Identity},
    jobs::{Leases, Supervisor},
    settings::{Location, MB, Tuning},
    store::Store,
};

pub struct Backend {
    pub db: Db,
    pub store: Store,
    pub identity: Identity,
    pub jobs: Supervisor,
    pub leases: Leases,
    pub location: Location,
    pub tuning: Tuning,
}

impl Backend {
    /// Fails if a local disk that holds the wall has less free space than the reserve.
    pub fn ensure_disk_space(&self) -> Result<()> {
        let reserve_mb = self.tuning.disk_reserve_mb;
        ensure!(!self.has_less_disk_than(reserve_mb), Refusal::DiskLow { reserve_mb });
        Ok(())
    }

    /// Returns whether free disk space is close enough to the reserve to warn the operator.
    pub fn is_disk_low(&self) -> bool {
        self.has_less_disk_than(3 * self.tuning.disk_reserve_mb)
    }

    fn has_less_disk_than(&self, megabytes: u64) -> bool {
        let database = self.db.is_sqlite().then_some(self.location.data.as_path());
        // A missing folder is ignored here, because the write itself fails with a better message.
        let mut disks =
            database.into_iter().chain(self.store.folder()).flat_map(rustix::fs::statvfs);
        disks.any(|disk| disk.f_bavail * disk.f_frsize < megabytes * MB)
    }

    /// Stops the jobs, releases the leases and closes the database, so that the next process does
    /// not have to wait for them.
    pub async fn close(&self) {
        self.jobs.shutdown().cancel();
        self.jobs.stop().await;
        let close = async {
            if let Err(error) = self.leases.release_all().await {
                tracing::warn!(error = format!("{error:#}"), "leases were left to run out");
            }
            self.db.close().await;
        };
        tokio::select! { () = close => {}, () = self.jobs.health().until_down() => {} }
    }
}
