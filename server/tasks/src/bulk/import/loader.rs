//! Decodes an import's new files into pictures, and counts the known, skipped and failed files.

use std::{
    path::Path,
    sync::{Arc, Mutex, Once},
};

use tilewall_moderation::intake::decoding;
use tilewall_pixels::digest;
use tilewall_pixels::{
    Closeness, FingerprintIndex, Fingerprints, ReviewImages, Sketches,
    decode::{Cropping, Decoded, Decoder, PictureRequest, Sizing},
};
use tilewall_shared::{
    crop::{CropMode, Pixels},
    grid::{Size, TILE_PX},
    settings::Settings,
};
use tilewall_wall::{
    OpenWall,
    pictures::{
        PreparedPicture,
        files::{ContentHashes, MetadataHashes},
    },
};

use super::{
    ImportFailure, ImportObserver, ImportTally, hashes,
    known::{FileMatch, KnownFile, KnownFiles},
    update::FileUpdate,
};
use crate::bulk::{
    BulkPicture, Destination, OriginFile, PictureInput,
    files::{ImportFile, SkipReason, captions::FileDetails},
};

/// A file counts as a large photo if it has this many pixels, and four times as many as its tiles.
const LARGE_PHOTO_PIXELS: u64 = 1_000_000;

pub(crate) struct FileLoader {
    decoder: Decoder,
    file_bytes: u64,
    crop_mode: CropMode,
    settings: Settings,
    reported_reducing: Once,
    known: KnownFiles,
    blocked: FingerprintIndex<()>,
    observer: Arc<dyn ImportObserver>,
    tally: Mutex<ImportTally>,
    updates: Mutex<Vec<FileUpdate>>,
}

struct FileInput {
    file: ImportFile,
    details: FileDetails,
    request: PictureRequest,
    loader: Arc<FileLoader>,
}

enum LoadOutcome {
    New(Box<BulkPicture>),
    AlreadyImported,
    Skipped(SkipReason),
    NotAPicture,
}

impl FileLoader {
    pub(crate) fn new(
        wall: &OpenWall,
        destination: Destination,
        known: KnownFiles,
        crop_mode: CropMode,
        blocked: Vec<Fingerprints>,
        observer: Arc<dyn ImportObserver>,
    ) -> Arc<Self> {
        let mut settings = Settings::clone(&wall.settings());
        if let Destination::Pinned(_) = destination {
            // A pin has a size of its own.
            settings.cell = 0;
        }
        Arc::new(Self {
            decoder: decoding::decoder(wall),
            file_bytes: wall.settings().limits().file_bytes,
            crop_mode,
            settings,
            reported_reducing: Once::new(),
            known,
            blocked: FingerprintIndex::new(blocked.into_iter().map(|it| ((), it))),
            observer,
            tally: Mutex::default(),
            updates: Mutex::default(),
        })
    }

    /// Turns the files into inputs for `bulk::add`. `size` applies where the table gives no size.
    pub(crate) fn inputs(
        self: Arc<Self>,
        files: impl Iterator<Item = walkdir::Result<(ImportFile, FileDetails)>> + Send,
        size: Sizing,
    ) -> impl Iterator<Item = impl PictureInput> + Send {
        files.filter_map(move |found| {
            let unreadable = |error: walkdir::Error| {
                let path = error.path().map(Path::to_owned).unwrap_or_default();
                let cause = error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into());
                self.record_failure(&path, ImportFailure::Unreadable(cause));
            };
            let (file, details) = found.map_err(unreadable).ok()?;
            let (size, cropping) = (details.size.unwrap_or(size), Cropping::Mode(self.crop_mode));
            let request = PictureRequest::for_wall(&self.settings, size, cropping);
            Some(FileInput { file, details, request, loader: self.clone() })
        })
    }

    pub(crate) fn tally(&self) -> ImportTally {
        *self.tally.lock().unwrap()
    }

    /// Takes the updates that have been collected for known files since the last call.
    pub(crate) fn take_updates(&self) -> Vec<FileUpdate> {
        std::mem::take(&mut self.updates.lock().unwrap())
    }

    /// Only a close match fails a file. A loose one may be wrong, and no person would check it.
    fn resembles_blocked(&self, images: &ReviewImages, sketches: Option<&Sketches>) -> bool {
        sketches.is_some_and(|sketches| self.blocked.may_match_closely(sketches))
            && !self.blocked.matches(images, Closeness::Close).is_empty()
    }

    /// Tells the observer, once, that a large photo is being reduced to its tiles.
    fn report_if_reducing(&self, (width, height): Pixels, size: Size) {
        let (pixels, kept) =
            (u64::from(width) * u64::from(height), size.tiles() * u64::from(TILE_PX).pow(2));
        if pixels >= LARGE_PHOTO_PIXELS.max(4 * kept) {
            self.reported_reducing.call_once(|| self.observer.on_reducing((width, height), size));
        }
    }

    pub(crate) fn record_failure(&self, path: &Path, failure: ImportFailure) {
        self.tally.lock().unwrap().failed += 1;
        self.observer.on_failure(path, failure);
    }
}

