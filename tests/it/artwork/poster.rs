use serde_json::json;
use tilewall_pixels::Raster;
use tilewall_shared::{api::Picture, crop::Area};

use super::{BLUE, RED, difference, flat, pin, place_file, read};
use crate::{
    owner::set,
    support::{Wall, picture, pixels},
};

#[tokio::test]
async fn a_poster_is_exact_at_full_size_and_seamless_at_any_other() {
    let wall = Wall::new().await;
    let (mut large, small) = (picture(1, 11, 10), picture(2, 1, 1));
    large.paste(&Raster::from_rgba(9, 9, [9, 99, 199, 77].repeat(81)), 3, 5);
    pin(&wall, &large, "0,0").await;
    pin(&wall, &small, "12,3").await;
    let mut whole = large.crop(0, 0, 13 * 64, 640);
    whole.paste(&small, 12 * 64, 3 * 64);
    let poster = async |flags: &[&str]| {
        wall.run(&[&["poster", "wall.png"], flags].concat()).await;
        pixels(&read(&wall, "wall.png"))
    };
    assert_eq!(poster(&[]).await, whole);
    // 300 dpi are 11,811 pixels to a metre.
    let density = [b"pHYs".as_slice(), &11_811_u32.to_be_bytes(), &11_811_u32.to_be_bytes(), &[1]];
    assert!(read(&wall, "wall.png").windows(13).any(|bytes| bytes == density.concat()));
    assert!(read(&wall, "wall.png")[..100].windows(4).any(|bytes| bytes == b"sRGB"));
    assert_eq!(poster(&["--region", "7,2,6,7"]).await, whole.crop(448, 128, 384, 448));
    assert_eq!(poster(&["--width", "208"]).await, whole.halved().halved());
    assert_eq!(poster(&["--width", "1"]).await.height(), 1);
    for (width, height) in [(650, 500), (1300, 1000)] {
        let banded = poster(&["--width", &width.to_string()]).await.flattened([255; 3]);
        let at_once =
            whole.resampled(Area::all((832, 640)), (width, height), false).flattened([255; 3]);
        let both = banded.rgba().as_chunks().0.iter().zip(at_once.rgba().as_chunks().0);
        assert!(both.map(|(a, b)| difference(*a, *b)).max() <= Some(2));
    }
}

#[tokio::test]
async fn a_poster_has_the_detail_of_full_pictures_in_their_footprints() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    set(&server, json!({ "keep_pixels": 1024 })).await;
    // Tiles would blur these lines, which are one pixel wide, into one colour.
    let lines = Raster::from_rgba(1024, 512, [RED, BLUE].concat().repeat(512 * 512));
    let fields = |mode| [("width", "1"), ("height", "1"), ("crop_mode", mode)];
    let cropped = place_file(&server, &lines, &fields("centre")).await;
    let fitted = place_file(&server, &lines.crop(1, 0, 512, 256), &fields("fit")).await;
    let gone = place_file(&server, &flat(RED, 8, 8), &fields("centre")).await;
    let tiles_only = server.place(&flat(BLUE, 1, 1), &[]).await;
    server.decide(&[gone.id], "remove").await;
    server.kill().await;

    wall.run(&["poster", "wall.png"]).await;
    let poster = pixels(&read(&wall, "wall.png"));
    assert_eq!((poster.width(), poster.height()), (1024, 1024));
    let corner = |picture: &Picture| [picture.x, picture.y].map(|it| it.unwrap() * 512);
    let part =
        |picture| poster.crop(corner(picture)[0].into(), corner(picture)[1].into(), 512, 512);
    assert_eq!(part(&cropped), lines.crop(256, 0, 512, 512));
    assert_eq!(part(&fitted), lines.crop(1, 0, 512, 256).crop(0, -128, 512, 512));
    assert_eq!((part(&gone).pixel(256, 256), part(&tiles_only).pixel(256, 256)), ([0; 4], BLUE));
}

#[tokio::test]
async fn a_full_picture_that_crosses_the_edges_of_bands_and_of_the_region_has_no_seam() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--keep-pixels", "1024"]).await;
    let image = picture(1, 5, 5).crop(0, 0, 300, 300);
    place_file(&server, &image, &[("width", "2"), ("height", "2")]).await;
    let kept = server.pixels("/api/pictures/1/image").await;
    server.kill().await;

    // A band of this poster has 4,000 rows.
    wall.run(&["poster", "wall.png", "--region", "1,0,1,2", "--width", "2097"]).await;
    let poster = pixels(&read(&wall, "wall.png"));
    let right_half = Area { x: 150.0, y: 0.0, width: 150.0, height: 300.0 };
    let at_once = kept.resampled(right_half, (2097, 4194), true);
    let [banded, at_once] = [poster, at_once].map(|it| it.crop(0, 3950, 2097, 100));
    let both = banded.rgba().as_chunks().0.iter().zip(at_once.rgba().as_chunks().0);
    assert!(both.map(|(a, b)| difference(*a, *b)).max() <= Some(2));
}

#[tokio::test]
async fn the_credits_name_those_in_the_poster_and_nobody_who_was_taken_down() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    set(&server, json!({ "background": "#102030" })).await;
    let text = [("caption", "Two\nlines"), ("author", "李雷"), ("link", "https://art.test/")];
    server.place(&picture(1, 1, 1), &text).await;
    let gone = server.place(&picture(2, 1, 1), &[("author", "Gone")]).await;
    server.place(&picture(3, 1, 1), &[("caption", "Nameless")]).await;
    pin(&wall, &picture(4, 1, 1), "7,7").await;
    server.decide(&[gone.id], "remove").await;
    server.kill().await;

    wall.run(&["poster", "wall.png", "--region", "0,0,4,4", "--width", "64"]).await;
    let poster = pixels(&read(&wall, "wall.png"));
    assert_eq!(poster.pixel(gone.x.unwrap() * 16 + 8, gone.y.unwrap() * 16 + 8), [16, 32, 48, 255]);
    let credits = String::from_utf8(read(&wall, "wall.png.credits.txt")).unwrap();
    let lines = [
        "(0, 0) “Two lines” by 李雷, CC BY 4.0, https://art.test/",
        "With no author named, CC BY 4.0: 1",
    ];
    assert_eq!(Vec::from_iter(credits.lines().skip(3)), lines);
}

#[tokio::test]
async fn what_cannot_be_made_is_refused_and_leaves_an_older_file_alone() {
    let wall = Wall::new().await;
    pin(&wall, &picture(1, 1, 1), "499,999").await;
    std::fs::write(wall.path("wall.png"), "older").unwrap();
    for (arguments, cause) in [
        (
            &["poster", "wall.png"][..],
            "32000×64000 pixels, and the limit is 30000 a side. A width of 15000",
        ),
        (&["poster", "wall.png", "--region", "499,999,2,1"], "500×1000"),
        (&["poster", "wall.png", "--width", "0"], "from 1 to"),
        (&["poster", "wall.jpg"], ".png"),
        (&["poster", "nowhere/wall.png", "--width", "9"], "cannot write nowhere/wall.png"),
        (&["timelapse", "wall.avi"], ".gif or .mp4"),
    ] {
        let said = wall.fail(arguments).await;
        assert!(said.contains(cause), "{said}");
    }
    assert_eq!(read(&wall, "wall.png"), b"older");
}
