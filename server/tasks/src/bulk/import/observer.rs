//! The callbacks through which an import reports its progress and each failed file.

use std::{io, path::Path};

use tilewall_pixels::decode;
use tilewall_shared::{crop::Pixels, grid::Size, refusal::Refusal};

/// Why a file could not be added. The messages are worded for the command line.
#[derive(Debug, thiserror::Error)]
pub enum ImportFailure {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error(transparent)]
    Undecodable(#[from] decode::Error),
    #[error("A moderator has blocked this picture. An admin can lift the block in the panel.")]
    Blocked,
    #[error(
        "A moderator has blocked this picture or one like it. If it is only alike, --pending sends it to review."
    )]
    LikeBlocked,
    #[error(transparent)]
    Refused(Refusal),
}

pub trait ImportObserver: Send + Sync {
    /// Called when this import has to wait for another to finish.
    fn on_waiting(&self) {}

    fn set_total(&self, _files: u64) {}

    /// Called after each file, whatever its outcome.
    fn on_file_done(&self) {}

    /// Called for a symbolic link that is skipped because it leads outside the imported folder.
    fn on_link_skipped(&self, _path: &Path) {}

    /// Called once, before the first large photo is added to a wall that keeps only tiles.
    fn on_reducing(&self, _original: Pixels, _size: Size) {}

    fn on_failure(&self, path: &Path, failure: ImportFailure);
}
