//! Every kind of file comes out right.

use std::{env, fs};

use tilewall_pixels::Raster;

use super::{FIXTURES, fixture, kept};
use crate::support::{Wall, pixels};

const WHITE: [u8; 3] = [255; 3];

/// Over all pixels and colours, on white.
fn mean_error(tile: &Raster, expected: &Raster) -> f64 {
    let (tile, expected) = (tile.flattened(WHITE), expected.flattened(WHITE));
    assert_eq!(tile.size(), expected.size());
    let errors = tile.rgba().iter().zip(expected.rgba()).map(|(a, b)| f64::from(a.abs_diff(*b)));
    errors.sum::<f64>() / f64::from(tile.width() * tile.height() * 3)
}

/// The right tile for a fixture, as their README describes it.
fn chart(name: &str) -> Raster {
    let mut quarters =
        [[200, 40, 40, 255], [40, 160, 70, 255], [40, 70, 200, 255], [230, 200, 60, 255]];
    if name.contains("grey") {
        quarters = [88, 114, 76, 193].map(|luma| [luma, luma, luma, 255]);
    }
    if name.contains("alpha") {
        quarters[3] = [0; 4];
    }
    Raster::from_rgba(2, 2, quarters.concat()).magnified(32)
}

#[tokio::test]
async fn every_kind_of_file_gives_the_same_tile_and_no_metadata() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let names = fs::read_dir(FIXTURES)
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    for name in names.filter(|name| name != "README.md") {
        let png = kept(&server, fixture(&name), &[("crop_mode", "centre")]).await;
        let error = mean_error(&pixels(&png), &chart(&name));
        assert!(error < 4.0, "{name} is off by {error}");
        assert!(!png.windows(7).any(|bytes| bytes == b"PRIVATE"), "{name} leaks");
    }
}

/// The variable lists folders as `PATH` does. Each has `in/NAME`, `expected/NAME.png`, and a
/// `manifest.tsv` whose rows start with the name and end with the tolerance.
#[tokio::test]
#[ignore = "needs TILEWALL_TEST_PICTURES"]
async fn outside_pictures_are_within_their_tolerances() {
    let folders = env::var_os("TILEWALL_TEST_PICTURES").expect("TILEWALL_TEST_PICTURES is set");
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    for folder in env::split_paths(&folders) {
        let manifest = fs::read_to_string(folder.join("manifest.tsv")).unwrap();
        assert!(manifest.lines().count() > 1);
        for row in manifest.lines().skip(1) {
            let (name, tolerance) =
                (row.split_once('\t').unwrap().0, row.rsplit_once('\t').unwrap().1);
            let tile =
                pixels(&kept(&server, fs::read(folder.join("in").join(name)).unwrap(), &[]).await);
            let expected = pixels(&fs::read(folder.join(format!("expected/{name}.png"))).unwrap());
            let error = mean_error(&tile, &expected);
            assert!(error < tolerance.parse().unwrap(), "{name} is off by {error}");
        }
    }
}

#[tokio::test]
async fn a_drawing_shows_what_it_embeds_and_loads_nothing_else() {
    use base64::prelude::*;
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let draw = async |address: &str| {
        let image = format!(r#"<image href="{address}" width="6" height="4"/>"#);
        let svg =
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 6 4">{image}</svg>"#);
        pixels(&kept(&server, svg.into(), &[("crop_mode", "centre")]).await)
    };
    let embedded =
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(fixture("palette.png")));
    assert!(mean_error(&draw(&embedded).await, &chart("")) < 4.0);

    let (file, listener) =
        (wall.path("chart.png"), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    fs::write(&file, fixture("palette.png")).unwrap();
    let url = format!("http://{}/chart.png", listener.local_addr().unwrap());
    for address in [file.to_str().unwrap(), "chart.png", &url] {
        assert_eq!(draw(address).await, Raster::transparent(64, 64), "{address}");
    }
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}
