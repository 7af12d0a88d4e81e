//! A running import. Files are uploaded in batches, and a batch that fails can be sent again.

use std::collections::VecDeque;

use js_sys::Uint8Array;
use leptos::prelude::*;
use tilewall_app_common::{
    api::{self, ApiError},
    site::site,
};
use tilewall_shared::{
    api::{
        ImportId,
        moderation::{
            BatchOutcome, FileFailure, ImportBatch, ImportPlan, MAX_BATCH_FILES, PlannedFile,
            SentFile,
        },
    },
    crop::FileFormat,
    limits::MB,
};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, File};

use super::{IMPORTS, options::ImportOptions, selection::ImportSelection};
use crate::{server::request, words};

/// A batch's target size: a few seconds on a slow connection, so the progress bar keeps moving.
const BATCH_BYTES: f64 = 8e6;
/// Small files take longer to process than to upload. This limits a batch of them to a few seconds.
const MAX_FILES_PER_BATCH: usize = MAX_BATCH_FILES / 4;

pub struct ImportRun {
    id: ImportId,
    options: ImportOptions,
    waiting: VecDeque<(PlannedFile, File)>,
    pub total: usize,
    /// The number of camera raw files skipped because a processed picture accompanies them.
    pub raw_halves: u64,
    pub warnings: Vec<String>,
    pub more_warnings: u64,
    /// The totals of the completed batches. `skipped` also counts files that the plan left out.
    pub outcome: BatchOutcome,
}

impl ImportRun {
    pub async fn begin(
        selection: &ImportSelection,
        options: ImportOptions,
    ) -> Result<Self, ApiError> {
        let ImportPlan { id, files, raw_halves, warnings, more_warnings } =
            selection.post(IMPORTS, options.encoding).await?;
        let with_file = |planned: PlannedFile| {
            let file = selection.files.get(planned.index)?.file.clone();
            Some((planned, file))
        };
        let waiting = VecDeque::from_iter(files.into_iter().filter_map(with_file));
        let total = selection.files.len();
        let skipped = (total - waiting.len()) as u64 - raw_halves;
        let outcome = BatchOutcome { skipped, ..Default::default() };
        Ok(Self { id, options, waiting, total, raw_halves, warnings, more_warnings, outcome })
    }

    pub fn done(&self) -> usize {
        self.total - self.waiting.len()
    }

    pub fn next_file(&self) -> Option<String> {
        self.waiting.front().map(|(planned, _)| planned.path.clone())
    }

    pub fn is_finished(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn is_for_review(&self) -> bool {
        self.options.pending
    }

    fn next_batch(&self) -> Vec<(PlannedFile, File)> {
        let mut bytes = 0.0;
        let fits = |(_, file): &&(PlannedFile, File)| {
            let had_room = bytes < BATCH_BYTES;
            bytes += file.size();
            had_room
        };
        self.waiting.iter().take(MAX_FILES_PER_BATCH).take_while(fits).cloned().collect()
    }

    fn record_batch(&mut self, files: usize, outcome: BatchOutcome) {
        self.waiting.drain(..files);
        self.outcome.added += outcome.added;
        self.outcome.known += outcome.known;
        self.outcome.corrected += outcome.corrected;
        self.outcome.skipped += outcome.skipped;
        self.outcome.failures.extend(outcome.failures);
    }
}

/// Uploads the next batch. Returns whether any files remain.
pub async fn send_batch(run: RwSignal<Option<ImportRun>, LocalStorage>) -> Result<bool, ApiError> {
    let next = run.with_untracked(|run| {
        run.as_ref().map(|run| (run.id, run.options.clone(), run.next_batch()))
    });
    let Some((id, ImportOptions { size, crop_mode, pending, licence, .. }, batch)) = next else {
        return Ok(false);
    };
    let (count, mut failures) = (batch.len(), Vec::new());
    let (mut files, mut contents) = (Vec::new(), Vec::new());
    for (planned, file) in batch {
        match part_to_send(&file).await {
            Ok(part) => {
                files.push(SentFile { planned, modified_ms: file.last_modified() as i64 });
                contents.push(part);
            }
            Err(message) => failures.push(FileFailure { path: planned.path, message }),
        }
    }
    let request = api::post(&format!("{IMPORTS}/{id}/files"));
    let batch = ImportBatch { files, size, crop_mode, pending, licence };
    let mut outcome: BatchOutcome =
        api::parse(&request::upload(request, Some(&batch), &contents).await?)?;
    outcome.failures.extend(failures);
    let mut run = run.write();
    Ok(run.as_mut().is_some_and(|run| {
        run.record_batch(count, outcome);
        !run.is_finished()
    }))
}

/// Returns the bytes to upload for a file. For a file that is not a picture, such as a video, that
/// is only its first bytes, which are enough for the server to identify it.
async fn part_to_send(file: &File) -> Result<Blob, String> {
    let unreadable = |_| words::UNREADABLE_FILE.get();
    let start =
        file.slice_with_i32_and_i32(0, FileFormat::HEAD_BYTES as i32).map_err(unreadable)?;
    let bytes = JsFuture::from(start.array_buffer()).await.map_err(unreadable)?;
    let limit = site().limits.file_bytes;
    match FileFormat::detect(&Uint8Array::new(&bytes).to_vec()) {
        None => Ok(start),
        Some(_) if file.size() > limit as f64 => {
            Err(words::FileTooLarge { megabytes: limit / MB }.get())
        }
        Some(_) => Ok(Blob::clone(file)),
    }
}
