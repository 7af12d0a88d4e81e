//! Imports from the panel. The browser first requests a plan from the files' names, and then sends
//! the files in batches.
//!
//! Nodes keep no state between requests, so any node can take any batch.

use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8};
use tilewall_base::{
    jobs::task::{self, run_blocking},
    messages::format_error_chain,
};
use tilewall_moderation::{Staff, intake::decoding::SpooledFile};
use tilewall_pixels::decode::Sizing;
use tilewall_shared::{
    api::{
        ImportId,
        moderation::{
            BatchOutcome, FileFailure, ImportBatch, ImportPlan, ImportPreview, LogKind,
            MAX_NOTE_CHARS, NewImport, PlannedFile, SentFile,
        },
    },
    language::Language,
    refusal::{Field, Refusal},
};
use tilewall_wall::{
    OpenWall, audit,
    pictures::{
        self,
        text::{self, PictureText},
    },
};

use super::{ImportFailure, ImportObserver, ImportRequest, ImportSource, ImportTally, legacy};
use crate::bulk::{
    Destination,
    files::{
        ImportFile, SkipReason,
        captions::{CaptionFile, Captions, FileDetails, TableWarnings},
    },
    imports,
};

/// Reports how many files the table would caption, and its warnings. Changes nothing.
pub async fn preview(
    wall: &OpenWall,
    new: NewImport,
    table: Option<SpooledFile>,
) -> Result<ImportPreview> {
    let (files, mut captions) = read_table(wall, new, table).await?;
    let (mut pictures, mut captioned) = (0, 0);
    for file in files.iter().filter(|file| file.skip.is_none()) {
        let has_caption = captions.take(file).text.caption.is_some();
        // Only names have been sent, so a file with no extension counts only if it has a caption.
        if file.is_named_as_picture() || has_caption && file.path.extension().is_none() {
            pictures += 1;
            captioned += u64::from(has_caption);
        }
    }
    let TableWarnings { listed: warnings, unlisted: more_warnings } = captions.warnings;
    Ok(ImportPreview { pictures, captioned, warnings, more_warnings })
}

/// Begins an import, and returns the files to send. An error in the table begins nothing.
pub async fn plan(
    wall: &OpenWall,
    staff: &Staff,
    new: NewImport,
    table: Option<SpooledFile>,
) -> Result<ImportPlan> {
    legacy::ensure_imports_are_recorded(wall.db()).await?;
    let name = text::validate_field(Field::Name, Some(new.name.clone()), MAX_NOTE_CHARS)?
        .unwrap_or_default();
    let (files, mut captions) = read_table(wall, new, table).await?;
    let raw_halves =
        files.iter().filter(|file| file.skip == Some(SkipReason::PairedRaw)).count() as u64;
    let importable = files.iter().enumerate().filter(|(_, file)| file.skip.is_none());
    let files = importable
        .map(|(index, file)| planned_file(index, &file.path, captions.take(file)))
        .collect();
    let TableWarnings { listed: warnings, unlisted: more_warnings } = captions.warnings;
    let id = imports::begin(wall.db(), Some(&name), &staff.name).await?;
    let mut tx = wall.db().write().await?;
    audit::write(&mut tx, &staff.name, LogKind::Import, Some(&name), &[]).await?;
    tx.commit().await?;
    Ok(ImportPlan { id, files, raw_halves, warnings, more_warnings })
}

async fn read_table(
    wall: &OpenWall,
    new: NewImport,
    table: Option<SpooledFile>,
) -> Result<(Vec<ImportFile>, Captions)> {
    let limits = wall.settings().limits();
    run_blocking(move || {
        let files = ImportFile::from_browser_paths(&new.files);
        let Some(mut table) = table else { return Ok((files, Captions::default())) };
        let label = new.encoding.as_deref().unwrap_or_default();
        let table = CaptionFile {
            name: Path::new(new.table.as_deref().unwrap_or_default()),
            bytes: table.load()?,
            encoding: Encoding::for_label_no_replacement(label.as_bytes()).unwrap_or(UTF_8),
            is_local: false,
        };
        let captions = Captions::read(table, &limits, || files.iter().cloned())
            .map_err(|error| Refusal::BadTable { cause: format_error_chain(&error) })?;
        Ok((files, captions))
    })
    .await?
}

