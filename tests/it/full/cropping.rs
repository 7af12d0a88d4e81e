//! What the tiles show, and what a crop leaves of the full picture.

use std::fs;

use tilewall_pixels::Raster;
use tilewall_shared::api::{ErrorBody, PictureId};

use super::{KEEP, error, fetch_pixels, photo, plain, scene, send};
use crate::support::Wall;

const MAGENTA: [u8; 4] = [255, 0, 255, 255];

/// A wordmark on transparency, three times as wide as it is high.
fn logo() -> Raster {
    let mut logo = Raster::transparent(600, 200);
    (0..6)
        .for_each(|letter| logo.paste(&plain([50, 100, 160, 255], 70, 120), 15 + 100 * letter, 40));
    logo
}

fn has_margins(tile: &Raster) -> bool {
    (0..64).all(|x| tile.pixel(x, 20)[3] == 0)
}

#[tokio::test]
async fn nothing_outside_a_crop_is_kept_but_a_window_keeps_everything() {
    let wall = Wall::new().await;
    let server = wall.serve(&KEEP).await;
    let mut original = plain(MAGENTA, 1000, 500);
    original.paste(&scene(1, 400, 400), 500, 50);
    let area = "0.5,0.1,0.4,0.8";

    let cropped = send(&server, original.to_png(), &[("crop", area)]).await;
    assert_eq!(cropped.full.unwrap().window, [0, 0, 400, 400]);
    let kept = fetch_pixels(&server, cropped.id, "image").await;
    assert!(error(&kept, &scene(1, 400, 400)) < 6.0);
    assert!(
        kept.view().pixels.iter().all(|&[red, green, blue, _]| red.min(blue) < 240 || green > 30)
    );

    let whole = send(&server, original.to_png(), &[("window", area)]).await;
    assert_eq!(
        whole.full.map(|full| (full.size(), full.window)),
        Some(((1000, 500), [500, 50, 400, 400]))
    );
    let tiles = async |id| fetch_pixels(&server, id, "image.png").await;
    assert_eq!(tiles(whole.id).await, tiles(cropped.id).await);

    let both =
        server.form(original.to_png(), &[("crop", area), ("window", area)]).send().await.unwrap();
    assert_eq!(both.json::<ErrorBody>().await.unwrap().code, "bad_crop");
}

#[tokio::test]
async fn an_upload_fits_a_logo_and_crops_a_photo_unless_another_mode_is_asked_for() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    for (file, mode, fitted) in [
        (logo().to_png(), "", true),
        (logo().to_png(), "centre", false),
        (photo(1, 600, 200), "", false),
        (photo(1, 600, 200), "fit", true),
    ] {
        let id = send(&server, file, &[("crop_mode", mode)]).await.id;
        assert_eq!(has_margins(&fetch_pixels(&server, id, "image.png").await), fitted, "{mode}");
    }
}

#[tokio::test]
async fn an_import_fits_a_logo_and_says_when_it_reduces_large_photos() {
    let wall = Wall::new().await;
    fs::create_dir(wall.path("files")).unwrap();
    fs::write(wall.path("files/logo.png"), logo().to_png()).unwrap();
    let notices = async |flags: &[&str]| {
        let output = wall.output(&[&["import", "files"], flags].concat()).await;
        assert!(output.status.success());
        String::from_utf8_lossy(&output.stderr).matches("keep_pixels").count()
    };
    assert_eq!(notices(&[]).await, 0);
    for seed in 0..2 {
        fs::write(wall.path(format!("files/{seed}.jpg")), photo(seed, 1500, 1000)).unwrap();
    }
    assert_eq!(notices(&[]).await, 1);
    assert_eq!(notices(&["--again", "--keep-pixels", "4096"]).await, 0);

    let server = wall.serve(&[]).await;
    assert!(has_margins(&fetch_pixels(&server, PictureId(1), "image.png").await));
    assert_eq!(server.picture(PictureId(4)).await.full.unwrap().size(), (1500, 1000));
}