impl FileInput {
    /// Decodes the file unless it is skipped or known. The checks for a known file run from
    /// cheapest to most expensive: metadata, then bytes, then pixels.
    fn examine(&self) -> Result<LoadOutcome, ImportFailure> {
        let FileLoader { known, decoder, file_bytes, .. } = &*self.loader;
        if let Some(skip) = self.file.skip {
            return Ok(LoadOutcome::Skipped(skip));
        }
        let marks = hashes::of_file(&self.file, &self.details.text);
        if !self.file.is_from_browser()
            && let Some(file) = known.find_unchanged(&marks, None)
        {
            return Ok(self.update_known(FileMatch::Same(file), file.contents.bytes, marks));
        }
        let Some(file) = self.file.read(*file_bytes)? else { return Ok(LoadOutcome::NotAPicture) };
        let bytes = hashes::of_bytes(&file);
        // Different files from a browser can share a path, a length and a date.
        if let Some(file) = known.find_unchanged(&marks, Some(bytes)) {
            return Ok(self.update_known(FileMatch::Same(file), bytes, marks));
        }
        if let Some(found) = known.find_by_bytes(bytes, &marks) {
            return Ok(self.update_known(found, bytes, marks));
        }

        let Decoded { pixels, full, original_size, centred_digest } =
            decoder.decode(&file, self.request)?;
        let (prepared, images) =
            PreparedPicture::with_full(&pixels, full, centred_digest, self.details.text.clone());
        // Hash the file as one centred tile, so that it is recognised whatever the options.
        let one_tile = if let Some(digest) = centred_digest
            && prepared.size == Size::ONE
            && prepared.full.is_none()
        {
            digest
        } else {
            let plain =
                PictureRequest::new(Sizing::Exact(Size::ONE), Cropping::Mode(CropMode::Centre));
            digest(&decoder.decode(&file, plain)?.pixels, None)
        };
        let contents = ContentHashes { bytes, pixels: one_tile.to_le_bytes() };
        if let Some(found) = known.find_by_pixels(contents.pixels, &marks) {
            return Ok(self.update_known(found, bytes, marks));
        }
        let (path, name) = (self.file.path.clone(), self.file.name());
        let resembles_blocked = self.loader.resembles_blocked(&images, prepared.sketches.as_ref());
        if let Some(original) =
            original_size.filter(|_| self.request.keep.pixels == 0 && prepared.full.is_none())
        {
            self.loader.report_if_reducing(original, prepared.size);
        }
        let mut item = BulkPicture::new(&pixels, prepared);
        item.origin = Some(OriginFile { path, name, contents, marks, resembles_blocked });
        Ok(LoadOutcome::New(Box::new(item)))
    }

    /// Queues an update if the known file's location, bytes or text have changed.
    fn update_known(&self, found: FileMatch, bytes: [u8; 8], marks: MetadataHashes) -> LoadOutcome {
        if let FileMatch::Same(known @ &KnownFile { picture: Some(picture), .. }) = found {
            let contents = ContentHashes { bytes, ..known.contents };
            let update = FileUpdate::new(picture, contents, marks, known.marks.text, &self.details);
            if (update.contents, update.marks) != (known.contents, known.marks) {
                self.loader.updates.lock().unwrap().push(update);
            }
        }
        LoadOutcome::AlreadyImported
    }
}

impl PictureInput for FileInput {
    fn weight(&self) -> u64 {
        // A full picture is about as long as its file.
        let full_bytes =
            if self.request.keep.pixels > 0 { self.file.version()[0] as u64 } else { 0 };
        self.request.size.largest().tiles() + full_bytes / u64::from(4 * TILE_PX * TILE_PX)
    }

    fn load(self) -> Option<BulkPicture> {
        let outcome = self.examine();
        self.loader.observer.on_file_done();
        let tally = || self.loader.tally.lock().unwrap();
        match outcome {
            Ok(LoadOutcome::New(item)) => return Some(*item),
            Ok(LoadOutcome::AlreadyImported) => tally().known += 1,
            Ok(LoadOutcome::Skipped(SkipReason::Hidden) | LoadOutcome::NotAPicture) => {
                tally().skipped += 1
            }
            Ok(LoadOutcome::Skipped(SkipReason::PairedRaw)) => tally().raw_halves += 1,
            Ok(LoadOutcome::Skipped(SkipReason::OutsideLink)) => {
                tally().outside_links += 1;
                self.loader.observer.on_link_skipped(&self.file.path);
            }
            Err(failure) => self.loader.record_failure(&self.file.path, failure),
        }
        None
    }
}