fn planned_file(
    index: usize,
    path: &Path,
    FileDetails { text, stated, size }: FileDetails,
) -> PlannedFile {
    let (PictureText { caption, author, link }, path) = (text, path.to_string_lossy().into_owned());
    let size = size.map(|size| size.to_string());
    PlannedFile { index, path, caption, author, link, stated, size }
}

pub async fn add(
    wall: Arc<OpenWall>,
    import: ImportId,
    batch: ImportBatch,
    contents: Vec<SpooledFile>,
    language: Language,
) -> Result<BatchOutcome> {
    ensure!(batch.files.len() == contents.len(), Refusal::NoFile);
    // The import may have been planned before the wall was upgraded.
    legacy::ensure_imports_are_recorded(wall.db()).await?;
    let (mut files, limits) = (Vec::new(), wall.settings().limits());
    for (SentFile { planned, modified_ms }, contents) in batch.files.into_iter().zip(contents) {
        let PlannedFile { path, caption, author, link, stated, size, .. } = planned;
        let text = PictureText { caption, author, link }.validate(&limits)?;
        let size = size.as_deref().map(parse_sizing).transpose()?;
        let file = ImportFile::from_browser(&path, contents, modified_ms);
        files.push((file, FileDetails { text, stated, size }));
    }
    let licence = match text::validate_field(Field::Licence, batch.licence, MAX_NOTE_CHARS)? {
        Some(licence) => Some(pictures::licence_id(wall.db(), &licence).await?),
        None => None,
    };
    let (source, size) = (ImportSource::Browser(files), parse_sizing(&batch.size)?);
    let destination = if batch.pending { Destination::Review } else { Destination::Wall };
    let request = ImportRequest {
        import,
        source,
        size,
        crop_mode: batch.crop_mode,
        destination,
        licence,
        again: false,
    };
    let (ImportTally { added, known, corrected, skipped, .. }, failures) =
        run(&wall, request).await?;
    let localise = |(path, refusal): (String, Refusal)| FileFailure {
        path,
        message: language.format(refusal.message()),
    };
    let failures = failures.into_iter().map(localise).collect();
    Ok(BatchOutcome { added, known, corrected, skipped, failures })
}

/// Runs the import on its own thread. Returns the tally, and each failed file with its cause.
pub(super) async fn run(
    wall: &Arc<OpenWall>,
    request: ImportRequest,
) -> Result<(ImportTally, Vec<(String, Refusal)>)> {
    let failures = Arc::new(FailureCollector::default());
    let (owned_wall, observer) = (wall.clone(), failures.clone());
    let tally =
        task::run_on_thread(async move || super::run(&owned_wall, request, observer).await).await?;
    // A stopping server may have left out part of the batch, so the browser must send it again.
    ensure!(!wall.jobs().shutdown().is_cancelled(), Refusal::Stopping);
    Ok((tally, std::mem::take(&mut *failures.0.lock().unwrap())))
}

pub(super) fn parse_sizing(text: &str) -> Result<Sizing, Refusal> {
    let side = tilewall_shared::grid::BLOCK_TILES;
    text.parse().map_err(|_unparsable| Refusal::BadSizing { side })
}

#[derive(Default)]
struct FailureCollector(Mutex<Vec<(String, Refusal)>>);

impl ImportObserver for FailureCollector {
    fn on_failure(&self, path: &Path, failure: ImportFailure) {
        let refusal = match failure {
            ImportFailure::Unreadable(_) => Refusal::UploadBrokeOff,
            ImportFailure::Undecodable(error) => error.into(),
            ImportFailure::Blocked => Refusal::Blocked,
            ImportFailure::LikeBlocked => Refusal::LikeBlocked,
            ImportFailure::Refused(refusal) => refusal,
        };
        self.0.lock().unwrap().push((path.to_string_lossy().into(), refusal));
    }
}
