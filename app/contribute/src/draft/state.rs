//! The draft's reactive state, and the edits that apply immediately.

use std::{collections::VecDeque, rc::Rc};

use leptos::prelude::*;
use tilewall_app_logic::contribute::{
    draft::{DraftPicture, Submission},
    frame::{CropFrame, CropSizing},
    overview::Overview,
    receipt::Receipt,
};
use web_sys::{AbortController, File};

use super::saved;
use crate::{
    persist,
    problem::Problem,
    site::site,
    source::{OriginalFile, SourceImage, canvas::Canvas},
    transfer::TransferControl,
};

#[derive(Clone, Copy, PartialEq)]
pub enum DraftActivity {
    Opening,
    /// The one-based position of the picture being uploaded, and the number of pictures in all.
    Sending(usize, usize),
}

#[derive(Clone, Copy)]
pub enum TextField {
    Caption,
    Author,
    Link,
}

/// A queued change to the draft's pictures or to the selection. The strings are picture ids.
pub enum DraftCommand {
    /// Reopens a picture that an earlier page load saved.
    Restore(DraftPicture),
    /// Asks the server whether an upload that got no response has arrived.
    CheckArrival(String),
    Add {
        file: File,
        select: bool,
    },
    Replace {
        file: File,
        old: String,
    },
    Select(String),
    Remove(String),
}

pub struct DraftEntry {
    pub picture: DraftPicture,
    pub thumbnail: Canvas,
    pub(super) original: OriginalFile,
    pub(super) overview: Overview,
}

impl DraftEntry {
    /// Changes the crop, and then chooses it again if it is automatic.
    pub(super) fn update_frame(&mut self, change: impl FnOnce(CropFrame) -> CropFrame) {
        self.picture.frame = change(self.picture.frame).arranged(&self.overview);
    }
}

/// The picture that is open in the cropper.
#[derive(Clone)]
pub struct SelectedPicture {
    pub id: String,
    pub source: Rc<SourceImage>,
}

#[derive(Clone, Copy)]
pub struct Draft {
    pub entries: RwSignal<Vec<DraftEntry>, LocalStorage>,
    pub selected: RwSignal<Option<SelectedPicture>, LocalStorage>,
    /// The crop frame of the selected picture, or of the last selected one if there is none.
    pub frame: Memo<CropFrame>,
    pub activity: RwSignal<Option<DraftActivity>>,
    /// Whether a command to select another picture is still queued or running.
    pub is_switching: RwSignal<bool>,
    /// The fraction of the current request that has been sent, from 0 to 1.
    pub progress: RwSignal<f64>,
    pub problems: RwSignal<Vec<Problem>>,
    /// The receipts of pictures uploaded since the contributor was last shown their receipts.
    pub sent: RwSignal<Vec<Receipt>>,
    author: RwSignal<String>,
    link: RwSignal<String>,
    /// The command queue. It is `None` until the saved draft has been queued for restoring.
    pub(super) commands: StoredValue<Option<VecDeque<DraftCommand>>, LocalStorage>,
    /// The caption of a picture whose file was lost. The next picture added inherits it.
    pub(super) orphaned_caption: StoredValue<String>,
    abort_controller: StoredValue<Option<AbortController>, LocalStorage>,
}

const AUTHOR_KEY: &str = "author";
const LINK_KEY: &str = "link";
const SIZING_KEY: &str = "size";

impl Draft {
    pub fn new() -> Self {
        let entries = RwSignal::new_local(Vec::<DraftEntry>::new());
        let selected = RwSignal::new_local(None::<SelectedPicture>);
        let frame = Memo::new(move |last: Option<&CropFrame>| {
            let frame = read_selected(entries, selected, |picture| picture.frame);
            frame
                .or(last.copied())
                .unwrap_or_else(|| CropFrame::new((1, 1), CropSizing::with_own_aspect(1)))
        });
        Self {
            entries,
            selected,
            frame,
            activity: RwSignal::new(None),
            is_switching: RwSignal::new(false),
            progress: RwSignal::new(0.0),
            problems: RwSignal::new(Vec::new()),
            sent: RwSignal::new(Vec::new()),
            author: RwSignal::new(persist::get_text(AUTHOR_KEY)),
            link: RwSignal::new(persist::get_text(LINK_KEY)),
            commands: StoredValue::new_local(None),
            orphaned_caption: StoredValue::new(String::new()),
            abort_controller: StoredValue::new_local(None),
        }
    }

    pub fn is_sending(self) -> bool {
        matches!(self.activity.get(), Some(DraftActivity::Sending(..)))
    }

