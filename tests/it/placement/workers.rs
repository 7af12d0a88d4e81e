use std::{collections::HashSet, sync::Arc};

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use tilewall_base::{
    clock,
    db::sql,
    jobs::{Job, LeaseLost},
};
use tilewall_shared::{
    api::PictureId,
    grid::{Rect, Size, TilePos},
    status::Action,
};
use tilewall_wall::{
    OpenWall,
    lifecycle::placing,
    pictures::{self, Arrival, NewPicture, PreparedPicture, counters, text::PictureText},
    placement::{self, blocks},
};

use crate::{
    steps::{decide, end_leases, place_all},
    support::Wall,
};

pub async fn approve(opened: &OpenWall, sizes: impl IntoIterator<Item = Size>) -> Vec<PictureId> {
    let ids = add_pending(opened, sizes).await;
    decide(opened, &ids, Action::Approve).await;
    ids
}

/// Adds pictures that have a size and no pixels, which placement never looks at.
pub async fn add_pending(
    opened: &OpenWall,
    sizes: impl IntoIterator<Item = Size>,
) -> Vec<PictureId> {
    let shapes: Vec<_> = sizes
        .into_iter()
        .map(|size| PreparedPicture {
            size,
            digest: 0,
            tile_digests: Vec::new(),
            sketches: None,
            full: None,
            full_files: Vec::new(),
            tiles: Vec::new(),
            text: PictureText::default(),
        })
        .collect();
    let first = counters::reserve_picture_ids(opened.db().writer(), shapes.len()).await.unwrap();
    let new = |(id, prepared)| NewPicture {
        id: PictureId(id),
        prepared,
        arrival: Arrival::Pending,
        licence: None,
        public: false,
        receipt_hash: None,
    };
    let rows: Vec<_> = (first..).zip(&shapes).map(new).collect();
    let mut tx = opened.db().write().await.unwrap();
    let now = clock::now(&mut tx).await.unwrap();
    pictures::insert(&mut tx, &rows, now).await.unwrap();
    tx.commit().await.unwrap();
    rows.iter().map(|row| row.id).collect()
}

/// Every placed picture's place, once it is checked that none overlaps and that the index agrees.
pub async fn places(opened: &OpenWall) -> Vec<Rect> {
    let rows = sql("SELECT x, y, width, height FROM pictures WHERE status = 'placed' ORDER BY id")
        .all(opened.db())
        .await
        .unwrap();
    let places: Vec<_> =
        rows.into_iter().map(|(x, y, width, height)| Rect { x, y, width, height }).collect();
    let mut taken = HashSet::new();
    for place in &places {
        assert!(place.tiles().all(|tile| taken.insert(tile.z())), "{place:?} overlaps");
    }
    assert_eq!(
        HashSet::from_iter(sql("SELECT z FROM tiles").all::<u64>(opened.db()).await.unwrap()),
        taken
    );
    places
}

pub async fn open() -> (Wall, Arc<OpenWall>) {
    let wall = Wall::new().await;
    let opened = wall.open(&[]).await;
    (wall, opened)
}

#[tokio::test]
async fn many_workers_place_each_picture_exactly_once() {
    for seed in 0..2 {
        let (_wall, opened) = open().await;
        let mut rng = SmallRng::seed_from_u64(seed);
        let mut side = || {
            if rng.random_bool(0.997) { rng.random_range(1..3) } else { rng.random_range(1..=100) }
        };
        approve(&opened, (0..7000).map(|_| Size::new(side(), side()))).await;
        place_all(&opened, 6).await;
        let places = places(&opened).await;
        assert_eq!(places.len(), 7000);
        assert!(places.into_iter().all(|place| blocks::split_at_blocks(place).count() == 1));
    }
}

#[tokio::test]
async fn a_trickle_makes_no_islands_however_many_workers_there_are() {
    let (_wall, opened) = open().await;
    for _ in 0..25 {
        approve(&opened, [Size::ONE; 2]).await;
        place_all(&opened, 8).await;
    }
    let all = places(&opened).await.into_iter().reduce(Rect::union).unwrap();
    assert!(all.right() <= 8 && all.bottom() <= 8, "{all:?}");
}

