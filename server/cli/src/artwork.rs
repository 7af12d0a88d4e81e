//! The `poster` and `timelapse` commands.

use std::{
    ffi::OsString,
    fs::Permissions,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, builder::BoolishValueParser};
use tempfile::NamedTempFile;
use tilewall_base::{
    backend::OpenMode,
    settings::{Flags, Location},
};
use tilewall_shared::{
    api::moderation::{FilmFormat, FilmOrder, PosterOrder, PrintOrder},
    grid::Rect,
};
use tilewall_tasks::artwork::PrintPlan;
use tilewall_wall::pyramid::writer;

use super::{parse_numbers, progress::bar, stop_on_signal, with_wall};

#[derive(Args)]
pub struct Poster {
    #[arg(value_name = "FILE.png")]
    file: PathBuf,
    /// The region to render, in tiles [default: the whole wall]
    #[arg(long, env = "TILEWALL_REGION", value_name = "X,Y,W,H", value_parser = parse_region)]
    region: Option<Rect>,
    /// The image's width; neither side may exceed 30,000 [default: full size, 64 pixels per tile]
    #[arg(long, env = "TILEWALL_WIDTH", value_name = "PIXELS")]
    width: Option<u32>,
    /// The print resolution, in pixels per inch
    #[arg(long, env = "TILEWALL_DPI", value_name = "N", default_value_t = PosterOrder::DEFAULT_DPI)]
    dpi: u32,
    /// Render only the pictures, without the cover image or the background colour
    #[arg(long, env = "TILEWALL_PLAIN", value_parser = BoolishValueParser::new())]
    plain: bool,
    #[command(flatten)]
    location: Location,
}

#[derive(Args)]
pub(crate) struct Timelapse {
    /// The output file: a .gif, or an .mp4 if ffmpeg is installed
    file: PathBuf,
    /// How long the wall takes to grow in the film
    #[arg(long, env = "TILEWALL_SECONDS", value_name = "N", default_value_t = FilmOrder::DEFAULT_SECONDS)]
    seconds: u32,
    #[command(flatten)]
    location: Location,
}

fn parse_region(text: &str) -> Result<Rect, &'static str> {
    let [x, y, width, height] =
        parse_numbers(text).ok_or("it is four whole numbers, such as 0,0,40,30")?;
    Ok(Rect { x, y, width, height })
}

impl Poster {
    pub(crate) async fn run(self) -> Result<()> {
        let Self { file, region, width, dpi, plain, location } = self;
        ensure!(extension(&file) == "png", "a poster's name must end in .png");
        let order = PosterOrder { collage: None, region, width, dpi, plain };
        render(location, PrintOrder::Poster(order), &file).await
    }
}

impl Timelapse {
    pub(crate) async fn run(self) -> Result<()> {
        let Self { file, seconds, location } = self;
        let format = match extension(&file).to_str() {
            Some("gif") => FilmFormat::Gif,
            Some("mp4") => FilmFormat::Mp4,
            _ => bail!("a film's name must end in .gif or .mp4"),
        };
        render(location, PrintOrder::Film(FilmOrder { format, seconds }), &file).await
    }
}

fn extension(file: &Path) -> OsString {
    file.extension().unwrap_or_default().to_ascii_lowercase()
}

/// Renders a print to `path`, and its credits beside it. Existing files are replaced only once both
/// new files are complete.
async fn render(location: Location, order: PrintOrder, path: &Path) -> Result<()> {
    with_wall(location, Flags::from_env(), OpenMode::Existing, async |wall| {
        stop_on_signal(wall)?;
        writer::catch_up(wall, &Default::default()).await?;
        let work = PrintPlan::plan(wall, order).await?;
        let credits_path = path.with_added_extension("credits.txt");
        let (file, credits, bar) =
            (temp_file_beside(path)?, temp_file_beside(&credits_path)?, bar("", 0));
        let rendering = work.render(wall, file.as_file(), credits.as_file(), &bar);
        let result =
            wall.jobs().shutdown().run_until_cancelled(rendering).await.context("it was stopped");
        result.flatten().with_context(|| cannot_write(path))?;
        bar.finish_and_clear();
        for (file, path) in [(credits, &*credits_path), (file, path)] {
            file.as_file().sync_all().with_context(|| cannot_write(path))?;
            file.persist(path).with_context(|| cannot_write(path))?;
        }
        let (width, height) = work.pixel_size();
        let paper = match order {
            PrintOrder::Poster(PosterOrder { dpi, .. }) => {
                let cm = |px: u32| f64::from(px) / f64::from(dpi) * 2.54;
                format!(", which is {:.1}×{:.1} cm at {dpi} dpi", cm(width), cm(height))
            }
            PrintOrder::Film(_) => String::new(),
        };
        println!("Wrote {}: {width}×{height} pixels{paper}.", path.display());
        println!("Show the credits in {} with it.", credits_path.display());
        Ok(())
    })
    .await
}

fn temp_file_beside(path: &Path) -> Result<NamedTempFile> {
    let folder = std::path::absolute(path)?.with_file_name("");
    let mut builder = tempfile::Builder::new();
    builder.prefix(".unfinished-").permissions(Permissions::from_mode(0o666));
    builder.tempfile_in(folder).with_context(|| cannot_write(path))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
