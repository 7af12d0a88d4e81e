//! Shapes and pins.

use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use serde_json::{Map, json};
use tilewall_base::db::sql;
use tilewall_moderation::{Staff, site::changes};
use tilewall_shared::{
    grid::{Rect, Size, TilePos},
    refusal::Refusal,
};
use tilewall_wall::{
    OpenWall,
    lifecycle::placing,
    placement::{self, bitmap::BlockBitmap, free_space::FreeSpace, pins},
};

use super::workers::{approve, open, places};
use crate::steps::place_all;

fn empty(shape: Size) -> FreeSpace {
    FreeSpace::new(shape, |_| Some(BlockBitmap::default()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn single_tiles_fill_a_shape_as_a_widening_disc(width in 1..130u32, height in 1..30u32) {
        let (shape, mut farthest) = (Size::new(width, height), 0);
        let mut field = empty(shape);
        for _ in 0..shape.tiles() {
            let place = field.allocate(Size::ONE).unwrap();
            let away = place.x.abs_diff((width - 1) / 2).pow(2) + place.y.abs_diff((height - 1) / 2).pow(2);
            prop_assert!(shape.contains_rect(place) && away >= farthest);
            farthest = away;
        }
        prop_assert_eq!(field.allocate(Size::ONE), None);
    }

    #[test]
    fn pictures_of_one_size_leave_no_slivers(width in 1..260u32, height in 1..160u32, across in 4..30u32, down in 4..30u32) {
        let fit = |length: u32, side: u32| length / 100 * (100 / side) + length % 100 / side;
        let mut field = empty(Size::new(width, height));
        let taken = std::iter::from_fn(|| field.allocate(Size::new(across, down))).count();
        prop_assert_eq!(taken as u32, fit(width, across) * fit(height, down));
    }
}

pub async fn set_shape(opened: &OpenWall, shape: &str) -> anyhow::Result<()> {
    let change = Map::from_iter([("shape".into(), json!(shape))]);
    changes::update_settings(opened, &Staff::command_line(), change).await
}

/// Returns whether the place was free. The picture is then on it, unless a worker had placed it first.
pub async fn pin(opened: &OpenWall, place: Rect) -> bool {
    let plan = match pins::plan(opened, place).await {
        Ok(plan) => plan,
        Err(error) => {
            assert!(matches!(error.downcast().unwrap(), Refusal::PlaceTaken { .. }));
            return false;
        }
    };
    placing::commit(opened, &approve(opened, [place.size()]).await, plan).await.unwrap();
    true
}

#[tokio::test]
async fn pins_and_workers_together_fill_a_shape_to_its_last_tile_and_no_further() {
    for seed in 0..2 {
        let (_wall, opened) = open().await;
        let (shape, mut rng) = (Size::new(130, 104), SmallRng::seed_from_u64(seed));
        set_shape(&opened, "130x104").await.unwrap();
        let centrepiece = Rect { x: 20, y: 2, width: 100, height: 100 };
        assert!(pin(&opened, centrepiece).await);
        approve(
            &opened,
            (0..150).map(|_| Size::new(rng.random_range(1..5), rng.random_range(1..5))),
        )
        .await;
        let pinning = async {
            for _ in 0..12 {
                let at = TilePos { x: rng.random_range(0..127), y: rng.random_range(0..101) };
                pin(&opened, Size::new(3, 3).at(at)).await;
            }
        };
        tokio::join!(place_all(&opened, 3), pinning);
        place_all(&opened, 1).await;
        let taken = |places: &[Rect]| places.iter().map(|place| place.size().tiles()).sum::<u64>();
        let free = shape.tiles() - taken(&places(&opened).await);
        approve(&opened, vec![Size::ONE; free as usize + 2]).await;
        place_all(&opened, 3).await;

        let places = places(&opened).await;
        assert!(places[0] == centrepiece && places.iter().all(|place| shape.contains_rect(*place)));
        assert_eq!(taken(&places), shape.tiles());
        let left_over = sql("SELECT COUNT(*) FROM pictures WHERE status = 'pending'");
        assert_eq!(left_over.one::<u32>(opened.db()).await.unwrap(), 2);
    }
}

#[tokio::test]
async fn a_plan_from_before_the_shape_was_changed_cannot_leave_it() {
    let (_wall, opened) = open().await;
    set_shape(&opened, "50x50").await.unwrap();
    let ids = approve(&opened, [Size::ONE]).await;
    let plan = placement::plan(&opened, &mut vec![(0, Size::ONE)], false).await.unwrap().unwrap();
    set_shape(&opened, "9x9").await.unwrap();
    assert!(placing::commit(&opened, &ids, plan).await.is_err());
    place_all(&opened, 1).await;
    assert_eq!(places(&opened).await, [Rect { x: 4, y: 4, width: 1, height: 1 }]);
}
