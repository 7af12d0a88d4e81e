//! Makes `import --again` resumable. It ignores the files of earlier imports, but still recognises
//! the files that its own interrupted attempts added.

use std::path::PathBuf;

use anyhow::Result;
use tilewall_base::db::{Db, sql};
use tilewall_pixels::decode::Sizing;
use tilewall_wall::pictures::files;

use super::hashes;

/// Identifies an `import --again` across attempts, by a hash of its paths and options.
#[derive(Clone, Copy)]
pub(crate) struct AgainRun(i64);

impl AgainRun {
    pub(crate) fn of(paths: &[PathBuf], size: Sizing, pending: bool) -> Self {
        let (width, height) = match size {
            Sizing::Exact(size) => (size.width, size.height),
            Sizing::LongSide(side) => (side, 0),
        };
        let options = [width.into(), height.into(), pending.into()];
        let path_hashes =
            paths.iter().map(|path| i64::from_le_bytes(hashes::of_path(path, options)));
        Self(path_hashes.fold(0, i64::wrapping_add))
    }

    /// Records the attempt, and returns the id of the last file imported before the first attempt.
    pub(crate) async fn begin(self, db: &Db) -> Result<i64> {
        let last_file = files::last_id(db).await?;
        let mut tx = db.write().await?;
        let query = sql("INSERT INTO unfinished_imports VALUES (?, ?) ON CONFLICT DO NOTHING");
        query.bind(self.0).bind(last_file).run(&mut tx).await?;
        tx.commit().await?;
        sql("SELECT last_file FROM unfinished_imports WHERE run = ?").bind(self.0).one(db).await
    }

    /// Marks the import as finished, so that repeating the command adds its files again.
    pub(crate) async fn finish(self, db: &Db) -> Result<()> {
        let mut tx = db.write().await?;
        sql("DELETE FROM unfinished_imports WHERE run = ?").bind(self.0).run(&mut tx).await?;
        tx.commit().await
    }
}
