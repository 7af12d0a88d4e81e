//! Invariant 14: review covers everything that is published.

use serde_json::json;
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::{Picture, PictureId, moderation::Flag},
    status::Status,
};

use super::{KEEP, fetch_pixels, gif, photo, plain, publish, scene, send};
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
async fn a_file_that_was_blocked_as_centred_tiles_stays_blocked_with_the_new_defaults() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let mut logo = Raster::transparent(400, 100);
    logo.paste(&scene(1, 380, 60), 10, 20);
    block(&server, send(&server, logo.to_png(), &[("crop_mode", "centre")]).await.id).await;
    assert_eq!(server.form(logo.to_png(), &[]).send().await.unwrap().status(), 422);
    let keeping = wall.serve(&KEEP).await;
    assert_eq!(keeping.form(logo.to_png(), &[]).send().await.unwrap().status(), 422);
}

#[tokio::test]
async fn the_sample_frames_are_chosen_within_a_deliberate_crop() {
    let wall = Wall::new().await;
    let server = wall.serve(&KEEP).await;
    let frames = (0..12).map(|index| {
        let mut frame = scene(10 + index, 800, 100);
        frame.paste(&plain([if index == 7 { 250 } else { 0 }, 0, 0, 255], 100, 100), 0, 0);
        frame
    });
    let id = send(&server, gif(frames, 50), &[("crop", "0,0,0.125,1")]).await.id;
    let strip = fetch_pixels(&server, id, "frames").await;
    assert!(strip.view().pixels.iter().any(|&[red, ..]| red > 200));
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
