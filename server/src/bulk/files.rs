//! The files of an import.

use std::path::PathBuf;

use walkdir::WalkDir;

/// Every file in or under the paths, by name.
pub fn walk(paths: Vec<PathBuf>) -> impl Iterator<Item = walkdir::Result<PathBuf>> + Send {
    let entries = paths
        .into_iter()
        .flat_map(|path| WalkDir::new(path).follow_links(true).sort_by_file_name());
    entries
        .filter(|entry| entry.as_ref().map_or(true, |entry| entry.file_type().is_file()))
        .map(|entry| Ok(entry?.into_path()))
}
