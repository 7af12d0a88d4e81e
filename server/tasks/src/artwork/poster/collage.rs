//! Draws a collage: every picture whole, in rows that fill the paper, in the order of placement.

use std::fs::File;

use anyhow::{Result, ensure};
use tilewall_base::{
    db::{BATCH, Db},
    progress::Progress,
};
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::{Order, Picture},
    crop::Area,
    grid::Rect,
    justified::{self, Cell},
    refusal::Refusal,
};
use tilewall_wall::{
    OpenWall,
    pictures::{browse, page::PageRequest},
};

use super::{
    Poster,
    placed::{self, PlacedPicture},
};
use crate::artwork::{Scene, credits};

pub(super) async fn write(
    poster: &Poster,
    wall: &OpenWall,
    scene: Scene,
    [file, credits_file]: [&File; 2],
    progress: &dyn Progress,
) -> Result<()> {
    let (width, height) = poster.pixels;
    let pictures = list(wall.db(), scene.region).await?;
    ensure!(!pictures.is_empty(), Refusal::EmptyWall);
    let images = Vec::from_iter(pictures.iter().map(|picture| Area::all(picture.image_size())));
    let ratios = Vec::from_iter(images.iter().map(|image| image.width / image.height));
    let cells = justified::fill_paper(&ratios, width.into(), height.into());
    let placed = pictures.iter().zip(images).zip(&cells).map(|((picture, image), cell)| {
        let Cell { x, y, width, height } = *cell;
        PlacedPicture::new(picture, image, Area { x, y, width, height })
    });
    let placed = Vec::from_iter(placed);

    let background = wall.settings().background;
    let mut bands = poster.bands(placed::band_rows(width), file, progress)?;
    while let Some(rows) = bands.next_rows() {
        let mut band = Raster::transparent(width, rows.len() as u32);
        for picture in &placed {
            picture.draw(wall, &mut band, &rows).await?;
        }
        if !poster.order.plain {
            band = band.flattened(background.0);
        }
        bands.write(&band).await?;
    }
    let row_lengths = cells.chunk_by(|left, next| left.x < next.x).map(<[Cell]>::len);
    credits::write_for_collage(wall, pictures, row_lengths, credits_file)
}

/// Returns the public pictures in `region`, oldest first. The wall may have grown since the print was
/// planned, and the takedown of a picture outside its region would not withdraw it.
async fn list(db: &Db, region: Rect) -> Result<Vec<Picture>> {
    let is_inside =
        |picture: &Picture| picture.rect().and_then(|it| it.intersection(region)).is_some();
    let (mut pictures, mut after) = (Vec::new(), None);
    loop {
        let request = PageRequest { after, limit: BATCH, until: None };
        let page = browse::by_placement(db, Order::Oldest, request).await?;
        pictures.extend(page.pictures.into_iter().filter(is_inside));
        after = page.next;
        if after.is_none() {
            return Ok(pictures);
        }
    }
}
