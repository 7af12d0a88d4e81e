//! Full pictures and animations: what is kept, how it is served, and its life in the store.

mod animations;
mod cropping;
pub mod life;
mod renditions;
mod review;

use image::{
    Delay, Frame, RgbaImage,
    codecs::gif::{GifEncoder, Repeat},
};
use rand::{RngExt, SeedableRng, rngs::SmallRng};
use tilewall_pixels::Raster;
use tilewall_shared::api::{Picture, PictureId, Uploaded};

use crate::support::Server;

const KEEP: [&str; 2] = ["--keep-pixels", "4096"];

/// An image like a photograph, which no other seed gives: smooth colours with grain.
pub fn scene(seed: u64, width: u32, height: u32) -> Raster {
    let mut rng = SmallRng::seed_from_u64(seed);
    let colours = (0..48).flat_map(|_| {
        [rng.random_range(20..200), rng.random_range(20..200), rng.random_range(20..200), 255]
    });
    let mut rgba =
        Raster::from_rgba(8, 6, colours.collect()).resized((width, height)).rgba().to_vec();
    for (index, pixel) in (0_u32..).zip(rgba.as_chunks_mut::<4>().0) {
        pixel[1] = pixel[1].saturating_add((index.wrapping_mul(2_654_435_761) >> 27) as u8);
    }
    Raster::from_rgba(width, height, rgba)
}

pub fn photo(seed: u64, width: u32, height: u32) -> Vec<u8> {
    scene(seed, width, height).to_jpeg([0; 3])
}

fn plain(colour: [u8; 4], width: u32, height: u32) -> Raster {
    Raster::from_rgba(width, height, colour.repeat((width * height) as usize))
}

pub fn gif(frames: impl IntoIterator<Item = Raster>, delay_ms: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = GifEncoder::new(&mut file);
    encoder.set_repeat(Repeat::Infinite).unwrap();
    for frame in frames {
        let image = RgbaImage::from_raw(frame.width(), frame.height(), frame.rgba().to_vec());
        let delay = Delay::from_numer_denom_ms(delay_ms, 1);
        encoder.encode_frame(Frame::from_parts(image.unwrap(), 0, 0, delay)).unwrap();
    }
    drop(encoder);
    file
}

/// Uploads a file with the token, and returns the picture as an admin sees it.
async fn send(server: &Server, file: Vec<u8>, fields: &[(&str, &str)]) -> Picture {
    let response = server.form(file, fields).bearer_auth(&server.token).send().await.unwrap();
    assert_eq!(response.status(), 201, "{}", response.text().await.unwrap());
    server.picture(response.json::<Uploaded>().await.unwrap().id).await
}

async fn publish(server: &Server, file: Vec<u8>, fields: &[(&str, &str)]) -> Picture {
    let id = send(server, file, fields).await.id;
    server.decide(&[id], "approve").await;
    server.until_placed(id).await
}

/// Fetches `/api/pictures/{id}/{rest}` as an admin. Returns its media type and its bytes.
async fn fetch(server: &Server, id: PictureId, rest: &str) -> (String, Vec<u8>) {
    let request = server.get(&format!("/api/pictures/{id}/{rest}")).bearer_auth(&server.token);
    let response = request.send().await.unwrap().error_for_status().unwrap();
    let media_type = response.headers()["content-type"].to_str().unwrap().into();
    (media_type, response.bytes().await.unwrap().into())
}

async fn fetch_pixels(server: &Server, id: PictureId, rest: &str) -> Raster {
    crate::support::pixels(&fetch(server, id, rest).await.1)
}

/// The mean difference between two images of one size, over all channels.
fn error(one: &Raster, other: &Raster) -> f64 {
    assert_eq!(one.view().size, other.view().size);
    let errors = one.rgba().iter().zip(other.rgba()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    errors.sum::<f64>() / one.rgba().len() as f64
}
