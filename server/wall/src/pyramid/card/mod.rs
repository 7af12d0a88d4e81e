//! Link cards: the 1200×630 images that other sites show for a link. A card has pictures on the
//! left (the stage), and the wall's logo and some words on the right (the panel).

mod lettering;
mod overview;
mod panel;
mod stage;

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
};

use anyhow::Result;
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::{Picture, PictureId, Wall},
    colour::Colour,
    grid::{BLOCK_TILES, ChunkId, MAX_LEVEL},
    refusal::Refusal,
};

use self::{overview::Overview, stage::Vacancy};
use super::{
    images::{EncodedImage, ImageCache, ImageKey, LARGE_RENDER_PERMITS},
    renditions::SourceImage,
};
use crate::{pictures::browse, state::live_settings::SettingsVersion};

pub const WIDTH: u32 = 1200;
pub const HEIGHT: u32 = 630;
/// The chunk that contains any wall, so that every change invalidates it.
const WHOLE_WALL: ChunkId = ChunkId { level: MAX_LEVEL, col: 0, row: 0 };
/// The most tiles that are read for the wall's card, which is as many as the largest picture has.
const MAX_READ_TILES: u64 = (BLOCK_TILES * BLOCK_TILES) as u64;

/// What a card says. Each text is a list of wordings, of which the first that the server's fonts
/// can draw is used. If there is none, the text is left out.
#[derive(Hash)]
pub struct CardWords {
    pub headline: Vec<String>,
    pub detail: Vec<String>,
    pub invitation: Vec<String>,
}

#[derive(Hash)]
enum Subject {
    Picture(PictureId),
    Wall,
    Pending,
}

/// The data from which a stage is drawn. Turning it into pixels needs no further I/O.
enum StageSource {
    Picture(SourceImage),
    Overview(Overview),
    Grid(Vec<SourceImage>, Option<Vacancy>),
}

impl ImageCache {
    /// Returns the card of a picture, which the caller must have checked to be public.
    pub async fn picture_card(&self, picture: &Picture, words: CardWords) -> Result<EncodedImage> {
        let corner = picture.rect().ok_or(Refusal::NoSuchPicture)?.origin();
        let read =
            async { Ok(StageSource::Picture(self.read_source(picture, stage::PICTURE.0).await?)) };
        self.card(Subject::Picture(picture.id), Some(corner.chunk(0)), words, read).await
    }

    /// Returns the wall's own card. A wall that is composed as one work, by a shape or a cover, is
    /// shown whole once it is half full. Any other would be a blank or a grey blur, so its card
    /// shows the newest pictures.
    pub async fn wall_card(&self, wall: Wall, words: CardWords) -> Result<EncodedImage> {
        let vacancy = (!words.invitation.is_empty()).then_some(Vacancy::Inviting);
        let read = async {
            let now = self.wall.live_settings.current();
            let frame = now.settings.full_size(wall);
            let is_one_work = now.cover.is_some() || now.settings.shape.is_some();
            if is_one_work && 2 * wall.tiles >= frame.tiles().max(1) {
                let overview = Overview::read(&self.wall, wall.extent(), frame).await?;
                return Ok(StageSource::Overview(overview));
            }
            Ok(StageSource::Grid(self.read_newest(vacancy).await?, vacancy))
        };
        self.card(Subject::Wall, Some(WHOLE_WALL), words, read).await
    }

    /// Returns the one card for all pictures that are not on the wall yet.
    pub async fn pending_card(&self, words: CardWords) -> Result<EncodedImage> {
        let read = async { Ok(StageSource::Grid(Vec::new(), Some(Vacancy::Waiting))) };
        self.card(Subject::Pending, None, words, read).await
    }

    async fn card(
        &self,
        subject: Subject,
        chunk: Option<ChunkId>,
        words: CardWords,
        read: impl Future<Output = Result<StageSource>> + Send,
    ) -> Result<EncodedImage> {
        let now = self.wall.live_settings.current();
        let hasher = BuildHasherDefault::<DefaultHasher>::new();
        let key = ImageKey::Card(chunk, hasher.hash_one((subject, &words, now.number)));
        let render = async {
            let source = read.await?;
            self.draw(move || draw(source, &words, now)).await
        };
        self.image(key, LARGE_RENDER_PERMITS, render).await
    }

    /// Reads as many of the newest pictures as fill a grid.
    async fn read_newest(&self, vacancy: Option<Vacancy>) -> Result<Vec<SourceImage>> {
        let mut pictures = browse::newest(self.wall.db(), stage::MAX_CELLS).await?;
        let mut tiles_left = MAX_READ_TILES;
        pictures.retain(|picture| {
            let tiles = if picture.full.is_some() { 0 } else { picture.size().tiles() };
            tiles_left.checked_sub(tiles).inspect(|left| tiles_left = *left).is_some()
        });
        let grid = stage::Grid::new(pictures.len(), vacancy);
        let mut sources = Vec::new();
        for picture in pictures.iter().take(grid.picture_cells()) {
            // The cell shows the middle square, so the short side must fill it.
            let (width, height) = picture.image_size();
            let side = grid.cell_side() * width.max(height) / width.min(height);
            sources.push(self.read_source(picture, side.min(4 * grid.cell_side())).await?);
        }
        Ok(sources)
    }
}

fn draw(source: StageSource, words: &CardWords, now: Arc<SettingsVersion>) -> Result<EncodedImage> {
    let background = now.settings.background;
    let stage = match source {
        StageSource::Picture(image) => stage::framed(&image.decode()?, background),
        StageSource::Overview(overview) => stage::framed(&overview.draw(&now)?, background),
        StageSource::Grid(images, vacancy) => stage::grid(images, vacancy, &now.settings)?,
    };
    let mut card = Raster::transparent(WIDTH, HEIGHT);
    card.paste(&stage, 0, 0);
    card.paste(&panel::draw(WIDTH - stage.width(), words, &now)?, stage.width().into(), 0);
    Ok(EncodedImage::new(card.to_jpeg(Colour::WHITE.0)))
}
