use reqwest::Method;
use serde_json::{Value, json};
use tilewall_base::db::sql;
use tilewall_pixels::Raster;
use tilewall_shared::api::PictureId;

use super::{
    BLUE, GREY, RED, WHITE, difference, flat, place_file,
    prints::{PRINTS, fetch, made},
    read,
};
use crate::{
    owner::{answer, as_admin, refusal, set, status},
    support::{Server, Wall, eventually, picture, pixels},
};

/// Uploads an image of one colour with a grey frame, which any crop would cut, and waits until it is placed.
async fn place_framed(
    server: &Server,
    colour: [u8; 4],
    (width, height): (u32, u32),
    author: &str,
) -> PictureId {
    let mut image = flat(GREY, width, height);
    image.paste(&flat(colour, width - 2, height - 2), 64, 64);
    let fields = [("width", "1"), ("height", "1"), ("crop_mode", "centre"), ("author", author)];
    place_file(server, &image, &fields).await.id
}

/// Returns the left, top, width and height of the wanted pixels.
fn bounds(image: &Raster, is_wanted: impl Fn([u8; 4]) -> bool) -> [u32; 4] {
    let all = (0..image.height()).flat_map(|y| (0..image.width()).map(move |x| (x, y)));
    let (columns, rows): (Vec<_>, Vec<_>) =
        all.filter(|&(x, y)| is_wanted(image.pixel(x, y))).unzip();
    let (left, right) = (*columns.iter().min().unwrap(), *columns.iter().max().unwrap());
    [left, rows[0], right + 1 - left, rows[rows.len() - 1] + 1 - rows[0]]
}

#[tokio::test]
async fn a_collage_shows_each_picture_whole_and_in_order_until_one_is_taken_down() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--keep-pixels", "1024"]).await;
    let first = place_framed(&server, RED, (12, 6), "Ann").await;
    let gone = server.place(&flat([0, 255, 0, 255], 1, 1), &[("author", "Gone")]).await.id;
    place_framed(&server, BLUE, (4, 6), "Bo").await;
    // This one has only tiles.
    server.place(&flat([255, 255, 0, 255], 3, 1), &[]).await;
    server.decide(&[gone], "remove").await;
    server.until_tiles(5).await;

    let order =
        json!({ "poster": { "collage": { "width": 80, "height": 63 }, "width": 800, "dpi": 300 } });
    let print = made(&server, order).await;
    let collage = pixels(&fetch(&server, format!("{print}/file")).await);
    assert_eq!((collage.width(), collage.height(), collage.pixel(0, 0)), (800, 630, WHITE));
    let of = |colour| bounds(&collage, |pixel| difference(pixel, colour) < 40);
    let (all, red, blue) = (bounds(&collage, |pixel| pixel != WHITE), of(RED), of(BLUE));
    let is_near = |one: u32, other: u32| one.abs_diff(other) <= 5;
    assert!(all[2] > 720 && all[3] > 570, "{all:?}");
    assert!(is_near(2 * all[0] + all[2], 800) && is_near(2 * all[1] + all[3], 630), "{all:?}");
    // The first picture has the first row to itself, with its frame, and the second starts the next.
    assert!(is_near(red[2], all[2] * 10 / 12) && is_near(red[3], red[2] * 4 / 10), "{red:?}");
    assert!(is_near(blue[0] - all[0], blue[2] / 2) && is_near(blue[3], blue[2] * 2), "{blue:?}");
    let yellow = of([255, 255, 0, 255]);
    assert_eq!((yellow[0] + yellow[2], yellow[1] + yellow[3]), (all[0] + all[2], all[1] + all[3]));

    let credits = String::from_utf8(fetch(&server, format!("{print}/credits")).await).unwrap();
    let lines = [
        "(1, 1) Picture 1 by Ann, CC BY 4.0",
        "(2, 1) Picture 3 by Bo, CC BY 4.0",
        "With no author named, CC BY 4.0: 1",
    ];
    assert_eq!(Vec::from_iter(credits.lines().skip(3)), lines);
    server.decide(&[first], "remove").await;
    assert_eq!(status(as_admin(&server, Method::GET, &format!("{print}/file"))).await, 410);
}

#[tokio::test]
async fn the_command_makes_a_collage_of_an_event_unless_it_is_told_otherwise() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    set(&server, json!({ "kind": "event", "review": "before" })).await;
    let id = server.upload(&picture(1, 4, 4), &[]).await.id;
    server.decide(&[id], "approve").await;
    let totals = async || {
        let totals: Value = answer(as_admin(&server, Method::GET, "/api/wall")).await;
        (totals["pictures"] == 1).then_some(())
    };
    eventually("the picture is placed", totals).await;
    for (flags, size) in [
        (&["--dpi", "10"][..], (234, 331)),
        (&["--dpi", "10", "--paper", "a4", "--landscape"], (117, 83)),
        (&["--dpi", "254", "--paper", "3x1.5"], (300, 150)),
        (&["--layout", "wall", "--width", "90"], (90, 90)),
        (&["--region", "0,0,2,1", "--width", "90"], (90, 45)),
        (&["--width", "1"], (1, 1)),
    ] {
        wall.run(&[&["poster", "wall.png"], flags].concat()).await;
        let poster = pixels(&read(&wall, "wall.png"));
        assert_eq!((poster.width(), poster.height()), size, "{flags:?}");
    }
    for (flags, cause) in [
        (["--layout", "wall", "--paper", "A2"], "only for a collage"),
        (["--layout", "collage", "--region", "0,0,1,1"], "shows every picture"),
        (["--layout", "collage", "--paper", "B5"], "A0 to A4"),
        (["--paper", "A0", "--dpi", "1200"], "the limit is 30000"),
    ] {
        let said = wall.fail(&[&["poster", "wall.png"][..], &flags].concat()).await;
        assert!(said.contains(cause), "{said}");
    }
    for (width, height) in [(0, 0), (1, 0), (101, 10), (1, u32::MAX)] {
        let order =
            json!({ "poster": { "collage": { "width": width, "height": height }, "dpi": 300 } });
        let (status, body) = refusal(as_admin(&server, Method::POST, PRINTS).json(&order)).await;
        assert_eq!((status, &*body.code), (422, "bad_collage"));
    }

    // The limit is checked against the wall's totals, which are stored with its chunks.
    server.kill().await;
    sql("UPDATE chunks SET pictures = 20001").run(wall.database().await.writer()).await.unwrap();
    assert!(wall.fail(&["poster", "wall.png"]).await.contains("The limit for a collage is 20"));
}
