use reqwest::Method;
use serde_json::json;
use tilewall_shared::api::Site;

use super::{BLUE, GREY, RED, WHITE, difference, flat, pin, read, set_cover};
use crate::{
    owner::{as_admin, set, status},
    support::{Wall, pixels},
};

/// Mid-grey under a hard light is the light's own colour, so 70% and then 39% leave 18% of it.
fn tinted(cover: [u8; 4]) -> [u8; 4] {
    std::array::from_fn(|it| (0.818 * f64::from(cover[it]) + 0.182 * f64::from(GREY[it])) as u8)
}

#[tokio::test]
async fn the_cover_tints_placed_tiles_in_previews_posters_and_films_and_changes_no_chunk() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    set(&server, json!({ "shape": "16x8" })).await;
    pin(&wall, &flat(GREY, 16, 4), "0,0").await;
    let chunk = server.pixels("/chunks/1/0/0.webp").await;
    assert_eq!(server.status("/cover.jpg").await, 404);
    set_cover(&server).await;
    let site: Site = server.json("/api/site").await;
    assert!(difference(server.pixels(&site.cover.unwrap()).await.pixel(20, 20), RED) < 4);
    assert_eq!(server.pixels("/chunks/1/0/0.webp").await, chunk);

    wall.run(&["poster", "wall.png"]).await;
    wall.run(&["timelapse", "wall.gif", "--seconds", "1"]).await;
    let film = super::film::frames(&read(&wall, "wall.gif")).pop().unwrap();
    let preview = server.pixels("/preview.jpg").await.crop(38, 154, 644, 322);
    for image in [pixels(&read(&wall, "wall.png")), film, preview] {
        let at = |x, y| image.pixel(image.width() * x / 4, image.height() * y / 4);
        let found = [at(1, 1), at(3, 1), at(1, 3)];
        let differences = found.iter().zip([tinted(RED), tinted(BLUE), WHITE]);
        assert!(
            differences.map(|(&a, b)| difference(a, b)).max() < Some(8),
            "{image:?}: {found:?}"
        );
    }

    let landmark = "/api/moderation/landmarks/1";
    assert_eq!(status(as_admin(&server, Method::PUT, landmark)).await, 204);
    wall.run(&["poster", "wall.png"]).await;
    assert_eq!(pixels(&read(&wall, "wall.png")).pixel(30, 30), GREY);
    assert_eq!(status(as_admin(&server, Method::DELETE, landmark)).await, 204);

    for flags in [["--plain", "--dpi=72"], ["--region", "2,1,1,1"]] {
        wall.run(&[&["poster", "near.png"], &flags[..]].concat()).await;
        assert_eq!(pixels(&read(&wall, "near.png")).pixel(30, 30), GREY);
    }
    assert_eq!(status(as_admin(&server, Method::DELETE, "/api/admin/cover")).await, 204);
    assert!(difference(server.pixels("/preview.jpg").await.pixel(200, 230), GREY) < 4);
}

#[tokio::test]
async fn a_shape_that_is_far_from_filled_has_its_pictures_in_its_preview_and_poster() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    set(&server, json!({ "shape": "256x256" })).await;
    pin(&wall, &flat(RED, 8, 8), "8,8").await;
    // The whole shape would be nearly blank, so the card shows the picture in a grid's first cell.
    assert!(difference(server.pixels("/preview.jpg").await.pixel(160, 160), RED) < 8);
    wall.run(&["poster", "wall.png", "--width", "512"]).await;
    assert_eq!(pixels(&read(&wall, "wall.png")).pixel(24, 24), RED);
}
