//! Renders prints: a poster or a timelapse film of the wall, each with a credits file.
//!
//! Rendering makes blocking calls, so a server runs it on a dedicated thread.

mod credits;
mod film;
pub mod job;
mod poster;
mod view;

use std::fs::File;

use anyhow::{Result, ensure};
use tilewall_base::progress::Progress;
use tilewall_pixels::Cover;
use tilewall_shared::{
    api::{Wall, moderation::PrintOrder},
    cover::CoverBlend,
    crop::Area,
    grid::{Rect, Size},
    refusal::Refusal,
};
use tilewall_wall::{
    OpenWall,
    pyramid::{changes, writer},
    state::live_settings::SettingsVersion,
};

pub use self::film::film_formats;
use self::{film::Film, poster::Poster};

/// A validated order for a poster or film, ready to render.
pub struct PrintPlan {
    scene: Scene,
    kind: PrintKind,
}

enum PrintKind {
    Poster(Poster),
    Film(Film),
}

/// What a print shows: the wall as it was when the print was planned.
#[derive(Clone, Copy)]
struct Scene {
    summary: Wall,
    /// The size of the whole wall in tiles: its configured shape, or else its current extent.
    frame: Size,
    /// The tiles that the print shows.
    region: Rect,
}

impl PrintPlan {
    /// Validates an order, so that an impossible one is refused before any rendering starts.
    pub async fn plan(wall: &OpenWall, order: PrintOrder) -> Result<Self> {
        wall.live_settings.refresh(wall.db()).await?;
        let summary = changes::wall_summary(wall.db()).await?;
        ensure!(summary.pictures > 0, Refusal::EmptyWall);
        let frame = wall.settings().full_size(summary);
        let mut scene = Scene { summary, frame, region: frame.at_origin() };
        let kind = match order {
            PrintOrder::Poster(order) => {
                scene.region = order.region.unwrap_or(scene.region);
                let is_on_wall =
                    scene.region.size().tiles() > 0 && frame.contains_rect(scene.region);
                ensure!(is_on_wall, Refusal::OutsideShape { size: frame });
                PrintKind::Poster(Poster::plan(order, scene, wall.settings().keep_pixels > 0)?)
            }
            PrintOrder::Film(order) => PrintKind::Film(Film::plan(order, frame).await?),
        };
        Ok(Self { scene, kind })
    }

    pub fn region(&self) -> Rect {
        self.scene.region
    }

    pub fn pixel_size(&self) -> (u32, u32) {
        match &self.kind {
            PrintKind::Poster(poster) => poster.pixels,
            PrintKind::Film(film) => film.pixels,
        }
    }

    /// Writes the print to `file` and its credits to `credits`. The pyramid is brought up to date
    /// first, so no picture that has already been taken down appears.
    pub async fn render(
        &self,
        wall: &OpenWall,
        file: &File,
        credits: &File,
        progress: &dyn Progress,
    ) -> Result<()> {
        writer::catch_up(wall, &Default::default()).await?;
        match &self.kind {
            PrintKind::Poster(poster) => {
                poster.write(wall, self.scene, [file, credits], progress).await
            }
            PrintKind::Film(film) => {
                film.write(wall, self.scene, file, progress).await?;
                credits::write(wall, self.scene.region, credits, progress).await
            }
        }
    }
}

/// Returns the cover image and its blend strength for an image of `area`, or `None` if no cover is
/// visible. The cover fades with zoom as it does in the viewer.
fn cover_for(
    live: &SettingsVersion,
    scene: Scene,
    area: Area,
) -> Result<Option<(&Cover, CoverBlend)>> {
    /// The fade treats every image as a screen of this size, since a print is seen as a whole.
    const VIEWPORT_PX: f64 = 500.0;
    let (across, down) = (f64::from(scene.frame.width), f64::from(scene.frame.height));
    let zoom = VIEWPORT_PX / area.width.max(area.height);
    let whole = zoom * (area.width / across).min(area.height / down);
    let blend = CoverBlend::full(live.settings.cover_strength).faded(scene.summary, zoom, whole);
    Ok(live.cover_pixels()?.zip(blend))
}
