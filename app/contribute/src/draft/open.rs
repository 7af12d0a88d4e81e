//! Adds files to the draft, and decodes its pictures again when they are cropped or sent.

use std::rc::Rc;

use js_sys::Date;
use leptos::prelude::*;
use tilewall_app_logic::contribute::{
    draft::{DraftPicture, DraftState},
    frame::{CropFrame, CropSizing},
};
use web_sys::File;

use super::{
    edits::initial_side,
    files, saved,
    state::{DecodedPicture, Draft, DraftCommand},
};
use crate::{
    browser::random_key,
    crop::animation_note,
    guest::is_event,
    problem::Problem,
    site::site,
    source::{CheckedFile, OriginalFile, SourceImage},
    transfer::TransferControl,
    words,
};

/// Returns the most pictures in a draft. The cropper's limit is the default of `browser_burst`.
pub fn max_pictures() -> usize {
    if is_event() { 200 } else { 20 }
}

impl Draft {
    pub(super) async fn run_command(
        self,
        command: DraftCommand,
        control: &TransferControl,
    ) -> Result<(), Problem> {
        match command {
            DraftCommand::Add { file, select } => {
                let limit = max_pictures();
                if untrack(|| self.len()) >= limit {
                    return Err(Problem::of(words::TooMany { limit }));
                }
                let (mut picture, source) = self.open_new(file, control).await?;
                picture.caption = std::mem::take(&mut self.orphaned_caption.write_value());
                // A guest may press Send while files are still being opened.
                if untrack(|| self.is_sending()) {
                    picture.state = DraftState::Queued;
                }
                let (id, is_first) = (picture.id.clone(), untrack(|| self.is_empty()));
                saved::update(|pictures| pictures.push(picture));
                if (select || is_first) && !is_event() {
                    self.show_in_cropper(id, source);
                }
            }
            DraftCommand::Replace { file, old } => {
                let (mut picture, source) = self.open_new(file, control).await?;
                // If an earlier command has already replaced `old`, replace the selected picture.
                let old = untrack(|| self.picture(&old).or(self.picture(&self.selected.get()?)));
                let (id, is_old) = (picture.id.clone(), |it: &DraftPicture| {
                    old.as_ref().is_some_and(|old| old.id == it.id)
                });
                picture.caption = old.as_ref().map(|old| old.caption.clone()).unwrap_or_default();
                saved::update(|all| {
                    all.insert(all.iter().position(is_old).unwrap_or(all.len()), picture)
                });
                saved::delete(&is_old);
                self.show_in_cropper(id, source);
                self.find_lost_replies();
            }
            DraftCommand::Decode(id) => {
                if self.selected.get_untracked().as_ref() == Some(&id) && !self.is_decoded(&id) {
                    self.decoded.set(None);
                    let original = self.load_original(&id).await?;
                    let had_preview = original.preview.is_some();
                    let source = SourceImage::open(original, control).await?;
                    if !had_preview && source.original.preview.is_some() {
                        files::put(&id, &source.original, source.thumbnail().await).await;
                    }
                    self.set_decoded(id, source);
                }
            }
        }
        Ok(())
    }

    /// Opens a new file and stores it before it is shown, so that what is shown survives a reload.
    /// A guest's file is not sent to the server to be decoded, so that it crosses the network once.
    async fn open_new(
        self,
        file: File,
        control: &TransferControl,
    ) -> Result<(DraftPicture, Option<SourceImage>), Problem> {
        let name = file.name();
        let about_file = |problem: Problem| {
            let name = name.clone();
            Problem::new(move || words::AboutFile { file: &name, problem: problem.message() }.get())
        };
        let original = OriginalFile { file: file.into(), preview: None };
        let (source, thumbnail) = if is_event() {
            let file = CheckedFile::read(&original.file).await.map_err(about_file)?;
            if let Some(note) = file.animation.as_deref().and_then(animation_note) {
                self.report(about_file(note));
            }
            let source =
                SourceImage::open_in_browser(original.clone(), &file).await.map_err(about_file)?;
            let thumbnail = match &source {
                Some(source) => source.thumbnail().await,
                None => file.rough_thumbnail().await,
            };
            (source, thumbnail)
        } else {
            let source = SourceImage::open(original.clone(), control).await.map_err(about_file)?;
            let thumbnail = source.thumbnail().await;
            (Some(source), thumbnail)
        };
        if control.abort_signal.aborted() {
            return Err(words::STOPPED.into());
        }
        let (id, key) = random_key().zip(random_key()).ok_or(words::UNREADABLE)?;
        let is_stored =
            files::put(&id, source.as_ref().map_or(&original, |it| &it.original), thumbnail).await;
        let picture = DraftPicture {
            id,
            key,
            frame: source.as_ref().map(|source| frame_for(source, None)),
            caption: String::new(),
            seen: false,
            attempt: None,
            chosen_at: Date::now(),
            state: DraftState::Editable,
            arrived_before_change: false,
            is_only_in_memory: !is_stored,
        };
        Ok((picture, source))
    }

    /// Reads a picture's stored file. If that is lost, the picture is deleted from the draft, and
    /// its caption is kept for the next one.
    pub(super) async fn load_original(self, id: &str) -> Result<OriginalFile, Problem> {
        let found = files::get(id).await;
        if found.is_err() && saved::picture(id).is_some_and(|it| !it.is_only_in_memory) {
            return Err(words::STORAGE_UNREADABLE.into());
        }
        found.ok().flatten().ok_or_else(|| {
            if let Some(picture) = saved::picture(id).filter(|it| !it.caption.is_empty()) {
                self.orphaned_caption.set_value(picture.caption);
            }
            saved::delete(&|picture| picture.id == id);
            words::NOT_KEPT.into()
        })
    }

    pub(super) fn is_decoded(self, id: &str) -> bool {
        self.decoded.read_untracked().as_ref().is_some_and(|decoded| decoded.id == id)
    }

    fn show_in_cropper(self, id: String, source: Option<SourceImage>) {
        self.select(id.clone());
        source.into_iter().for_each(|source| self.set_decoded(id.clone(), source));
    }

    pub(super) fn set_decoded(self, id: String, source: SourceImage) {
        saved::edit(&id, |picture| {
            // A frame that may have been uploaded must stay exactly as it is, or it would look edited.
            // Nor may a crop be fitted to a new cell once Send has been pressed, since that can widen it.
            let is_fixed = |frame: CropFrame| {
                picture.attempt.is_some()
                    || picture.state == DraftState::Queued && frame.is_deliberate()
            };
            if !picture.frame.is_some_and(is_fixed) {
                picture.frame = Some(frame_for(&source, picture.frame));
            }
            picture.seen = true;
        });
        self.decoded.set(Some(DecodedPicture { id, source: Rc::new(source) }));
    }
}

/// Brings a frame up to date with the wall's cell and the automatic crop, or makes the first one.
fn frame_for(source: &SourceImage, frame: Option<CropFrame>) -> CropFrame {
    let first =
        || CropFrame::new(source.mipmap.size(), CropSizing::with_own_aspect(initial_side()));
    let (frame, site) = (frame.unwrap_or_else(first), site());
    let frame = if site.cell > 0 { frame.in_cell(site.cell, site.cell_fit) } else { frame };
    frame.arranged(&source.overview)
}
