//! Placement on a wall with a fixed shape (width and height).

use anyhow::{Context, Result, ensure};
use tilewall_base::db::{Executor, Tx};
use tilewall_shared::{grid::Size, refusal::Refusal, shape::Shape};

use super::{bitmap::BlockBitmap, blocks, free_space::FreeSpace, plan::PlacementPlan};
use crate::{OpenWall, pictures::counters::PictureCounts};

/// Loads the free space of `shape`, skipping blocks that have no room for the size `least`.
pub async fn load_free_space<'a>(
    on: impl Into<Executor<'a>>,
    shape: Size,
    least: Size,
) -> Result<FreeSpace> {
    let mut stored = blocks::bitmaps_with_room(on, least).await?;
    Ok(FreeSpace::new(shape, |block| stored.remove(&block).unwrap_or(Some(BlockBitmap::default()))))
}

/// Refuses `size` if no free area of a fixed-shape wall fits it, however many tiles are free.
pub async fn ensure_fits(wall: &OpenWall, size: Size) -> Result<()> {
    if let Some(Shape(shape)) = wall.settings().shape.filter(|_| size != Size::ONE) {
        ensure!(
            load_free_space(wall.db(), shape, size).await?.allocate(size).is_some(),
            Refusal::NoPlace { size }
        );
    }
    Ok(())
}

/// Plans all `waiting` pictures. Returns `None` if another worker holds or changed a needed block.
pub(super) async fn plan(
    wall: &OpenWall,
    shape: Size,
    waiting: &mut Vec<(usize, Size)>,
) -> Result<Option<PlacementPlan>> {
    let least = |side: fn(&Size) -> u32| waiting.iter().map(|(_, size)| side(size)).min();
    let least = least(|size| size.width).zip(least(|size| size.height)).context("none waits")?;
    let mut field = load_free_space(wall.db(), shape, Size::new(least.0, least.1)).await?;
    let mut plan = PlacementPlan::default();
    for &(index, size) in waiting.iter() {
        match field.allocate(size) {
            Some(place) => plan.places.push((index, place)),
            None => plan.unplaced.push(index),
        }
    }
    let Some(plan) = plan.try_lease(wall).await? else { return Ok(None) };
    waiting.clear();
    Ok(Some(plan))
}

/// Returns the smallest shape that contains every picture, even hidden ones. Locks the counters, so
/// no picture is placed until `tx` ends.
pub async fn smallest_allowed(tx: &mut Tx) -> Result<Size> {
    PictureCounts::lock(tx).await?;
    let mut least = Size::default();
    for (block, bitmap) in blocks::all_bitmaps(tx).await? {
        if let Some(reach) = bitmap.extent() {
            let taken = reach.at(blocks::corner(block));
            least = least.max(Size::new(taken.right(), taken.bottom()));
        }
    }
    Ok(least)
}
