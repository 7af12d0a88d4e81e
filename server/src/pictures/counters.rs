//! The one row of ids and counts. A transaction locks it after pictures and before anything else.

use anyhow::Result;
use tilewall_shared::{refusal::Refusal, status::Status};

use crate::{
    db::{self, Db, On, Tx, Writer, sql},
    settings::Settings,
    store::PackId,
};

db::rows! {
    /// The counts, or a change to them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Counts {
        pub pending: i64,
        pub pending_public: i64,
        /// What counts against the wall's capacity.
        pub held_tiles: i64,
        /// Of the public's pending pictures. They hold no tiles, or junk could fill a wall.
        pub queued_tiles: i64,
    }
}

const SELECT: &str = "SELECT pending, pending_public, held_tiles, queued_tiles FROM counters";

impl Counts {
    pub async fn read<'a>(on: impl Into<On<'a>>) -> Result<Self> {
        sql(SELECT).one(on).await
    }

    /// Reads them, and keeps others from changing them until `tx` ends.
    pub async fn lock(tx: &mut Tx) -> Result<Self> {
        sql(SELECT).push("FOR UPDATE").one(tx).await
    }

    /// Counts a picture in (`sign` 1) or out (`sign` -1).
    pub fn count(&mut self, sign: i64, status: Status, has_place: bool, tiles: u64, public: bool) {
        let pending = status == Status::Pending;
        let queued = pending && public && !has_place;
        let holds = has_place || pending && !public || status == Status::Approved;
        self.pending += sign * i64::from(pending);
        self.pending_public += sign * i64::from(pending && public);
        self.held_tiles += sign * i64::from(holds) * tiles as i64;
        self.queued_tiles += sign * i64::from(queued) * tiles as i64;
    }

    /// Adds these to the stored counts.
    pub async fn add(self, tx: &mut Tx) -> Result<()> {
        let query = sql("UPDATE counters SET
            pending = pending + ?,
            pending_public = pending_public + ?,
            held_tiles = held_tiles + ?,
            queued_tiles = queued_tiles + ?");
        query
            .bind(self.pending)
            .bind(self.pending_public)
            .bind(self.held_tiles)
            .bind(self.queued_tiles)
            .run(tx)
            .await
            .map(drop)
    }

    pub fn free_tiles(self, settings: &Settings) -> u64 {
        settings.most_tiles().saturating_sub(self.held_tiles as u64)
    }

    /// Refuses what would take the wall or the review queue past its limit.
    pub fn admit(self, settings: &Settings, tiles: u64, public: bool) -> Result<(), Refusal> {
        let (capacity, queue) = (settings.most_tiles(), settings.max_queue);
        let free = self.free_tiles(settings);
        if tiles > free {
            return Err(match free {
                0 => Refusal::WallFull { capacity },
                _ => Refusal::NoRoom { tiles, free, capacity },
            });
        }
        if public && self.pending_public as u64 >= queue {
            return Err(Refusal::QueueFull { pictures: queue });
        }
        if public && self.queued_tiles as u64 + tiles > settings.max_queue_tiles() {
            return Err(Refusal::QueueTooLarge { megabytes: settings.max_queue_mb });
        }
        Ok(())
    }
}

/// Reserves `count` picture ids and returns the first.
pub async fn picture_ids<'a>(on: impl Into<Writer<'a>>, count: usize) -> Result<i64> {
    let query = sql("UPDATE counters SET last_picture = last_picture + ? RETURNING last_picture");
    Ok(query.bind(count).one::<i64>(on.into()).await? + 1 - count as i64)
}

db::rows! {
    pub struct Reserved {
        pub first_id: i64,
        pub counts: Counts,
        /// In Unix seconds.
        pub now: i64,
    }
}

/// [`Counts::lock`], [`picture_ids`] and a reading of the clock, which uploads need, in one statement.
pub async fn lock_and_reserve(tx: &mut Tx, count: usize) -> Result<Reserved> {
    let query = sql("UPDATE counters SET last_picture = last_picture + ?
        RETURNING last_picture + 1 - ?, pending, pending_public, held_tiles, queued_tiles, NOW_MS / 1000");
    query.bind(count).bind(count).one(tx).await
}

/// Reserves the id of a new pack.
pub async fn pack_id(db: &Db) -> Result<PackId> {
    sql("UPDATE counters SET last_pack = last_pack + 1 RETURNING last_pack").one(db.writer()).await
}

/// Reserves `count` ids of takedowns and returns the first.
pub async fn takedown_ids(tx: &mut Tx, count: usize) -> Result<i64> {
    let query =
        sql("UPDATE counters SET last_takedown = last_takedown + ? RETURNING last_takedown");
    Ok(query.bind(count).one::<i64>(tx).await? + 1 - count as i64)
}

/// Makes the ids of takedowns go on after that one.
pub async fn skip_takedown_ids(db: &Db, last: u64) -> Result<()> {
    sql("UPDATE counters SET last_takedown = ?").bind(last).run(db.writer()).await.map(drop)
}
