//! Plans the places of pictures that should be near a tile, or should touch the rest of their batch.
//!
//! A worker reads the few blocks that the wishes lead to, plans in memory, and only then leases the
//! blocks that it chose. No place is reserved for a picture that is still in review, since that
//! would leave a hole if it were rejected. A wish that cannot be met leaves the picture to ordinary
//! placement.

mod layout;
mod search;
mod tile_set;

use std::collections::{BTreeSet, HashMap, hash_map::Entry};

use anyhow::Result;
use tilewall_base::{db::Db, jobs::task};
use tilewall_shared::{
    api::PictureId,
    grid::{Size, TilePos},
    status::Status,
};

pub use self::{
    layout::Layout,
    search::{Batch, NearbySearch, Target},
    tile_set::TileSet,
};
use super::{
    PlacementPlan,
    blocks::{self, BlockNumber},
    shape,
    wishes::{self, Wish},
};
use crate::{
    OpenWall,
    pictures::{counters::PictureCounts, states::PictureLocation},
    state::live_settings::stored_shape,
};

/// The most pictures in one plan, which bounds the blocks that it reads and leases.
pub(crate) const PLAN_PICTURES: usize = 256;

/// An approved picture that has a wish.
#[derive(Clone, Copy)]
pub(crate) struct WishedPicture {
    /// The picture's position in the list that was given to [`with_wishes`].
    pub index: usize,
    id: PictureId,
    size: Size,
    wish: Wish,
}

/// Returns those of `pictures` that have a wish, with each batch's pictures together. `pictures`
/// must be from one range of the queue, in id order.
pub(crate) async fn with_wishes(
    db: &Db,
    pictures: &[PictureLocation],
) -> Result<Vec<WishedPicture>> {
    let Some((first, last)) = pictures.first().zip(pictures.last()) else { return Ok(Vec::new()) };
    let wishes = wishes::between(db, first.id, last.id).await?;
    let with_wish = |(index, &PictureLocation { id, size, .. })| {
        Some(WishedPicture { index, id, size, wish: *wishes.get(&id)? })
    };
    let mut wished = Vec::from_iter(pictures.iter().enumerate().filter_map(with_wish));
    let batches = wished.iter().rev().filter_map(|it| Some((it.wish.batch?, it.index)));
    let first_of_batch: HashMap<i64, usize> = batches.collect();
    wished.sort_by_key(|it| it.wish.batch.map_or(it.index, |batch| first_of_batch[&batch]));
    Ok(wished)
}

/// Plans the pictures whose wish can be met. Returns `None` if another worker is in the way.
pub(crate) async fn plan(
    wall: &OpenWall,
    pictures: &[WishedPicture],
) -> Result<Option<PlacementPlan>> {
    let db = wall.db();
    let mut batches = load_batches(db, pictures).await?;
    let tiles = Vec::from_iter(pictures.iter().filter_map(|picture| picture.wish.near));
    let friends = wishes::friends_at(db, &tiles).await?;
    let target = move |tile| Target { tile, friend: friends.get(&tile).copied() };

    let may_start = batches.values().filter(|batch| batch.unplaced.len() > 1);
    let first_size = may_start.map(|batch| batch.unplaced[0]).min_by_key(|size| size.tiles());
    let (layout, frontier) = load_layout(db, first_size).await?;
    let centres = tiles.iter().map(|tile| target(*tile).search_centre(layout));
    let centres = centres.chain(batches.values().filter_map(|batch| batch.latest));
    let needed = BTreeSet::from_iter(centres.chain(frontier.clone()).flat_map(blocks::around));
    let taken = TileSet(blocks::bitmaps(db, &Vec::from_iter(needed)).await?);

    let cell = wall.settings().cell;
    let mut search = NearbySearch { layout, cell, taken, frontier, started: Vec::new() };
    let pictures = pictures.to_vec();
    let (places, started) = task::run_blocking(move || {
        let place = |WishedPicture { index, size, wish, .. }| {
            let mut alone = Batch::default();
            let batch = wish.batch.and_then(|batch| batches.get_mut(&batch)).unwrap_or(&mut alone);
            Some((index, search.place(size, wish.near.map(&target), batch)?))
        };
        (Vec::from_iter(pictures.into_iter().filter_map(place)), search.started)
    })
    .await?;
    // A batch that the open blocks have no room for grows the wall, as a large picture does.
    if let Layout::Growing { next } = layout
        && started.iter().any(|place| blocks::containing(place.origin()) == next)
    {
        blocks::open(db, next).await?;
    }
    PlacementPlan { places, ..PlacementPlan::default() }.try_lease(wall).await
}

async fn load_batches(db: &Db, pictures: &[WishedPicture]) -> Result<HashMap<i64, Batch>> {
    let mut batches = HashMap::new();
    for picture in pictures {
        let Some(key) = picture.wish.batch else { continue };
        let Entry::Vacant(entry) = batches.entry(key) else { continue };
        let batch = entry.insert(Batch::default());
        for (status, member) in wishes::members(db, key, picture.id).await? {
            match (status, member.corner.0) {
                (Status::Placed, Some(corner)) => batch.add_placed(member.size.at(corner)),
                (Status::Pending | Status::Approved, None) => batch.unplaced.push(member.size),
                _ => {}
            }
        }
    }
    Ok(batches)
}

/// Returns the wall's layout and, if a batch may start with a picture of `first_size`, its frontier.
async fn load_layout(db: &Db, first_size: Option<Size>) -> Result<(Layout, Vec<TilePos>)> {
    let mut frontier = Vec::new();
    if let Some(shape) = stored_shape(db).await? {
        if let Some(size) = first_size {
            let place = shape::load_free_space(db, shape, size).await?.allocate(size);
            frontier.extend(place.map(|place| place.origin()));
        }
        let taken_tiles = PictureCounts::read(db).await?.held_tiles.max(0) as u64;
        return Ok((Layout::shaped(shape, taken_tiles), frontier));
    }
    if let Some(size) = first_size {
        frontier.push(blocks::corner(blocks::find_tightest(db, size, false).await?));
    }
    let next = blocks::next_to_open(db).await?;
    if first_size.is_some() {
        frontier.extend([BlockNumber(next.0 - 1), next].map(blocks::corner));
    }
    Ok((Layout::Growing { next }, frontier))
}
