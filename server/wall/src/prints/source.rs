//! Reads the pixels of one picture for a print.

use anyhow::Result;
use tilewall_base::jobs::task::run_blocking;
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::PictureId,
    full::FullPicture,
    grid::{Size, TILE_PX},
    refusal::Refusal,
};

use crate::{
    OpenWall,
    packs::{full::StoredFile, read},
};

/// Where a picture's best pixels are stored.
#[derive(Clone, Copy)]
pub enum PictureSource {
    Full(FullPicture),
    Tiles(Size),
}

impl PictureSource {
    /// Decodes the whole picture at the smallest convenient size whose long side is at least `side`,
    /// or else at the largest.
    pub async fn read(self, wall: &OpenWall, id: PictureId, side: u32) -> Result<Raster> {
        match self {
            Self::Full(full) => {
                let (file, _) = full.still_of_at_least(side);
                let bytes = StoredFile::find(wall.db(), id, file).await?.read(wall).await?;
                Ok(run_blocking(move || Raster::from_full_file(&bytes)).await??)
            }
            Self::Tiles(size) => {
                let reduction = size.width.max(size.height) * TILE_PX / side.max(1);
                let halvings = reduction.clamp(1, TILE_PX).ilog2() as u8;
                Ok(read::read_reduced(wall, id, size, halvings).await?.ok_or(Refusal::Erased)?)
            }
        }
    }
}
