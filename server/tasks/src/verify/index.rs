//! Cross-checks pictures, tiles, staged tiles, full pictures, placement bitmaps and counters in one
//! snapshot.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use tilewall_base::db::{Tx, rows, sql};
use tilewall_shared::{
    api::PictureId,
    grid::{ChunkId, Size, TilePos},
    status::Status,
};
use tilewall_wall::{
    OpenWall,
    packs::{format::CHECKSUM_LEN, index::FIRST_PIECE_KEY, staging::ID_STRIDE},
    pictures::counters::{PictureCost, PictureCounts},
    placement::{
        bitmap::BlockBitmap,
        blocks::{self, BlockNumber},
    },
    pyramid::BASE_LEVEL,
};

use super::{Remedy, Reporter};

const PAGE_ROWS: usize = 20_000;

rows! {
    struct IndexedTile {
        z: u64,
        picture: PictureId,
        /// With `y`, the position that the tile should have according to its picture's row.
        x: Option<u32>,
        y: Option<u32>,
        has_pack: bool,
    }

    struct PictureRow {
        id: PictureId,
        status: Status,
        reviewed: bool,
        width: u32,
        height: u32,
        x: Option<u32>,
        y: Option<u32>,
        public: bool,
        queued_bytes: u64,
    }
}

/// Runs the database checks, and returns the base-level chunks that contain tiles.
pub(crate) async fn check(wall: &OpenWall, report: &dyn Reporter) -> Result<BTreeSet<ChunkId>> {
    let mut tx = wall.db().snapshot().await?;
    report.stage("Database", 1);
    if tx.is_sqlite() {
        let lines: Vec<String> = sql("PRAGMA quick_check(20)").all(&mut tx).await?;
        for line in lines.into_iter().filter(|line| line != "ok") {
            report.unrepairable(format!("the database file is damaged: {line}"));
        }
    }
    let (counts, last): (PictureCounts, u64) =
        sql("SELECT pending, pending_public, held_tiles, queued_bytes, last_picture FROM counters")
            .one(&mut tx)
            .await?;
    report.stage("Index", counts.held_tiles.max(0) as u64 + last);
    let tiles = check_tiles(&mut tx, report).await?;
    let actual = check_pictures(&mut tx, tiles.consistent, report).await?;
    if actual != counts {
        let difference = PictureCounts {
            pending: actual.pending - counts.pending,
            pending_public: actual.pending_public - counts.pending_public,
            held_tiles: actual.held_tiles - counts.held_tiles,
            queued_bytes: actual.queued_bytes - counts.queued_bytes,
        };
        let message = "the counts of pending pictures and held tiles are wrong";
        report.repairable(message.into(), Remedy::AdjustCounts(difference));
    }
    check_blocks(&mut tx, tiles.taken, report).await?;
    check_staging(&mut tx, report).await?;
    check_full_pictures(&mut tx, report).await?;
    let query = sql(
        "SELECT id FROM packs WHERE live_bytes <> (SELECT COALESCE(SUM(length), 0) FROM tiles WHERE pack = packs.id)",
    );
    for pack in query.all(&mut tx).await? {
        let message = format!("the count of live bytes in pack {pack} is wrong");
        report.repairable(message, Remedy::RecountPack(pack));
    }
    Ok(tiles.chunks)
}

#[derive(Default)]
struct TileScan {
    taken: BTreeMap<BlockNumber, BlockBitmap>,
    /// The tiles whose indexed position matches their picture's position.
    consistent: BTreeMap<BlockNumber, BlockBitmap>,
    chunks: BTreeSet<ChunkId>,
}

