//! The draft's reactive state.

use std::{collections::VecDeque, rc::Rc};

use leptos::prelude::*;
use tilewall_app_logic::contribute::{
    draft::{DraftPicture, DraftState, Submission},
    frame::{CropFrame, CropSizing},
};
use tilewall_shared::{
    api::{PictureId, Site, Uploads},
    grid::TilePos,
};
use web_sys::{AbortController, File};

use super::saved;
use crate::{
    browser::random_key, persist, problem::Problem, site::site, source::SourceImage,
    transfer::TransferControl,
};

pub(super) const AUTHOR_KEY: &str = "author";
pub(super) const LINK_KEY: &str = "link";

/// What this tab's worker is doing.
#[derive(Clone, Copy, PartialEq)]
pub enum DraftActivity {
    /// It is opening files, and this many are left.
    Opening(usize),
    Sending,
}

/// The wait between a failed upload and the next try.
#[derive(Clone)]
pub struct RetryWait {
    pub cause: Problem,
    pub is_rate_limit: bool,
    pub seconds_left: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextField {
    Caption,
    Author,
    Link,
}

impl TextField {
    /// Returns the field's length limit in characters, or `None` if the wall does not ask for it.
    pub fn limit(self, site: &Site) -> Option<usize> {
        match self {
            Self::Caption => site.asks.caption.then_some(site.limits.caption),
            Self::Author => site.asks.author.then_some(site.limits.author),
            Self::Link => site.asks.link.then_some(site.limits.link),
        }
    }
}

/// Work that needs a file to be decoded. Commands run in order, so a slow file cannot finish after
/// a later one. The strings are picture ids.
pub enum DraftCommand {
    Add { file: File, select: bool },
    Replace { file: File, old: String },
    Decode(String),
}

/// The picture that is in the cropper, or is being sent.
#[derive(Clone)]
pub struct DecodedPicture {
    pub id: String,
    pub source: Rc<SourceImage>,
}

#[derive(Clone, Copy)]
pub struct Draft {
    /// The pictures, without those that have been removed.
    pub pictures: Memo<Vec<DraftPicture>>,
    /// The number of removed pictures that Undo would bring back.
    pub removed: Memo<usize>,
    /// The number of pictures that wait to be sent, or are being sent, by any tab.
    pub queued: Memo<usize>,
    /// The id of the picture whose caption is shown. Only an empty draft has none.
    pub selected: Memo<Option<String>>,
    pub decoded: RwSignal<Option<DecodedPicture>, LocalStorage>,
    /// The crop frame of the decoded picture, or of the last decoded one if there is none.
    pub frame: Memo<CropFrame>,
    pub activity: RwSignal<Option<DraftActivity>>,
    /// The fraction of the current request that has been sent, from 0 to 1.
    pub progress: RwSignal<f64>,
    pub wait: RwSignal<Option<RetryWait>>,
    pub problems: RwSignal<Vec<Problem>>,
    /// The pictures that have arrived since the contributor was last shown the result, oldest first.
    pub sent: Memo<Vec<PictureId>>,
    /// The tile near which the contributor wants the pictures to go.
    pub near: Memo<Option<TilePos>>,
    author: Memo<String>,
    link: Memo<String>,
    pub(super) last_selected: RwSignal<String>,
    pub(super) commands: StoredValue<VecDeque<DraftCommand>, LocalStorage>,
    /// The caption of a picture whose file was lost. The next picture added inherits it.
    pub(super) orphaned_caption: StoredValue<String>,
    /// A random id for this tab.
    pub(super) tab: StoredValue<String>,
    abort_controller: StoredValue<Option<AbortController>, LocalStorage>,
}

impl Draft {
    pub(super) fn new() -> Self {
        let all = saved::watch_pictures();
        let count = |state| {
            Memo::new(move |_| all.read().iter().filter(|picture| picture.state == state).count())
        };
        let pictures = Memo::new(move |_| {
            Vec::from_iter(all.read().iter().filter(|it| it.state != DraftState::Removed).cloned())
        });
        let last_selected = RwSignal::new(String::new());
        let selected = Memo::new(move |_| {
            let (pictures, id) = (pictures.read(), last_selected.get());
            pictures.iter().find(|it| it.id == id).or(pictures.first()).map(|it| it.id.clone())
        });
        let decoded = RwSignal::new_local(None::<DecodedPicture>);
        let frame = Memo::new(move |last: Option<&CropFrame>| {
            let id = decoded.get().map(|decoded| decoded.id);
            let frame = id.and_then(|id| pictures.read().iter().find(|it| it.id == id)?.frame);
            frame
                .or(last.copied())
                .unwrap_or_else(|| CropFrame::new((1, 1), CropSizing::with_own_aspect(1)))
        });
        Self {
            pictures,
            removed: count(DraftState::Removed),
            queued: count(DraftState::Queued),
            selected,
            decoded,
            frame,
            activity: RwSignal::new(None),
            progress: RwSignal::new(0.0),
            wait: RwSignal::new(None),
            problems: RwSignal::new(Vec::new()),
            sent: saved::watch_sent(),
            near: saved::watch_near(),
            author: persist::watch_text(AUTHOR_KEY),
            link: persist::watch_text(LINK_KEY),
            last_selected,
            commands: StoredValue::new_local(VecDeque::new()),
            orphaned_caption: StoredValue::new(String::new()),
            tab: StoredValue::new(random_key().unwrap_or_default()),
            abort_controller: StoredValue::new_local(None),
        }
    }

