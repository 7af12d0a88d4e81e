//! The staging table, which holds a tile's bytes until the tile is placed and packed. Staging is in
//! the database so that no node ever holds the only copy.

use std::collections::HashMap;

use anyhow::Result;
use bytes::Bytes;
use tilewall_base::db::{self, BATCH, Db, Tx, sql};
use tilewall_shared::api::PictureId;

use super::TileId;

/// The row ids reserved per picture: a power of two above the largest picture's tile count.
pub const ID_STRIDE: i64 = 16384;

pub fn row_id(tile: TileId) -> i64 {
    tile.picture.0 * ID_STRIDE + i64::from(tile.part)
}

/// Returns the disk space that a staged tile takes, which is whole pages of the database.
pub(crate) fn disk_bytes(webp: &[u8]) -> u64 {
    webp.len().next_multiple_of(4096) as u64
}

pub async fn add(tx: &mut Tx, pictures: &[(PictureId, &[Vec<u8>])]) -> Result<()> {
    let tiles = pictures.iter().flat_map(|&(picture, tiles)| {
        (0..).zip(tiles).map(move |(part, webp)| (TileId { picture, part }, webp.as_slice()))
    });
    for tiles in Vec::from_iter(tiles).chunks(BATCH) {
        let rows = tiles
            .iter()
            .map(|&(tile, webp)| [row_id(tile).into(), tx.padding(webp.len()).into(), webp.into()])
            .collect();
        db::insert(tx, "INSERT INTO staged_tiles", rows).await?;
    }
    Ok(())
}

pub(crate) async fn get(db: &Db, tiles: &[TileId]) -> Result<HashMap<TileId, Bytes>> {
    let mut found = HashMap::new();
    for tiles in tiles.chunks(BATCH) {
        let query = sql("SELECT id, bytes FROM staged_tiles WHERE id IN")
            .list(tiles.iter().copied().map(row_id));
        for (id, webp) in query.all::<(i64, Vec<u8>)>(db).await? {
            let tile = TileId { picture: PictureId(id / ID_STRIDE), part: (id % ID_STRIDE) as u16 };
            found.insert(tile, webp.into());
        }
    }
    Ok(found)
}

pub(crate) async fn remove(tx: &mut Tx, tiles: &[TileId]) -> Result<()> {
    for tiles in tiles.chunks(BATCH) {
        let query = sql("DELETE FROM staged_tiles WHERE id IN");
        query.list(tiles.iter().copied().map(row_id)).run(&mut *tx).await?;
    }
    Ok(())
}

pub(crate) async fn remove_picture(tx: &mut Tx, picture: PictureId) -> Result<()> {
    let first = row_id(TileId { picture, part: 0 });
    let query = sql("DELETE FROM staged_tiles WHERE id >= ? AND id < ?").bind(first);
    query.bind(first + ID_STRIDE).run(tx).await.map(drop)
}
