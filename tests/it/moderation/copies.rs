//! A block reaches its picture's copies, whenever they came and whatever a screen knew.

mod edited;

use serde_json::{Value, json};
use tilewall_base::jobs::Job;
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::{
        Picture, PictureId,
        moderation::{Decided, Decision, Flag, Overview, Sheet, SkipCause},
    },
    status::{Action, Status::*},
};
use tilewall_wall::{
    lifecycle::placing,
    pictures::{self, PreparedPicture, text::PictureText},
};

use super::{User, model::staff, statuses};
use crate::{
    steps,
    support::{Wall, eventually, picture},
};

const DECIDE: &str = "POST /api/moderation/decisions";

/// Other pixels than `picture(seed, 1, 1)` has, which nobody could tell from them.
pub fn near_copy(seed: u64) -> Raster {
    let brighter = picture(seed, 1, 1).rgba().iter().map(|value| value.saturating_add(2)).collect();
    Raster::from_rgba(64, 64, brighter)
}

#[tokio::test]
async fn quarantine_takes_exact_copies_along_in_one_entry_that_can_be_taken_back() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let (admin, bob) = (User::admin(&server), User::moderator(&wall, &server, "bob").await);
    let placed = server.place(&picture(1, 1, 1), &[]).await.id;
    let ids = [placed, bob.upload(1).await.id, bob.upload(1).await.id, bob.upload(2).await.id];

    let decided = bob.decide(&ids[1..2], "quarantine").await;
    assert_eq!((&*decided.applied, &*decided.copies), (&ids[1..2], &[ids[0], ids[2]][..]));
    assert_eq!(bob.decide(&ids[1..2], "quarantine").await.causes, [SkipCause::AlreadyDone]);
    assert_eq!(bob.decide(&ids[2..3], "approve").await.causes, [SkipCause::NeedsAdmin]);
    assert_eq!(statuses(&server, &ids).await, [Quarantined, Quarantined, Quarantined, Pending]);

    assert_eq!(bob.revert(decided.entry).await.causes, [SkipCause::NeedsAdmin; 3]);
    admin.revert(decided.entry).await;
    assert_eq!(statuses(&server, &ids).await, [Placed, Pending, Pending, Pending]);
    bob.upload(1).await;
}

#[tokio::test]
async fn a_near_copy_is_held_back_on_an_open_sheet_and_one_on_the_wall_is_put_before_a_moderator() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let admin = User::admin(&server);
    let placed = server.place(&near_copy(1), &[]).await.id;
    let (original, copy) = (admin.upload(1).await.id, server.upload(&near_copy(1), &[]).await.id);
    admin.ok::<Sheet>("POST /api/moderation/sheets", json!({ "take": 100 })).await;

    admin
        .ok::<Decided>(DECIDE, json!({ "ids": [original], "action": "reject", "block": true }))
        .await;
    let listed = async || admin.get::<Vec<Picture>>("/api/moderation/lookalikes").await;
    let found = eventually("the wall is searched", async || listed().await.pop()).await;
    assert_eq!((found.id, found.status), (placed, Placed));
    let sheet: Sheet = admin.ok("POST /api/moderation/sheets", json!({ "shown": [copy] })).await;
    assert!(sheet.held[0].has_flag(Flag::ResemblesBlocked));
    assert_eq!(admin.decide(&[copy], "approve").await.causes, [SkipCause::ResemblesBlocked]);

    admin
        .ok::<Decided>(DECIDE, json!({ "ids": [copy], "action": "approve", "despite_flags": true }))
        .await;
    server.until_placed(copy).await;
    assert_eq!(admin.get::<Overview>("/api/moderation/overview").await.lookalikes, 1);
    admin.ok::<()>(&format!("DELETE /api/moderation/lookalikes/{placed}"), Value::Null).await;
    assert_eq!(listed().await, []);
}

#[tokio::test]
async fn nothing_is_placed_while_a_likeness_is_still_being_computed() {
    for block_is_known in [false, true] {
        let wall = Wall::new().await;
        let opened = wall.open(&[]).await;
        let upload = async |pixels| {
            steps::upload(&opened, vec![PreparedPicture::new(&pixels, PictureText::default())])
                .await[0]
        };
        let status = async |id: PictureId| {
            pictures::get(opened.db(), id).await.unwrap().unwrap().picture.status
        };
        let quarantine = Decision::new(vec![upload(picture(1, 1, 1)).await], Action::Quarantine);
        let block = async || {
            tilewall_moderation::decisions::decide(&opened, &staff(0), quarantine.clone())
                .await
                .unwrap()
        };
        if block_is_known {
            block().await;
            steps::derive(&opened).await;
        }
        let (copy, other) = (upload(near_copy(1)).await, upload(picture(2, 1, 1)).await);
        if !block_is_known {
            steps::derive(&opened).await;
            block().await;
        }

        steps::decide(&opened, &[copy, other], Action::Approve).await;
        assert!(!placing::Placer.run(&opened).await.unwrap().has_more());
        assert_eq!([status(copy).await, status(other).await], [Approved, Approved]);
        steps::derive(&opened).await;
        steps::place_all(&opened, 1).await;
        assert_eq!([status(copy).await, status(other).await], [Pending, Placed]);
    }
}

