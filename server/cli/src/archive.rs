//! The `backup`, `restore` and `export` commands.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use askama::Template;
use clap::Args;
use tilewall_base::{
    backend::OpenMode,
    messages::notify_operator,
    settings::{Flags, Location, Overrides, SiteGroup},
};
use tilewall_http::{assets::Assets, pages::AppPage};
use tilewall_moderation::site;
use tilewall_shared::api::Site;
use tilewall_tasks::archive::{
    DamagedPictures, backup,
    export::{ExportOutcome, export},
    format_timestamp,
};
use tilewall_wall::pictures::by_status;

use super::{
    progress::{bar, format_count},
    with_wall,
};

#[derive(Args)]
pub(crate) struct Backup {
    /// A folder that is new, empty, or holds this wall's last backup
    dir: PathBuf,
    #[command(flatten)]
    location: Location,
}

impl Backup {
    pub(crate) async fn run(self) -> Result<()> {
        with_wall(self.location, Flags::from_env(), OpenMode::Read, async |wall| {
            let backup::BackupOutcome { manifest, copied, damaged, lost } =
                backup::create(wall, &self.dir, &bar("", 0)).await?;
            println!(
                "Backed up {} to {}, as of {}. Copied {copied} of {}.",
                format_count(manifest.pictures, "picture"),
                self.dir.display(),
                format_timestamp(manifest.taken_at),
                format_count(manifest.packs.len() as u64, "pack")
            );
            for picture in &damaged {
                let copy = if lost.contains(picture) {
                    "in the backup too"
                } else {
                    "but the backup has kept a sound copy"
                };
                println!("picture {picture} is damaged in the wall, {copy}");
            }
            fail_if_damaged(&damaged, "backed up")
        })
        .await
    }
}

#[derive(Args)]
pub(crate) struct Restore {
    /// A folder that `tilewall backup` or `serve --backup-to` has written
    dir: PathBuf,
    /// List the folder's backup generations, newest first, and restore nothing
    #[arg(long, env = "TILEWALL_LIST", conflicts_with = "from", value_parser = clap::builder::BoolishValueParser::new())]
    list: bool,
    /// Restore this generation instead of the newest: a time shown by --list, or a UTC date for the
    /// first backup of that day
    #[arg(long, env = "TILEWALL_FROM", value_name = "DATE")]
    from: Option<String>,
    #[command(flatten)]
    location: Location,
}

impl Restore {
    pub(crate) async fn run(self) -> Result<()> {
        let Self { dir, list, from, location } = self;
        if list {
            let generations = backup::Generations::read_non_empty(&dir)?;
            for manifest in generations.manifests().rev() {
                println!(
                    "{}  {}",
                    format_timestamp(manifest.taken_at),
                    format_count(manifest.pictures, "picture")
                );
            }
            report_unusable(&generations.unusable);
            return Ok(());
        }
        let backup::RestoreOutcome { manifest, replayed, unusable } =
            backup::restore(&dir, from.as_deref(), location, Flags::from_env(), &bar("", 0))
                .await?;
        report_unusable(&unusable);
        println!(
            "Restored {} as of {}.",
            format_count(manifest.pictures, "picture"),
            format_timestamp(manifest.taken_at)
        );
        if replayed.repeated > 0 {
            println!(
                "Carried out the later takedowns and corrections of {}.",
                format_count(replayed.repeated, "picture")
            );
        }
        if replayed.recovered > 0 {
            println!(
                "Brought back {} that staff had erased since, as removed. To show them again, press Undo in the panel's Log within 7 days.",
                format_count(replayed.recovered, "picture")
            );
        }
        if replayed.repeated + replayed.recovered == 0 {
            println!(
                "The folder notes no later takedown. Whatever was taken down or erased after that is back, so take it down again."
            );
        }
        Ok(())
    }
}

fn report_unusable(errors: &[anyhow::Error]) {
    errors
        .iter()
        .for_each(|error| notify_operator(format_args!("a generation was skipped: {error}")));
}

#[derive(Args)]
pub struct Export {
    /// A folder that is new, empty, or holds this wall's last export
    dir: PathBuf,
    /// Export a private wall, although anyone who can reach the export will see its pictures
    #[arg(long, env = "TILEWALL_EVEN_IF_PRIVATE", value_parser = clap::builder::BoolishValueParser::new())]
    even_if_private: bool,
    #[command(flatten)]
    location: Location,
    #[command(flatten)]
    site: Overrides<SiteGroup>,
}

impl Export {
    pub(crate) async fn run(self, assets: Assets) -> Result<()> {
        with_wall(self.location, Flags::from_env().with(self.site), OpenMode::Read, async |wall| {
            ensure!(
                self.even_if_private || !wall.settings().is_private(),
                "this wall is private, and an export has no access link, so anyone who can reach it sees the pictures; to export it anyway, add --even-if-private"
            );
            let unreviewed = by_status::count_unreviewed(wall.db()).await?;
            let (site, mut viewer) = site::for_export(wall).await?;
            viewer.extend(app_files(&site, assets)?);
            let ExportOutcome { summary, damaged } =
                export(wall, &self.dir, &site, &viewer, &bar("", 0)).await?;
            println!(
                "Exported {} to {}. Any web server can serve that folder.",
                format_count(summary.pictures, "picture"),
                self.dir.display()
            );
            if unreviewed > 0 {
                println!("Left out {} that nobody has reviewed.", format_count(unreviewed, "picture"));
            }
            for picture in &damaged {
                println!("picture {picture} is damaged, so tiles of it are blank in the export");
            }
            fail_if_damaged(&damaged, "exported")
        })
        .await
    }
}

fn fail_if_damaged(damaged: &DamagedPictures, done: &str) -> Result<()> {
    let found = format_count(damaged.len() as u64, "damaged picture");
    ensure!(
        damaged.is_empty(),
        "the wall has {found}, and all the rest was {done}; run `tilewall verify`"
    );
    Ok(())
}

/// Returns the app's files and `index.html` for an export. Precompressed copies are left out, since
/// only tilewall's own server would use them.
fn app_files(site: &Site, assets: Assets) -> Result<Vec<(String, Vec<u8>)>> {
    let assets =
        assets.wall_files().map(|asset| (format!("assets/{}", asset.name), asset.bytes.into()));
    Ok(assets.chain([("index.html".into(), AppPage::for_export(site).render()?.into())]).collect())
}
