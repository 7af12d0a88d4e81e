//! A blocked photograph that was flipped, turned, zoomed or brightened is put before a person.

use serde_json::{Value, json};
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::{
        EntryId, Picture, PictureId, Uploaded,
        moderation::{Decided, Flag, SkipCause},
    },
    status::Status,
};

use super::{DECIDE, User};
use crate::{
    full::{photo, scene},
    support::{Server, Wall, eventually},
};

type Fields<'a> = &'a [(&'a str, &'a str)];

const WHOLE: Fields = &[("crop", "0,0,1,1")];
const FLIPPED: Fields = &[("crop", "0,0,1,1"), ("flip", "true")];
const TURNED_AND_ZOOMED: Fields = &[("crop", "0.2,0.05,0.8,0.8"), ("rotate", "90")];

async fn send(server: &Server, file: Vec<u8>, fields: Fields<'_>) -> PictureId {
    let reply = server.form(file, fields).bearer_auth(&server.token).send().await.unwrap();
    reply.error_for_status().unwrap().json::<Uploaded>().await.unwrap().id
}

fn square(seed: u64) -> Vec<u8> {
    photo(seed, 240, 240)
}

fn brightened(seed: u64) -> Vec<u8> {
    let brighter = |value: &u8| (f32::from(*value) * 1.25) as u8;
    let rgba = scene(seed, 240, 240).rgba().iter().map(brighter).collect();
    Raster::from_rgba(240, 240, rgba).to_png()
}

async fn block(admin: &User<'_>, id: PictureId) -> Option<EntryId> {
    let decision = json!({ "ids": [id], "action": "reject", "block": true, "any_status": true });
    admin.ok::<Decided>(DECIDE, decision).await.entry
}

async fn is_flagged(server: &Server, id: PictureId) -> bool {
    server.picture(id).await.has_flag(Flag::ResemblesBlocked)
}

async fn until_flagged(server: &Server, id: PictureId) {
    eventually("the copy is flagged", async || is_flagged(server, id).await.then_some(())).await;
}

#[tokio::test]
async fn an_edited_copy_is_flagged_in_the_queue_but_neither_fails_an_import_nor_is_swept() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let admin = User::admin(&server);
    let placed = send(&server, square(1), FLIPPED).await;
    let close = server.place(&scene(1, 240, 240), &[]).await.id;
    server.decide(&[placed], "approve").await;
    server.until_placed(placed).await;
    let waiting = send(&server, square(1), TURNED_AND_ZOOMED).await;
    let original = send(&server, square(1), WHOLE).await;

    block(&admin, original).await;
    until_flagged(&server, waiting).await;
    let listed = async || {
        let listed = admin.get::<Vec<Picture>>("/api/moderation/lookalikes").await;
        Vec::from_iter(listed.iter().map(|picture| picture.id))
    };
    eventually("the wall is searched", async || listed().await.pop()).await;
    assert!(!is_flagged(&server, placed).await);

    // Only the entry's thumbnail is left to compare with.
    admin.decide(&[original], "erase").await;
    let unrelated = send(&server, square(2), WHOLE).await;
    let later = send(&server, brightened(1), TURNED_AND_ZOOMED).await;
    until_flagged(&server, later).await;
    assert!(!is_flagged(&server, unrelated).await);
    assert_eq!(admin.decide(&[later], "approve").await.causes, [SkipCause::ResemblesBlocked]);
    let approval = json!({ "ids": [later], "action": "approve", "despite_flags": true });
    admin.ok::<Decided>(DECIDE, approval).await;
    server.until_placed(later).await;

    std::fs::write(wall.path("brighter.png"), brightened(1)).unwrap();
    assert!(wall.run(&["import", "brighter.png"]).await.contains("Added 1 picture."));
    assert_eq!(listed().await, [close]);

    // An entry that is added after the blocklist was loaded is used too.
    let entry = block(&admin, unrelated).await;
    let flipped = send(&server, square(2), FLIPPED).await;
    until_flagged(&server, flipped).await;

    // A loose match that reached the wall while its block was undone is not listed either.
    let undo = admin.revert(entry).await.entry;
    server.decide(&[flipped], "approve").await;
    server.until_placed(flipped).await;
    admin.revert(undo).await;
    assert!(is_flagged(&server, flipped).await);
    assert_eq!(listed().await, [close]);
}

#[tokio::test]
async fn with_review_afterwards_a_turned_copy_of_an_oblong_full_picture_is_held_back() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--keep-pixels", "1024"]).await;
    let admin = User::admin(&server);
    let wide = [("width", "3"), ("height", "2")];
    block(&admin, send(&server, photo(1, 360, 240), &wide).await).await;
    let settings = json!({ "access": "link", "review": "after" });
    admin.ok::<Value>("PATCH /api/admin/settings", settings).await;

    let tall = [("width", "2"), ("height", "3"), ("rotate", "270"), ("crop", "0.1,0,0.85,0.85")];
    let copy = send(&server, photo(1, 360, 240), &tall).await;
    server.until_placed(send(&server, photo(2, 360, 240), &tall).await).await;
    let held = async || Some(server.picture(copy).await).filter(|it| it.status == Status::Pending);
    let held = eventually("the copy is held back", held).await;
    assert!(held.placed_at.is_none() && held.has_flag(Flag::ResemblesBlocked));
}
