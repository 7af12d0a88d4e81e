//! `import --captions`: reads a table that gives each file a caption, author, link and size.

mod delimited;
mod header;
mod names;
mod open_document;
mod record;
mod table;
mod warnings;
mod workbook;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use tilewall_pixels::decode::Sizing;
use tilewall_shared::limits::Limits;
use tilewall_wall::pictures::text::PictureText;

use self::{
    names::FileNames,
    table::{CaptionRows, find_header},
    warnings::Quoted,
};
use super::ImportFile;

pub use self::warnings::TableWarnings;

const WORKBOOK_EXTENSIONS: [&str; 4] = ["ods", "xls", "xlsm", "xlsx"];

/// The text and size that a caption table gives one file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileDetails {
    pub text: PictureText,
    /// Whether the table has a column for the caption, the author and the link. An empty cell
    /// clears the field, while a missing column leaves it unchanged.
    pub stated: [bool; 3],
    pub size: Option<Sizing>,
}

#[derive(Default)]
pub struct Captions {
    pub by_file: HashMap<PathBuf, FileDetails>,
    pub warnings: TableWarnings,
}

/// The unparsed file of a caption table.
pub struct CaptionFile<'a> {
    pub name: &'a Path,
    pub bytes: &'a [u8],
    /// The encoding to assume for a CSV file that has no byte-order mark.
    pub encoding: &'static Encoding,
    /// Whether the table's paths may be looked up on this machine. False for a browser's table.
    pub is_local: bool,
}

impl Captions {
    /// Parses the table and matches its rows to files. Any ambiguity is an error, so that no
    /// picture is published with another's caption or author.
    ///
    /// `files` lists the import's files, and is called twice. The table is read a line at a time,
    /// and only the rows that may match a file are kept.
    pub fn read<I: Iterator<Item = ImportFile>>(
        CaptionFile { name, bytes, encoding, is_local }: CaptionFile,
        limits: &Limits,
        files: impl Fn() -> I,
    ) -> Result<Self> {
        let importable = || files().filter(|file| file.skip.is_none());
        let (file_names, mut warnings, mut rows) =
            (FileNames::of(importable()), TableWarnings::default(), None);
        let mut read_sheet = |sheet: &str, records: workbook::Records| {
            let mut records =
                records.filter(|it| !it.as_ref().is_ok_and(|it| it.cells.is_empty())).peekable();
            if records.peek().is_none() {
                return Ok(());
            }
            if rows.is_none()
                && let Some(headings) = find_header(&mut records)?
            {
                rows = Some(CaptionRows::read(
                    &headings,
                    records,
                    limits,
                    &file_names,
                    &mut warnings,
                )?);
            } else {
                warnings.add(format_args!("the sheet {} is ignored", Quoted(sheet)));
            }
            Ok(())
        };
        let extension = name.extension().unwrap_or_default();
        if WORKBOOK_EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it)) {
            workbook::read(bytes, read_sheet)?;
        } else {
            let text = delimited::DelimitedText::new(bytes, encoding)?;
            read_sheet("", &mut text.records().map(Ok))?;
        }
        let rows = rows.context(header::MISSING)?;
        let assigned = names::assign(&rows.kept, importable(), is_local, &mut warnings)?;
        ensure!(
            !rows.has_any || !assigned.is_empty(),
            "no row names a file of this import; a name is written with its extension, such as photo.jpg"
        );
        let by_file = assigned.into_iter().map(|(file, row)| (file, row.details.clone())).collect();
        Ok(Self { by_file, warnings })
    }

    /// Removes and returns a file's details, which are empty if the table has no row for the file.
    pub(crate) fn take(&mut self, file: &ImportFile) -> FileDetails {
        self.by_file.remove(&file.path).unwrap_or_default()
    }
}
