//! The change log, which the writer numbers and every process follows.

use anyhow::Result;
use tilewall_shared::{
    api::{Change, PictureId, Wall},
    grid::{ChunkId, Rect, Size, TilePos},
};

use super::redraws::Mask;
use crate::{
    db::{self, Db, Tx, sql},
    packs::index::Slot,
};

/// The length of the log. A process or browser that is further behind starts afresh.
pub(super) const KEPT: u64 = 4096;
/// Up to this many arrivals in one chunk are announced one by one.
const NAMED: usize = 8;

/// What a batch changed in one chunk of the base level.
pub(super) struct Patch {
    pub chunk: ChunkId,
    area: Option<Rect>,
    arrivals: Vec<(PictureId, TilePos)>,
}

impl Patch {
    pub fn new(chunk: ChunkId, mask: Mask, shown: &[Slot]) -> Self {
        let area = mask.tiles(chunk).map(|tile| Size::ONE.at(tile)).reduce(Rect::union);
        let corners = shown.iter().filter(|slot| slot.tile.part == 0 && mask.has(slot.at));
        let mut arrivals: Vec<_> = corners.map(|slot| (slot.tile.picture, slot.at)).collect();
        arrivals.sort_unstable_by_key(|(picture, _)| *picture);
        arrivals.drain(..arrivals.len().saturating_sub(NAMED));
        Self { chunk, area, arrivals }
    }
}

pub(super) async fn append(tx: &mut Tx, patches: &[Patch]) -> Result<()> {
    let (mut version, now): (u64, i64) =
        sql("SELECT version, NOW_MS FROM pyramid").one(&mut *tx).await?;
    let mut rows = Vec::new();
    for patch in patches {
        let named = patch.arrivals.iter().map(|&(picture, at)| (Size::ONE.at(at), Some(picture)));
        for (area, picture) in patch.area.map(|area| (area, None)).into_iter().chain(named) {
            version += 1;
            rows.push([
                version.into(),
                area.x.into(),
                area.y.into(),
                area.width.into(),
                area.height.into(),
                picture.into(),
                now.into(),
            ]);
        }
    }
    db::insert(tx, "INSERT INTO changes", rows).await?;
    sql("DELETE FROM changes WHERE version <= ?")
        .bind(version.saturating_sub(KEPT))
        .run(&mut *tx)
        .await?;
    sql("UPDATE pyramid SET version = ?").bind(version).run(tx).await.map(drop)
}

/// The wall as the pyramid shows it: the totals of its top chunk.
pub async fn wall(db: &Db) -> Result<Wall> {
    let query = sql("SELECT p.version, c.width, c.height, c.tiles, c.pictures
        FROM pyramid p LEFT JOIN chunks c ON c.id = p.top * 281474976710656");
    let (version, width, height, tiles, pictures): (
        u64,
        Option<u32>,
        Option<u32>,
        Option<u64>,
        Option<u64>,
    ) = query.one(db).await?;
    let extent = Size::new(width.unwrap_or(0), height.unwrap_or(0));
    let (tiles, pictures) = (tiles.unwrap_or(0), pictures.unwrap_or(0));
    Ok(Wall {
        width: extent.width,
        height: extent.height,
        tiles,
        pictures,
        levels: extent.levels(),
        version,
    })
}

/// The changes after one version up to another, each with its age in milliseconds.
pub(super) async fn between(db: &Db, after: u64, until: u64) -> Result<Vec<(Change, i64)>> {
    let query = sql("SELECT version, x, y, width, height, picture, NOW_MS - at_ms FROM changes
        WHERE version > ? AND version <= ? ORDER BY version");
    let rows = query.bind(after).bind(until).all(db).await?;
    let change = |(version, x, y, width, height, picture, age)| {
        (Change { version, area: Rect { x, y, width, height }, picture }, age)
    };
    Ok(rows.into_iter().map(change).collect())
}
