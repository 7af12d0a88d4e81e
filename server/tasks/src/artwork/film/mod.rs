//! Renders a timelapse of the wall's growth. Each frame is the current wall, with the pictures that
//! were placed later masked out.

mod arrivals;
mod ffmpeg;
mod storyboard;

use std::{
    fs::File,
    io::{BufWriter, Write},
};

use anyhow::{Result, ensure};
use tilewall_base::progress::Progress;
use tilewall_pixels::{GifStream, Raster};
use tilewall_shared::{
    api::moderation::{FilmFormat, FilmOrder},
    crop::{Area, Pixels},
    grid::{Rect, Size},
    refusal::Refusal,
};
use tilewall_wall::{OpenWall, landmarks, state::live_settings::SettingsVersion};

use self::{arrivals::Arrivals, ffmpeg::Ffmpeg};
use super::{Scene, view::AreaRenderer};

const MAX_SECONDS: u32 = 120;
/// How long the final frame is held.
const HOLD_SECONDS: u32 = 2;

/// Returns the formats that this machine can make, best first.
pub async fn film_formats() -> Vec<FilmFormat> {
    let mp4 = ffmpeg::ensure_installed().await.is_ok().then_some(FilmFormat::Mp4);
    mp4.into_iter().chain([FilmFormat::Gif]).collect()
}

pub struct Film {
    pub pixels: Pixels,
    order: FilmOrder,
    fps: u32,
}

impl Film {
    pub(crate) async fn plan(order: FilmOrder, frame: Size) -> Result<Self> {
        let out_of_range = Refusal::BadNumber { least: 1, most: MAX_SECONDS.into() };
        ensure!((1..=MAX_SECONDS).contains(&order.seconds), out_of_range.about("seconds"));
        let (largest, fps) = match order.format {
            FilmFormat::Gif => ((720, 540), 10),
            FilmFormat::Mp4 => ffmpeg::ensure_installed().await.map(|()| ((1920, 1080), 30))?,
        };
        Ok(Self { pixels: storyboard::screen(frame, largest), order, fps })
    }

    pub(super) async fn write(
        &self,
        wall: &OpenWall,
        scene: Scene,
        file: &File,
        progress: &dyn Progress,
    ) -> Result<()> {
        let (live, rate) = (wall.live_settings.current(), self.fps);
        let counts = storyboard::counts(scene.summary.pictures, self.order.seconds * rate);
        let arrivals = Arrivals::read(wall.db(), scene, &counts, progress).await?;
        let mut shots =
            storyboard::shots(&arrivals.bounds, scene.frame, self.pixels, rate as usize);
        if self.order.format == FilmFormat::Gif {
            shots = storyboard::with_rests(&shots);
        }
        let mut camera = Camera {
            view: AreaRenderer::new(wall, scene.summary.extent()),
            live: &live,
            scene,
            arrivals,
            shots,
            landmark_areas: landmarks::places(wall.db()).await?,
            pixels: self.pixels,
        };
        let (last, hold) = (counts.len() - 1, HOLD_SECONDS * rate);
        progress.stage("Drawing", counts.len() as u64);
        match self.order.format {
            FilmFormat::Gif => {
                let mut samples = Vec::new();
                for step in [last, last / 2, last / 8] {
                    samples.push(camera.frame(step).await?);
                }
                let background = live.settings.background.0;
                let mut gif = GifStream::new(BufWriter::new(file), &samples, background)?;
                for step in 0..=last {
                    let frames = if step == last { hold } else { 1 };
                    gif.add_frame(&camera.frame(step).await?, (frames * 100 / rate) as u16)?;
                    progress.advance(1);
                }
                Ok(gif.finish()?.flush()?)
            }
            FilmFormat::Mp4 => {
                let mut ffmpeg = Ffmpeg::start(file, self.pixels, rate)?;
                for step in 0..=last {
                    let frames = if step == last { hold } else { 1 };
                    ffmpeg = ffmpeg.add(&camera.frame(step).await?, frames).await?;
                    progress.advance(1);
                }
                ffmpeg.finish().await
            }
        }
    }
}

struct Camera<'a> {
    view: AreaRenderer<'a>,
    live: &'a SettingsVersion,
    scene: Scene,
    arrivals: Arrivals,
    shots: Vec<Area>,
    /// The areas of landmarks, which the cover does not tint.
    landmark_areas: Vec<Rect>,
    pixels: Pixels,
}

impl Camera<'_> {
    async fn frame(&mut self, step: usize) -> Result<Raster> {
        // Yield, because the background job can be cancelled only at an await point.
        tokio::task::yield_now().await;
        let area = self.shots[step];
        let mut frame = self.view.draw(area, self.pixels, 0..self.pixels.1).await?;
        if let Some((cover, blend)) = super::cover_for(self.live, self.scene, area)? {
            frame = cover.blend_over(&frame, area, self.scene.frame, blend, &self.landmark_areas);
        }
        let frame = frame.masked(area, |tile| self.arrivals.has_appeared(tile, step));
        Ok(frame.flattened(self.live.settings.background.0))
    }
}
