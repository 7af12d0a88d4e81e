//! The `wall` table, whose single row identifies the wall that a database holds.

use anyhow::Result;
use tilewall_shared::settings::WallKind;

use crate::{
    db::{Db, Executor, Tx, rows, schema, sql},
    secret, settings,
};

rows! {
    pub struct Identity {
        /// Distinguishes this wall's backups and exports from those of other walls.
        pub id: String,
        /// The key for the wall's keyed hashes.
        pub secret: Vec<u8>,
        /// The content of the marker file in this wall's store. A restored copy has the original's
        /// id, but a new marker.
        pub store_mark: String,
        /// Whether the marker file has been written.
        pub has_store: bool,
    }
}

impl Identity {
    pub async fn read<'a>(on: impl Into<Executor<'a>>) -> Result<Self> {
        sql("SELECT id, secret, store_mark, has_store FROM wall").one(on).await
    }

    /// Gives this wall the id and secret of the wall whose backup is being restored.
    pub async fn restore(tx: &mut Tx, id: &str, secret: &[u8]) -> Result<()> {
        sql("UPDATE wall SET id = ?, secret = ?").bind(id).bind(secret).run(tx).await.map(drop)
    }
}

/// Creates the tables of a new wall together with its preset, so that an event's wall is never public.
/// Returns false if another process has just created them.
pub(crate) async fn create(db: &Db, kind: WallKind) -> Result<bool> {
    // Turning on incremental vacuum rewrites the file, which costs nothing while the file is empty.
    db.shrink(0).await?;
    let mut tx = schema::begin(db).await?;
    if schema::format(&mut tx).await?.is_some() {
        return Ok(false);
    }
    schema::migrate(&mut tx, 0, schema::FORMAT).await?;
    sql("INSERT INTO wall (format, id, secret, store_mark, has_store) VALUES (?, ?, ?, ?, 0)")
        .bind(schema::FORMAT)
        .bind(secret::generate())
        .bind(rand::random::<[u8; 32]>().to_vec())
        .bind(secret::generate())
        .run(&mut tx)
        .await?;
    settings::store(&mut tx, &settings::preset_values(&kind.preset())).await?;
    tx.commit().await.map(|()| true)
}

pub(crate) async fn record_store_marked(tx: &mut Tx) -> Result<()> {
    sql("UPDATE wall SET has_store = 1").run(tx).await.map(drop)
}
