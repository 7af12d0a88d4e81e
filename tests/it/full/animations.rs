//! Animations stay animated, within their limits.

use std::io::Cursor;

use image::{AnimationDecoder, codecs::webp::WebPDecoder};
use tilewall_pixels::Raster;
use tilewall_shared::api::PictureId;

use super::{KEEP, error, fetch, fetch_pixels, gif, plain, scene, send};
use crate::{
    support::{Server, Wall},
    upload::fixture,
};

/// Returns each frame of the stored animation, and how many milliseconds it is shown.
async fn frames(server: &Server, id: PictureId) -> Vec<(Raster, u32)> {
    let (media_type, bytes) = fetch(server, id, "image").await;
    assert_eq!(media_type, "image/webp");
    let decode = |frame: image::ImageResult<image::Frame>| {
        let frame = frame.unwrap();
        let (delay, image) = (frame.delay().numer_denom_ms().0, frame.into_buffer());
        (Raster::from_rgba(image.width(), image.height(), image.into_raw()), delay)
    };
    WebPDecoder::new(Cursor::new(bytes)).unwrap().into_frames().map(decode).collect()
}

fn moving_square(index: u32) -> Raster {
    let mut frame = plain([255; 4], 32, 32);
    frame.paste(&plain([200, 40, 40, 255], 8, 8), (index % 24).into(), 12);
    frame
}

#[tokio::test]
async fn a_gif_a_png_and_a_webp_stay_animated_at_the_size_of_their_tiles_or_up_to_keep_pixels() {
    let wall = Wall::new().await;
    for (flags, size) in [(&[][..], (96, 64)), (&KEEP, (192, 128))] {
        let server = wall.serve(flags).await;
        for name in ["animated.gif", "animated.png", "animated.webp"] {
            let picture = send(&server, fixture(name), &[]).await;
            assert_eq!(picture.full.map(|full| (full.size(), full.animated)), Some((size, true)));
            let frames = frames(&server, picture.id).await;
            assert_eq!(frames.len(), 2, "{name}");
            assert!(
                error(&frames[1].0, &plain([0, 255, 255, 255], size.0, size.1)) < 4.0,
                "{name}"
            );
            assert!(
                error(&fetch_pixels(&server, picture.id, "image?side=500").await, &frames[0].0)
                    < 4.0
            );
        }
    }
}

#[tokio::test]
async fn an_animation_is_cut_at_15_seconds_or_300_frames() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    for (count, delay, kept) in [(320, 20, (300, 6000)), (10, 2000, (8, 15_000)), (3, 0, (3, 300))]
    {
        let id = send(&server, gif((0..count).map(moving_square), delay), &[]).await.id;
        let frames = frames(&server, id).await;
        assert_eq!((frames.len(), frames.iter().map(|(_, delay)| delay).sum()), kept);
    }
}

#[tokio::test]
async fn the_tile_is_never_a_blank_first_frame_even_with_animations_off() {
    let wall = Wall::new().await;
    let file = gif([plain([0, 0, 0, 255], 64, 64), scene(1, 64, 64), scene(2, 64, 64)], 100);
    for animations in [true, false] {
        let server = wall.serve(&[&format!("--animations={animations}")]).await;
        let picture = send(&server, file.clone(), &[]).await;
        assert_eq!(picture.full.is_some(), animations);
        assert!(
            error(&fetch_pixels(&server, picture.id, "image.png").await, &scene(1, 64, 64)) < 6.0
        );
    }
}

#[tokio::test]
async fn a_crop_and_a_turn_apply_to_every_frame() {
    let wall = Wall::new().await;
    let server = wall.serve(&KEEP).await;
    let frame = |colour| {
        let mut frame = plain([255, 0, 255, 255], 200, 100);
        frame.paste(&plain(colour, 100, 100), 0, 0);
        frame
    };
    let colours = [[200, 40, 40, 255], [40, 160, 70, 255]];
    let id = send(&server, gif(colours.map(frame), 50), &[("rotate", "90"), ("crop", "0,0,1,0.5")])
        .await
        .id;
    assert_eq!(frames(&server, id).await, colours.map(|colour| (plain(colour, 100, 100), 50)));
}

#[tokio::test]
async fn the_strip_of_frames_includes_a_frame_that_shows_only_once() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let frame = |index| if index == 137 { scene(1, 32, 32) } else { moving_square(index) };
    let id = send(&server, gif((0..200).map(frame), 20), &[]).await.id;
    let strip = fetch_pixels(&server, id, "frames").await;
    assert_eq!(strip.view().size, (8 * 32, 32));
    assert!(
        (0..8).any(|index| error(&strip.crop(32 * index, 0, 32, 32), &scene(1, 32, 32)) < 12.0)
    );
}

#[tokio::test]
async fn an_animation_with_too_many_pixels_in_its_frames_is_refused_unread() {
    let wall = Wall::new().await;
    let mut file = gif((0..50).map(|index| plain([index, 0, 0, 255], 1, 1)), 50);
    // The canvas becomes 4000×4000.
    file[6..10].copy_from_slice(&[0xa0, 0x0f, 0xa0, 0x0f]);
    let response = wall.serve(&[]).await.form(file, &[]).send().await.unwrap();
    assert_eq!(response.status(), 413);
    assert!(response.text().await.unwrap().contains("640 megapixels"));
}
