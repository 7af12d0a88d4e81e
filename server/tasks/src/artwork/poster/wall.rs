//! Draws the wall as it is. The pyramid gives 64 pixels per tile, and on a larger poster the full
//! pictures are drawn over it.

use std::{
    collections::{BTreeSet, HashMap},
    fs::File,
};

use anyhow::Result;
use tilewall_base::{
    db::{BATCH, Db},
    progress::Progress,
};
use tilewall_shared::{
    api::Picture,
    colour::Colour,
    crop::{Area, Pixels},
    grid::{ChunkId, Rect, TILE_PX, TilePos},
    history::{FINEST_MAP_LEVEL, HistoryMap, Moment},
    status::Status,
};
use tilewall_wall::{
    OpenWall, landmarks,
    pictures::{self, scans},
    pyramid::history,
};

use super::{
    Poster,
    placed::{self, PlacedPicture},
};
use crate::artwork::{
    Scene, cover_for,
    view::{self, AreaRenderer},
};

/// The height of the bands of a poster that is drawn from the pyramid alone.
const PYRAMID_BAND_ROWS: u32 = 64;
/// The level of the chunks, of 64×64 tiles, in which a region's pictures are listed.
const LISTED_LEVEL: u8 = 3;

pub(super) async fn write(
    poster: &Poster,
    wall: &OpenWall,
    scene: Scene,
    file: &File,
    progress: &dyn Progress,
) -> Result<()> {
    let (live, pixels, plain) = (wall.live_settings.current(), poster.pixels, poster.order.plain);
    let area = Area::from(scene.region);
    let cover = match cover_for(&live, scene, area)?.filter(|_| !plain) {
        Some(cover) => Some((cover, PlacedTiles::read(wall.db(), scene.region, progress).await?)),
        None => None,
    };
    let landmark_areas = landmarks::places(wall.db()).await?;
    // A white background without a cover stays transparent, since the paper supplies the white.
    let background = live.settings.background;
    let is_opaque = !plain && (live.cover.is_some() || background != Colour::WHITE);
    let full_pictures = full_pictures(wall.db(), scene.region, pixels).await?;
    let band_rows =
        if full_pictures.is_empty() { PYRAMID_BAND_ROWS } else { placed::band_rows(pixels.0) };

    let mut view = AreaRenderer::new(wall, scene.summary.extent());
    let mut bands = poster.bands(band_rows, file, progress)?;
    while let Some(rows) = bands.next_rows() {
        let shown = view::band(area, pixels, &rows);
        let mut band = view.draw(area, pixels, rows.clone()).await?;
        for picture in &full_pictures {
            picture.draw(wall, &mut band, &rows).await?;
        }
        if let Some(((cover, blend), placed)) = &cover {
            band = cover.blend_over(&band, shown, scene.frame, *blend, &landmark_areas);
            band = band.masked(shown, |tile| placed.contains(tile));
        }
        if is_opaque {
            band = band.flattened(background.0);
        }
        bands.write(&band).await?;
    }
    Ok(())
}

/// Returns the full pictures that add detail to a poster of `region` that is `pixels` large.
async fn full_pictures(db: &Db, region: Rect, pixels: Pixels) -> Result<Vec<PlacedPicture>> {
    let area = Area::from(region);
    let (across, down) = (f64::from(pixels.0) / area.width, f64::from(pixels.1) / area.height);
    let place = |picture: &Picture| {
        let is_useful = picture.status == Status::Placed && picture.is_sharper_than_tiles();
        let tiles = picture.rect().filter(|it| is_useful && it.intersection(region).is_some())?;
        let tiles = Area::from(tiles);
        let place = Area { x: tiles.x - area.x, y: tiles.y - area.y, ..tiles }.scaled(across, down);
        Some(PlacedPicture::new(picture, picture.full?.window(), place))
    };
    let mut placed = Vec::new();
    if across <= f64::from(TILE_PX) {
        return Ok(placed);
    }
    let (mut snapshot, mut ids) = (db.snapshot().await?, BTreeSet::new());
    for chunk in region.chunks(LISTED_LEVEL) {
        ids.extend(scans::overlapping(&mut snapshot, chunk).await?.into_iter().map(|(id, ..)| id));
    }
    drop(snapshot);
    for ids in Vec::from_iter(ids).chunks(BATCH) {
        let records = pictures::get_many(db, ids).await?;
        placed.extend(records.iter().filter_map(|record| place(&record.picture)));
    }
    Ok(placed)
}

/// The set of tiles that show a picture. Only these tiles are tinted with the cover.
struct PlacedTiles(HashMap<ChunkId, Vec<bool>>);

impl PlacedTiles {
    async fn read(db: &Db, region: Rect, progress: &dyn Progress) -> Result<Self> {
        progress.stage("Listing", region.chunks(FINEST_MAP_LEVEL).count() as u64);
        let mut maps = HashMap::new();
        for chunk in region.chunks(FINEST_MAP_LEVEL) {
            let HistoryMap(cells) = history::map(db, chunk, |_| true).await?;
            maps.insert(chunk, cells.into_iter().map(|moment| moment != Moment::NEVER).collect());
            progress.advance(1);
        }
        Ok(Self(maps))
    }

    fn contains(&self, tile: TilePos) -> bool {
        let chunk = tile.chunk(FINEST_MAP_LEVEL);
        self.0.get(&chunk).is_some_and(|cells| cells[HistoryMap::cell_index(chunk, tile)])
    }
}
