//! The `poster` and `timelapse` commands.

use std::{
    ffi::OsString,
    fs::Permissions,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum, builder::BoolishValueParser};
use tempfile::NamedTempFile;
use tilewall_base::{
    backend::OpenMode,
    settings::{Flags, Location},
};
use tilewall_shared::{
    api::moderation::{FilmFormat, FilmOrder, Paper, PosterOrder, PrintOrder},
    grid::Rect,
    settings::{Settings, WallKind},
};
use tilewall_tasks::artwork::PrintPlan;
use tilewall_wall::pyramid::writer;

use super::{parse_numbers, progress::bar, stop_on_signal, with_wall};

/// The paper sizes A0 to A4, in millimetres.
const A_SERIES: [(u32, u32); 5] = [(841, 1189), (594, 841), (420, 594), (297, 420), (210, 297)];
const DEFAULT_PAPER: Paper = Paper { width: A_SERIES[1].0, height: A_SERIES[1].1 };

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Layout {
    /// The wall as it is
    Wall,
    /// Every picture uncropped, in rows that fill the paper
    Collage,
}

#[derive(Args)]
pub struct Poster {
    #[arg(value_name = "FILE.png")]
    file: PathBuf,
    /// What the poster shows [default: a collage for an event, and otherwise the wall]
    #[arg(long, env = "TILEWALL_LAYOUT")]
    layout: Option<Layout>,
    /// Make a collage for this paper: A0 to A4, or a width and height in centimetres, such as 70x50
    /// [default: A1]
    #[arg(long, env = "TILEWALL_PAPER", value_name = "SIZE", value_parser = parse_paper)]
    paper: Option<Paper>,
    /// Make a collage with the paper's long side at the top
    #[arg(long, env = "TILEWALL_LANDSCAPE", value_parser = BoolishValueParser::new())]
    landscape: bool,
    /// The region to render, in tiles [default: the whole wall]
    #[arg(long, env = "TILEWALL_REGION", value_name = "X,Y,W,H", value_parser = parse_region)]
    region: Option<Rect>,
    /// The image's width; neither side may exceed 30,000 [default: for a collage, that of its paper;
    /// for the wall, 64 pixels per tile, or up to 10,000 a side if it keeps full pictures]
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

/// Parses a paper's name or its size in centimetres, and returns its size in millimetres.
fn parse_paper(text: &str) -> Result<Paper, &'static str> {
    let text = text.to_lowercase();
    let millimetres = |side: &str| {
        let centimetres =
            side.trim().parse::<f64>().ok().filter(|it| (1.0..=10_000.0).contains(it));
        centimetres.map(|it| (it * 10.0).round() as u32)
    };
    let size = match text.strip_prefix('a') {
        Some(number) => number.parse().ok().and_then(|index: usize| A_SERIES.get(index).copied()),
        None => text.split_once(['x', '×']).and_then(|(a, b)| millimetres(a).zip(millimetres(b))),
    };
    let (width, height) = size.ok_or("it is A0 to A4, or a size in centimetres, such as 70x50")?;
    Ok(Paper { width, height })
}

impl Poster {
    pub(crate) async fn run(self) -> Result<()> {
        ensure!(extension(&self.file) == "png", "a poster's name must end in .png");
        ensure!(
            self.layout != Some(Layout::Wall) || !self.names_paper(),
            "--paper and --landscape are only for a collage"
        );
        let order = |settings: &Settings| PrintOrder::Poster(self.order(settings.kind));
        render(self.location.clone(), order, &self.file).await
    }

    fn names_paper(&self) -> bool {
        self.paper.is_some() || self.landscape
    }

    fn order(&self, kind: WallKind) -> PosterOrder {
        let Self { region, dpi, plain, .. } = *self;
        let is_collage = match self.layout {
            Some(layout) => layout == Layout::Collage,
            None => self.names_paper() || kind == WallKind::Event && region.is_none(),
        };
        let mut paper = self.paper.unwrap_or(DEFAULT_PAPER);
        if self.landscape && paper.width < paper.height {
            paper = Paper { width: paper.height, height: paper.width };
        }
        let collage = is_collage.then_some(paper);
        let inches = f64::from(paper.width) / 25.4;
        let whole = |number: f64| number.round().max(1.0) as u32;
        // A collage prints at the size of its paper, so a given width decides its resolution.
        let (width, dpi) = match self.width {
            None if is_collage => (Some(whole(inches * f64::from(dpi))), dpi),
            Some(width) if self.paper.is_some() => (Some(width), whole(f64::from(width) / inches)),
            width => (width, dpi),
        };
        PosterOrder { collage, region, width, dpi, plain }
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
        render(location, |_| PrintOrder::Film(FilmOrder { format, seconds }), &file).await
    }
}

fn extension(file: &Path) -> OsString {
    file.extension().unwrap_or_default().to_ascii_lowercase()
}

/// Renders a print to `path`, and its credits beside it. Existing files are replaced only once both
/// new files are complete.
async fn render(
    location: Location,
    order: impl FnOnce(&Settings) -> PrintOrder,
    path: &Path,
) -> Result<()> {
    with_wall(location, Flags::from_env(), OpenMode::Existing, async |wall| {
        stop_on_signal(wall)?;
        writer::catch_up(wall, &Default::default()).await?;
        let order = order(&wall.settings());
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
