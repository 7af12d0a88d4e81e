//! Adds, replaces, selects and removes the draft's pictures. Commands run one at a time in the
//! order queued, so a slow file cannot finish after a later one.

use std::{collections::VecDeque, rc::Rc};

use js_sys::Date;
use leptos::{prelude::*, task::spawn_local};
use tilewall_app_logic::contribute::{
    draft::DraftPicture,
    frame::{CropFrame, CropSizing},
};
use tilewall_shared::crop::Pixels;
use web_sys::File;

use super::{
    files, saved,
    state::{Draft, DraftActivity, DraftCommand, DraftEntry, SelectedPicture, initial_sizing},
};
use crate::{
    browser::random_key,
    problem::Problem,
    receipt::unconfirmed,
    source::{OriginalFile, SourceImage},
    transfer::TransferControl,
    words,
};

/// The most pictures in a draft. It equals the default of the `browser_burst` setting.
const MAX_PICTURES: usize = 20;
/// A thumbnail's size in pixels, which is twice its size on screen.
const THUMBNAIL_SIZE: Pixels = (112, 112);

impl Draft {
    /// Restores the saved draft on the first call, and checks on uploads that got no response.
    pub fn resume(self) {
        let mut commands = Vec::new();
        if self.commands.read_value().is_none() {
            self.commands.set_value(Some(VecDeque::new()));
            commands.extend(saved::load().into_iter().map(DraftCommand::Restore));
        }
        let entries = self.entries.read_untracked();
        let attempted = entries.iter().filter(|entry| entry.picture.attempt.is_some());
        commands
            .extend(attempted.map(|entry| DraftCommand::CheckArrival(entry.picture.id.clone())));
        drop(entries);
        self.enqueue(commands);
    }

    pub fn enqueue(self, commands: Vec<DraftCommand>) {
        if commands.is_empty() || untrack(|| self.is_sending()) {
            return;
        }
        self.commands.write_value().get_or_insert_default().extend(commands);
        self.update_is_switching();
        if self.activity.get_untracked().is_none() {
            self.activity.set(Some(DraftActivity::Opening));
            self.problems.set(Vec::new());
            spawn_local(self.run_queue());
        }
    }

    async fn run_queue(self) {
        let next = || self.commands.write_value().as_mut()?.pop_front();
        loop {
            let control = self.new_control();
            let first = self.entries.read_untracked().first().map(|entry| entry.picture.id.clone());
            // When the queue is empty and nothing is selected, select the first picture.
            let select_first = || first.filter(|_| self.selected.read_untracked().is_none());
            let Some(command) = next().or_else(|| select_first().map(DraftCommand::Select)) else {
                break;
            };
            let done = self.run_command(command, &control).await;
            self.update_is_switching();
            if control.abort_signal.aborted() {
                let opens_file = |command: &DraftCommand| {
                    matches!(command, DraftCommand::Add { .. } | DraftCommand::Replace { .. })
                };
                self.commands
                    .write_value()
                    .get_or_insert_default()
                    .retain(|command| !opens_file(command));
            } else if let Err(problem) = done {
                self.report(problem);
            }
        }
        self.activity.set(None);
    }

    fn update_is_switching(self) {
        let is_select = |command: &DraftCommand| matches!(command, DraftCommand::Select(_));
        self.is_switching.set(self.commands.read_value().iter().flatten().any(is_select));
    }

    fn report(self, problem: Problem) {
        let mut problems = self.problems.write();
        if problems.iter().all(|other| other.message() != problem.message()) {
            problems.push(problem);
        }
    }

    async fn run_command(
        self,
        command: DraftCommand,
        control: &TransferControl,
    ) -> Result<(), Problem> {
        match command {
            DraftCommand::Restore(picture) => self.restore(picture, control).await?,
            DraftCommand::CheckArrival(id) => {
                if let Some(picture) = self.picture(&id) {
                    self.mark_sent_if_arrived(&picture, control).await;
                }
            }
            DraftCommand::Add { file, select } => {
                if self.entries.read_untracked().len() >= MAX_PICTURES {
                    return Err(Problem::of(words::TooMany { limit: MAX_PICTURES }));
                }
                let (entry, source) = open_new(file, control).await?;
                let id = self.insert(entry, self.orphaned_caption.get_value(), None);
                self.orphaned_caption.set_value(String::new());
                if select || self.selected.read_untracked().is_none() {
                    self.set_selected(id, source);
                }
            }
            DraftCommand::Replace { file, old } => {
                let (entry, source) = open_new(file, control).await?;
                // If an earlier command has already replaced `old`, replace the selected picture.
                let old =
                    self.picture(&old).or_else(|| self.picture(&untrack(|| self.selected_id())?));
                let caption = old.as_ref().map(|old| old.caption.clone()).unwrap_or_default();
                let id = self.insert(entry, caption, old.as_ref());
                old.iter().for_each(|old| self.discard(old));
                self.set_selected(id, source);
            }
            DraftCommand::Select(id) => self.select(&id, control).await?,
            DraftCommand::Remove(id) => {
                self.picture(&id).iter().for_each(|picture| self.discard(picture))
            }
        }
        Ok(())
    }

