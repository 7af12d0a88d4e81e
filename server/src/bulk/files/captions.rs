//! `import --captions`: which row of the table belongs to which file.

mod table;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use tilewall_shared::{grid::Size, limits::Limits};
use unicode_normalization::UnicodeNormalization;

use self::table::Row;
use super::Found;
use crate::pictures::text::Text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    pub text: Text,
    pub size: Option<Size>,
}

#[derive(Default)]
pub struct Captions {
    pub by_file: HashMap<PathBuf, Details>,
    /// What was left out of the table, which may be a slip.
    pub warnings: Vec<String>,
}

/// How well a row's name fits a file. A later kind beats an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The end of its path, such as its bare name.
    End,
    /// All of its path below the folder that is imported.
    Whole,
}

impl Captions {
    /// Any doubt is an error, before a picture is published under the wrong name.
    pub fn read(path: &Path, limits: &Limits, files: impl Iterator<Item = Found>) -> Result<Self> {
        let text = String::from_utf8(std::fs::read(path)?)
            .ok()
            .context("it is not UTF-8 text; save it as \"CSV UTF-8\"")?;
        let table = table::parse(&text, limits)?;
        let ignored =
            table.ignored.iter().map(|heading| format!("the column {heading:?} is ignored"));
        let mut captions = Self { warnings: ignored.collect(), ..Self::default() };

        let fits = fits(&table.rows, files);
        let mut given: HashMap<&Path, &Row> = HashMap::new();
        for row in &table.rows {
            let (line, name) = (row.line, &row.file);
            let fits = &fits[&plain(name)];
            let best = fits.iter().map(|(fit, _)| *fit).max();
            let mut files = fits.iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, path)| path);
            match (files.next(), files.next()) {
                (None, _) => {
                    captions.warnings.push(format!("line {line}: no file is named {name:?}"))
                }
                (Some(one), Some(other)) => bail!(
                    "line {line}: {name:?} may be {one:?} or {other:?}; add its folder to the name"
                ),
                (Some(file), None) => {
                    if let Some(earlier) =
                        given.insert(file, row).filter(|earlier| earlier.details != row.details)
                    {
                        bail!("lines {} and {line} are both for {name:?}; keep one", earlier.line);
                    }
                }
            }
        }
        ensure!(
            table.rows.is_empty() || !given.is_empty(),
            "no row names a file of this import; a name is written with its extension, such as photo.jpg"
        );
        captions
            .by_file
            .extend(given.into_iter().map(|(file, row)| (file.to_owned(), row.details.clone())));
        Ok(captions)
    }
}

/// For each name in the table, the files that it may mean.
fn fits(rows: &[Row], files: impl Iterator<Item = Found>) -> HashMap<String, Vec<(Fit, PathBuf)>> {
    let mut fits: HashMap<_, _> = rows.iter().map(|row| (plain(&row.file), Vec::new())).collect();
    for file in files.filter(|file| !file.is_litter()) {
        let path = plain(&file.path.to_string_lossy());
        let starts = path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        for (parts, start) in (1..).zip(starts) {
            if let Some(fits) = fits.get_mut(&path[start..]) {
                fits.push((
                    if parts == file.depth.max(1) { Fit::Whole } else { Fit::End },
                    file.path.clone(),
                ));
            }
        }
    }
    fits
}

/// The same for a name as Windows writes it, and as a Mac stores it, with its accents apart.
fn plain(name: &str) -> String {
    name.replace('\\', "/").trim_start_matches("./").nfc().collect()
}