#[tokio::test]
async fn the_wall_grows_for_a_large_picture_and_small_ones_fill_the_holes() {
    let (_wall, opened) = open().await;
    let mut ids = Vec::new();
    for size in [Size::ONE, Size::new(100, 100), Size::ONE] {
        ids.extend(approve(&opened, [size]).await);
        place_all(&opened, 2).await;
    }
    let corners: Vec<_> = places(&opened).await.iter().map(|place| (place.x, place.y)).collect();
    assert_eq!(corners, [(0, 0), (100, 0), (1, 0)]);

    decide(&opened, &ids[1..2], Action::Erase).await;
    approve(&opened, [Size::new(100, 100)]).await;
    place_all(&opened, 1).await;
    assert_eq!(places(&opened).await[2].origin(), TilePos { x: 100, y: 0 });
}

#[tokio::test]
async fn a_worker_that_wakes_after_its_lease_cannot_commit() {
    let (_wall, opened) = open().await;
    let stalled = approve(&opened, [Size::new(2, 2); 10]).await;
    let (_queue, batch) = placing::claim(&opened).await.unwrap().unwrap();
    let mut waiting = batch.iter().map(|picture| picture.size).enumerate().collect();
    let plan = placement::plan(&opened, &mut waiting, false).await.unwrap().unwrap();
    approve(&opened, [Size::new(3, 1); 10]).await;
    assert!(!placing::Placer.run(&opened).await.unwrap().has_more(), "the work is leased");

    end_leases(&opened).await;
    place_all(&opened, 2).await;
    let before = places(&opened).await;
    assert!(placing::commit(&opened, &stalled, plan).await.unwrap_err().is::<LeaseLost>());
    assert_eq!((before.len(), places(&opened).await), (20, before));
}

#[tokio::test]
async fn a_picture_rejected_while_it_is_being_placed_gets_no_place() {
    let (_wall, opened) = open().await;
    let ids = approve(&opened, [Size::ONE; 3]).await;
    let plan =
        placement::plan(&opened, &mut (0..3).map(|index| (index, Size::ONE)).collect(), false)
            .await
            .unwrap()
            .unwrap();
    decide(&opened, &ids[..1], Action::Reject).await;
    placing::commit(&opened, &ids, plan).await.unwrap();
    assert_eq!(places(&opened).await.len(), 2);
    assert_eq!(blocks::bitmap(opened.db(), blocks::BlockNumber(0)).await.unwrap().count_taken(), 2);
}

/// How full the blocks behind the growing edge end, with pictures approved a sheet at a time.
async fn fill(mut size: impl FnMut() -> Size) -> f64 {
    let (_wall, opened) = open().await;
    while sql("SELECT COUNT(*) FROM placement_blocks").one::<u32>(opened.db()).await.unwrap() < 10 {
        approve(&opened, (0..100).map(|_| size())).await;
        place_all(&opened, 1).await;
    }
    let mut taken = 0;
    for block in (0..4).map(blocks::BlockNumber) {
        taken += blocks::bitmap(opened.db(), block).await.unwrap().count_taken();
    }
    f64::from(taken) / 40_000.0
}

#[tokio::test]
async fn blocks_behind_the_edge_end_nearly_full() {
    let mut rng = SmallRng::seed_from_u64(1);
    let up_to = |rng: &mut SmallRng, side| {
        Size::new(rng.random_range(1..=side), rng.random_range(1..=side))
    };
    let mostly_single =
        fill(|| if rng.random_bool(0.7) { Size::ONE } else { up_to(&mut rng, 10) }).await;
    let uniform = fill(|| up_to(&mut rng, 10)).await;
    assert!(mostly_single >= 0.999 && uniform >= 0.985, "{mostly_single} and {uniform}");
}
