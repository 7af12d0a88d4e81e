//! Lists every exported picture in id order: as JSON Lines, as CSV, and as the viewer's id index.

use std::{
    fs::File,
    io::{BufWriter, Write},
};

use anyhow::{Context, Result};
use serde::Serialize;
use tilewall_base::{db::Tx, progress::Progress};
use tilewall_shared::{
    api::{Picture, PictureId, Wall},
    export::{IDS_PER_FILE, full_path},
    grid::Size,
    settings::Downloads,
};
use tilewall_wall::pictures::scans;

use super::{
    ExportFolder,
    selection::{IdBitSet, PictureSelection},
};
use crate::archive::{
    format_timestamp,
    spreadsheet::{escape_formulas, start_csv},
};

const JSON_LINES: &str = "manifest.jsonl";
const COLUMNS: [&str; 12] = [
    "id",
    "x",
    "y",
    "width",
    "height",
    "caption",
    "author",
    "link",
    "licence",
    "created_at",
    "placed_at",
    "file",
];
/// Rows per CSV file. Spreadsheet programs drop the rows after the first 1,048,576.
const ROWS_PER_CSV_FILE: u64 = 1_000_000;

/// One picture in the manifest. The fields must match [`COLUMNS`].
#[derive(Serialize)]
struct ManifestRow {
    id: PictureId,
    x: Option<u32>,
    y: Option<u32>,
    width: u32,
    height: u32,
    caption: Option<String>,
    author: Option<String>,
    link: Option<String>,
    licence: Option<String>,
    created_at: String,
    placed_at: Option<String>,
    /// The path of the full picture, if one is kept.
    file: Option<String>,
}

impl ManifestRow {
    fn new(picture: Picture, downloads: Downloads) -> Self {
        let Picture { id, x, y, width, height, caption, author, link, licence, .. } = picture;
        let (created_at, placed_at) =
            (format_timestamp(picture.created_at), picture.placed_at.map(format_timestamp));
        let file =
            picture.full.map(|full| full_path(id, &full, full.largest_offered_file(downloads)));
        Self {
            id,
            x,
            y,
            width,
            height,
            caption,
            author,
            link,
            licence,
            created_at,
            placed_at,
            file,
        }
    }
}

/// Writes the manifest and returns the wall's totals. Pictures that are no longer public are left
/// out, and are removed from `selection`.
pub(crate) async fn write(
    snapshot: &mut Tx,
    selection: &mut PictureSelection,
    downloads: Downloads,
    output: &ExportFolder,
    progress: &dyn Progress,
) -> Result<Wall> {
    output.reset_folder("ids")?;
    output.reset_folder("more-csv")?;
    progress.stage("Manifest", selection.count);
    let extent = selection.extent;
    let Size { width, height } = extent;
    let mut summary = Wall { width, height, levels: extent.levels(), ..Wall::default() };
    let (mut lines, mut csv_file) =
        (output.create(JSON_LINES)?, create_csv(output, "manifest.csv")?);
    let (mut public, mut id_index, mut after) =
        (IdBitSet::default(), IdIndexWriter::default(), PictureId(0));
    loop {
        let page = scans::page(snapshot, after).await?;
        let Some(last) = page.last() else { break };
        after = last.id;
        output.reserve.ensure_space_for(0)?;
        for picture in page
            .into_iter()
            .filter(|picture| picture.reviewed && selection.ids.contains(picture.id))
        {
            if summary.pictures > 0 && summary.pictures.is_multiple_of(ROWS_PER_CSV_FILE) {
                csv_file.flush()?;
                let number = summary.pictures / ROWS_PER_CSV_FILE + 1;
                csv_file = create_csv(output, &format!("more-csv/{number}.csv"))?;
            }
            public.add(picture.id);
            id_index.add(output, &picture)?;
            summary.pictures += 1;
            summary.tiles += picture.size().tiles();
            let mut row = ManifestRow::new(picture, downloads);
            writeln!(lines, "{}", serde_json::to_string(&row)?)
                .with_context(|| output.cannot_write(JSON_LINES))?;
            escape_formulas([&mut row.caption, &mut row.author, &mut row.link, &mut row.licence]);
            csv_file.serialize(row).context("cannot write the manifest as CSV")?;
            progress.advance(1);
        }
    }
    id_index.flush(output)?;
    lines.flush().and_then(|()| csv_file.flush()).context("cannot write the manifest")?;
    (selection.ids, selection.count) = (public, summary.pictures);
    Ok(summary)
}

fn create_csv(output: &ExportFolder, name: &str) -> Result<csv::Writer<BufWriter<File>>> {
    Ok(start_csv(output.create(name)?, &COLUMNS)?)
}

/// Buffers one file of the id index: each picture's id and the position of its top-left tile.
#[derive(Default)]
struct IdIndexWriter(Vec<(i64, Option<u32>, Option<u32>)>);

impl IdIndexWriter {
    fn add(&mut self, output: &ExportFolder, picture: &Picture) -> Result<()> {
        if self.file() != Some(picture.id.0 / IDS_PER_FILE) {
            self.flush(output)?;
        }
        self.0.push((picture.id.0, picture.x, picture.y));
        Ok(())
    }

    fn file(&self) -> Option<i64> {
        self.0.first().map(|(id, ..)| id / IDS_PER_FILE)
    }

    fn flush(&mut self, output: &ExportFolder) -> Result<()> {
        let Some(file) = self.file() else { return Ok(()) };
        output.write_json(&format!("ids/{file}.json"), &std::mem::take(&mut self.0))
    }
}
