//! Pictures that wish to be near a tile, or with their batch.

use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::SliceRandom};
use serde_json::{Map, Value, json};
use tilewall_base::{db::sql, jobs::Job};
use tilewall_moderation::{Staff, site::changes};
use tilewall_shared::{
    api::PictureId,
    grid::{Rect, Size, TilePos},
    status::Action,
};
use tilewall_wall::{
    OpenWall,
    lifecycle::placing::Placer,
    pictures,
    placement::wishes::{self, Wish},
};

use super::{
    near_geometry::{are_together, touch},
    shapes::{pin, set_shape},
    workers::{add_pending, approve, open, places},
};
use crate::{
    steps::{decide, place_all},
    support::{Wall, picture},
};

const BLOCK: Size = Size::new(100, 100);

fn near(x: u32, y: u32) -> Wish {
    Wish { near: Some(TilePos { x, y }), batch: None }
}

fn batch(key: i64) -> Wish {
    Wish { near: None, batch: Some(key) }
}

/// Adds pending pictures that share a wish.
async fn send(opened: &OpenWall, sizes: &[Size], wish: Wish) -> Vec<PictureId> {
    let ids = add_pending(opened, sizes.iter().copied()).await;
    let mut tx = opened.db().write().await.unwrap();
    wishes::insert(&mut tx, ids.iter().map(|id| (*id, wish)).collect()).await.unwrap();
    tx.commit().await.unwrap();
    ids
}

async fn places_of(opened: &OpenWall, ids: &[PictureId]) -> Vec<Rect> {
    let records = pictures::get_many(opened.db(), ids).await.unwrap();
    records.iter().map(|record| record.picture.rect().unwrap()).collect()
}

async fn approve_and_place(opened: &OpenWall, ids: &[PictureId]) -> Vec<Rect> {
    decide(opened, ids, Action::Approve).await;
    place_all(opened, 2).await;
    places_of(opened, ids).await
}

async fn place_one(opened: &OpenWall, wish: Wish) -> (u32, u32) {
    let place = approve_and_place(opened, &send(opened, &[Size::ONE], wish).await).await[0];
    (place.x, place.y)
}

#[tokio::test]
async fn an_upload_names_a_tile_and_a_batch_and_a_backup_keeps_them() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let friend = server.place(&picture(1, 5, 5), &[("width", "5"), ("height", "5")]).await;
    let beside = server.place(&picture(2, 1, 1), &[("near", "3, 4")]).await;
    assert_eq!(beside.x.zip(beside.y), Some((3, 5)));

    let long = "1".repeat(9000);
    for (name, value, code) in [
        ("near", "3", "bad_near"),
        ("near", "-1,2", "bad_near"),
        ("near", "1,2,3", "bad_near"),
        ("near", "4000000000,4000000000", "bad_near"),
        ("near", long.as_str(), "bad_near"),
        ("batch", "guessable", "bad_request"),
    ] {
        let reply = server.form(picture(3, 1, 1).to_png(), &[(name, value)]).send().await.unwrap();
        assert_eq!(reply.json::<Value>().await.unwrap()["code"], code, "{name}");
    }

    let (secret, mut ids) = ("a secret that a browser chose", Vec::new());
    for seed in 4..8 {
        ids.push(
            server.upload(&picture(seed, 1, 1), &[("near", "4,2"), ("batch", secret)]).await.id,
        );
    }
    assert!(!wall.holds(secret).await);
    server.decide(&ids[3..], "approve").await;
    server.until_placed(ids[3]).await;
    let (backup, restored) = (wall.path("backup"), Wall::new().await);
    wall.run(&["backup", backup.to_str().unwrap()]).await;
    restored.run(&["restore", backup.to_str().unwrap()]).await;
    let restored = restored.open(&[]).await;
    approve_and_place(&restored, &ids[..3]).await;
    let places = places_of(&restored, &ids).await;
    assert_eq!(places[3].origin(), TilePos { x: 5, y: 2 });
    assert!(are_together(&places) && touch(places[3], friend.rect().unwrap()), "{places:?}");

    server.decide(&ids, "erase").await;
    let left = sql("SELECT picture FROM placement_wishes");
    assert_eq!(left.all::<PictureId>(&wall.database().await).await.unwrap(), [beside.id]);
}

#[tokio::test]
async fn a_wish_is_met_at_any_edge_and_in_a_hole_and_otherwise_gets_the_ordinary_place() {
    let (_wall, opened) = open().await;
    assert_eq!(place_one(&opened, near(50, 50)).await, (0, 0), "there is nothing to touch");
    decide(&opened, &[PictureId(1)], Action::Erase).await;
    let first = approve(&opened, [BLOCK; 4]).await;
    place_all(&opened, 1).await;
    let pinned = Rect { x: 900, y: 900, width: 2, height: 2 };
    assert!(pin(&opened, pinned).await);

    assert_eq!(place_one(&opened, near(40, 199)).await, (40, 200));
    let (x, y) = place_one(&opened, near(901, 900)).await;
    assert!(touch(Size::ONE.at(TilePos { x, y }), pinned));
    assert_eq!(place_one(&opened, near(10, 20)).await, (200, 0), "the ordinary place");
    decide(&opened, &first[..1], Action::Erase).await;
    assert_eq!(place_one(&opened, near(100, 20)).await, (99, 20));
    let open_blocks = sql("SELECT blocks FROM growth").one::<u32>(opened.db()).await.unwrap();
    assert_eq!(open_blocks, 5, "only ordinary placement has grown the wall");
}

