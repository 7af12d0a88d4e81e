//! The status and place columns of the `pictures` table. Only `lifecycle` calls the functions that
//! write them.

use std::collections::HashSet;

use anyhow::Result;
use tilewall_base::db::{self, BATCH, Db, FromRow, Row, Tx, sql};
use tilewall_shared::{
    api::PictureId,
    grid::{Rect, Size, TilePos},
    status::Status,
};

/// A picture's top-left tile, if it has a place. Decoded from the two columns `x` and `y`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner(pub Option<TilePos>);

impl FromRow for Corner {
    fn from_row(row: &mut Row) -> Result<Self> {
        Ok(Self(row.take::<Option<u32>>()?.zip(row.take()?).map(|(x, y)| TilePos { x, y })))
    }
}

db::rows! {
    /// The columns that a moderation decision changes, and that undoing the decision restores.
    #[derive(Clone, Debug, PartialEq, Eq, Hash)]
    pub struct PictureState {
        pub status: Status,
        /// Why the picture was rejected or removed.
        pub reason: Option<String>,
        pub decided_at: Option<i64>,
        /// False if the picture was let onto a private wall, and no moderator has approved it since.
        pub reviewed: bool,
    }

    /// A picture whose row is locked until the transaction ends.
    #[derive(Clone, Debug)]
    pub struct LockedPicture {
        pub id: PictureId,
        pub state: PictureState,
        pub size: Size,
        pub corner: Corner,
        /// Whether the picture was uploaded anonymously, without a token.
        pub public: bool,
        /// The hash of the picture's exact pixels. Erasure clears it.
        pub digest: Option<i64>,
        pub queued_bytes: u64,
    }

    pub struct PictureLocation {
        pub id: PictureId,
        pub size: Size,
        pub corner: Corner,
    }
}

impl PictureState {
    /// Whether the picture is on the wall, or on its way there, without a moderator's approval.
    pub fn is_shown_unreviewed(&self) -> bool {
        !self.reviewed && !self.status.is_taken_down()
    }
}

impl LockedPicture {
    pub fn place(&self) -> Option<Rect> {
        self.corner.0.map(|corner| self.size.at(corner))
    }
}

/// Locks and returns the pictures, skipping repeated and unknown ids. Rows are locked and returned
/// in id order, which avoids deadlocks.
pub async fn lock(tx: &mut Tx, ids: &[PictureId]) -> Result<Vec<LockedPicture>> {
    let mut ids = ids.to_vec();
    ids.sort_unstable();
    ids.dedup();
    let mut pictures = Vec::new();
    for ids in ids.chunks(BATCH) {
        let query =
            sql("SELECT id, status, reason, decided_at, reviewed, width, height, x, y, public, digest, queued_bytes
            FROM pictures WHERE id IN");
        let query = query.list(ids.iter().copied()).push("ORDER BY id FOR UPDATE");
        pictures.extend(query.all::<LockedPicture>(&mut *tx).await?);
    }
    Ok(pictures)
}

pub(crate) async fn write(tx: &mut Tx, ids: &[PictureId], state: &PictureState) -> Result<()> {
    for ids in ids.chunks(BATCH) {
        let query = sql(
            "UPDATE pictures SET status = ?, reason = ?, decided_at = ?, reviewed = ? WHERE id IN",
        );
        let query = query.bind(state.status).bind(state.reason.as_deref()).bind(state.decided_at);
        query.bind(state.reviewed).list(ids.iter().copied()).run(&mut *tx).await?;
    }
    Ok(())
}

pub(crate) async fn set_places(tx: &mut Tx, places: &[(PictureId, Rect)]) -> Result<()> {
    for places in places.chunks(BATCH) {
        let rows = places.iter().map(|&(id, place)| [id.into(), place.x.into(), place.y.into()]);
        let query = sql("WITH v (picture, x, y) AS (").values(rows).push(
            ") UPDATE pictures SET x = v.x, y = v.y, placed_at = NOW_MS / 1000
            FROM v WHERE id = v.picture",
        );
        query.run(&mut *tx).await?;
    }
    Ok(())
}

/// Clears the place, digest and licence of up to [`BATCH`] erased pictures.
pub(crate) async fn clear(tx: &mut Tx, ids: &[PictureId]) -> Result<()> {
    let query =
        sql("UPDATE pictures SET x = NULL, y = NULL, digest = NULL, licence = NULL WHERE id IN");
    query.list(ids.iter().copied()).run(tx).await.map(drop)
}

/// Locks up to [`BATCH`] pictures in id order, like [`lock`], without reading them.
pub(crate) async fn lock_rows(tx: &mut Tx, ids: HashSet<PictureId>) -> Result<()> {
    let query = sql("SELECT id FROM pictures WHERE id IN").list(ids);
    query.push("ORDER BY id FOR UPDATE").run(tx).await.map(drop)
}

pub async fn status(db: &Db, id: PictureId) -> Result<Option<Status>> {
    sql("SELECT status FROM pictures WHERE id = ?").bind(id).first(db).await
}

/// Returns a picture's size and top-left tile, unless the picture is erased or does not exist.
pub(crate) async fn footprint(db: &Db, id: PictureId) -> Result<Option<(Size, Option<TilePos>)>> {
    let query = sql("SELECT status, width, height, x, y FROM pictures WHERE id = ?").bind(id);
    let row: Option<(Status, Size, Corner)> = query.first(db).await?;
    Ok(row.filter(|row| row.0 != Status::Erased).map(|(_, size, corner)| (size, corner.0)))
}

/// Returns which of up to [`BATCH`] pictures are not erased and have at most `max_tiles` tiles.
pub(crate) async fn locations(
    db: &Db,
    ids: &[PictureId],
    max_tiles: u64,
) -> Result<Vec<PictureLocation>> {
    let query = sql("SELECT id, width, height, x, y FROM pictures
        WHERE status <> 'erased' AND width * height <= ? AND id IN");
    query.bind(max_tiles).list(ids.iter().copied()).push("ORDER BY id").all(db).await
}

/// Returns which of up to [`BATCH`] pictures have more than `tiles` tiles.
pub(crate) async fn larger_than(
    db: &Db,
    ids: &[PictureId],
    tiles: u64,
) -> Result<Vec<(PictureId, Size)>> {
    let query = sql("SELECT id, width, height FROM pictures WHERE width * height > ? AND id IN");
    query.bind(tiles).list(ids.iter().copied()).all(db).await
}

/// Whether this picture exists and is not erased. A restored wall gives out ids again, so
/// `created_at` tells pictures with the same id apart.
pub async fn exists_unerased(db: &Db, id: PictureId, created_at: i64) -> Result<bool> {
    let query = sql("SELECT EXISTS
        (SELECT 1 FROM pictures WHERE id = ? AND created_at = ? AND status <> 'erased')");
    query.bind(id).bind(created_at).one(db).await
}

/// Returns a picture's creation time, status and reason, and whether it has a blocklist entry.
pub async fn with_blocked(
    tx: &mut Tx,
    id: PictureId,
) -> Result<(i64, Status, Option<String>, bool)> {
    let query = sql("SELECT created_at, status, reason,
            EXISTS (SELECT 1 FROM blocklist b WHERE b.picture = p.id AND b.in_force = 1)
        FROM pictures p WHERE id = ?");
    query.bind(id).one(tx).await
}
