//! Reads a table of captions as spreadsheets save it.

use anyhow::{Context, Result, bail, ensure};
use csv::{ReaderBuilder, StringRecord, Trim};
use tilewall_shared::{grid::Size, limits::Limits};

use super::Details;
use crate::pictures::text::Text;

/// A title and a few notes may stand above the header.
const HEADER_WITHIN: usize = 20;
/// A last row of our own. A quote that is never closed swallows it, and so gives itself away.
const END: &str = "\0end of the table";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Column {
    File,
    Caption,
    Author,
    Link,
    Size,
    Width,
    Height,
}

impl Column {
    fn named(heading: &str) -> Option<Self> {
        Some(
            match heading
                .to_lowercase()
                .replace(|letter: char| !letter.is_alphanumeric(), "")
                .as_str()
            {
                "file" | "filename" | "path" => Self::File,
                "caption" => Self::Caption,
                "author" => Self::Author,
                "link" | "url" => Self::Link,
                "size" => Self::Size,
                "width" => Self::Width,
                "height" => Self::Height,
                _ => return None,
            },
        )
    }
}

pub struct Row {
    pub line: usize,
    pub file: String,
    pub details: Details,
}

pub struct Table {
    pub rows: Vec<Row>,
    /// The headings that mean nothing to us.
    pub ignored: Vec<String>,
}

pub fn parse(text: &str, limits: &Limits) -> Result<Table> {
    let text = format!("{}\n{END}", text.replace("\r\n", "\n").replace('\r', "\n"));
    let (header, mut records) = find_header(&text).context(
        "no row is a header; it needs a column `file` and any of `caption`, `author`, `link` and `size`",
    )?;
    let columns: Vec<_> = header.iter().map(Column::named).collect();
    for (index, column) in columns.iter().enumerate() {
        ensure!(
            column.is_none() || !columns[..index].contains(column),
            "the header has `{}` twice; keep one",
            &header[index]
        );
    }
    let mut rows = Vec::new();
    while let Some((line, record)) = records.next() {
        if record.iter().any(|cell| cell.ends_with(END)) {
            ensure!(
                &record[0] == END && records.next().is_none(),
                "line {line} opens a quote that is never closed"
            );
        } else if record.iter().any(|cell| !cell.is_empty()) && record != header {
            rows.push(
                row(line, &record, &columns, limits).with_context(|| format!("line {line}"))?,
            );
        }
    }
    let ignored =
        header.iter().filter(|heading| !heading.is_empty() && Column::named(heading).is_none());
    Ok(Table { rows, ignored: ignored.map(str::to_owned).collect() })
}

/// The header and the rows after it. The delimiter is the one with which there is a header.
fn find_header(text: &str) -> Option<(StringRecord, impl Iterator<Item = (usize, StringRecord)>)> {
    b",;\t|".iter().find_map(|&delimiter| {
        let mut options = ReaderBuilder::new();
        options.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
        // A flexible reader of text in memory has no way to fail.
        let records = options.from_reader(text.as_bytes()).into_records().flatten();
        let mut records = records.map(|record| (first_line(text, &record), record));
        let (_, header) = records.by_ref().take(HEADER_WITHIN).find(|(_, record)| {
            let columns: Vec<_> = record.iter().filter_map(Column::named).collect();
            columns.len() > 1 && columns.contains(&Column::File)
        })?;
        Some((header, records))
    })
}

/// The reader counts the empty lines before a record as part of it.
fn first_line(text: &str, record: &StringRecord) -> usize {
    record.position().map_or(0, |start| {
        let empty = text.bytes().skip(start.byte() as usize).take_while(|&byte| byte == b'\n');
        start.line() as usize + empty.count()
    })
}

fn row(
    line: usize,
    record: &StringRecord,
    columns: &[Option<Column>],
    limits: &Limits,
) -> Result<Row> {
    if let Some(extra) = record.iter().skip(columns.len()).find(|cell| !cell.is_empty()) {
        bail!("{extra:?} is in no column; put quotes around a cell that holds the delimiter");
    }
    let cell = |column| {
        record
            .get(columns.iter().position(|known| *known == Some(column))?)
            .filter(|cell| !cell.is_empty())
    };
    let size = match (cell(Column::Size), cell(Column::Width), cell(Column::Height)) {
        (None, None, None) => None,
        (Some(size), None, None) => Some(size.to_owned()),
        (None, width, height) => {
            Some(format!("{}x{}", width.unwrap_or("1"), height.unwrap_or("1")))
        }
        _ => bail!("it has both a size and a width or height; keep one"),
    };
    let size = size
        .map(|size| size.parse::<Size>().with_context(|| format!("{size:?} is not a size")))
        .transpose()?;
    let [caption, author, link] = [Column::Caption, Column::Author, Column::Link]
        .map(|column| cell(column).map(str::to_owned));
    let text = Text { caption, author, link }.checked(limits)?;
    Ok(Row {
        line,
        file: cell(Column::File).unwrap_or_default().to_owned(),
        details: Details { text, size },
    })
}
