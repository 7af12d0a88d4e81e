//! Parses and validates the rows of a caption table, in any file format.

use anyhow::{Context, Result, bail, ensure};
use tilewall_pixels::decode::{Sizing, parse_side};
use tilewall_shared::{
    grid::{BLOCK_TILES, Size},
    limits::Limits,
    link::with_scheme,
};
use tilewall_wall::pictures::text::PictureText;

use super::{
    FileDetails,
    header::{self, Column, TableHeader},
    names::FileNames,
    record::{SizeLimiter, TableRecord},
    warnings::{Quoted, TableWarnings},
};

const TEXT_COLUMNS: [Column; 3] = [Column::Caption, Column::Author, Column::Link];
/// The values that a spreadsheet saves in place of a formula that failed.
const FORMULA_ERRORS: [&str; 7] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"];

pub(crate) struct CaptionRow {
    pub line: usize,
    pub file: String,
    pub details: FileDetails,
}

#[derive(Default)]
pub(crate) struct CaptionRows {
    /// The rows whose file name matches that of a file in the import.
    pub kept: Vec<CaptionRow>,
    /// Whether the table has any row below its header, kept or not.
    pub has_any: bool,
}

/// Consumes the records up to the header and returns it, or `None` if there is none near the top.
pub(crate) fn find_header(
    records: impl Iterator<Item = Result<TableRecord>>,
) -> Result<Option<TableRecord>> {
    let mut first = records.take(header::WITHIN_ROWS);
    first.find(|record| record.as_ref().map_or(true, header::is_header)).transpose()
}

impl CaptionRows {
    /// Validates every record below `headings`, and keeps the rows that may match a file.
    pub(crate) fn read(
        headings: &TableRecord,
        records: impl Iterator<Item = Result<TableRecord>>,
        limits: &Limits,
        file_names: &FileNames,
        warnings: &mut TableWarnings,
    ) -> Result<Self> {
        let (mut rows, mut limiter) = (Self::default(), SizeLimiter::default());
        limiter.add_columns(headings)?;
        let header = TableHeader::read(headings, warnings)?;
        for record in records {
            let record = record?;
            limiter.add_row(&record)?;
            if record.cells == headings.cells {
                continue;
            }
            let row = parse_row(&record, &header, limits)
                .with_context(|| format!("line {}", record.line))?;
            rows.has_any = true;
            let is_same = |last: &CaptionRow| last.file == row.file && last.details == row.details;
            if !file_names.has(&row.file) {
                warnings.add_missing_file(row.line, &row.file);
            } else if !rows.kept.last().is_some_and(is_same) {
                rows.kept.push(row);
            }
        }
        Ok(rows)
    }
}

fn parse_row(record: &TableRecord, header: &TableHeader, limits: &Limits) -> Result<CaptionRow> {
    let is_extra = |column: usize| header.width.is_some_and(|width| column >= width);
    if let Some((_, extra)) = record.cells.iter().find(|(column, _)| is_extra(*column)) {
        let extra = Quoted(extra);
        bail!("{extra} is in no column; put quotes around a cell that holds the delimiter");
    }
    let cell = |column| record.get(header.position(column)?);
    let [caption, author, link] = TEXT_COLUMNS.map(cell);
    for text in [caption, author, link].into_iter().flatten() {
        ensure!(!FORMULA_ERRORS.contains(&text), "{text} is a formula's error; mend or clear it");
    }
    let text = PictureText {
        caption: caption.map(str::to_owned),
        author: author.map(str::to_owned),
        link: link.map(with_scheme),
    };
    let details = FileDetails {
        text: text.validate(limits)?,
        stated: TEXT_COLUMNS.map(|column| header.position(column).is_some()),
        size: parse_size(cell(Column::Size), cell(Column::Width), cell(Column::Height))?,
    };
    let file = cell(Column::File).unwrap_or_default().into();
    Ok(CaptionRow { line: record.line, file, details })
}

fn parse_size(
    size: Option<&str>,
    width: Option<&str>,
    height: Option<&str>,
) -> Result<Option<Sizing>> {
    let side = |name, cell: Option<&str>| {
        let cell = cell.unwrap_or("1");
        parse_side(cell).ok().with_context(|| {
            let cell = Quoted(cell);
            format!("the {name} {cell} is not a whole number of tiles from 1 to {BLOCK_TILES}")
        })
    };
    Ok(Some(match (size, width, height) {
        (None, None, None) => return Ok(None),
        (Some(size), None, None) => {
            size.parse().with_context(|| format!("{} is not a size", Quoted(size)))?
        }
        (None, ..) => Sizing::Exact(Size::new(side("width", width)?, side("height", height)?)),
        _ => bail!("it has both a size and a width or height; keep one"),
    }))
}