#[tokio::test]
async fn naming_each_new_picture_in_turn_does_not_lead_away_from_the_wall() {
    let (_wall, opened) = open().await;
    approve(&opened, [Size::new(4, 4)]).await;
    place_all(&opened, 1).await;
    let mut tip = (3, 1);
    for _ in 0..20 {
        tip = tip.max(place_one(&opened, near(tip.0, tip.1)).await);
    }
    assert!((6..9).contains(&tip.0), "36 tiles need 6×6: {tip:?}");
}

#[tokio::test]
async fn a_wish_for_a_leased_block_waits_without_holding_up_the_queue() {
    let (_wall, opened) = open().await;
    approve(&opened, [BLOCK]).await;
    place_all(&opened, 1).await;
    let lease = opened.leases().take("block/2").await.unwrap();
    let wished = send(&opened, &[Size::ONE], near(50, 99)).await;
    decide(&opened, &wished, Action::Approve).await;
    approve(&opened, [Size::ONE]).await;
    assert!(Placer.run(&opened).await.unwrap().has_more());
    assert!(!Placer.run(&opened).await.unwrap().has_more());
    assert_eq!(places(&opened).await.len(), 2);
    lease.release().await.unwrap();
    place_all(&opened, 1).await;
    assert_eq!(places_of(&opened, &wished).await[0].origin(), TilePos { x: 50, y: 100 });
}

#[tokio::test]
async fn a_batch_skips_holes_and_stays_together_whatever_the_order_of_decisions() {
    for (seed, shape) in [(0, None), (1, Some("60x40"))] {
        let (_wall, opened) = open().await;
        if let Some(shape) = shape {
            set_shape(&opened, shape).await.unwrap();
        }
        let mut rng = SmallRng::seed_from_u64(seed);
        let singles = approve(&opened, [Size::ONE; 400]).await;
        place_all(&opened, 1).await;
        let hole = places_of(&opened, &singles[30..31]).await[0];
        decide(&opened, &singles[30..31], Action::Erase).await;

        for wish in [batch(1), Wish { batch: Some(2), ..near(hole.x, hole.y) }] {
            let mut sizes = vec![Size::ONE];
            sizes.extend((0..6).map(|_| Size::new(rng.random_range(1..4), rng.random_range(2..4))));
            let mut ids = send(&opened, &sizes, wish).await;
            ids[1..].shuffle(&mut rng);
            decide(&opened, &ids.split_off(5), Action::Reject).await;
            let mut places = Vec::new();
            for id in ids {
                places.extend(approve_and_place(&opened, &[id]).await);
                assert!(are_together(&places), "{places:?}");
                approve(&opened, [Size::new(2, 1)]).await;
                place_all(&opened, 1).await;
            }
        }
        assert_eq!(place_one(&opened, Wish::default()).await, (hole.x, hole.y));
    }
}

#[tokio::test]
async fn guests_who_send_hundreds_of_photos_at_the_same_time_fill_whole_cells_without_holes() {
    let (_wall, opened) = open().await;
    let change = Map::from_iter([("cell".into(), json!(4))]);
    changes::update_settings(&opened, &Staff::command_line(), change).await.unwrap();
    let (mut rng, cell) = (SmallRng::seed_from_u64(1), Size::new(4, 4));
    let first = approve_and_place(&opened, &send(&opened, &[cell; 200], batch(0)).await).await;
    assert!(are_together(&first));
    for _ in 0..40 {
        let sizes = vec![cell; rng.random_range(1..12)];
        approve_and_place(&opened, &send(&opened, &sizes, batch(rng.random_range(1..5))).await)
            .await;
    }
    let places = places(&opened).await;
    assert!(places.iter().all(|place| place.x.is_multiple_of(4) && place.y.is_multiple_of(4)));
    // Only the two outermost rings of cells may be incomplete.
    let inner = (places.len() as u32).isqrt() - 2;
    let inside = |place: &&Rect| Size::new(4 * inner, 4 * inner).contains_rect(**place);
    assert_eq!(places.iter().filter(inside).count() as u32, inner * inner);
}

#[tokio::test]
async fn many_workers_place_each_picture_with_a_wish_exactly_once() {
    let (_wall, opened) = open().await;
    let mut rng = SmallRng::seed_from_u64(1);
    approve(&opened, [Size::new(100, 96)]).await;
    place_all(&opened, 1).await;
    let mut ids = Vec::new();
    for key in 0..30 {
        let tile = near(rng.random_range(0..110), rng.random_range(0..110));
        let wish = [tile, batch(key), Wish { batch: Some(key), ..tile }][key as usize % 3];
        ids.extend(send(&opened, &[Size::new(rng.random_range(1..4), 2); 8], wish).await);
        // The next pictures are in another range of the queue, which another worker can lease.
        pictures::counters::reserve_picture_ids(opened.db().writer(), 500).await.unwrap();
    }
    decide(&opened, &ids, Action::Approve).await;
    place_all(&opened, 6).await;
    assert_eq!(places(&opened).await.len(), 241);
}
