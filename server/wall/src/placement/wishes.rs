//! The `placement_wishes` table: the tile near which a picture should go, and the batch with which
//! it should stay. A row outlives placement, since the rest of a batch may be approved much later.

use std::collections::HashMap;

use anyhow::Result;
use tilewall_base::db::{self, BATCH, Db, Tx, sql};
use tilewall_shared::{
    api::PictureId,
    grid::{Rect, Size, TilePos},
    status::Status,
};

use crate::pictures::states::{Corner, PictureLocation};

/// How many members of a batch are read on each side of a picture, in upload order. It is more
/// than the add page sends at once, and bounds the cost of a batch that never ends.
const MEMBERS_EACH_WAY: u32 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wish {
    pub near: Option<TilePos>,
    /// A hash that identifies the batch. All the pictures of a batch must have the same `near`.
    pub batch: Option<i64>,
}

/// Stores the wishes that are not empty. Call it in the transaction that stores the pictures.
pub async fn insert(tx: &mut Tx, mut wishes: Vec<(PictureId, Wish)>) -> Result<()> {
    wishes.retain(|(_, wish)| *wish != Wish::default());
    let row = |(id, Wish { near, batch }): (PictureId, Wish)| {
        [id.into(), batch.into(), near.map(|it| it.x).into(), near.map(|it| it.y).into()]
    };
    db::insert(tx, "INSERT INTO placement_wishes", wishes.into_iter().map(row).collect()).await
}

pub(crate) async fn erase(tx: &mut Tx, ids: &[PictureId]) -> Result<()> {
    let query = sql("DELETE FROM placement_wishes WHERE picture IN");
    query.list(ids.iter().copied()).run(tx).await.map(drop)
}

/// Returns the wishes of the pictures from `first` to `last`.
pub(super) async fn between(
    db: &Db,
    first: PictureId,
    last: PictureId,
) -> Result<HashMap<PictureId, Wish>> {
    let query = sql("SELECT picture, batch, near_x, near_y FROM placement_wishes
        WHERE picture BETWEEN ? AND ?");
    let rows: Vec<(PictureId, Option<i64>, Corner)> = query.bind(first).bind(last).all(db).await?;
    Ok(rows.into_iter().map(|(id, batch, near)| (id, Wish { near: near.0, batch })).collect())
}

/// Returns the members of a batch that were uploaded around `picture`, in upload order.
pub(super) async fn members(
    db: &Db,
    batch: i64,
    picture: PictureId,
) -> Result<Vec<(Status, PictureLocation)>> {
    let query = sql("SELECT status, id, width, height, x, y FROM pictures WHERE id IN (
            SELECT picture FROM (SELECT picture FROM placement_wishes
                WHERE batch = ? AND picture < ? ORDER BY picture DESC LIMIT ?) AS earlier
            UNION ALL
            SELECT picture FROM (SELECT picture FROM placement_wishes
                WHERE batch = ? AND picture >= ? ORDER BY picture LIMIT ?) AS later
        ) ORDER BY id");
    let query = query.bind(batch).bind(picture).bind(MEMBERS_EACH_WAY);
    query.bind(batch).bind(picture).bind(MEMBERS_EACH_WAY).all(db).await
}

/// Returns the footprint of the picture on each of these tiles, unless that picture had a wish
/// itself. A chain of wishes could otherwise carry its margin outwards.
pub(super) async fn friends_at(db: &Db, tiles: &[TilePos]) -> Result<HashMap<TilePos, Rect>> {
    let mut friends = HashMap::new();
    for tiles in tiles.chunks(BATCH) {
        let query = sql("SELECT t.z, p.width, p.height, p.x, p.y
            FROM tiles t JOIN pictures p ON p.id = t.picture
            LEFT JOIN placement_wishes w ON w.picture = p.id
            WHERE w.picture IS NULL AND t.z IN");
        let rows: Vec<(u64, Size, Corner)> =
            query.list(tiles.iter().map(|tile| tile.z())).all(db).await?;
        let footprint =
            |(z, size, corner): (u64, Size, Corner)| Some((TilePos::from_z(z), size.at(corner.0?)));
        friends.extend(rows.into_iter().filter_map(footprint));
    }
    Ok(friends)
}
