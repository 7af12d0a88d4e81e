//! Walls on which every picture has the same square footprint.

use std::fs;

use serde_json::{Value, json};
use tilewall_shared::{
    api::{Picture, Uploaded},
    grid::Size,
};

use super::{CHANGE_SETTINGS, configure, event};
use crate::{
    full::photo,
    moderation::{User, refusal},
    support::{Wall, picture},
};

#[tokio::test]
async fn the_cell_overrides_every_size_and_the_full_picture_stays_whole() {
    let wall = Wall::new().await;
    let server = event(&wall, json!({ "access": "public", "max_side": 1 })).await;
    let send = async |file: Vec<u8>, fields: &[(&str, &str)]| {
        let request = server
            .form(file, fields)
            .header("idempotency-key", format!("{:032x}", rand::random::<u64>()));
        let sent: Uploaded = request.send().await.unwrap().json().await.unwrap();
        let picture = server.picture(sent.id).await;
        assert_eq!(picture.size(), Size::new(4, 4));
        picture.full.map(|full| (full.size(), full.window)).unwrap()
    };
    let wide = [("width", "3"), ("height", "1"), ("crop", "0,0,1,0.5")];
    assert_eq!(send(photo(1, 600, 400), &wide).await, ((600, 200), [200, 0, 200, 200]));
    // On another wall, a drawing gets margins rather than being cut.
    let drawing = picture(1, 3, 1).crop(-4, -4, 200, 72).to_png();
    assert_eq!(send(drawing, &[]).await, ((200, 72), [64, 0, 72, 72]));
    configure(&server, json!({ "cell_fit": "fit" })).await;
    assert_eq!(send(photo(2, 600, 400), &[]).await, ((600, 400), [0, -100, 600, 600]));
}

#[tokio::test]
async fn a_shape_with_a_pin_fills_to_its_last_cell_across_placement_blocks() {
    let wall = Wall::new().await;
    let server = event(&wall, json!({ "access": "public", "cell": 2 })).await;
    let admin = User::admin(&server);
    let refused = admin.call(CHANGE_SETTINGS, json!({ "shape": "107x6" })).await;
    assert!(refusal(refused, 422).await.contains("multiples of 2"));
    configure(&server, json!({ "shape": "106x6" })).await;

    for (name, seed) in [("logo.png", 1), ("photo.png", 2)] {
        fs::write(wall.path(name), picture(seed, 2, 1).to_png()).unwrap();
    }
    let pin = |at| ["import", "logo.png", "--size", "4x2", "--at", at];
    assert!(wall.fail(&pin("51,2")).await.contains("multiples of 2"));
    wall.run(&pin("98,2")).await;
    wall.run(&["import", "photo.png", "--size", "3x1"]).await;
    let sizes = server.json::<Vec<Picture>>("/api/pictures?order=oldest").await;
    assert_eq!(Vec::from_iter(sizes.iter().map(Picture::size)), [Size::new(4, 2), Size::new(2, 2)]);
    wall.run(&["demo", "--tiles", "622"]).await;
    server.until_tiles(106 * 6).await;
    assert_eq!(server.json::<Value>("/api/site").await["uploads"], "full");
}
