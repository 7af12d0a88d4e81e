//! Clearances and rollbacks that take several batches.

use std::collections::HashMap;

use serde_json::{Value, json};
use tilewall_base::{
    db::sql,
    fair::{self, Client},
    jobs::Job,
};
use tilewall_moderation::{Staff, clearances, decisions, operations, undo::rollback};
use tilewall_shared::{
    api::{
        PictureId,
        moderation::{Clearance, Decision, Impact, Operation, OperationState, Rollback},
    },
    grid::{Rect, TilePos},
    status::Action,
};
use tilewall_wall::{
    OpenWall,
    pyramid::{redraws, writer},
};

use super::{User, model::staff};
use crate::support::{Wall, eventually};

const EVERYTHING: Rect = Rect { x: 0, y: 0, width: 1000, height: 1000 };

async fn placed(opened: &OpenWall) -> u64 {
    sql("SELECT COUNT(*) FROM pictures WHERE status = 'placed'").one(opened.db()).await.unwrap()
}

async fn clear(opened: &OpenWall, area: Rect) -> Operation {
    let clearance = Clearance { area, reason: None, preview: false, background: true };
    clearances::start(opened, &staff(1), clearance).await.unwrap()
}

async fn finish(opened: &OpenWall, operation: Operation) -> Impact {
    while operations::OperationRunner.run(opened).await.unwrap().has_more() {}
    operations::wait_until_done(opened.db(), operation).await.unwrap()
}

#[tokio::test]
async fn a_large_clearance_answers_at_once_and_reports_its_progress() {
    let wall = Wall::new().await;
    wall.run(&["demo", "--tiles", "800"]).await;
    let server = wall.serve(&[]).await;
    let (ann, bob) = (
        User::moderator(&wall, &server, "ann").await,
        User::moderator(&wall, &server, "bob").await,
    );
    let all = server.until_tiles(800).await.pictures;
    let body =
        |preview: bool| json!({ "area": EVERYTHING, "preview": preview, "background": !preview });
    assert_eq!(ann.ok::<Impact>("POST /api/moderation/clearances", body(true)).await.pictures, all);

    let started: Operation = ann.ok("POST /api/moderation/clearances", body(false)).await;
    assert_eq!(started.state, OperationState::Running);
    assert!(0 < started.done && started.done < started.total && started.impact.pictures < all);
    let route = format!("/api/moderation/operations/{}", started.id);
    assert_eq!(bob.status(&format!("DELETE {route}"), Value::Null).await, 404);
    let ended = eventually("the clearance ends", async || {
        Some(ann.get::<Operation>(&route).await).filter(|it| it.state == OperationState::Done)
    });
    assert_eq!(ended.await.impact.pictures, all);
    eventually("the wall is empty", async || {
        (server.json::<Value>("/api/wall").await["tiles"] == 0).then_some(())
    })
    .await;
}

#[tokio::test]
async fn an_operation_is_started_once_outlasts_a_restart_and_can_be_stopped() {
    let wall = Wall::new().await;
    wall.run(&["demo", "--tiles", "4000"]).await;
    let opened = wall.open(&[]).await;
    let (all, first) = (placed(&opened).await, clear(&opened, EVERYTHING).await);
    assert_eq!(clear(&opened, EVERYTHING).await.id, first.id);
    let stopped = operations::stop(opened.db(), &staff(1), first.id).await.unwrap();
    assert!(!operations::OperationRunner.run(&opened).await.unwrap().has_more());
    let left = placed(&opened).await;
    assert!(left > 0 && left == all - stopped.impact.pictures);

    let second = clear(&opened, EVERYTHING).await;
    opened.backend.close().await;
    let opened = wall.open(&[]).await;
    assert_eq!(finish(&opened, second).await.pictures, left);

    for preview in [true, false] {
        let work = Rollback { moderator: staff(1).name, since: 0, preview, background: true };
        let started = rollback::start(&opened, &staff(0), work).await.unwrap();
        assert_eq!(finish(&opened, started).await.pictures, all);
    }
    assert_eq!(placed(&opened).await, all);
}

#[tokio::test]
async fn a_single_takedown_is_drawn_before_a_clearance_that_was_queued_earlier() {
    let wall = Wall::new().await;
    wall.run(&["demo", "--tiles", "2500"]).await;
    let opened = wall.open(&[]).await;
    finish(&opened, clear(&opened, Rect { width: 32, ..EVERYTHING }).await).await;
    let other = sql("SELECT id, x, y FROM pictures WHERE status = 'placed' AND x >= 32 LIMIT 1");
    let (id, x, y): (PictureId, u32, u32) = other.one(opened.db()).await.unwrap();
    let removal = Decision::new(vec![id], Action::Remove);
    let moderator = staff(2);
    let removal = decisions::decide(&opened, &moderator, removal);
    fair::serve(Client::staff("staff 2"), removal).await.unwrap().unwrap();

    writer::draw_next_batch(&opened, &HashMap::new()).await.unwrap();
    let waiting =
        async |at: TilePos| redraws::queued(opened.db(), at.chunk(2)).await.unwrap().len();
    assert_eq!(waiting(TilePos { x, y }).await, 0);
    assert!(waiting(TilePos { x: 0, y: 0 }).await > 0, "the clearance has not been drawn yet");
}

#[tokio::test]
async fn a_rollback_stops_a_running_clearance_and_takes_all_of_it_back() {
    let wall = Wall::new().await;
    wall.run(&["demo", "--tiles", "4000"]).await;
    let server = wall.serve(&[]).await;
    let (admin, bob) = (User::admin(&server), User::moderator(&wall, &server, "bob").await);
    let opened = wall.open(&[]).await;
    let all = placed(&opened).await;
    let clearance = json!({ "area": EVERYTHING, "background": true });
    bob.ok::<Operation>("POST /api/moderation/clearances", clearance).await;
    let rollback = json!({ "moderator": "token:bob", "since": 0 });
    admin.ok::<Impact>("POST /api/admin/rollbacks", rollback).await;
    assert_eq!(placed(&opened).await, all);
}

#[tokio::test]
async fn one_person_runs_few_operations_at_once_and_none_after_their_removal() {
    let wall = Wall::new().await;
    wall.run(&["token", "add", "bob"]).await;
    let (opened, bob) = (wall.open(&[]).await, Staff { name: "token:bob".into(), ..staff(1) });
    for x in 0..6 {
        let area = Rect { x, ..EVERYTHING };
        let clearance = Clearance { area, reason: None, preview: false, background: true };
        assert_eq!(clearances::start(&opened, &bob, clearance).await.is_ok(), x < 5);
    }
    wall.run(&["token", "remove", "bob"]).await;
    assert!(!operations::OperationRunner.run(&opened).await.unwrap().has_more());
}
