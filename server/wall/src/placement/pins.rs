//! Pins: pictures at a place chosen by an admin. A pinned picture may cross block boundaries.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use tilewall_shared::{
    grid::{BLOCK_TILES, Rect, Size},
    refusal::Refusal,
};

use super::{blocks, plan::PlacementPlan};
use crate::{
    OpenWall,
    pictures::{self, browse},
    state::live_settings::stored_shape,
};

/// Plans a pin, waiting for the leases of the up to four blocks it covers. This cannot deadlock:
/// the leases are taken in block order, and no other lease holder waits for a second block.
pub async fn plan(wall: &OpenWall, place: Rect) -> Result<PlacementPlan> {
    wall.settings().ensure_whole_cells(place)?;
    ensure_available(wall, place).await?;
    let mut plan = PlacementPlan { places: vec![(0, place)], ..PlacementPlan::default() };
    for block in BTreeSet::from_iter(
        blocks::split_at_blocks(place).map(|it| blocks::containing(it.origin())),
    ) {
        plan.leases.push(wall.leases().take(&blocks::lease_name(block)).await?);
    }
    ensure_available(wall, place).await?;
    Ok(plan)
}

/// Refuses a place that is occupied, or is outside the largest area that the wall can grow to.
async fn ensure_available(wall: &OpenWall, place: Rect) -> Result<()> {
    let size = stored_shape(wall.db()).await?.unwrap_or_else(|| {
        let side = wall.settings().capacity.isqrt() as u32;
        let side = (side / BLOCK_TILES + 1) * BLOCK_TILES;
        Size::new(side, side)
    });
    ensure!(size.contains_rect(place), Refusal::OutsideShape { size });
    for id in browse::ids_within(wall.db(), place).await? {
        // The picture may have been erased since the query above.
        let Some(record) = pictures::get(wall.db(), id).await? else { continue };
        if let Some(Rect { x, y, width, height }) = record.picture.rect() {
            bail!(Refusal::PlaceTaken { picture: id.0, size: Size::new(width, height), x, y });
        }
    }
    Ok(())
}
