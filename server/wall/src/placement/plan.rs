//! The result of planning: places for pictures, and the leases that keep those places free.

use std::collections::BTreeSet;

use anyhow::Result;
use tilewall_base::{db::Tx, jobs::Lease};
use tilewall_shared::grid::Rect;

use super::blocks;
use crate::OpenWall;

/// Places chosen for pictures. They stay free as long as the leases on their blocks are held.
#[derive(Default)]
pub struct PlacementPlan {
    pub leases: Vec<Lease>,
    /// Each picture's index, as given in `waiting`, and its place.
    pub places: Vec<(usize, Rect)>,
    /// The indices of the pictures that no longer fit in the wall's fixed shape.
    pub unplaced: Vec<usize>,
}

impl PlacementPlan {
    /// Leases the blocks of places that were chosen without a lease. Returns `None` if another
    /// worker holds one of the blocks, or has taken one of the places meanwhile.
    pub(super) async fn try_lease(mut self, wall: &OpenWall) -> Result<Option<Self>> {
        let places = Vec::from_iter(self.places.iter().map(|(_, place)| *place));
        for block in BTreeSet::from_iter(places.iter().map(|it| blocks::containing(it.origin()))) {
            let Some(lease) = wall.leases().try_take(blocks::lease_name(block)).await? else {
                return self.release().await.map(|()| None);
            };
            self.leases.push(lease);
        }
        if !blocks::are_free(wall.db(), &places).await? {
            return self.release().await.map(|()| None);
        }
        Ok(Some(self))
    }

    /// Fails unless all the plan's leases are still held, and locks them until `tx` ends.
    pub async fn confirm(&self, tx: &mut Tx) -> Result<()> {
        for lease in &self.leases {
            lease.confirm(tx).await?;
        }
        Ok(())
    }

    pub async fn release(self) -> Result<()> {
        for lease in self.leases {
            lease.release().await?;
        }
        Ok(())
    }
}
