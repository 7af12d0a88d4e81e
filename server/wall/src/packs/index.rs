//! The tile index (the `tiles` table): which picture is on each tile, and where its bytes are.

use std::{collections::BTreeMap, ops::Range};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tilewall_base::{
    db::{self, BATCH, Db, Executor, FromRow, Query, Row, Tx, sql},
    store::PackId,
};
use tilewall_shared::{
    api::PictureId,
    grid::{ChunkId, Rect, TilePos},
};

use super::{TileId, format, staging::ID_STRIDE, table};

/// The placeholder pack id of a tile whose bytes are still in the staging table.
pub(crate) const STAGED: PackId = PackId(0);

/// The keys from this one up are not positions on the wall, but pieces of full pictures.
pub const FIRST_PIECE_KEY: u64 = 1 << 60;

/// A row of the tile index: a tile's position on the wall and its record's byte range in a pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileSlot {
    pub at: TilePos,
    pub tile: TileId,
    pub pack: PackId,
    pub start: u32,
    pub length: u32,
}

impl TileSlot {
    pub(crate) fn staged(tile: TileId, at: TilePos) -> Self {
        Self { at, tile, pack: STAGED, start: 0, length: 0 }
    }

    /// Returns the length of a packed record without its checksum.
    pub(crate) fn content_length(&self) -> u64 {
        u64::from(self.length).saturating_sub(format::CHECKSUM_LEN as u64)
    }

    pub(crate) fn range(&self) -> Range<u64> {
        u64::from(self.start)..u64::from(self.start) + u64::from(self.length)
    }
}

impl FromRow for TileSlot {
    fn from_row(row: &mut Row) -> Result<Self> {
        let at = TilePos::from_z(row.take()?);
        let tile = TileId { picture: row.take()?, part: row.take()? };
        Ok(Self { at, tile, pack: row.take()?, start: row.take()?, length: row.take()? })
    }
}

/// Starts a query for [`TileSlot`]s. The `tiles` table has the alias `t`.
fn select() -> Query {
    sql("SELECT t.z, t.picture, t.part, t.pack, t.start, t.length FROM tiles t")
}

/// Returns a chunk's public tiles in Z-order. All rendering of the wall starts from this query.
pub async fn public_in_chunk(db: &Db, chunk: ChunkId) -> Result<Vec<TileSlot>> {
    let query = select_public().push("t.z >= ? AND t.z < ? ORDER BY t.z");
    let Range { start, end } = chunk.z_range();
    query.bind(start).bind(end).all(db).await
}

/// Looks up a few positions in one query. A position with no public tile yields `None`.
pub(crate) async fn public_at(db: &Db, tiles: Vec<TilePos>) -> Result<Vec<Option<TileSlot>>> {
    let query = select_public().push("t.z IN").list(tiles.iter().map(|at| at.z()));
    let slots: Vec<TileSlot> = query.all(db).await?;
    Ok(tiles.iter().map(|at| slots.iter().find(|slot| slot.at == *at).copied()).collect())
}

fn select_public() -> Query {
    select().push("WHERE (SELECT status FROM pictures WHERE id = t.picture) = 'placed' AND")
}

/// Returns the index rows at the given positions, public or not, in no particular order.
pub(crate) async fn find_at(
    db: &Db,
    tiles: impl Iterator<Item = TilePos>,
) -> Result<Vec<TileSlot>> {
    let z_keys: Vec<u64> = tiles.map(TilePos::z).collect();
    let mut slots = Vec::new();
    for z_keys in z_keys.chunks(BATCH) {
        let query = select().push("WHERE t.z IN").list(z_keys.iter().copied());
        slots.extend(query.all::<TileSlot>(db).await?);
    }
    Ok(slots)
}

