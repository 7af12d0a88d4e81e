//! Invariant 14: review covers everything that is published.

use serde_json::json;
use tilewall_shared::{
    api::{Picture, PictureId, moderation::Flag},
    status::Status,
};

use super::{KEEP, gif, photo, plain, publish, scene, send};
use crate::support::{Server, Wall};

async fn block(server: &Server, id: PictureId) {
    let decision = json!({ "ids": [id], "action": "reject", "block": true });
    let request =
        server.post("/api/moderation/decisions").bearer_auth(&server.token).json(&decision);
    request.send().await.unwrap().error_for_status().unwrap();
}

fn is_flagged(picture: Picture) -> bool {
    picture.has_flag(Flag::ResemblesBlocked)
}

#[tokio::test]
async fn the_blocklist_sees_the_whole_full_picture_and_the_frames_of_an_animation() {
    let wall = Wall::new().await;
    let server = wall.serve(&KEEP).await;
    let blocked = photo(1, 600, 400);
    block(&server, send(&server, blocked.clone(), &[]).await.id).await;

    assert_eq!(server.form(blocked.clone(), &[]).send().await.unwrap().status(), 422);
    assert!(is_flagged(send(&server, blocked, &[("window", "0,0,0.1,0.15")]).await));
    assert!(!is_flagged(send(&server, photo(2, 600, 400), &[("window", "0,0,0.1,0.15")]).await));

    let with_frame =
        |seed| gif((0..20).map(|index| scene(if index == 13 { seed } else { 3 }, 150, 100)), 20);
    assert!(is_flagged(send(&server, with_frame(1), &[]).await));
    assert!(!is_flagged(send(&server, with_frame(4), &[]).await));
}

#[tokio::test]
async fn blocking_a_picture_for_what_is_outside_its_tiles_leaves_others_with_those_tiles_alone() {
    let wall = Wall::new().await;
    let server = wall.serve(&KEEP).await;
    let innocent = publish(&server, scene(1, 64, 64).to_png(), &[]).await.id;
    let mut widened = plain([255, 0, 255, 255], 128, 64);
    widened.paste(&scene(1, 64, 64), 0, 0);
    block(&server, send(&server, widened.to_png(), &[("window", "0,0,0.5,1")]).await.id).await;
    assert_eq!(server.picture(innocent).await.status, Status::Placed);
}
