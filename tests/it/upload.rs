//! Uploads and their limits.

mod formats;
mod limits;

use reqwest::RequestBuilder;
use serde_json::json;
use tilewall_pixels::Raster;
use tilewall_shared::api::{ErrorBody, Picture, Uploaded};

use crate::support::{Server, Wall, picture, pixels};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../pixels/tests/fixtures");

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FIXTURES}/{name}")).unwrap()
}

async fn accepted(request: RequestBuilder) -> Uploaded {
    let response = request.send().await.unwrap();
    assert_eq!(response.status(), 201, "{}", response.text().await.unwrap());
    response.json().await.unwrap()
}

/// The status, the code and the message, on one line.
async fn refusal(request: RequestBuilder) -> String {
    let response = request.send().await.unwrap();
    let status = response.status().as_u16();
    let ErrorBody { code, message, .. } = response.json().await.unwrap();
    format!("{status} {code}: {message}")
}

/// Uploads a file with the token, and fetches the PNG of what was kept.
async fn kept(server: &Server, file: Vec<u8>, fields: &[(&str, &str)]) -> Vec<u8> {
    let id = accepted(server.form(file, fields).bearer_auth(&server.token)).await.id;
    let image = server.get(&format!("/api/pictures/{id}/image.png")).bearer_auth(&server.token);
    image.send().await.unwrap().bytes().await.unwrap().into()
}

#[tokio::test]
async fn a_repeat_with_the_same_key_adds_nothing_and_gets_the_same_receipt() {
    let wall = Wall::new().await;
    let send = async |server: &Server, key: &str| {
        accepted(server.form(picture(1, 1, 1).to_png(), &[]).header("Idempotency-Key", key)).await
    };
    let (server, key) = (wall.serve(&[]).await, "one-key-of-sixteen");
    let (first, at_once) = tokio::join!(send(&server, key), send(&server, key));
    assert_eq!(first, at_once);

    server.kill().await;
    let server = wall.serve(&[]).await;
    assert_eq!(send(&server, key).await, first);
    let other = send(&server, "another-key-of-sixteen").await;
    assert!(other.id != first.id && other.receipt != first.receipt);
    let changed = server.form(picture(2, 1, 1).to_png(), &[]).header("Idempotency-Key", key);
    assert!(refusal(changed).await.starts_with("422 key_reused"));

    let full = wall.serve(&["--max-queue", "2"]).await;
    assert!(refusal(full.form(b"never read".to_vec(), &[])).await.starts_with("503 queue_full"));
    assert_eq!(send(&full, key).await, first);
}

#[tokio::test]
async fn a_closed_door_lets_in_a_true_repeat_alone_and_not_without_end() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--browser-burst", "3", "--browser-hourly", "1"]).await;
    let send = |seed, fields: &[_]| {
        server
            .form(picture(seed, 1, 1).to_png(), fields)
            .header("Idempotency-Key", "one-key-of-sixteen")
    };
    let first = accepted(send(1, &[])).await;
    let pause = server.client.put(format!("{}/api/moderation/pause", server.url));
    let pause = pause.bearer_auth(&server.token).json(&json!({ "message": "Back at noon" }));
    assert_eq!(pause.send().await.unwrap().status(), 204);

    assert!(refusal(send(2, &[])).await.starts_with("422 key_reused"));
    assert!(refusal(send(1, &[("width", "4000000")])).await.starts_with("422 key_reused"));
    assert_eq!(accepted(send(1, &[("licence", "The one before")])).await, first);
    assert!(refusal(send(1, &[])).await.starts_with("429 rate_limited"));
}