/// Inserts index rows. Fails if any of the positions is already occupied.
pub async fn insert(tx: &mut Tx, mut slots: Vec<TileSlot>) -> Result<()> {
    slots.sort_by_cached_key(|slot| slot.at.z());
    let row = |TileSlot { at, tile: TileId { picture, part }, pack, start, length }| {
        [at.z().into(), picture.into(), part.into(), pack.into(), start.into(), length.into()]
    };
    db::insert(tx, "INSERT INTO tiles", slots.into_iter().map(row).collect()).await
}

/// Deletes the index rows of erased pictures: their tiles in `areas`, and the ranges of keys that
/// are their full pictures' `pieces`. The compactor later removes the bytes from the packs.
pub(crate) async fn remove(tx: &mut Tx, areas: &[Rect], pieces: Vec<Range<u64>>) -> Result<()> {
    let z_keys: Vec<u64> = areas.iter().flat_map(|area| area.tiles()).map(TilePos::z).collect();
    let of_tiles =
        |z_keys: &[u64]| sql("DELETE FROM tiles WHERE z IN").list(z_keys.iter().copied());
    let of_pieces = |keys: Range<u64>| {
        sql("DELETE FROM tiles WHERE z >= ? AND z < ?").bind(keys.start).bind(keys.end)
    };
    let mut dead = BTreeMap::new();
    for query in
        Vec::from_iter(z_keys.chunks(BATCH).map(of_tiles).chain(pieces.into_iter().map(of_pieces)))
    {
        for (pack, length) in
            query.push("RETURNING pack, length").all::<(PackId, u64)>(&mut *tx).await?
        {
            *dead.entry(pack).or_default() += length;
        }
    }
    dead.remove(&STAGED);
    table::add_dead_bytes(tx, dead).await
}

pub async fn live_slots(db: &Db, pack: PackId) -> Result<Vec<TileSlot>> {
    select().push("WHERE t.pack = ?").bind(pack).all(db).await
}

/// Returns the tiles, but not the pieces, whose records start in a range of a pack's bytes.
pub(super) async fn starting_within(
    db: &Db,
    pack: PackId,
    starts: Range<u64>,
) -> Result<Vec<TileSlot>> {
    let query = select().push("WHERE t.pack = ? AND t.start >= ? AND t.start < ? AND t.z + 0 < ?");
    query.bind(pack).bind(starts.start).bind(starts.end).bind(FIRST_PIECE_KEY).all(db).await
}

/// Returns the first occupied position whose Z-order key is at least `z`.
pub async fn first_from(db: &Db, z: u64) -> Result<Option<TilePos>> {
    let query = sql("SELECT z FROM tiles WHERE z >= ? AND z < ? ORDER BY z LIMIT 1");
    Ok(query.bind(z).bind(FIRST_PIECE_KEY).first(db).await?.map(TilePos::from_z))
}

pub async fn occupied(tx: &mut Tx, area: Rect) -> Result<Vec<TilePos>> {
    let mut occupied = Vec::new();
    for z_keys in Vec::from_iter(area.tiles().map(TilePos::z)).chunks(BATCH) {
        let query = sql("SELECT z FROM tiles WHERE z IN").list(z_keys.iter().copied());
        occupied.extend(query.all(&mut *tx).await?.into_iter().map(TilePos::from_z));
    }
    Ok(occupied)
}

db::rows! {
    pub(super) struct StagedBacklog {
        pub count: usize,
        pub bytes: u64,
        /// Seconds since the oldest of the tiles was placed.
        pub age: Option<i64>,
    }
}

