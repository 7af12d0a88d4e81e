//! Chooses pictures' places on the wall. The grid is divided into placement blocks of 100×100
//! tiles, and a worker leases a block before it places pictures there.

pub mod bitmap;
pub mod blocks;
pub mod free_space;
mod growth;
pub mod nearby;
pub mod pins;
mod plan;
pub mod shape;
pub mod wishes;

use std::time::Duration;

use anyhow::Result;
use tilewall_shared::grid::Size;

use crate::{OpenWall, state::live_settings::stored_shape};

pub use self::plan::PlacementPlan;

/// The name of the job that places approved pictures, for waking it.
pub(crate) const JOB: &str = "placement";

/// Plans places for some of the `waiting` pictures and removes those from the list. Returns `None`
/// if the list is empty or another worker has leased the chosen block, so that a trickle of uploads
/// fills one block at a time.
///
/// With `spread`, a wall without a fixed shape uses the next best block instead of giving up.
pub async fn plan(
    wall: &OpenWall,
    waiting: &mut Vec<(usize, Size)>,
    spread: bool,
) -> Result<Option<PlacementPlan>> {
    if waiting.is_empty() {
        return Ok(None);
    }
    plan_once(wall, stored_shape(wall.db()).await?, waiting, spread).await
}

/// Plans places for all the pictures, waiting for leases as long as necessary.
pub async fn plan_all(wall: &OpenWall, sizes: impl Iterator<Item = Size>) -> Result<PlacementPlan> {
    let (mut waiting, mut all) = (Vec::from_iter(sizes.enumerate()), PlacementPlan::default());
    let shape = stored_shape(wall.db()).await?;
    while !waiting.is_empty() {
        // Once this plan holds a lease it skips leased blocks, so two imports cannot deadlock.
        let Some(plan) = plan_once(wall, shape, &mut waiting, !all.leases.is_empty()).await? else {
            tokio::time::sleep(Duration::from_millis(20)).await;
            continue;
        };
        all.leases.extend(plan.leases);
        all.places.extend(plan.places);
        all.unplaced.extend(plan.unplaced);
    }
    all.places.sort_unstable_by_key(|(index, _)| *index);
    Ok(all)
}

async fn plan_once(
    wall: &OpenWall,
    shape: Option<Size>,
    waiting: &mut Vec<(usize, Size)>,
    spread: bool,
) -> Result<Option<PlacementPlan>> {
    match shape {
        Some(shape) => shape::plan(wall, shape, waiting).await,
        None => growth::plan(wall, waiting, spread).await,
    }
}
