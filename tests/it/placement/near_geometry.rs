//! The geometry of wishes, without a database.

use std::collections::HashSet;

use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use tilewall_shared::grid::{Rect, Size, TilePos};
use tilewall_wall::placement::{
    bitmap::BlockBitmap,
    blocks::{self, BlockNumber},
    nearby::{Batch, Layout, NearbySearch, Target, TileSet},
};

const ORIGIN: TilePos = TilePos { x: 0, y: 0 };

/// Returns a search of a wall of 3×3 blocks on which `pictures` are placed.
fn search(layout: Layout, cell: u32, pictures: &[Rect]) -> NearbySearch {
    let empty = (0..9).map(|block| (BlockNumber(block), BlockBitmap::default()));
    let mut taken = TileSet(empty.collect());
    pictures.iter().for_each(|place| taken.set(*place, true));
    NearbySearch { layout, cell, taken, frontier: vec![ORIGIN], started: Vec::new() }
}

fn growing(open_blocks: i64) -> Layout {
    Layout::Growing { next: BlockNumber(open_blocks) }
}

fn place_near(search: &mut NearbySearch, size: Size, tile: TilePos) -> Option<Rect> {
    search.place(size, Some(Target { tile, friend: None }), &mut Batch::default())
}

pub fn touch(a: Rect, b: Rect) -> bool {
    let overlap = |a: Rect, b: Rect| a.intersection(b).is_some();
    let wider = |it: Rect| Rect { width: it.width + 1, ..it };
    let taller = |it: Rect| Rect { height: it.height + 1, ..it };
    !overlap(a, b)
        && [(a, b), (b, a)].into_iter().any(|(a, b)| overlap(wider(a), b) || overlap(taller(a), b))
}

/// Whether every picture can be reached from the first through shared edges.
pub fn are_together(places: &[Rect]) -> bool {
    let (mut apart, mut reached) = (places[1..].to_vec(), vec![places[0]]);
    while let Some(place) = reached.pop() {
        reached.extend(apart.extract_if(.., |other| touch(place, *other)));
    }
    apart.is_empty()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_place_is_the_nearest_free_one_that_touches_even_across_blocks(seed: u64, cell in 1..3u32) {
        let mut rng = SmallRng::seed_from_u64(seed);
        let shape = Size::new(120, 120);
        let mut cells = |range: std::ops::Range<u32>| cell * (rng.random_range(range) / cell);
        let mut random = || Rect { x: cells(90..110), y: cells(90..110), width: cells(2..6), height: cells(2..6) };
        let mut pictures = Vec::from_iter((0..8).map(|_| random()));
        let mut search = search(Layout::shaped(shape, shape.tiles()), cell, &pictures);
        for _ in 0..8 {
            let (size, tile) = (random().size(), Size::ONE.at(random().origin()));
            let is_allowed = |place: &Rect| {
                place.x.is_multiple_of(cell) && place.y.is_multiple_of(cell)
                    && shape.contains_rect(*place)
                    && pictures.iter().all(|other| other.intersection(*place).is_none())
                    && pictures.iter().any(|other| touch(*place, *other))
                    && blocks::split_at_blocks(*place).count() == 1
            };
            let corners = Rect { x: 70, y: 70, width: 50, height: 50 }.tiles();
            let allowed = corners.map(|corner| size.at(corner)).filter(is_allowed);
            let least = allowed.map(|place| place.distance_squared(tile)).min();
            let place = place_near(&mut search, size, tile.origin()).unwrap();
            prop_assert!(is_allowed(&place));
            prop_assert_eq!(Some(place.distance_squared(tile)), least);
            pictures.push(place);
        }
    }

    #[test]
    fn batches_of_any_sizes_touch_and_pack_the_wall_densely(seed: u64) {
        let mut rng = SmallRng::seed_from_u64(seed);
        let (mut search, mut all) = (search(growing(1), 0, &[]), Vec::new());
        for _ in 0..25 {
            let mut batch = Batch::default();
            for _ in 0..rng.random_range(2..9) {
                batch.unplaced.push(Size::new(rng.random_range(1..5), rng.random_range(1..5)));
            }
            let sizes = batch.unplaced.clone().into_iter();
            let places = Vec::from_iter(sizes.map(|size| search.place(size, None, &mut batch).unwrap()));
            prop_assert!(are_together(&places));
            all.extend(places);
        }
        let tiles = Vec::from_iter(all.iter().flat_map(|place| place.tiles()));
        prop_assert_eq!(HashSet::<&TilePos>::from_iter(&tiles).len(), tiles.len());
        let extent = all.into_iter().reduce(Rect::union).unwrap().size();
        prop_assert!(tiles.len() as f64 > 0.6 * extent.tiles() as f64, "{} in {extent}", tiles.len());
    }
}

/// Names the outermost tile again and again, and returns the extent of what was placed.
fn chain_outwards(search: &mut NearbySearch, mut tip: TilePos, pictures: u32) -> Rect {
    let mut extent = Size::ONE.at(tip);
    for _ in 0..pictures {
        let place = place_near(search, Size::ONE, TilePos { x: tip.x + 1, ..tip });
        extent = extent.union(place.unwrap());
        tip.x = extent.right() - 1;
    }
    extent
}

#[test]
fn a_chain_of_wishes_cannot_stretch_the_wall() {
    let mut young = search(growing(1), 0, &[Size::new(10, 10).at_origin()]);
    let extent = chain_outwards(&mut young, TilePos { x: 9, y: 5 }, 300);
    assert!(extent.right() <= 25 && extent.bottom() <= 25, "400 tiles need 20×20: {extent:?}");

    let mut full = search(growing(1), 0, &[Size::new(100, 100).at_origin()]);
    assert_eq!(chain_outwards(&mut full, TilePos { x: 99, y: 50 }, 100).right(), 103);

    let middle = Rect { x: 95, y: 45, width: 10, height: 10 };
    let mut shaped = search(Layout::shaped(Size::new(200, 100), 400), 0, &[middle]);
    let extent = chain_outwards(&mut shaped, TilePos { x: 104, y: 50 }, 300);
    assert!(extent.right() <= 117, "400 tiles need a radius of 12: {extent:?}");
}

#[test]
fn a_tile_far_outside_leads_to_the_edge_of_the_wall() {
    let mut search = search(growing(1), 0, &[Size::new(10, 10).at_origin()]);
    let place = place_near(&mut search, Size::ONE, TilePos { x: 8_000_000, y: 4 });
    assert_eq!(place.map(Rect::origin), Some(TilePos { x: 10, y: 4 }));
}

#[test]
fn a_batch_starts_at_the_edge_of_a_wall_that_is_full_of_small_holes() {
    let placed = Size::new(60, 60).at_origin();
    let mut search = search(growing(1), 0, &[placed]);
    search.frontier.push(TilePos { x: 100, y: 0 });
    let is_hole = |tile: &TilePos| tile.x % 3 == 1 && tile.y % 3 == 1;
    placed.tiles().filter(is_hole).for_each(|hole| search.taken.set(Size::ONE.at(hole), false));
    let mut batch = Batch::default();
    batch.unplaced = vec![Size::ONE; 2];
    assert!(touch(search.place(Size::ONE, None, &mut batch).unwrap(), placed));
}
