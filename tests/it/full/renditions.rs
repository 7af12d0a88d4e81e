//! What a wall keeps of a still picture, and the sizes at which it serves it.

use tilewall_shared::api::Uploaded;

use super::{KEEP, error, fetch, fetch_pixels, photo, plain, publish, scene, send};
use crate::{
    support::{Wall, picture, pixels},
    upload::fixture,
};

#[tokio::test]
async fn a_photo_is_kept_whole_as_a_jpeg_of_at_most_keep_pixels_and_is_never_enlarged() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--keep-pixels", "1000"]).await;
    for (sent, kept) in [((1500, 900), (1000, 600)), ((300, 700), (300, 700)), ((40, 30), (40, 30))]
    {
        let file = photo(1, sent.0, sent.1);
        let picture = send(&server, file.clone(), &[("width", "2"), ("height", "2")]).await;
        assert_eq!(picture.full.map(|full| (full.size(), full.animated)), Some((kept, false)));
        let (media_type, bytes) = fetch(&server, picture.id, "image").await;
        assert!(media_type == "image/jpeg" && bytes != file);
        assert!(error(&pixels(&bytes), &pixels(&file).resized(kept)) < 6.0);
        assert_eq!(fetch_pixels(&server, picture.id, "image.png").await.view().size, (128, 128));
    }
}

#[tokio::test]
async fn flat_art_and_transparency_are_kept_without_loss_and_no_metadata_is() {
    let wall = Wall::new().await;
    let server = wall.serve(&KEEP).await;
    let (mut screenshot, mut cut_out) = (plain([250, 250, 250, 255], 900, 500), scene(1, 300, 200));
    screenshot.paste(&picture(1, 2, 1), 30, 40);
    cut_out.paste(&plain([0; 4], 50, 50), 0, 0);
    for original in [screenshot, cut_out] {
        let id = send(&server, original.to_png(), &[]).await.id;
        assert_eq!(fetch_pixels(&server, id, "image").await, original);
    }
    for name in
        ["orientation-6.jpg", "orientation-6.heic", "orientation-8.webp", "orientation-6.png"]
    {
        let (_, bytes) = fetch(&server, send(&server, fixture(name), &[]).await.id, "image").await;
        assert_eq!(pixels(&bytes).view().size, (192, 128), "{name}");
        assert!(!bytes.windows(7).any(|bytes| bytes == b"PRIVATE"), "{name} leaks");
    }
    let drawing = send(&server, fixture("drawing.svg"), &[]).await;
    assert_eq!(drawing.full.unwrap().width, 2048);
}

#[tokio::test]
async fn a_rendition_is_at_least_the_side_asked_for_and_under_twice_that() {
    let wall = Wall::new().await;
    let server = wall.serve(&KEEP).await;
    let kept = publish(&server, photo(1, 3300, 1100), &[]).await.id;
    let tiles_only = server.place(&picture(2, 21, 7), &[]).await;
    assert_eq!(tiles_only.full, None, "a file that is exactly its tiles has nothing more to keep");
    for (id, longest) in [(kept, 3300), (tiles_only.id, 21 * 64)] {
        for side in [1, 30, 150, 300, 413, 1024, 1600, 1700, 9000] {
            let image = server.pixels(&format!("/api/pictures/{id}/image?side={side}")).await;
            let wanted = side.min(longest);
            assert!((wanted..2 * wanted).contains(&image.width()), "{image:?} for {side}");
            assert!(image.height().abs_diff(image.width() / 3) <= 1, "{image:?} for {side}");
        }
    }
    let whole = server.pixels(&format!("/api/pictures/{}/image", tiles_only.id)).await;
    assert_eq!(whole, picture(2, 21, 7));
    assert_eq!(server.status(&format!("/api/pictures/{kept}/image?side=0")).await, 400);
}

#[tokio::test]
async fn a_wall_that_keeps_tiles_only_writes_nothing_to_the_store_for_an_upload() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    assert_eq!(send(&server, photo(1, 1200, 800), &[]).await.full, None);
    assert_eq!(server.report().await.storage.packs, 0);
}

#[tokio::test]
async fn a_repeated_upload_gets_its_receipt_after_keep_pixels_has_changed() {
    let wall = Wall::new().await;
    let mut receipts = Vec::new();
    for side in ["600", "0", "4096"] {
        let server = wall.serve(&["--keep-pixels", side]).await;
        let upload =
            server.form(photo(1, 900, 700), &[]).header("Idempotency-Key", "one-key-of-sixteen");
        receipts.push(upload.send().await.unwrap().json::<Uploaded>().await.unwrap());
    }
    assert!(receipts.iter().all(|receipt| *receipt == receipts[0]));
}

#[tokio::test]
async fn the_queues_disk_limit_counts_the_full_picture() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--keep-pixels", "4096", "--max-queue-mb", "1"]).await;
    let upload = async |file| server.form(file, &[]).send().await.unwrap().status().as_u16();
    assert_eq!((upload(photo(1, 3000, 2000)).await, upload(photo(2, 300, 200)).await), (503, 201));
    assert_eq!(server.report().await.storage.packs, 1);
    wall.run(&["verify"]).await;
}