    async fn restore(
        self,
        picture: DraftPicture,
        control: &TransferControl,
    ) -> Result<(), Problem> {
        if self.mark_sent_if_arrived(&picture, control).await {
            return Ok(());
        }
        let source = match files::get(&picture.id).await {
            Some(original) => SourceImage::open(original, control).await,
            None => Err(words::NOT_KEPT.into()),
        };
        let source = source.inspect_err(|_| self.remove_unreadable(&picture))?;
        let id = picture.id.clone();
        self.entries.write().push(DraftEntry::new(picture, &source)?);
        if self.selected.read_untracked().is_none() {
            self.set_selected(id, source);
        }
        Ok(())
    }

    /// Decodes a picture and selects it. If decoding fails, the picture is removed from the draft.
    pub(super) async fn select(self, id: &str, control: &TransferControl) -> Result<(), Problem> {
        let find = |entries: &Vec<DraftEntry>| {
            let entry = entries.iter().find(|entry| entry.picture.id == id)?;
            Some((entry.picture.clone(), entry.original.clone()))
        };
        let is_selected = untrack(|| self.selected_id()).as_deref() == Some(id);
        if let (Some((picture, original)), false) = (self.entries.with_untracked(find), is_selected)
        {
            let source = SourceImage::open(original, control)
                .await
                .inspect_err(|_| self.remove_unreadable(&picture))?;
            self.set_selected(picture.id, source);
        }
        Ok(())
    }

    fn set_selected(self, id: String, source: SourceImage) {
        self.edit(&id, |picture| picture.seen = true);
        self.selected.set(Some(SelectedPicture { id, source: Rc::new(source) }));
    }

    /// Inserts the entry in front of `before`, or else at the end, and gives it its automatic
    /// crop. Returns the picture's id.
    fn insert(
        self,
        mut entry: DraftEntry,
        caption: String,
        before: Option<&DraftPicture>,
    ) -> String {
        // The contributor may have chosen another size while this file was being opened.
        let sizing = before.map_or_else(initial_sizing, |old| old.frame.sizing);
        entry.update_frame(|frame| frame.resized(sizing));
        entry.picture.caption = caption;
        saved::save(&entry.picture);
        let (id, mut entries) = (entry.picture.id.clone(), self.entries.write());
        let index = entries.iter().position(|it| before.is_some_and(|old| old.id == it.picture.id));
        let index = index.unwrap_or(entries.len());
        entries.insert(index, entry);
        id
    }

    /// Removes a picture, and withdraws any upload of it that arrived without a response.
    fn discard(self, picture: &DraftPicture) {
        self.remove_entry(picture);
        if picture.attempt.is_some() {
            unconfirmed::abandon(&picture.key);
            unconfirmed::spawn_reconcile();
        }
    }

    /// Removes a picture whose file cannot be read, and keeps its caption for the next picture.
    fn remove_unreadable(self, picture: &DraftPicture) {
        self.remove_entry(picture);
        if !picture.caption.is_empty() {
            self.orphaned_caption.set_value(picture.caption.clone());
        }
    }
}

/// Decodes a new file and stores it before it is shown, so that what is shown survives a reload.
async fn open_new(
    file: File,
    control: &TransferControl,
) -> Result<(DraftEntry, SourceImage), Problem> {
    let name = file.name();
    let with_file_name = |problem: Problem| {
        Problem::new(move || words::AboutFile { file: &name, problem: problem.message() }.get())
    };
    let original = OriginalFile { file: file.into(), preview: None };
    let source = SourceImage::open(original, control).await.map_err(with_file_name)?;
    if control.abort_signal.aborted() {
        return Err(words::STOPPED.into());
    }
    let (id, key) = random_key().zip(random_key()).ok_or(words::UNREADABLE)?;
    files::put(&id, &source.original).await;
    let picture = DraftPicture {
        id,
        key,
        frame: CropFrame::new(source.mipmap.size(), initial_sizing()),
        caption: String::new(),
        seen: false,
        attempt: None,
        chosen_at: Date::now(),
    };
    Ok((DraftEntry::new(picture, &source)?, source))
}

impl DraftEntry {
    fn new(picture: DraftPicture, source: &SourceImage) -> Result<Self, Problem> {
        let overview = source.overview().ok_or(words::UNREADABLE)?;
        let square = CropFrame::new(source.mipmap.size(), CropSizing::with_own_aspect(1))
            .arranged(&overview);
        let thumbnail =
            source.render(THUMBNAIL_SIZE, square.turn, square.window()).ok_or(words::UNREADABLE)?;
        Ok(Self { picture, thumbnail, original: source.original.clone(), overview })
    }
}
