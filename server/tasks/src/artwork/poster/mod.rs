//! Renders a poster as one PNG, a horizontal band at a time to bound memory. It shows either the wall
//! as it is, or a collage of its pictures.

mod collage;
mod placed;
mod wall;

use std::{fs::File, io::Write, ops::Range};

use anyhow::{Result, ensure};
use tilewall_base::progress::Progress;
use tilewall_pixels::{PngStream, Raster};
use tilewall_shared::{
    api::moderation::{Paper, PosterOrder},
    crop::Pixels,
    refusal::Refusal,
};
use tilewall_wall::OpenWall;

use super::Scene;

const MAX_DPI: u32 = 10_000;
/// The most by which one side of a collage's paper may be longer than the other.
const MAX_PAPER_RATIO: u32 = 10;

pub struct Poster {
    pub pixels: Pixels,
    order: PosterOrder,
}

impl Poster {
    pub(super) fn plan(
        order: PosterOrder,
        scene: Scene,
        keeps_full_pictures: bool,
    ) -> Result<Self> {
        let out_of_range =
            |key, most: u32| Refusal::BadNumber { least: 1, most: most.into() }.about(key);
        ensure!((1..=MAX_DPI).contains(&order.dpi), out_of_range("dpi", MAX_DPI));
        let limit = PosterOrder::MAX_SIDE_PX;
        ensure!(order.width != Some(0), out_of_range("width", limit));
        let ((across, down), default_width) = if let Some(paper) = order.collage {
            ensure!(order.region.is_none(), Refusal::CollageOfRegion);
            check_collage(paper, scene.summary.pictures)?;
            ((paper.width, paper.height), PosterOrder::default_collage_width(paper))
        } else {
            let tiles = scene.region.size();
            (tiles.into(), PosterOrder::default_wall_width(tiles, keeps_full_pictures))
        };
        let (across, down) = (u64::from(across), u64::from(down));
        let width = order.width.map_or(default_width, u64::from);
        let height = ((width * down + across / 2) / across).max(1);
        let fitting = u64::from(limit) * across / across.max(down);
        ensure!(
            width.max(height) <= limit.into(),
            Refusal::PosterTooLarge { width, height, limit, fitting }
        );
        Ok(Self { pixels: (width as u32, height as u32), order })
    }

    /// Writes the poster to `file`, and its credits to `credits`.
    pub(super) async fn write(
        &self,
        wall: &OpenWall,
        scene: Scene,
        [file, credits]: [&File; 2],
        progress: &dyn Progress,
    ) -> Result<()> {
        if self.order.collage.is_some() {
            collage::write(self, wall, scene, [file, credits], progress).await
        } else {
            wall::write(self, wall, scene, file, progress).await?;
            super::credits::write(wall, scene.region, credits, progress).await
        }
    }

    /// Starts the PNG, which is then written in bands of `band_rows` rows.
    fn bands<'a>(
        &self,
        band_rows: u32,
        file: &'a File,
        progress: &'a dyn Progress,
    ) -> Result<BandWriter<'a>> {
        let (width, height) = self.pixels;
        progress.stage("Drawing", height.into());
        let png = PngStream::for_print(width, height, self.order.dpi)?;
        Ok(BandWriter { png, file, progress, band_rows, remaining: 0..height })
    }
}

fn check_collage(Paper { width, height }: Paper, pictures: u64) -> Result<()> {
    let (short, long) = (width.min(height), width.max(height));
    let is_paper = short > 0 && long.div_ceil(short) <= MAX_PAPER_RATIO;
    ensure!(is_paper, Refusal::BadPaper { limit: MAX_PAPER_RATIO });
    let limit = PosterOrder::MAX_COLLAGE_PICTURES;
    ensure!(pictures <= limit, Refusal::CollageTooLarge { pictures, limit });
    Ok(())
}

struct BandWriter<'a> {
    png: PngStream,
    file: &'a File,
    progress: &'a dyn Progress,
    band_rows: u32,
    remaining: Range<u32>,
}

impl BandWriter<'_> {
    /// Returns the rows of the next band, or `None` once the poster is complete.
    fn next_rows(&self) -> Option<Range<u32>> {
        let Range { start, end } = self.remaining;
        (start < end).then(|| start..end.min(start + self.band_rows))
    }

    async fn write(&mut self, band: &Raster) -> Result<()> {
        self.file.write_all(&self.png.add_rows(band)?)?;
        self.remaining.start += band.height();
        self.progress.advance(band.height().into());
        // Yield, because the background job can be cancelled only at an await point.
        tokio::task::yield_now().await;
        Ok(())
    }
}
