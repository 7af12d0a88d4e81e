//! The single-row `counters` table, which holds id sequences and picture counts. In the lock order
//! it comes after pictures and before every other table.

use anyhow::Result;
use tilewall_base::{
    db::{self, Db, Executor, Tx, Writer, sql},
    settings::Settings,
    store::PackId,
};
use tilewall_shared::{refusal::Refusal, status::Status};

db::rows! {
    /// The wall's counts of pending pictures and tiles, or a delta to add to them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct PictureCounts {
        /// The length of the review queue, which includes pictures that are shown unreviewed.
        pub pending: i64,
        pub pending_public: i64,
        /// The number of tiles that count against the wall's capacity.
        pub held_tiles: i64,
        /// The disk space of anonymous uploads that await review. Their tiles are not part of
        /// `held_tiles`, so that junk uploads cannot fill the wall.
        pub queued_bytes: i64,
    }
}

/// What one picture takes of the wall's capacity, and of the review queue's disk space.
#[derive(Clone, Copy)]
pub struct PictureCost {
    pub tiles: u64,
    pub queued_bytes: u64,
}

impl PictureCost {
    /// The cost of the smallest picture.
    pub const LEAST: Self = Self { tiles: 1, queued_bytes: 4096 };
}

const SELECT: &str = "SELECT pending, pending_public, held_tiles, queued_bytes FROM counters";

impl PictureCounts {
    pub async fn read<'a>(on: impl Into<Executor<'a>>) -> Result<Self> {
        sql(SELECT).one(on).await
    }

    /// Reads the counts and locks the row until `tx` ends.
    pub async fn lock(tx: &mut Tx) -> Result<Self> {
        sql(SELECT).push("FOR UPDATE").one(tx).await
    }

    /// Adds a picture to the counts (`sign` is 1) or subtracts it (`sign` is -1).
    pub fn tally(
        &mut self,
        sign: i64,
        (status, reviewed): (Status, bool),
        has_place: bool,
        cost: PictureCost,
        public: bool,
    ) {
        let pending = status == Status::Pending;
        let queued = pending && public && !has_place;
        let holds = has_place || pending && !public || status == Status::Approved;
        self.pending += sign * i64::from(pending || !reviewed && !status.is_taken_down());
        self.pending_public += sign * i64::from(pending && public);
        self.held_tiles += sign * i64::from(holds) * cost.tiles as i64;
        self.queued_bytes += sign * i64::from(queued) * cost.queued_bytes as i64;
    }

    /// Adds this delta to the stored counts.
    pub async fn add(self, tx: &mut Tx) -> Result<()> {
        let query = sql("UPDATE counters SET
            pending = pending + ?,
            pending_public = pending_public + ?,
            held_tiles = held_tiles + ?,
            queued_bytes = queued_bytes + ?");
        let query = query.bind(self.pending).bind(self.pending_public).bind(self.held_tiles);
        query.bind(self.queued_bytes).run(tx).await.map(drop)
    }

    pub fn free_tiles(self, settings: &Settings) -> u64 {
        settings.max_tiles().saturating_sub(self.held_tiles as u64)
    }

    /// Refuses a picture if the wall or the review queue has no room for it.
    pub fn ensure_room(
        self,
        settings: &Settings,
        cost: PictureCost,
        public: bool,
    ) -> Result<(), Refusal> {
        let PictureCost { tiles, queued_bytes } = cost;
        let (capacity, queue) = (settings.max_tiles(), settings.max_queue);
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
        if public && self.queued_bytes as u64 + queued_bytes > settings.max_queue_bytes() {
            return Err(Refusal::QueueTooLarge { megabytes: settings.max_queue_mb });
        }
        Ok(())
    }
}

/// Reserves `count` picture ids and returns the first.
pub async fn reserve_picture_ids<'a>(on: impl Into<Writer<'a>>, count: usize) -> Result<i64> {
    let statement = "UPDATE counters SET last_picture = last_picture + ? RETURNING last_picture";
    reserve(on.into(), statement, count).await
}

/// Reserves `count` text ids and returns the first.
pub(super) async fn reserve_text_ids(tx: &mut Tx, count: usize) -> Result<i64> {
    reserve(tx.into(), "UPDATE counters SET last_text = last_text + ? RETURNING last_text", count)
        .await
}

async fn reserve(on: Writer<'_>, statement: &'static str, count: usize) -> Result<i64> {
    Ok(sql(statement).bind(count).one::<i64>(on).await? + 1 - count as i64)
}

/// Returns the highest picture id that has been reserved.
pub async fn last_picture_id<'a>(on: impl Into<Executor<'a>>) -> Result<i64> {
    sql("SELECT last_picture FROM counters").one(on).await
}

pub(crate) async fn last_text_id(db: &Db) -> Result<u64> {
    sql("SELECT last_text FROM counters").one(db).await
}

db::rows! {
    pub struct ReservedIds {
        pub first_id: i64,
        pub counts: PictureCounts,
        /// The database's clock, in Unix seconds.
        pub now: i64,
    }
}

/// Locks the counts, reserves `count` picture ids and reads the clock, all in one statement.
pub async fn lock_and_reserve(tx: &mut Tx, count: usize) -> Result<ReservedIds> {
    let query = sql("UPDATE counters SET last_picture = last_picture + ?
        RETURNING last_picture + 1 - ?, pending, pending_public, held_tiles, queued_bytes, NOW_MS / 1000");
    query.bind(count).bind(count).one(tx).await
}

pub(crate) async fn reserve_pack_id(db: &Db) -> Result<PackId> {
    sql("UPDATE counters SET last_pack = last_pack + 1 RETURNING last_pack").one(db.writer()).await
}

/// Reserves `count` takedown ids and returns the first.
pub(crate) async fn reserve_takedown_ids(tx: &mut Tx, count: usize) -> Result<i64> {
    let statement = "UPDATE counters SET last_takedown = last_takedown + ? RETURNING last_takedown";
    reserve(tx.into(), statement, count).await
}

/// Sets the takedown id sequence so that the next id is `last + 1`.
pub async fn set_last_takedown_id(db: &Db, last: u64) -> Result<()> {
    sql("UPDATE counters SET last_takedown = ?").bind(last).run(db.writer()).await.map(drop)
}
