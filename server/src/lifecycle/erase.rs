//! The first step of erasure, which takes effect at once. The compactor does the second.

use anyhow::Result;
use tilewall_shared::{api::PictureId, grid::Rect};

use crate::{
    db::{BATCH, Tx, sql},
    packs::{index, staging},
    pictures::text,
    placement::blocks,
};

/// Destroys the pictures' text and staged pixels, and frees their tiles.
pub(super) async fn destroy(tx: &mut Tx, pictures: &[(PictureId, Option<Rect>)]) -> Result<()> {
    for &(id, _) in pictures {
        text::destroy(tx, id).await?;
        staging::remove_picture(tx, id).await?;
    }
    for pictures in pictures.chunks(BATCH) {
        let query = sql(
            "UPDATE pictures SET x = NULL, y = NULL, digest = NULL, licence = NULL WHERE id IN",
        );
        query.list(pictures.iter().map(|(id, _)| *id)).run(&mut *tx).await?;
    }
    let places: Vec<_> = pictures.iter().filter_map(|(_, place)| *place).collect();
    index::remove(tx, &places).await?;
    blocks::mark(tx, &places, false).await
}
