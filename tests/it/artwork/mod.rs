//! The wall as one work.

mod collage;
mod cover;
mod film;
mod history;
mod landmarks;
mod pins;
mod poster;
mod prints;
mod shape;

use reqwest::{
    Method,
    multipart::{Form, Part},
};
use tilewall_pixels::Raster;
use tilewall_shared::api::{Picture, Uploaded};

use crate::{
    owner::{answer, as_admin, status},
    support::{Server, Wall},
};

const RED: [u8; 4] = [200, 30, 40, 255];
const BLUE: [u8; 4] = [30, 60, 200, 255];
const GREY: [u8; 4] = [128, 128, 128, 255];
const WHITE: [u8; 4] = [255; 4];

/// So many tiles of one colour.
fn flat(colour: [u8; 4], width: u32, height: u32) -> Raster {
    Raster::from_rgba(width, height, colour.repeat((width * height) as usize)).magnified(64)
}

fn difference(one: [u8; 4], other: [u8; 4]) -> u8 {
    (0..4).map(|channel| one[channel].abs_diff(other[channel])).max().unwrap()
}

/// Red on the left and blue on the right.
async fn set_cover(server: &Server) {
    let file = Raster::from_rgba(2, 1, [RED, BLUE].concat()).magnified(100).to_png();
    let form = Form::new().part("file", Part::bytes(file).file_name("cover"));
    assert_eq!(
        status(as_admin(server, Method::PUT, "/api/admin/cover").multipart(form)).await,
        204
    );
}

/// The arguments that pin those pixels there.
fn pinning(wall: &Wall, pixels: &Raster, at: &str) -> [String; 6] {
    let file = format!("pinned-{at}.png");
    std::fs::write(wall.path(&file), pixels.to_png()).unwrap();
    ["import", &file, "--size", &pixels.size().to_string(), "--at", at].map(String::from)
}

async fn pin(wall: &Wall, pixels: &Raster, at: &str) {
    wall.run(&pinning(wall, pixels, at).each_ref().map(String::as_str)).await;
}

/// Uploads an image that need not have the size of its tiles, and waits until it is placed.
async fn place_file(server: &Server, image: &Raster, fields: &[(&str, &str)]) -> Picture {
    let Uploaded { id, .. } = answer(server.form(image.to_png(), fields)).await;
    server.decide(&[id], "approve").await;
    server.until_placed(id).await
}

fn read(wall: &Wall, name: &str) -> Vec<u8> {
    std::fs::read(wall.path(name)).unwrap()
}
