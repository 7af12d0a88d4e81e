//! Imports files: adds the new ones, and updates the text of those that were imported before.

mod again;
mod hashes;
mod known;
pub mod legacy;
mod loader;
mod observer;
pub mod panel;
pub mod pin;
mod update;

use std::sync::Arc;

use anyhow::{Context, Result};
use tilewall_base::jobs::Lease;
use tilewall_pixels::decode::Sizing;
use tilewall_shared::{api::ImportId, crop::CropMode, refusal::Refusal};
use tilewall_wall::{OpenWall, blocklist, pictures::text::PictureText};

use self::{again::AgainRun, known::KnownFiles, loader::FileLoader};
use super::{
    AddOptions, BulkPicture, Destination,
    files::{
        ImportFile, ImportPaths,
        captions::{Captions, FileDetails},
    },
    imports,
};

pub use self::observer::{ImportFailure, ImportObserver};

/// The lease that serialises imports, so that each one sees all the files that earlier ones added.
const LEASE: &str = "import";

pub struct ImportRequest {
    pub import: ImportId,
    pub source: ImportSource,
    pub size: Sizing,
    pub crop_mode: CropMode,
    pub destination: Destination,
    pub licence: Option<i64>,
    /// `--again`: also adds the files that earlier imports added.
    pub again: bool,
}

pub enum ImportSource {
    /// Files and folders on this machine.
    Paths(ImportPaths, Captions),
    /// One batch from a browser. Each file has its own details, because paths may repeat.
    Browser(Vec<(ImportFile, FileDetails)>),
}

impl ImportSource {
    fn files(&self, wall: &OpenWall) -> Box<dyn Iterator<Item = ImportFile> + Send + '_> {
        match self {
            Self::Paths(roots, _) => Box::new(roots.walk(wall.location()).flatten()),
            Self::Browser(files) => Box::new(files.iter().map(|(file, _)| file.clone())),
        }
    }

    fn into_files_with_details(
        self,
        wall: &OpenWall,
    ) -> Box<dyn Iterator<Item = walkdir::Result<(ImportFile, FileDetails)>> + Send> {
        match self {
            Self::Paths(roots, mut captions) => {
                Box::new(roots.walk(wall.location()).map(move |file| {
                    let file = file?;
                    let details = captions.take(&file);
                    Ok((file, details))
                }))
            }
            Self::Browser(files) => Box::new(files.into_iter().map(Ok)),
        }
    }
}

/// The number of files with each outcome.
#[derive(Clone, Copy, Default)]
pub struct ImportTally {
    pub added: u64,
    /// Files that an earlier import added.
    pub known: u64,
    /// Known files whose text was changed by the caption table.
    pub corrected: u64,
    /// Files that are hidden or are not pictures.
    pub skipped: u64,
    /// Raw files that were skipped because a finished picture of the same name is next to them.
    pub raw_halves: u64,
    /// Symbolic links that were not followed.
    pub outside_links: u64,
    pub failed: u64,
}

pub async fn run(
    wall: &Arc<OpenWall>,
    request: ImportRequest,
    observer: Arc<dyn ImportObserver>,
) -> Result<ImportTally> {
    let ImportRequest { import, source, size, crop_mode, destination, licence, again } = request;
    let pending = destination == Destination::Review;
    let lease = take_import_lease(wall, &*observer).await?;
    let (again, own_after) = match &source {
        ImportSource::Paths(roots, _) => {
            (again.then(|| AgainRun::of(&roots.paths, size, pending)), i64::MAX)
        }
        ImportSource::Browser(_) => (None, imports::last_file_before(wall.db(), import).await?),
    };
    let known_after = match (destination, again) {
        // A pinned file is added even if it is already on the wall, so no file counts as known.
        (Destination::Pinned(_), _) => i64::MAX,
        (_, Some(run)) => {
            // The operator accepts duplicates, and the panel has no other way past the check.
            legacy::disable_check(wall.db()).await?;
            run.begin(wall.db()).await?
        }
        (_, None) => 0,
    };
    let known = KnownFiles::load(wall.db(), known_after, own_after).await?;
    // While counting the files, claim the records of the unchanged ones. Otherwise a new copy of a
    // file could claim the original's record, and be skipped.
    let listing = source.files(wall).inspect(|file| {
        if !known.is_empty() {
            known.find_unchanged(&hashes::of_file(file, &PictureText::default()), None);
        }
    });
    observer.set_total(listing.count() as u64);

    // Near-duplicates of blocked pictures may go to review, which flags them, but not to the wall.
    let blocked = if pending {
        Vec::new()
    } else {
        blocklist::screening::thumbnails_in_force(wall.db()).await?
    };
    let loader = FileLoader::new(wall, destination, known, crop_mode, blocked, observer);
    let mut corrected = 0;
    let filter_batch = async |mut new: Vec<BulkPicture>| {
        corrected += update::apply(wall, &lease, &loader.take_updates()).await?;
        new.retain(|item| {
            let near_duplicate = item.origin.as_ref().filter(|origin| origin.resembles_blocked);
            if let Some(origin) = near_duplicate {
                loader.record_failure(&origin.path, ImportFailure::LikeBlocked);
            }
            near_duplicate.is_none()
        });
        Ok(new)
    };
    let inputs = loader.clone().inputs(source.into_files_with_details(wall), size);
    let options = AddOptions { import, destination, licence, lease: Some(&lease) };
    let added = super::add(wall, inputs, filter_batch, options).await?;
    for path in added.blocked {
        loader.record_failure(&path, ImportFailure::Blocked);
    }
    for (path, size) in added.left_out {
        loader.record_failure(&path, ImportFailure::Refused(Refusal::NoPlace { size }));
    }

    let tally = loader.tally();
    if let Some(run) = again
        && tally.failed == 0
        && !wall.jobs().shutdown().is_cancelled()
    {
        run.finish(wall.db()).await?;
    }
    lease.release().await?;
    Ok(ImportTally { added: added.pictures, corrected, ..tally })
}

async fn take_import_lease(wall: &OpenWall, observer: &dyn ImportObserver) -> Result<Lease> {
    if let Some(lease) = wall.leases().try_take(LEASE).await? {
        return Ok(lease);
    }
    observer.on_waiting();
    let taken = wall.jobs().shutdown().run_until_cancelled(wall.leases().take(LEASE)).await;
    taken.context("stopped before anything was added")?
}
