//! `import`.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use indicatif::ProgressBar;
use tilewall_pixels::{Raster, decode::Decoder};
use tilewall_shared::grid::Size;

use super::{
    progress::{bar, count},
    stop_on_signal, with_wall,
};
use crate::{
    bulk::{
        self, Input, files,
        resume::{Key, Run},
    },
    core::IfMissing,
    intake::decoding,
    pictures::{self, text::Text},
    settings::{LimitSettings, Location, Settings, Tuning},
};

#[derive(Args)]
pub struct Import {
    /// Files and folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Queue the pictures for review instead of placing them
    #[arg(long, env = "TILEWALL_PENDING")]
    pending: bool,
    /// The size of each picture, in tiles
    #[arg(long, env = "TILEWALL_SIZE", value_name = "WxH", default_value = "1x1")]
    size: Size,
    /// The licence under which these pictures are shown [default: none is stated]
    #[arg(long, env = "TILEWALL_IMPORT_LICENCE")]
    licence: Option<String>,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    limits: LimitSettings,
    #[command(flatten)]
    tuning: Tuning,
}

struct Tally {
    decoder: Decoder,
    bar: ProgressBar,
    failed: AtomicU64,
}

impl Tally {
    fn fail(&self, message: String) {
        self.failed.fetch_add(1, Relaxed);
        self.bar.suspend(|| eprintln!("{message}"));
    }
}

struct File {
    path: PathBuf,
    size: Size,
    tally: Arc<Tally>,
}

impl Input for File {
    fn size(&self) -> Size {
        self.size
    }

    fn key(&self) -> Option<Key> {
        Some(Key::of(&self.path))
    }

    fn load(self) -> Option<(Raster, Text)> {
        let pixels = std::fs::read(&self.path)
            .map_err(anyhow::Error::from)
            .and_then(|file| Ok(self.tally.decoder.decode(&file, self.size)?));
        self.tally.bar.inc(1);
        Some((
            pixels
                .inspect_err(|error| self.tally.fail(format!("{}: {error}", self.path.display())))
                .ok()?,
            Text::default(),
        ))
    }
}

impl Import {
    pub async fn run(self) -> Result<()> {
        let find = |path: &PathBuf| {
            path.canonicalize().with_context(|| format!("cannot read {}", path.display()))
        };
        let paths: Vec<_> = self.paths.iter().map(find).collect::<Result<_>>()?;
        let settings =
            Settings { limits: self.limits, tuning: self.tuning, ..Settings::from_env() };
        with_wall(self.location, settings, IfMissing::Create, async |core| {
            stop_on_signal(core)?;
            let run = Run::of(paths.iter().map(PathBuf::as_path));
            let done = run.done(&core.db).await?;
            let total = files::walk(paths.clone()).count().saturating_sub(done.len());
            let tally = Arc::new(Tally {
                decoder: decoding::decoder(&core.settings),
                bar: bar("Files", total as u64),
                failed: 0.into(),
            });
            let (walking, size) = (tally.clone(), self.size);
            let files = files::walk(paths).filter_map(move |path| {
                let path = path.inspect_err(|error| walking.fail(error.to_string())).ok()?;
                done.binary_search(&Key::of(&path)).is_err().then(|| File {
                    path,
                    size,
                    tally: walking.clone(),
                })
            });
            let licence = match &self.licence {
                Some(licence) => Some(pictures::licence_id(&core.db, licence).await?),
                None => None,
            };
            let added = bulk::add(
                core,
                files,
                bulk::Options { pending: self.pending, licence, run: Some(run) },
            )
            .await?;
            tally.bar.finish_and_clear();
            println!(
                "{} {}.",
                if self.pending { "Queued" } else { "Added" },
                count(added.pictures, "picture")
            );
            ensure!(
                !core.stop.is_cancelled(),
                "stopped early; the same command adds the rest, with no doubles"
            );
            let failed = tally.failed.load(Relaxed);
            ensure!(
                failed == 0,
                "{} could not be added; once mended, the same command adds only those",
                count(failed, "file")
            );
            run.finish(&core.db).await
        })
        .await
    }
}
