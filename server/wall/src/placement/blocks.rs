//! The `placement_blocks` table, and `placement_room`, which indexes the sizes that fit each block.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use tilewall_base::db::{self, BATCH, Db, Executor, Tx, sql};
use tilewall_shared::{
    grid::{BLOCK_TILES, Rect, Size, TilePos},
    refusal::Refusal,
};

use super::bitmap::BlockBitmap;
use crate::state::live_settings::stored_shape;

/// The number of a placement block. [`corner`] describes the numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockNumber(pub i64);
db::ids!(BlockNumber);

impl std::fmt::Display for BlockNumber {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

const LEASE_PREFIX: &str = "block/";

pub(crate) fn lease_name(block: BlockNumber) -> String {
    format!("{LEASE_PREFIX}{block}")
}

/// Returns a block's top-left tile. Blocks are numbered in L-shaped rings around the origin: down
/// the ring's right edge, then left to right along its bottom.
pub fn corner(BlockNumber(block): BlockNumber) -> TilePos {
    let ring = block.isqrt();
    let step = block - ring * ring;
    let (col, row) = if step < ring { (ring, step) } else { (step - ring, ring) };
    TilePos { x: col as u32 * BLOCK_TILES, y: row as u32 * BLOCK_TILES }
}

pub fn containing(tile: TilePos) -> BlockNumber {
    let (col, row) = (i64::from(tile.x / BLOCK_TILES), i64::from(tile.y / BLOCK_TILES));
    BlockNumber(if row < col { col * col + row } else { row * row + row + col })
}

/// Returns the block that contains `tile`, and the up to eight blocks around it.
pub(super) fn around(tile: TilePos) -> impl Iterator<Item = BlockNumber> {
    let steps = |at: u32| [at.checked_sub(BLOCK_TILES), Some(at), Some(at + BLOCK_TILES)];
    let rows = steps(tile.y).into_iter().flatten();
    rows.flat_map(move |y| {
        steps(tile.x).into_iter().flatten().map(move |x| containing(TilePos { x, y }))
    })
}

pub fn split_at_blocks(area: Rect) -> impl Iterator<Item = Rect> {
    let edges =
        |from: u32, end: u32| (from / BLOCK_TILES * BLOCK_TILES..end).step_by(BLOCK_TILES as usize);
    let corners = edges(area.y, area.bottom())
        .flat_map(move |y| edges(area.x, area.right()).map(move |x| TilePos { x, y }));
    corners.filter_map(move |at| Size::new(BLOCK_TILES, BLOCK_TILES).at(at).intersection(area))
}

/// Converts `area` from wall coordinates to coordinates relative to its block.
pub fn within_block(area: Rect) -> Rect {
    Rect { x: area.x % BLOCK_TILES, y: area.y % BLOCK_TILES, ..area }
}

/// Splits `areas` at block boundaries and groups the pieces by block, in block coordinates.
fn by_block(areas: &[Rect]) -> BTreeMap<BlockNumber, Vec<Rect>> {
    let mut by_block: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for part in areas.iter().copied().flat_map(split_at_blocks) {
        by_block.entry(containing(part.origin())).or_default().push(within_block(part));
    }
    by_block
}

pub async fn ensure_exists(tx: &mut Tx, block: BlockNumber) -> Result<()> {
    let TilePos { x, y } = corner(block);
    let query = sql("INSERT INTO placement_blocks VALUES (?, ?, ?, 0, ?) ON CONFLICT DO NOTHING");
    let query = query.bind(block).bind(x).bind(y).bind(BlockBitmap::default().to_bytes());
    if query.run(&mut *tx).await? == 1 {
        update_sizes(tx, block, &[], &BlockBitmap::default().largest_free_sizes()).await?;
    }
    Ok(())
}

/// Reads a block's bitmap, and locks the row if `on` can write. A block with no row is empty.
pub async fn bitmap<'a>(on: impl Into<Executor<'a>>, block: BlockNumber) -> Result<BlockBitmap> {
    let on = on.into();
    let mut query = sql("SELECT bitmap FROM placement_blocks WHERE number = ?").bind(block);
    if matches!(on, Executor::Writer(_)) {
        query = query.push("FOR UPDATE");
    }
    query.first::<Vec<u8>>(on).await?.as_deref().map_or(Ok(BlockBitmap::default()), parse)
}