    pub fn selected_id(self) -> Option<String> {
        self.selected.read().as_ref().map(|selected| selected.id.clone())
    }

    pub fn text(self, field: TextField) -> String {
        match field {
            TextField::Caption => {
                read_selected(self.entries, self.selected, |picture| picture.caption.clone())
                    .unwrap_or_default()
            }
            TextField::Author => self.author.get(),
            TextField::Link => self.link.get(),
        }
    }

    /// Sets a text field. All pictures share the author and link, which are saved for later visits.
    pub fn set_text(self, field: TextField, text: String) {
        let (signal, key) = match field {
            TextField::Caption => return self.edit_selected(|entry| entry.picture.caption = text),
            TextField::Author => (self.author, AUTHOR_KEY),
            TextField::Link => (self.link, LINK_KEY),
        };
        signal.set(text.clone());
        persist::set_text(key, text);
    }

    pub fn update_frame(self, change: impl FnOnce(CropFrame) -> CropFrame) {
        self.edit_selected(|entry| entry.update_frame(change));
    }

    /// Resizes the selected picture and any not yet viewed, and saves the size for later pictures.
    pub fn resize(self, sizing: CropSizing) {
        self.update_frame(|frame| frame.resized(sizing));
        persist::set_json(SIZING_KEY, &sizing);
        for entry in self.entries.write().iter_mut().filter(|entry| !entry.picture.seen) {
            entry.update_frame(|frame| frame.resized(sizing));
            saved::save(&entry.picture);
        }
    }

    /// Aborts the opening or uploading that is in progress.
    pub fn stop(self) {
        self.abort_controller.read_value().as_ref().map(AbortController::abort);
    }

    fn edit_selected(self, change: impl FnOnce(&mut DraftEntry)) {
        if let Some(id) = untrack(|| self.selected_id().filter(|_| !self.is_sending())) {
            self.edit_entry(&id, change);
        }
    }

    pub(super) fn edit(self, id: &str, change: impl FnOnce(&mut DraftPicture)) {
        self.edit_entry(id, |entry| change(&mut entry.picture));
    }

    fn edit_entry(self, id: &str, change: impl FnOnce(&mut DraftEntry)) {
        if let Some(entry) = self.entries.write().iter_mut().find(|entry| entry.picture.id == id) {
            change(entry);
            saved::save(&entry.picture);
        }
    }

    pub(super) fn picture(self, id: &str) -> Option<DraftPicture> {
        let entries = self.entries.read_untracked();
        entries.iter().map(|entry| &entry.picture).find(|picture| picture.id == id).cloned()
    }

    /// Returns what to upload with a picture. Text that the wall does not ask for is left out.
    pub(super) fn submission(self, picture: &DraftPicture) -> Submission {
        let asks = site().asks;
        let text = |asked: bool, text: String| if asked { text } else { String::new() };
        Submission {
            frame: picture.frame,
            caption: text(asks.caption, picture.caption.clone()),
            author: text(asks.author, self.author.get_untracked()),
            link: text(asks.link, self.link.get_untracked()),
        }
    }

    pub(super) fn remove_entry(self, picture: &DraftPicture) {
        saved::delete(picture);
        self.entries.write().retain(|entry| entry.picture.id != picture.id);
        if untrack(|| self.selected_id()).as_ref() == Some(&picture.id) {
            self.selected.set(None);
        }
    }

    /// Resets the progress, and returns a control for the next task, which [`Self::stop`] aborts.
    pub(super) fn new_control(self) -> TransferControl {
        let abort_controller = AbortController::new().expect("a browser has AbortController");
        let abort_signal = abort_controller.signal();
        self.abort_controller.set_value(Some(abort_controller));
        self.progress.set(0.0);
        TransferControl { progress: self.progress, abort_signal }
    }
}

fn read_selected<T>(
    entries: RwSignal<Vec<DraftEntry>, LocalStorage>,
    selected: RwSignal<Option<SelectedPicture>, LocalStorage>,
    read: impl FnOnce(&DraftPicture) -> T,
) -> Option<T> {
    let (entries, selected) = (entries.read(), selected.read());
    let id = &selected.as_ref()?.id;
    entries.iter().find(|entry| entry.picture.id == *id).map(|entry| read(&entry.picture))
}

/// Returns the size that was last chosen, or else the wall's default, within the wall's limit.
pub(super) fn initial_sizing() -> CropSizing {
    let site = site();
    let sizing =
        persist::get_json(SIZING_KEY).unwrap_or(CropSizing::with_own_aspect(site.default_side));
    CropSizing { side: sizing.side.min(site.limits.side), ..sizing }
}