#[tokio::test]
async fn a_key_leads_to_its_receipt_and_only_a_whole_receipt_to_its_picture() {
    let wall = Wall::new().await;
    let (server, key) = (wall.serve(&[]).await, "one-key-of-sixteen");
    let look_up = || server.get("/api/receipts").header("Idempotency-Key", key);
    assert!(refusal(look_up()).await.starts_with("404 not_found"));
    let sent =
        accepted(server.form(picture(1, 1, 1).to_png(), &[]).header("Idempotency-Key", key)).await;
    assert_eq!(look_up().send().await.unwrap().json::<Uploaded>().await.unwrap(), sent);

    server.decide(&[sent.id], "approve").await;
    server.until_placed(sent.id).await;
    let follow = |receipt| server.get(&format!("/api/receipts/{}", sent.id)).bearer_auth(receipt);
    let followed: Picture = follow(&sent.receipt[..]).send().await.unwrap().json().await.unwrap();
    assert_eq!(followed.id, sent.id);
    assert!(refusal(follow(&sent.receipt[..20])).await.starts_with("403 wrong_receipt"));
}

#[tokio::test]
async fn the_server_cuts_the_crop_that_a_browser_could_not() {
    let wall = Wall::new().await;
    let (server, file) = (wall.serve(&[]).await, picture(2, 2, 1));
    // Mirrored and turned upside down, the right tile is still on the right, flipped top to bottom.
    let fields = [("crop", "0.5,0,0.5,1"), ("flip", "true"), ("rotate", "180")];
    let tile = pixels(&kept(&server, file.to_png(), &fields).await);
    let flipped = (0..64 * 64).flat_map(|index| file.pixel(64 + index % 64, 63 - index / 64));
    assert_eq!(tile, Raster::from_rgba(64, 64, flipped.collect()));
}

#[tokio::test]
async fn a_preview_is_the_whole_file_upright_and_stores_nothing() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let preview = async |file| {
        let mut request = server.form(file, &[]).build().unwrap();
        request.url_mut().set_path("/api/previews");
        let response = server.client.execute(request).await.unwrap();
        assert_eq!(response.headers()["cache-control"], "private, no-store");
        let image = pixels(&response.bytes().await.unwrap());
        (image.width(), image.height())
    };
    assert_eq!(preview(fixture("orientation-6.heic")).await, (192, 128));
    assert_eq!(preview(picture(3, 40, 20).to_png()).await, (2048, 1024));
    assert_eq!(server.upload(&picture(3, 1, 1), &[]).await.id.0, 1);
}

#[tokio::test]
async fn the_licence_that_was_shown_is_stored_even_if_it_has_line_breaks() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--licence", "Ours.\nAnd yours."]).await;
    let sent = server.upload(&picture(4, 1, 1), &[("licence", "Ours.\r\nAnd yours.")]).await;
    let Picture { licence, .. } = server.picture(sent.id).await;
    assert_eq!(licence.as_deref(), Some("Ours.\nAnd yours."));
}

#[tokio::test]
async fn each_bad_field_is_refused_with_its_cause() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let (long, huge) = ("🌍".repeat(281), "a".repeat(100_000));
    for (field, expected) in [
        (("width", "5"), "422 bad_size: A picture may be from 1×1 to 4×4 tiles"),
        (("height", "two"), "422 bad_size: The height must be a whole number"),
        (
            ("caption", &*long),
            "422 text_too_long: The caption has 281 characters, and the limit is 280",
        ),
        (("author", &*huge), "422 text_too_long: The author is longer than the limit of 60"),
        (("link", "javascript:alert(1)"), "422 bad_link"),
        (("licence", "An older one"), "409 licence_changed"),
        (("crop", "0,0,1"), "422 bad_crop: `crop` or `window` is x,y,width,height"),
        (("crop", "2,0,1,1"), "422 bad_crop: The crop lies outside the picture"),
        (("crop", "0,0,NaN,1"), "422 bad_crop"),
        (("rotate", "45"), "422 bad_crop: `rotate` is 0, 90, 180 or 270"),
        (("file", "a second one"), "400 bad_request: The form has two files"),
    ] {
        let refusal = refusal(server.form(fixture("alpha.png"), &[field])).await;
        assert!(refusal.starts_with(expected), "{refusal}");
    }
    let bare = refusal(server.post("/api/pictures").body(fixture("alpha.png"))).await;
    assert!(bare.starts_with("400 bad_request: An upload is sent as multipart"), "{bare}");
}
