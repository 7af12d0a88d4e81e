//! Reviewing pictures after they are placed.

use serde_json::{Value, json};
use tilewall_shared::{
    api::{PictureId, Uploaded, moderation::Sheet},
    status::Status::{self, Pending, Placed, Removed},
};

use super::{CHANGE_SETTINGS, configure, event, guest};
use crate::{
    full::{photo, scene},
    moderation::{User, refusal},
    support::{Server, Wall, eventually},
};

async fn state(server: &Server, id: PictureId) -> (Status, bool) {
    let picture = server.picture(id).await;
    (picture.status, picture.reviewed)
}

async fn queue(admin: &User<'_>) -> Vec<PictureId> {
    let sheet: Sheet = admin.ok("POST /api/moderation/sheets", json!({ "take": 100 })).await;
    let ids = Vec::from_iter(sheet.groups.concat().iter().map(|picture| picture.id));
    assert_eq!(sheet.pending, ids.len() as u64);
    ids
}

#[tokio::test]
async fn a_photo_is_placed_at_once_and_waits_for_a_later_look() {
    let wall = Wall::new().await;
    let server = event(&wall, json!({})).await;
    let (admin, guest) = (User::admin(&server), guest(&server).await);
    let (good, bad) = (guest.upload(1).await.id, guest.upload(2).await.id);
    let placed = server.until_placed(good).await;
    server.until_placed(bad).await;
    assert_eq!(guest.get::<Value>(&format!("/api/pictures/{good}")).await["reviewed"], false);
    assert_eq!(queue(&admin).await, [good, bad]);

    let approval = admin.decide(&[good], "approve").await;
    assert_eq!(guest.get::<Value>(&format!("/api/pictures/{good}")).await.get("reviewed"), None);
    assert_eq!(server.picture(good).await.rect(), placed.rect());
    assert!(admin.decide(&[good], "approve").await.applied.is_empty());
    let rejection = admin.decide(&[bad], "reject").await;
    assert_eq!(state(&server, bad).await.0, Removed);
    assert_eq!(
        json!(admin.decide(&[bad], "reject").await.causes)
            .to_string()
            .matches("already_done")
            .count(),
        1
    );
    assert_eq!(queue(&admin).await, []);

    for (id, decided) in [(good, approval), (bad, rejection)] {
        admin.revert(decided.entry).await;
        assert_eq!(state(&server, id).await, (Placed, false));
    }
    assert_eq!(queue(&admin).await, [good, bad]);
    wall.run(&["verify"]).await;
}

#[tokio::test]
async fn nothing_unreviewed_becomes_public_by_a_setting_or_an_undo() {
    let wall = Wall::new().await;
    let server = event(&wall, json!({})).await;
    let (admin, guest) = (User::admin(&server), guest(&server).await);
    let mut ids = Vec::new();
    for seed in 0..3 {
        ids.push(server.until_placed(guest.upload(seed).await.id).await.id);
    }
    let public = json!({ "access": "public", "review": "before" });
    assert!(
        refusal(admin.call(CHANGE_SETTINGS, public.clone()).await, 409)
            .await
            .contains("3 pictures")
    );

    let approval = admin.decide(&ids[..1], "approve").await;
    let removal = admin.decide(&ids[1..2], "remove").await;
    admin.decide(&ids[2..], "remove").await;
    configure(&server, public).await;
    admin.revert(approval.entry).await;
    admin.revert(removal.entry).await;
    admin.decide(&ids[2..], "undo").await;
    for &id in &ids {
        assert_eq!(state(&server, id).await, (Pending, true));
        assert_eq!(server.status(&format!("/api/pictures/{id}/image")).await, 410);
    }
    wall.run(&["verify"]).await;
}

#[tokio::test]
async fn a_flagged_photo_waits_for_a_person_and_comes_first_on_the_sheet() {
    let wall = Wall::new().await;
    let server = event(&wall, json!({})).await;
    let (admin, guest) = (User::admin(&server), guest(&server).await);
    let send = async |file| guest.send(server.form(file, &[])).await;
    let id = async |file| send(file).await.json::<Uploaded>().await.unwrap().id;
    let (fine, unwanted) = (id(photo(1, 400, 300)).await, id(photo(2, 400, 300)).await);
    server.until_placed(fine).await;
    let block = json!({ "ids": [unwanted], "action": "reject", "block": true });
    admin.ok::<Value>("POST /api/moderation/decisions", block).await;

    assert_eq!(send(photo(2, 400, 300)).await.status(), 422);
    let near_copy = id(scene(2, 400, 300).resized((360, 270)).to_jpeg([0; 3])).await;
    let duplicate = id(photo(1, 400, 300)).await;
    for held in [near_copy, duplicate] {
        eventually("it is held back", async || {
            (state(&server, held).await.0 == Pending).then_some(())
        })
        .await;
        assert_eq!(server.picture(held).await.placed_at, None);
    }
    let sheet: Sheet = admin.ok("POST /api/moderation/sheets", json!({ "take": 2 })).await;
    assert!(sheet.groups.concat().iter().all(|picture| picture.status == Pending));
}
