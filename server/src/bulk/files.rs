//! The files of an import, in folders as people have them.

pub mod captions;
pub mod reader;

use std::{
    ffi::OsStr,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use tilewall_shared::crop::Format;
use walkdir::WalkDir;

/// Where systems keep thumbnails and what was deleted: pictures that nobody means to publish.
const LITTER_FOLDERS: [&str; 7] =
    [".git", ".thumbnails", ".Trash", ".Trashes", "$RECYCLE.BIN", "@eaDir", "__MACOSX"];
const LITTER_FILES: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];
const WALL_FILES: [&str; 5] =
    ["wall.sqlite", "wall.sqlite-wal", "wall.sqlite-shm", "packs", "cache"];
const PICTURE_EXTENSIONS: [&str; 13] = [
    "avif", "bmp", "gif", "heic", "heif", "ico", "jpeg", "jpg", "png", "svg", "tif", "tiff", "webp",
];

pub struct Found {
    pub path: PathBuf,
    /// How many of the path's last parts lie below the folder that was named. 0 if it was named itself.
    pub depth: usize,
}

/// Every file in or under the paths, by name.
///
/// The wall's own files in `data` are left out: closing one of SQLite's drops this process's locks on it.
pub fn walk(
    paths: Vec<PathBuf>,
    data: &Path,
) -> impl Iterator<Item = walkdir::Result<Found>> + Send + use<> {
    let data = data.canonicalize().ok();
    let entries = paths.into_iter().flat_map(move |path| {
        let data = data.clone();
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        entries.filter_entry(move |entry| {
            let is_in_data =
                || entry.path().canonicalize().is_ok_and(|path| path.parent() == data.as_deref());
            !(WALL_FILES.iter().any(|name| entry.file_name() == *name) && is_in_data())
        })
    });
    entries.filter_map(|entry| match entry {
        Ok(entry) => entry
            .file_type()
            .is_file()
            .then(|| Ok(Found { depth: entry.depth(), path: entry.into_path() })),
        // A link back to a folder above it holds nothing new.
        Err(error) => error.loop_ancestor().is_none().then_some(Err(error)),
    })
}

impl Found {
    /// `None` for what is passed over. Of a file that is over `limit`, just enough to show that.
    pub fn read(&self, limit: u64) -> io::Result<Option<Vec<u8>>> {
        if self.is_litter() {
            return Ok(None);
        }
        let mut file = fs::File::open(&self.path)?.take(Format::HEAD_BYTES as u64);
        let mut bytes = Vec::with_capacity(Format::HEAD_BYTES);
        file.read_to_end(&mut bytes)?;
        if Format::of(&bytes).is_none() {
            return Ok(self.should_be_a_picture().then_some(bytes));
        }
        if file.limit() == 0 {
            file.set_limit(limit);
            file.read_to_end(&mut bytes)?;
        }
        Ok(Some(bytes))
    }

    pub fn is_litter(&self) -> bool {
        let mut names = self.path.iter().rev().take(self.depth.max(1)).map(OsStr::to_string_lossy);
        // A Mac leaves `._photo.jpg` beside `photo.jpg`.
        names.next().is_some_and(|file| file.starts_with("._") || LITTER_FILES.contains(&&*file))
            || names
                .any(|folder| folder.starts_with(".Trash-") || LITTER_FOLDERS.contains(&&*folder))
    }

    /// If it is none, that is a failure to report and not a file to pass over.
    fn should_be_a_picture(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        self.depth == 0
            || PICTURE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}
