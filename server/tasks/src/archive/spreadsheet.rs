//! Writes CSV files that spreadsheet programs open correctly and safely.

use std::io::{self, Write};

/// Writes the header row, and returns a writer for the rest.
pub(super) fn start_csv<W: Write>(mut file: W, columns: &[&str]) -> io::Result<csv::Writer<W>> {
    // Without a byte-order mark, Excel does not read the file as UTF-8.
    write!(file, "\u{feff}{}\r\n", columns.join(","))?;
    let mut format = csv::WriterBuilder::new();
    // Quote all text, so that a semicolon or tab cannot split a cell where it is the separator.
    format
        .has_headers(false)
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric);
    Ok(format.from_writer(file))
}

/// Prefixes an apostrophe to any text that a spreadsheet would run as a formula.
pub(super) fn escape_formulas<const N: usize>(fields: [&mut Option<String>; N]) {
    for text in fields.into_iter().flatten() {
        if text.starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠']) {
            text.insert(0, '\'');
        }
    }
}
