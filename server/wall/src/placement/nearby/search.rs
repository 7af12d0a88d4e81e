//! Chooses the places of pictures that have a wish. No I/O.
//!
//! A search covers the nine blocks around one tile, so its cost does not depend on the wall's size.

use std::collections::{BTreeSet, HashMap};

use tilewall_shared::grid::{Rect, Size, TilePos};

use super::{
    layout::{Layout, centres_apart},
    tile_set::TileSet,
};
use crate::placement::blocks::{self, BlockNumber};

/// A batch starts only where this many more of its pictures, or this many of its tiles, fit too.
const LOOKAHEAD_PICTURES: usize = 20;
const LOOKAHEAD_TILES: u64 = 400;
/// How many holes of one block are tried as the start of a batch.
const MAX_TRIALS: u32 = 200;

/// The tile that a picture should be near.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub tile: TilePos,
    /// The picture on that tile, if no wish put it there. It may be touched even if it
    /// is outside the wall's core, as a pin or a large picture at the edge can be.
    pub friend: Option<Rect>,
}

impl Target {
    /// Returns the tile around which places are sought.
    pub(super) fn search_centre(self, layout: Layout) -> TilePos {
        if self.friend.is_some() { self.tile } else { layout.clamp(self.tile) }
    }
}

/// Pictures that were sent together. A picture that was sent alone has an empty batch.
#[derive(Default)]
pub struct Batch {
    placed: TileSet,
    /// A tile of the picture that was last added to `placed`.
    pub(super) latest: Option<TilePos>,
    /// The sizes of the pictures that wait for review or for a place, in upload order.
    pub unplaced: Vec<Size>,
}

impl Batch {
    pub fn add_placed(&mut self, place: Rect) {
        self.placed.set(place, true);
        self.latest = Some(place.origin());
    }

    /// Returns the next pictures, for which there should be room where the batch starts.
    fn companions(&self) -> Vec<Size> {
        let mut tiles = 0;
        let within_limit = |size: &Size| {
            tiles += size.tiles();
            tiles <= LOOKAHEAD_TILES
        };
        self.unplaced.iter().copied().take(LOOKAHEAD_PICTURES).take_while(within_limit).collect()
    }
}

pub struct NearbySearch {
    pub layout: Layout,
    /// The wall's cell, or 0. A place's coordinates are multiples of it.
    pub cell: u32,
    /// The taken tiles. Only the blocks that have a bitmap here are searched.
    pub taken: TileSet,
    /// Tiles at which the wall is ordinarily growing. A batch with no other lead starts around one.
    pub frontier: Vec<TilePos>,
    /// The places at which batches have started on the frontier.
    pub started: Vec<Rect>,
}

impl NearbySearch {
    /// Takes a place for one picture of `batch`. Returns `None` if it should take the ordinary place.
    pub fn place(&mut self, size: Size, near: Option<Target>, batch: &mut Batch) -> Option<Rect> {
        if let Some(index) = batch.unplaced.iter().position(|other| *other == size) {
            batch.unplaced.remove(index);
        }
        let place = self.touching_batch(size, near, batch).or_else(|| {
            // The batch is new or is surrounded, so it starts again as near as it can.
            let latest = batch.latest.map(|tile| Target { tile, friend: None });
            let companions = batch.companions();
            let start_near = |target| {
                let places = self.touching_wall(size, target);
                self.first_with_room(places, near, &companions)
            };
            let place = latest.into_iter().chain(near).find_map(start_near);
            place.or_else(|| self.start_on_frontier(size, near, &companions))
        })?;
        self.taken.set(place, true);
        batch.add_placed(place);
        Some(place)
    }

    /// Finds the place that touches the batch and is nearest the target. Without one, it finds the
    /// place that the wall would fill first, so that a long batch follows the wall's edge.
    fn touching_batch(&self, size: Size, near: Option<Target>, batch: &Batch) -> Option<Rect> {
        let latest = batch.latest?;
        let places = self.touching(size, &batch.placed, blocks::around(latest));
        let reach = self.layout.reach(&self.taken, latest, near.and_then(|it| it.friend));
        let nearest = near.and_then(|target| {
            let within_reach = places.iter().filter(|place| reach.includes(**place));
            within_reach.min_by_key(|place| self.distance(**place, target))
        });
        let place = nearest.or_else(|| {
            // From a distant pin, the way to a shape's centre would be a trail across empty space.
            let may_roam = near.is_none() || matches!(self.layout, Layout::Growing { .. });
            let allowed =
                |place: &&Rect| may_roam && self.layout.is_open(**place) || reach.includes(**place);
            places.iter().filter(allowed).min_by_key(|place| self.layout.rank(**place))
        });
        place.copied()
    }