/// Reads the bitmaps of several blocks. Those of full blocks are not transferred.
pub(super) async fn bitmaps(
    db: &Db,
    blocks: &[BlockNumber],
) -> Result<HashMap<BlockNumber, BlockBitmap>> {
    let mut bitmaps = HashMap::from_iter(blocks.iter().map(|block| (*block, BlockBitmap::EMPTY)));
    for blocks in blocks.chunks(BATCH) {
        let query = sql("SELECT number, CASE WHEN is_full = 0 THEN bitmap END
            FROM placement_blocks WHERE number IN");
        let rows: Vec<(_, Option<Vec<u8>>)> = query.list(blocks.iter().copied()).all(db).await?;
        for (block, bytes) in rows {
            bitmaps.insert(block, bytes.as_deref().map_or(Ok(BlockBitmap::FULL), parse)?);
        }
    }
    Ok(bitmaps)
}

fn parse(bytes: &[u8]) -> Result<BlockBitmap> {
    BlockBitmap::from_bytes(bytes)
        .context("a block's bitmap is damaged; run `tilewall verify --repair`")
}

pub(super) async fn are_free(db: &Db, areas: &[Rect]) -> Result<bool> {
    for (block, areas) in by_block(areas) {
        let bitmap = bitmap(db, block).await?;
        if !areas.into_iter().all(|area| bitmap.all_free(area)) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Marks areas as taken or free. To take tiles, the caller must hold the block's lease and have
/// locked the counters. Freeing needs neither, because it cannot invalidate a plan.
pub async fn mark(tx: &mut Tx, areas: &[Rect], taken: bool) -> Result<()> {
    // The wall's shape may have changed since the places were planned.
    if taken
        && !areas.is_empty()
        && let Some(size) = stored_shape(&mut *tx).await?
    {
        ensure!(areas.iter().all(|area| size.contains_rect(*area)), Refusal::OutsideShape { size });
    }
    for (block, areas) in by_block(areas) {
        ensure_exists(tx, block).await?;
        let old = bitmap(&mut *tx, block).await?;
        let mut new = old.clone();
        areas.into_iter().for_each(|area| new.set(area, taken));
        store(tx, block, &new).await?;
        update_sizes(tx, block, &old.largest_free_sizes(), &new.largest_free_sizes()).await?;
    }
    Ok(())
}

pub async fn store(tx: &mut Tx, block: BlockNumber, bitmap: &BlockBitmap) -> Result<()> {
    let query = sql("UPDATE placement_blocks SET bitmap = ?, is_full = ? WHERE number = ?");
    query.bind(bitmap.to_bytes()).bind(bitmap.is_full()).bind(block).run(tx).await.map(drop)
}

/// Returns the free sizes that `placement_room` lists for a block, ordered by width.
pub async fn recorded_free_sizes<'a>(
    on: impl Into<Executor<'a>>,
    block: BlockNumber,
) -> Result<Vec<Size>> {
    let query =
        sql("SELECT width, height FROM placement_room WHERE block = ? ORDER BY width").bind(block);
    query.all(on).await
}

/// Recomputes a block's `placement_room` rows from its bitmap.
pub async fn rebuild_free_sizes(tx: &mut Tx, block: BlockNumber) -> Result<()> {
    let room = bitmap(&mut *tx, block).await?.largest_free_sizes();
    let recorded = recorded_free_sizes(&mut *tx, block).await?;
    update_sizes(tx, block, &recorded, &room).await
}

async fn update_sizes(tx: &mut Tx, block: BlockNumber, old: &[Size], new: &[Size]) -> Result<()> {
    let removed: Vec<_> =
        old.iter().filter(|size| !new.contains(size)).map(|size| size.width).collect();
    if !removed.is_empty() {
        let query = sql("DELETE FROM placement_room WHERE block = ? AND width IN").bind(block);
        query.list(removed).run(&mut *tx).await?;
    }
    let added = new.iter().filter(|size| !old.contains(size));
    let rows = added.map(|size| [size.width.into(), size.height.into(), block.into()]);
    db::insert(tx, "INSERT INTO placement_room", rows.collect()).await
}

/// Finds the block that fits `size` most tightly, with one index seek, and grows the wall if none
/// does. Blocks that exist only for a pin or a wish are skipped until the wall has grown that far;
/// filling them would create an island.
pub(super) async fn find_tightest(db: &Db, size: Size, skip_leased: bool) -> Result<BlockNumber> {
    loop {
        let next = next_to_open(db).await?;
        let query = sql(
            "SELECT block FROM placement_room WHERE width = ? AND height >= ? AND block + 0 < ?",
        );
        let mut query = query.bind(size.width).bind(size.height).bind(next);
        if skip_leased {
            let unleased = "AND NOT EXISTS (SELECT 1 FROM leases
                WHERE name = ? || block AND until_ms > NOW_MS)";
            query = query.push(unleased).bind(LEASE_PREFIX);
        }
        if let Some(block) = query.push("ORDER BY height, block LIMIT 1").first(db).await? {
            return Ok(block);
        }
        open(db, next).await?;
    }
}

/// Returns the first block that a growing wall has not reached yet.
pub(super) async fn next_to_open(db: &Db) -> Result<BlockNumber> {
    sql("SELECT blocks FROM growth").one(db).await
}

/// Grows the wall by the block `next`, unless another worker already has.
pub(super) async fn open(db: &Db, next: BlockNumber) -> Result<()> {
    let mut tx = db.write().await?;
    ensure_exists(&mut tx, next).await?;
    sql("UPDATE growth SET blocks = blocks + 1 WHERE blocks = ?").bind(next).run(&mut tx).await?;
    tx.commit().await
}

/// Returns every block that has a row, with its bitmap if a picture of size `least` fits in it.
pub(super) async fn bitmaps_with_room<'a>(
    on: impl Into<Executor<'a>>,
    least: Size,
) -> Result<HashMap<BlockNumber, Option<BlockBitmap>>> {
    let query = sql("SELECT number, CASE
            WHEN EXISTS (SELECT 1 FROM placement_room WHERE block = number AND width = ? AND height >= ?)
            THEN bitmap END
        FROM placement_blocks");
    let rows: Vec<(BlockNumber, Option<Vec<u8>>)> =
        query.bind(least.width).bind(least.height).all(on).await?;
    rows.into_iter().map(|(block, it)| Ok((block, it.as_deref().map(parse).transpose()?))).collect()
}

pub(super) async fn all_bitmaps(tx: &mut Tx) -> Result<Vec<(BlockNumber, BlockBitmap)>> {
    let rows: Vec<(BlockNumber, Vec<u8>)> =
        sql("SELECT number, bitmap FROM placement_blocks").all(tx).await?;
    rows.into_iter().map(|(block, bytes)| Ok((block, parse(&bytes)?))).collect()
}

/// Locks a block's row without reading its bitmap, which may be damaged.
pub async fn lock(tx: &mut Tx, block: BlockNumber) -> Result<()> {
    let query = sql("SELECT number FROM placement_blocks WHERE number = ? FOR UPDATE");
    query.bind(block).run(tx).await.map(drop)
}