#[tokio::test]
async fn a_picture_is_hidden_and_blocked_although_the_store_cannot_be_read() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let admin = User::admin(&server);
    let placed = server.place(&picture(1, 1, 1), &[]).await.id;
    let copy = server.upload(&near_copy(1), &[]).await.id;
    wall.run(&["compact"]).await;
    let (packs, away) = (wall.location.data.join("packs"), wall.path("away"));
    std::fs::rename(&packs, &away).unwrap();

    assert_eq!(admin.decide(&[placed], "quarantine").await.applied, [placed]);
    assert_eq!(server.status(&format!("/api/pictures/{placed}")).await, 410);
    admin.decide(&[copy], "approve").await;
    assert_eq!(statuses(&server, &[copy]).await, [Approved]);

    std::fs::rename(&away, &packs).unwrap();
    let is_back = async || (statuses(&server, &[copy]).await == [Pending]).then_some(());
    eventually("the copy returns to review", is_back).await;
}

#[tokio::test]
async fn a_rollback_restores_the_status_the_reason_and_the_block_that_were_there() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let admin = User::admin(&server);
    let (ann, bob) = (
        User::moderator(&wall, &server, "ann").await,
        User::moderator(&wall, &server, "bob").await,
    );
    let removed = server.place(&picture(0, 1, 1), &[]).await.id;
    let ids = [removed, server.place(&picture(1, 1, 1), &[]).await.id, ann.upload(2).await.id];
    ann.ok::<Decided>(DECIDE, json!({ "ids": [ids[0]], "action": "remove", "block": true })).await;
    ann.ok::<Decided>(DECIDE, json!({ "ids": [ids[2]], "action": "reject", "reason": "Blurred" }))
        .await;
    let all = async || futures::future::join_all(ids.map(|id| server.picture(id))).await;
    let before = all().await;

    bob.decide(&ids, "quarantine").await;
    admin
        .ok::<Value>("POST /api/admin/rollbacks", json!({ "moderator": "token:bob", "since": 0 }))
        .await;
    assert_eq!(all().await, before);
    assert_eq!([ann.try_upload(0).await.status(), ann.try_upload(1).await.status()], [422, 201]);
    assert_eq!(bob.decide(&ids[..1], "undo").await.causes, [SkipCause::Blocked]);
}

#[tokio::test]
async fn a_rejection_holds_although_somebody_else_has_approved_or_rejected_first() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let admin = User::admin(&server);
    let ids = [server.place(&picture(0, 1, 1), &[]).await.id, admin.upload(1).await.id];
    admin.decide(&ids[1..], "reject").await;
    let late = json!({ "ids": ids, "action": "reject", "block": true, "any_status": true });
    assert_eq!(admin.ok::<Decided>(DECIDE, late.clone()).await.applied, ids);
    assert_eq!(statuses(&server, &ids).await, [Removed, Rejected]);
    assert_eq!(admin.try_upload(1).await.status(), 422);
    assert_eq!(admin.ok::<Decided>(DECIDE, late).await.causes, [SkipCause::AlreadyDone; 2]);
}

#[tokio::test]
async fn a_rollback_undoes_neither_a_second_moderators_quarantine_nor_one_that_erasure_confirmed() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let admin = User::admin(&server);
    let ann = User::moderator(&wall, &server, "ann").await;
    let mut ids = Vec::new();
    for seed in [1, 1, 2, 2, 3, 3] {
        ids.push(server.place(&picture(seed, 1, 1), &[]).await.id);
    }
    ann.decide(&[ids[0], ids[2], ids[4]], "quarantine").await;
    User::moderator(&wall, &server, "bob").await.decide(&ids[1..2], "quarantine").await;
    admin.decide(&[ids[2], ids[5]], "erase").await;
    let rollback = json!({ "moderator": "token:ann", "since": 0 });
    admin.ok::<Value>("POST /api/admin/rollbacks", rollback).await;
    assert_eq!(
        statuses(&server, &ids).await,
        [Quarantined, Quarantined, Erased, Quarantined, Quarantined, Erased]
    );
}

#[tokio::test]
async fn a_quarantine_hides_copies_that_were_rejected_or_removed_earlier() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let (admin, bob) = (User::admin(&server), User::moderator(&wall, &server, "bob").await);
    let removed = server.place(&picture(0, 1, 1), &[]).await.id;
    let (rejected, pending) = (bob.upload(0).await.id, bob.upload(0).await.id);
    bob.decide(&[removed], "remove").await;
    bob.decide(&[rejected], "reject").await;

    let quarantine = bob.decide(&[pending], "quarantine").await;
    assert_eq!(quarantine.copies, [removed, rejected]);
    assert_eq!(
        bob.status(&format!("GET /api/pictures/{rejected}/image.png"), json!(null)).await,
        404
    );
    let copies: Vec<PictureId> =
        admin.get(&format!("/api/admin/quarantine/{pending}/copies")).await;
    assert_eq!(copies, [removed, rejected]);
    admin.revert(quarantine.entry).await;
    assert_eq!(
        statuses(&server, &[removed, rejected, pending]).await,
        [Removed, Rejected, Pending]
    );
}
