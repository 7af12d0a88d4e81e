//! Makes pictures of an import's files, and counts those that give none.

use std::{
    collections::HashSet,
    fmt::Display,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use tilewall_pixels::{Raster, decode::Decoder};
use tilewall_shared::grid::Size;

use super::{Found, captions::Captions};
use crate::{
    bulk::{Input, resume::Key},
    intake::decoding,
    pictures::{digest, text::Text},
    settings::Settings,
};

pub struct Reader {
    decoder: Decoder,
    file_bytes: u64,
    /// Digests.
    blocked: HashSet<i64>,
    bar: ProgressBar,
    skipped: AtomicU64,
    failed: AtomicU64,
}

impl Reader {
    /// The bar takes a step for each file, and failures are printed above it.
    pub fn new(settings: &Settings, blocked: HashSet<i64>, bar: ProgressBar) -> Arc<Self> {
        let (decoder, file_bytes) =
            (decoding::decoder(settings), settings.limits.for_uploads().file_bytes);
        Arc::new(Self { decoder, file_bytes, blocked, bar, skipped: 0.into(), failed: 0.into() })
    }

    /// The files that are not `done`, which is sorted. `size` is for those that have none of their own.
    pub fn inputs(
        self: Arc<Self>,
        files: impl Iterator<Item = walkdir::Result<Found>> + Send,
        done: Vec<Key>,
        mut captions: Captions,
        size: Size,
    ) -> impl Iterator<Item = impl Input> + Send {
        files.filter_map(move |found| {
            let found = found.inspect_err(|error| self.fail(error)).ok()?;
            let key = Key::of(&found.path);
            let details = captions.by_file.remove(&found.path).unwrap_or_default();
            let (size, text) = (details.size.unwrap_or(size), details.text);
            done.binary_search(&key).is_err().then(|| File {
                found,
                key,
                size,
                text,
                reader: self.clone(),
            })
        })
    }

    pub fn skipped(&self) -> u64 {
        self.skipped.load(Relaxed)
    }

    pub fn failed(&self) -> u64 {
        self.failed.load(Relaxed)
    }

    fn pixels(&self, found: &Found, size: Size) -> Result<Option<Raster>> {
        let Some(file) = found.read(self.file_bytes)? else {
            self.skipped.fetch_add(1, Relaxed);
            return Ok(None);
        };
        let pixels = self.decoder.decode(&file, size)?;
        ensure!(
            self.blocked.is_empty() || !self.blocked.contains(&digest(&pixels)),
            "A moderator has blocked this picture. An admin can lift the block in the panel."
        );
        Ok(Some(pixels))
    }

    fn fail(&self, message: impl Display) {
        self.failed.fetch_add(1, Relaxed);
        // A file's name may hold what a terminal would take for a command.
        let message = message.to_string().replace(char::is_control, "\u{fffd}");
        self.bar.suspend(|| eprintln!("{message}"));
    }
}

struct File {
    found: Found,
    key: Key,
    size: Size,
    text: Text,
    reader: Arc<Reader>,
}

impl Input for File {
    fn size(&self) -> Size {
        self.size
    }

    fn key(&self) -> Option<Key> {
        Some(self.key)
    }

    fn load(self) -> Option<(Raster, Text)> {
        let pixels = self.reader.pixels(&self.found, self.size).unwrap_or_else(|error| {
            self.reader.fail(format_args!("{}: {error}", self.found.path.display()));
            None
        });
        self.reader.bar.inc(1);
        Some((pixels?, self.text))
    }
}
