//! The `demo` command, which fills the wall with generated pictures.

use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::HumanDuration;
use tilewall_base::{
    backend::OpenMode,
    clock::watch::ClockWatcher,
    settings::{Flags, ImportGroups, Location, Overrides, Tuning},
};
use tilewall_tasks::bulk::{self, Destination, PictureInput, demo, imports};
use tilewall_wall::pictures::counters::{PictureCost, PictureCounts};

use super::{
    progress::{bar, format_count},
    stop_on_signal, with_wall,
};

#[derive(Args)]
pub(crate) struct Demo {
    /// How many tiles to add
    #[arg(long, env = "TILEWALL_TILES", value_name = "N")]
    tiles: u64,
    /// The random seed; the same seed generates the same pictures [default: random]
    #[arg(long, env = "TILEWALL_SEED", value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    limits: Overrides<ImportGroups>,
    #[command(flatten)]
    tuning: Tuning,
}

impl Demo {
    pub(crate) async fn run(self) -> Result<()> {
        let flags = Flags { tuning: self.tuning, ..Flags::from_env() }.with(self.limits);
        with_wall(self.location, flags, OpenMode::Create, async |wall| {
            stop_on_signal(wall)?;
            ClockWatcher::start(wall.db(), wall.jobs()).await?;
            let (counts, settings) = (PictureCounts::read(wall.db()).await?, wall.settings());
            let cell = settings.cell_size();
            let tiles = self.tiles.next_multiple_of(cell.map_or(1, |cell| cell.tiles()));
            let remedy =
                if settings.shape.is_some() { "enlarge its shape" } else { "raise --capacity" };
            counts
                .ensure_room(&settings, PictureCost { tiles, queued_bytes: 0 }, false)
                .map_err(|refusal| anyhow::anyhow!("{refusal} Ask for fewer, or {remedy}."))?;
            let (bar, started) = (bar("Tiles", tiles), Instant::now());
            let roomy = demo::tiles_for_mixed_sizes(&settings, counts.free_tiles(&settings));
            let designs = demo::designs(tiles, cell, roomy, self.seed.unwrap_or_else(rand::random));
            let designs = designs.inspect(move |design| bar.inc(design.weight()));
            let import = imports::find_or_begin_demo(wall.db()).await?;
            let options = bulk::AddOptions {
                import,
                destination: Destination::Wall,
                licence: None,
                lease: None,
            };
            let added = bulk::add(wall, designs, async |all| Ok(all), options).await?;
            println!(
                "Added {} in {}, in {}.",
                format_count(added.tiles, "tile"),
                format_count(added.pictures, "picture"),
                HumanDuration(started.elapsed())
            );
            ensure!(
                added.tiles == tiles,
                "stopped early; `--tiles {}` adds the rest",
                tiles - added.tiles
            );
            Ok(())
        })
        .await
    }
}
