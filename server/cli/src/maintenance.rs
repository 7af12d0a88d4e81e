//! The `compact` and `verify` commands.

use std::{sync::Mutex, time::Duration};

use anyhow::{Context, Result, bail};
use clap::Args;
use indicatif::{HumanBytes, HumanDuration};
use tilewall_base::{
    backend::OpenMode,
    clock::{self, watch::ClockWatcher},
    db::QUICK_REWRITE_BYTES,
    jobs::Job,
    progress::Progress,
    settings::{Flags, Location},
};
use tilewall_tasks::{
    nodes,
    verify::{self, Problem, Remedy, Reporter},
};
use tilewall_wall::{
    OpenWall,
    derived::content::sign_bits,
    lifecycle::expiry,
    packs::{compactor, read::cached, table},
    prints,
    pyramid::writer,
};

use super::{
    progress::{Bar, bar, format_count},
    with_wall,
};

/// The least free space that justifies rewriting a large database, which takes minutes.
const MIN_FREE_BYTES_TO_REWRITE: u64 = 100_000_000;

#[derive(Args)]
pub(crate) struct Compact {
    /// Resume expiry now. Expiry pauses for a day after a clock jump or a long shutdown
    #[arg(long, env = "TILEWALL_TRUST_CLOCK", value_parser = clap::builder::BoolishValueParser::new())]
    trust_clock: bool,
    #[command(flatten)]
    location: Location,
}

impl Compact {
    pub(crate) async fn run(self) -> Result<()> {
        with_wall(self.location, Flags::from_env(), OpenMode::Existing, async |wall| {
            ClockWatcher::start(wall.db(), wall.jobs()).await?;
            if self.trust_clock {
                clock::watch::trust(wall.db()).await?;
            }
            while expiry::PictureExpiry.run(wall).await?.has_more() {}
            // Redraw the pyramid, since its stored chunks hold downscaled copies of erased tiles.
            writer::catch_up(wall, &Default::default()).await?;
            let bar = bar("Packs", 0);
            let progress = |done, total| {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            };
            let outcome = compactor::compact(wall, &progress).await;
            cached::delete_stale(wall).await?;
            prints::files::delete_unused(wall).await?;
            sign_bits::catch_up(wall).await?;
            let shrunk = shrink(wall).await;
            wall.db().truncate_wal().await?;
            bar.finish_and_clear();
            outcome.and(shrunk)?;
            let (packs, bytes) = table::totals(wall.db()).await?;
            let left = if wall.db().is_sqlite() {
                "Nothing erased is left."
            } else {
                "Nothing erased is left, except in PostgreSQL's own logs and dead rows."
            };
            println!(
                "{left} The store has {}, with {} of pictures.",
                format_count(packs, "pack"),
                HumanBytes(bytes)
            );
            if let Some(seconds) = clock::expiry_pause_remaining(wall.db()).await? {
                println!(
                    "The clock jumped by more than a day, or the wall was off for that long, so expiry is paused for {}. If the date is right, add --trust-clock.",
                    HumanDuration(Duration::from_secs(seconds))
                );
            }
            Ok(())
        })
        .await
    }
}

/// Shrinks the SQLite file. A large file without incremental vacuum needs a full rewrite, which
/// blocks all writers, so that is done only when no node is running.
async fn shrink(wall: &OpenWall) -> Result<()> {
    let free = wall.db().shrink(QUICK_REWRITE_BYTES).await?;
    if free < MIN_FREE_BYTES_TO_REWRITE {
        return Ok(());
    }
    if nodes::report(wall).await?.nodes.is_empty() {
        wall.db().shrink(u64::MAX).await.context(
            "the database's file could not be made smaller, which needs room for two copies of what it holds",
        )?;
    } else {
        println!(
            "{} is free inside the database's file, and will be used again. To give it back to the disk, run `tilewall compact` once while no server runs.",
            HumanBytes(free)
        );
    }
    Ok(())
}

#[derive(Args)]
pub(crate) struct Verify {
    /// Repair derived data: chunks, maps of free tiles, counts, and packs' tables of contents
    #[arg(long, env = "TILEWALL_REPAIR", value_parser = clap::builder::BoolishValueParser::new())]
    repair: bool,
    #[command(flatten)]
    location: Location,
}

impl Verify {
    pub(crate) async fn run(self) -> Result<()> {
        let mode = if self.repair { OpenMode::Existing } else { OpenMode::Read };
        with_wall(self.location, Flags::from_env(), mode, async |wall| {
            let (mut unrepairable, mut remedies) = check(wall).await?;
            if self.repair && !remedies.is_empty() {
                ClockWatcher::start(wall.db(), wall.jobs()).await?;
                verify::repair(wall, &remedies).await?;
                println!(
                    "Mended {}. Checking again.",
                    format_count(remedies.len() as u64, "problem")
                );
                (unrepairable, remedies) = check(wall).await?;
            }
            let found = format_count(unrepairable + remedies.len() as u64, "problem");
            match (unrepairable, remedies.len()) {
                (0, 0) => println!("The wall is sound."),
                (0, _) => bail!("found {found}, which `tilewall verify --repair` mends"),
                _ => bail!("found {found}; restore a backup, or erase the pictures named"),
            }
            Ok(())
        })
        .await
    }
}

/// Runs all checks. Returns the number of unrepairable problems, and the remedies for the rest.
async fn check(wall: &OpenWall) -> Result<(u64, Vec<Remedy>)> {
    let report = ConsoleReporter { bar: bar("", 0), found: Mutex::default() };
    verify::check(wall, &report).await?;
    Ok(report.found.into_inner().unwrap())
}

struct ConsoleReporter {
    bar: Bar,
    found: Mutex<(u64, Vec<Remedy>)>,
}

impl Progress for ConsoleReporter {
    fn stage(&self, name: &'static str, steps: u64) {
        self.bar.stage(name, steps);
    }

    fn advance(&self, steps: u64) {
        self.bar.advance(steps);
    }
}

impl Reporter for ConsoleReporter {
    fn problem(&self, problem: Problem) {
        self.bar.suspend(|| println!("{}", problem.message));
        let (unrepairable, remedies) = &mut *self.found.lock().unwrap();
        *unrepairable += u64::from(problem.remedy.is_none());
        remedies.extend(problem.remedy);
    }

    fn unknown_file(&self, name: &str) {
        self.bar.suspend(|| {
            println!(
                "note: the store has a file that is not this wall's, and it is left alone: {name:?}"
            )
        });
    }
}