    /// Lists the places within reach that touch any picture, nearest to the target first.
    fn touching_wall(&self, size: Size, target: Target) -> Vec<Rect> {
        let centre = target.search_centre(self.layout);
        let mut places = self.touching(size, &self.taken, blocks::around(centre));
        let reach = self.layout.reach(&self.taken, centre, target.friend);
        places.retain(|place| reach.includes(*place));
        places.sort_by_cached_key(|place| self.distance(*place, target));
        places
    }

    /// Finds the first ordinary place that has room for the companions. The ordinary place itself
    /// is often a hole that holds only one picture.
    fn start_on_frontier(
        &mut self,
        size: Size,
        near: Option<Target>,
        companions: &[Size],
    ) -> Option<Rect> {
        if companions.is_empty() {
            return None;
        }
        let blocks = BTreeSet::from_iter(self.frontier.iter().copied().flat_map(blocks::around));
        let mut places = self.touching(size, &self.taken, blocks.into_iter());
        places.retain(|place| self.layout.is_open(*place));
        places.sort_by_cached_key(|place| self.layout.rank(*place));
        // Holes may use up a block's trials before its edge is reached, so the edge gets its own.
        let outermost_first = Vec::from_iter(places.iter().rev().copied());
        // The first place of an empty wall, or of a new block, may touch nothing.
        let is_free = |place: &Rect| {
            blocks::split_at_blocks(*place).count() == 1
                && self.is_valid(*place)
                && self.layout.is_open(*place)
                && !self.taken.overlaps(*place)
        };
        let corners = self.frontier.iter().map(|tile| size.at(*tile)).filter(is_free).collect();
        let place = [places, outermost_first, corners]
            .into_iter()
            .find_map(|places| self.first_with_room(places, near, companions))?;
        self.started.push(place);
        Some(place)
    }

    /// Returns the first of `places` beside which all the companions could be placed.
    fn first_with_room(
        &mut self,
        places: Vec<Rect>,
        near: Option<Target>,
        companions: &[Size],
    ) -> Option<Rect> {
        let (mut too_small, mut trials) = (TileSet::default(), HashMap::new());
        places.into_iter().find(|&start| {
            let trials = trials.entry(blocks::containing(start.origin())).or_insert(0);
            if *trials == MAX_TRIALS || too_small.overlaps(start) {
                return false;
            }
            *trials += 1;
            let tried = self.try_out(start, near, companions);
            tried.iter().for_each(|place| too_small.set(*place, true));
            tried.len() > companions.len()
        })
    }

    /// Returns `start` and the places that the companions would take, up to the first that fails.
    fn try_out(&mut self, start: Rect, near: Option<Target>, companions: &[Size]) -> Vec<Rect> {
        let (mut batch, mut places, mut next) = (Batch::default(), Vec::new(), Some(start));
        while let Some(place) = next {
            self.taken.set(place, true);
            batch.add_placed(place);
            next =
                companions.get(places.len()).and_then(|it| self.touching_batch(*it, near, &batch));
            places.push(place);
        }
        places.iter().for_each(|place| self.taken.set(*place, false));
        places
    }

    /// Lists the free places in `blocks` that share an edge with one of `tiles`.
    fn touching(
        &self,
        size: Size,
        tiles: &TileSet,
        blocks: impl Iterator<Item = BlockNumber>,
    ) -> Vec<Rect> {
        let in_block = |block| {
            let bitmap = self.taken.0.get(&block).filter(|bitmap| !bitmap.is_full())?;
            let (places, corner) =
                (bitmap.places_over(size, &tiles.halo(block)), blocks::corner(block));
            Some(places.into_iter().map(move |place| place.moved_by(corner)))
        };
        blocks.filter_map(in_block).flatten().filter(|place| self.is_valid(*place)).collect()
    }

    fn is_valid(&self, place: Rect) -> bool {
        let is_aligned = |at: u32| at.is_multiple_of(self.cell.max(1));
        is_aligned(place.x) && is_aligned(place.y) && self.layout.contains(place)
    }

    /// Orders places by their nearest tile, then by their centre, and then as the wall would.
    fn distance(&self, place: Rect, target: Target) -> impl Ord + use<> {
        let tile = Size::ONE.at(target.tile);
        (place.distance_squared(tile), centres_apart(place, tile), self.layout.rank(place))
    }
}