    pub fn len(self) -> usize {
        self.pictures.read().len()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// Returns the number of chosen files that have not become pictures of the draft yet.
    pub fn unopened(self) -> usize {
        match self.activity.get() {
            Some(DraftActivity::Opening(files)) => files,
            _ => 0,
        }
    }

    /// Whether any tab is sending the draft. It cannot be edited meanwhile.
    pub fn is_sending(self) -> bool {
        self.queued.get() > 0
    }

    pub fn is_busy(self) -> bool {
        self.activity.get().is_some() || self.is_sending()
    }

    pub fn picture(self, id: &str) -> Option<DraftPicture> {
        self.pictures.read().iter().find(|picture| picture.id == id).cloned()
    }

    /// Returns a picture's position in the draft, counting from 1.
    pub fn number(self, id: &str) -> Option<usize> {
        Some(self.pictures.read().iter().position(|picture| picture.id == id)? + 1)
    }

    pub fn selected_number(self) -> usize {
        self.selected.get().and_then(|id| self.number(&id)).unwrap_or(1)
    }

    pub fn text(self, field: TextField) -> String {
        match field {
            TextField::Caption => {
                let selected = self.selected.get().and_then(|id| self.picture(&id));
                selected.map(|picture| picture.caption).unwrap_or_default()
            }
            TextField::Author => self.author.get(),
            TextField::Link => self.link.get(),
        }
    }

    pub(super) fn submission(self, picture: &DraftPicture) -> Submission {
        Submission {
            frame: picture.frame,
            caption: picture.caption.clone(),
            author: self.author.get_untracked(),
            link: self.link.get_untracked(),
        }
    }

    pub(super) fn report(self, problem: Problem) {
        let mut problems = self.problems.write();
        if problems.iter().all(|other| other.message() != problem.message()) {
            problems.push(problem);
        }
    }

    /// Resets the progress, and returns a control for the next task, which [`Self::abort`] ends.
    pub(super) fn new_control(self) -> TransferControl {
        let abort_controller = AbortController::new().expect("a browser has AbortController");
        let abort_signal = abort_controller.signal();
        self.abort_controller.set_value(Some(abort_controller));
        self.progress.set(0.0);
        TransferControl { progress: self.progress, abort_signal }
    }

    pub(super) fn abort(self) {
        self.abort_controller.read_value().as_ref().map(AbortController::abort);
    }
}

/// Whether sending has to wait for a pause to end, or for the visitor to open a new access link.
pub fn is_on_hold() -> bool {
    let site = site();
    site.locked || site.uploads == Uploads::Paused
}
