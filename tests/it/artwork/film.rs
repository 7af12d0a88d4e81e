use std::io::Cursor;

use image::{AnimationDecoder, codecs::gif::GifDecoder};
use tilewall_pixels::Raster;

use super::{BLUE, GREY, RED, difference, flat, pin, read};
use crate::support::Wall;

pub fn frames(gif: &[u8]) -> Vec<Raster> {
    let frames = GifDecoder::new(Cursor::new(gif)).unwrap().into_frames();
    let images = frames.map(|frame| frame.unwrap().into_buffer());
    images.map(|image| Raster::from_rgba(image.width(), image.height(), image.into_raw())).collect()
}

/// How much of a frame has that colour.
fn share(frame: &Raster, colour: [u8; 4]) -> f64 {
    let pixels = Vec::from_iter(frame.rgba().as_chunks().0.iter().step_by(31));
    pixels.iter().filter(|it| difference(***it, colour) < 12).count() as f64 / pixels.len() as f64
}

#[tokio::test]
async fn a_film_is_paced_by_pictures_draws_back_and_shows_nothing_that_was_taken_down() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    server.place(&flat(RED, 2, 2), &[]).await;
    let gone = server.place(&flat(GREY, 2, 2), &[]).await.id;
    server.decide(&[gone], "remove").await;
    wall.advance_clock(90).await;
    pin(&wall, &flat(BLUE, 4, 4), "36,26").await;

    wall.run(&["timelapse", "wall.gif", "--seconds", "4"]).await;
    let frames = frames(&read(&wall, "wall.gif"));
    assert_eq!((frames.len(), frames[0].width(), frames[0].height()), (40, 720, 540));
    assert_eq!(frames.iter().position(|frame| share(frame, BLUE) > 0.0), Some(20));
    assert!(frames.iter().all(|frame| share(frame, RED) > 0.0 && share(frame, GREY) == 0.0));
    assert!(share(&frames[0], RED) > 10.0 * share(&frames[39], RED));
    assert!(difference(frames[39].pixel(700, 520), BLUE) < 12);
    // The camera rests for most of the time, which is what keeps a GIF of photographs small.
    assert!(frames.windows(2).filter(|pair| pair[0] != pair[1]).count() <= 12);
}

#[tokio::test]
async fn an_mp4_is_made_by_ffmpeg_and_without_that_the_message_says_so() {
    let mut wall = Wall::new().await;
    pin(&wall, &flat(RED, 1, 3), "0,0").await;
    wall.env.push(("PATH".into(), wall.path("no programs").display().to_string()));
    assert!(wall.fail(&["timelapse", "wall.mp4"]).await.contains("needs ffmpeg"));

    wall.env = vec![("PATH".into(), std::env::var("PATH").unwrap())];
    wall.run(&["timelapse", "wall.mp4", "--seconds", "1"]).await;
    let file = read(&wall, "wall.mp4");
    let find = |name: &[u8]| file.windows(4).position(|bytes| bytes == name);
    assert!(find(b"moov").unwrap() < find(b"mdat").unwrap(), "the index is at the start");
    assert_eq!(find(b"elst"), None, "there is no edit list");
    let mut decode = std::process::Command::new("ffmpeg");
    decode.arg("-i").arg(wall.path("wall.mp4"));
    decode.args(["-vf", "crop=2:2", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]);
    let middles = decode.output().unwrap().stdout;
    assert_eq!(middles.len() / 16, 29 + 60);
    assert!(middles.as_chunks().0.iter().all(|pixel| difference(*pixel, RED) < 8), "{middles:?}");
}