/// Sums up to `limit` placed tiles that are still staged.
pub(super) async fn staged_totals(db: &Db, limit: usize) -> Result<StagedBacklog> {
    let query = sql("SELECT COUNT(*),
            CAST(COALESCE(SUM(size), 0) AS BIGINT),
            NOW_MS / 1000 - MIN(placed_at)
        FROM (
            SELECT
                (SELECT length(bytes) FROM staged_tiles WHERE id = t.picture * ? + t.part) AS size,
                (SELECT placed_at FROM pictures WHERE id = t.picture) AS placed_at
            FROM tiles t WHERE t.pack = 0 LIMIT ?
        ) AS staged");
    query.bind(ID_STRIDE).bind(limit).one(db).await
}

/// Returns up to `limit` placed tiles that are still staged, in Z-order, with their lengths.
pub(super) async fn staged(db: &Db, limit: usize) -> Result<Vec<(TileSlot, Option<usize>)>> {
    let query = sql("SELECT t.z, t.picture, t.part, t.pack, t.start, t.length,
        (SELECT length(bytes) FROM staged_tiles WHERE id = t.picture * ? + t.part)
        FROM tiles t WHERE t.pack = 0 ORDER BY t.z + 0 LIMIT ?");
    query.bind(ID_STRIDE).bind(limit).all(db).await
}

/// Counts up to `limit` tiles to be packed, and returns the earliest placement, in milliseconds.
pub async fn backlog(db: &Db, limit: u64) -> Result<(u64, Option<i64>)> {
    let query = sql("SELECT COUNT(*), MIN(since_ms) FROM (
        SELECT (SELECT placed_at * 1000 FROM pictures WHERE id = t.picture) AS since_ms
        FROM tiles t WHERE t.pack = 0 LIMIT ?) AS queue");
    query.bind(limit).one(db).await
}

/// Points the tiles `moved` at `pack` if they are still in their `old_pack`, and returns the
/// Z-order keys of the rows that changed.
pub(super) async fn move_to_pack(
    tx: &mut Tx,
    pack: PackId,
    moved: &[TileSlot],
    old_pack: impl Fn(&TileSlot) -> PackId,
) -> Result<Vec<u64>> {
    let rows = moved.iter().map(|slot| {
        let TileSlot { at, tile, start, length, .. } = *slot;
        [at.z().into(), tile.picture.into(), old_pack(slot).into(), start.into(), length.into()]
    });
    // A tile that was erased meanwhile matches no row, even if another picture now has its place.
    // Given `tiles.pack = v.was`, SQLite would index `v` by `was` and scan all of `tiles`.
    let query = sql("WITH v (at, owner, was, first, size) AS (").values(rows);
    let query = query.push(
        ") UPDATE tiles SET pack = ?, start = v.first, length = v.size FROM v
        WHERE tiles.z = v.at AND tiles.picture = v.owner AND tiles.pack - v.was = 0 RETURNING z",
    );
    query.bind(pack).all(tx).await
}

/// Returns a chunk's tiles in Z-order, public or not.
pub async fn in_chunk<'a>(on: impl Into<Executor<'a>>, chunk: ChunkId) -> Result<Vec<TileSlot>> {
    in_range(on, chunk.z_range()).await
}

pub(super) async fn in_range<'a>(
    on: impl Into<Executor<'a>>,
    keys: Range<u64>,
) -> Result<Vec<TileSlot>> {
    select()
        .push("WHERE t.z >= ? AND t.z < ? ORDER BY t.z")
        .bind(keys.start)
        .bind(keys.end)
        .all(on)
        .await
}

db::rows! {
    /// A tile that is stored in a pack, with its picture's digest.
    #[derive(Serialize, Deserialize)]
    pub struct LiveTile {
        pub z: u64,
        pub picture: PictureId,
        pub part: u16,
        pub start: u32,
        pub length: u32,
        pub digest: Option<i64>,
    }
}

impl LiveTile {
    pub fn into_slot(self, pack: PackId) -> TileSlot {
        let Self { z, picture, part, start, length, .. } = self;
        TileSlot { at: TilePos::from_z(z), tile: TileId { picture, part }, pack, start, length }
    }
}

/// Returns the tiles in `pack`, in file order.
pub async fn live_tiles(tx: &mut Tx, pack: PackId) -> Result<Vec<LiveTile>> {
    let query = sql("SELECT t.z, t.picture, t.part, t.start, t.length,
            (SELECT digest FROM pictures WHERE id = t.picture)
        FROM tiles t WHERE t.pack = ? ORDER BY t.start");
    query.bind(pack).all(tx).await
}