async fn check_tiles(tx: &mut Tx, report: &dyn Reporter) -> Result<TileScan> {
    let (mut tiles, mut from) = (TileScan::default(), 0);
    loop {
        let query = sql("SELECT t.z, t.picture, p.x + t.part % p.width, p.y + t.part / p.width,
            t.pack = 0 OR EXISTS (SELECT 1 FROM packs WHERE id = t.pack AND state = 'sealed')
            FROM tiles t LEFT JOIN pictures p ON p.id = t.picture WHERE t.z >= ? AND t.z < ?
        ORDER BY t.z LIMIT ?");
        let rows: Vec<IndexedTile> =
            query.bind(from).bind(FIRST_PIECE_KEY).bind(PAGE_ROWS).all(&mut *tx).await?;
        let Some(last) = rows.last() else { return Ok(tiles) };
        from = last.z + 1;
        report.advance(rows.len() as u64);
        for IndexedTile { z, picture, x, y, has_pack } in rows {
            let at = TilePos::from_z(z);
            let (block, area) = (blocks::containing(at), blocks::within_block(Size::ONE.at(at)));
            tiles.taken.entry(block).or_default().set(area, true);
            tiles.chunks.insert(at.chunk(BASE_LEVEL));
            if (x, y) == (Some(at.x), Some(at.y)) {
                tiles.consistent.entry(block).or_default().set(area, true);
            } else {
                report.unrepairable(format!(
                    "picture {picture} is indexed on tile ({}, {}), which is not its place",
                    at.x, at.y
                ));
            }
            if !has_pack {
                report.unrepairable(format!(
                    "picture {picture} has a tile in a pack that the database does not know"
                ));
            }
        }
    }
}

/// Checks that every picture with a position has all its tiles, and returns the recomputed
/// counters. Each picture clears its tiles from `consistent`, so overlaps are detected too.
async fn check_pictures(
    tx: &mut Tx,
    mut consistent: BTreeMap<BlockNumber, BlockBitmap>,
    report: &dyn Reporter,
) -> Result<PictureCounts> {
    let (mut counts, mut after) = (PictureCounts::default(), PictureId(0));
    loop {
        let query = sql("SELECT id, status, reviewed, width, height, x, y, public, queued_bytes
            FROM pictures WHERE id > ? ORDER BY id LIMIT ?");
        let rows: Vec<PictureRow> = query.bind(after).bind(PAGE_ROWS).all(&mut *tx).await?;
        let Some(last) = rows.last() else { return Ok(counts) };
        after = last.id;
        report.advance(rows.len() as u64);
        for PictureRow { id, status, reviewed, width, height, x, y, public, queued_bytes } in rows {
            let size = Size::new(width, height);
            counts.tally(
                1,
                (status, reviewed),
                x.is_some(),
                PictureCost { tiles: size.tiles(), queued_bytes },
                public,
            );
            let Some((x, y)) = x.zip(y) else {
                if matches!(status, Status::Placed | Status::Removed) {
                    let status = status.name();
                    report.unrepairable(format!("picture {id} is {status} but has no place"));
                }
                continue;
            };
            let mut is_whole = true;
            for part in blocks::split_at_blocks(size.at(TilePos { x, y })) {
                let bitmap = consistent.entry(blocks::containing(part.origin())).or_default();
                is_whole &= bitmap.all_taken(blocks::within_block(part));
                bitmap.set(blocks::within_block(part), false);
            }
            if !is_whole {
                report.unrepairable(format!("picture {id} lacks some of its tiles in the index"));
            }
        }
    }
}

async fn check_blocks(
    tx: &mut Tx,
    mut taken: BTreeMap<BlockNumber, BlockBitmap>,
    report: &dyn Reporter,
) -> Result<()> {
    let report_wrong = |block| {
        let message = format!("the map of free tiles in block {block} is wrong");
        report.repairable(message, Remedy::RemapBlock(block))
    };
    let rows: Vec<(BlockNumber, bool, Vec<u8>)> =
        sql("SELECT number, is_full, bitmap FROM placement_blocks").all(&mut *tx).await?;
    for (block, is_full, bytes) in rows {
        let actual = taken.remove(&block).unwrap_or_default();
        if bytes != actual.to_bytes()
            || is_full != actual.is_full()
            || blocks::recorded_free_sizes(&mut *tx, block).await? != actual.largest_free_sizes()
        {
            report_wrong(block);
        }
    }
    taken.into_keys().for_each(report_wrong);
    Ok(())
}

async fn check_staging(tx: &mut Tx, report: &dyn Reporter) -> Result<()> {
    let query = sql("SELECT id FROM pictures p WHERE x IS NULL AND status <> 'erased'
        AND width * height <> (SELECT COUNT(*) FROM staged_tiles WHERE id >= p.id * ? AND id < (p.id + 1) * ?)
        UNION SELECT picture FROM tiles t WHERE pack = 0
        AND NOT EXISTS (SELECT 1 FROM staged_tiles WHERE id = t.picture * ? + t.part)");
    for id in
        query.bind(ID_STRIDE).bind(ID_STRIDE).bind(ID_STRIDE).all::<PictureId>(&mut *tx).await?
    {
        report.unrepairable(format!("picture {id} lacks some of its staged tiles"));
    }
    let query = sql("SELECT DISTINCT s.id / ? FROM staged_tiles s
        WHERE NOT EXISTS (SELECT 1 FROM pictures WHERE id = s.id / ? AND status <> 'erased')");
    for id in query.bind(ID_STRIDE).bind(ID_STRIDE).all::<PictureId>(tx).await? {
        report.unrepairable(format!("picture {id} is erased but still has staged tiles"));
    }
    Ok(())
}

/// Compares the length that each full picture should have with that of its pieces in sealed packs.
async fn check_full_pictures(tx: &mut Tx, report: &dyn Reporter) -> Result<()> {
    let query = sql("SELECT picture, SUM(bytes) > 0 FROM (
            SELECT picture, bytes FROM full_pictures
            UNION ALL SELECT picture, ? - length FROM tiles
            WHERE z >= ? AND pack IN (SELECT id FROM packs WHERE state = 'sealed')
        ) AS lengths GROUP BY picture HAVING SUM(bytes) <> 0");
    for (id, is_short) in
        query.bind(CHECKSUM_LEN).bind(FIRST_PIECE_KEY).all::<(PictureId, bool)>(tx).await?
    {
        report.unrepairable(match is_short {
            true => format!("picture {id} lacks some of its full picture in the index"),
            false => {
                format!("picture {id} has pieces in the index that are not of its full picture")
            }
        });
    }
    Ok(())
}
