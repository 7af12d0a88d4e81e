//! Prints: the posters and films that admins have ordered. Each kind (output file name) has at most
//! one finished print, which is kept until a later one finishes.
//!
//! The transaction that takes down a picture also withdraws the prints that show it. A withdrawn
//! print cannot be downloaded.

mod contents;
pub mod files;
mod source;

use anyhow::{Result, ensure};
use tilewall_base::db::{Db, Executor, Query, Tx, sql};
use tilewall_shared::{
    api::{
        PrintId,
        moderation::{Print, PrintOrder, PrintState},
    },
    grid::Rect,
};

use crate::pictures::counters::PictureCounts;

pub use self::{
    contents::{record_omissions, withdraw},
    source::PictureSource,
};

const ATTEMPTS: u32 = 3;
const SELECT: &str = "SELECT id, ordered, state, percent, bytes, error, created_at FROM prints";

async fn fetch<'a>(on: impl Into<Executor<'a>>, query: Query) -> Result<Vec<Print>> {
    let parse = |row: (_, String, String, _, _, _, _)| -> Result<Print> {
        let (id, order, state, percent, bytes, error, created_at) = row;
        let (order, state) = (serde_json::from_str(&order)?, serde_json::from_value(state.into())?);
        Ok(Print { id, order, state, percent, bytes, error, created_at })
    };
    query.all(on).await?.into_iter().map(parse).collect()
}

pub async fn list<'a>(on: impl Into<Executor<'a>>) -> Result<Vec<Print>> {
    fetch(on, sql(SELECT).push("WHERE state <> 'discarded' ORDER BY id")).await
}

pub async fn any_ordered(db: &Db) -> Result<bool> {
    sql("SELECT EXISTS (SELECT 1 FROM prints)").one(db).await
}

pub async fn get(db: &Db, id: PrintId) -> Result<Option<Print>> {
    Ok(fetch(db, sql(SELECT).push("WHERE id = ? AND state <> 'discarded'").bind(id)).await?.pop())
}

/// Queues a print and discards any unfinished one of the same kind. If an identical order is
/// already waiting or being made, returns that print instead.
pub async fn order(db: &Db, order: PrintOrder) -> Result<Print> {
    let mut tx = db.write().await?;
    PictureCounts::lock(&mut tx).await?;
    let is_same = |print: &Print| {
        print.order == order && matches!(print.state, PrintState::Waiting | PrintState::Making)
    };
    if let Some(same) = list(&mut tx).await?.into_iter().find(is_same) {
        return Ok(same);
    }
    sql("DELETE FROM prints WHERE state = 'discarded' AND has_files = 0").run(&mut tx).await?;
    let discard = sql("UPDATE prints SET state = 'discarded'
        WHERE file_name = ? AND state NOT IN ('done', 'discarded')");
    discard.bind(order.file_name()).run(&mut tx).await?;
    let add = sql("INSERT INTO prints (file_name, ordered, state, created_at)
        VALUES (?, ?, 'waiting', NOW_MS / 1000) RETURNING id");
    let add = add.bind(order.file_name()).bind(serde_json::to_string(&order)?);
    let id: PrintId = add.one(&mut tx).await?;
    let print = fetch(&mut tx, sql(SELECT).push("WHERE id = ?").bind(id)).await?.remove(0);
    tx.commit().await.map(|()| print)
}

pub async fn discard(db: &Db, id: PrintId) -> Result<()> {
    let query = sql("UPDATE prints SET state = 'discarded' WHERE id = ?").bind(id);
    query.run(db.writer()).await.map(drop)
}

/// Returns the next print to make, which may be one that a crashed process had started.
pub async fn next(db: &Db) -> Result<Option<Print>> {
    let query = sql(SELECT).push("WHERE state IN ('waiting', 'making') ORDER BY id LIMIT 1");
    Ok(fetch(db, query).await?.pop())
}

/// Marks a print of the region `shows` as being made. Every takedown locks the counters, as this
/// does, so a takedown has either committed already or will see this print.
pub async fn begin(db: &Db, id: PrintId, shows: Rect) -> Result<()> {
    let mut tx = db.write().await?;
    PictureCounts::lock(&mut tx).await?;
    let query = sql("UPDATE prints
        SET state = 'making', attempts = attempts + 1, percent = 0, has_files = 1,
            x = ?, y = ?, width = ?, height = ?
        WHERE id = ? AND state IN ('waiting', 'making')");
    let query = query.bind(shows.x).bind(shows.y).bind(shows.width).bind(shows.height);
    let attempts: Option<u32> = query.bind(id).push("RETURNING attempts").first(&mut tx).await?;
    // Limit the attempts, because the print itself may be crashing the server (out of memory, say).
    ensure!(
        attempts <= Some(ATTEMPTS),
        "the server stopped {ATTEMPTS} times while it was making it"
    );
    tx.commit().await
}

/// Records a print's progress. Returns `false` if the print is no longer being made.
pub async fn set_progress(db: &Db, id: PrintId, percent: u8) -> Result<bool> {
    let query = sql("UPDATE prints SET percent = ? WHERE id = ? AND state = 'making'");
    Ok(query.bind(percent).bind(id).run(db.writer()).await? == 1)
}

/// Records a print's outcome: the lengths of its two files, or an error message. A successful print
/// replaces the earlier one of its kind, unless it was discarded or withdrawn meanwhile.
pub async fn finish(tx: &mut Tx, id: PrintId, made: Result<[u64; 2], String>) -> Result<()> {
    // A placement locks the counters, so it has either committed or will see this print as done.
    PictureCounts::lock(tx).await?;
    let is_made = made.is_ok();
    let query = match made {
        Ok([bytes, credits]) => sql("UPDATE prints
            SET state = 'done', percent = 100, bytes = ?, credits_bytes = ?,
                last_picture = (SELECT last_picture FROM counters)")
        .bind(bytes)
        .bind(credits),
        Err(error) => sql("UPDATE prints SET state = 'failed', error = ?").bind(error),
    };
    let query = query.push("WHERE id = ? AND state IN ('waiting', 'making')").bind(id);
    if query.run(&mut *tx).await? == 1 && is_made {
        let earlier = sql("UPDATE prints SET state = 'discarded'
            WHERE id < ? AND file_name = (SELECT file_name FROM prints WHERE id = ?)");
        earlier.bind(id).bind(id).run(tx).await?;
    }
    Ok(())
}
