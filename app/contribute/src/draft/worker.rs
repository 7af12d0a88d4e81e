//! The task that runs the draft's commands, and then uploads its queued pictures, one at a time.
//!
//! Only one tab uploads: the one in which the contributor last arrived or pressed Send.

use gloo::{
    events::EventListener,
    utils::{document, window},
};
use leptos::prelude::*;
use tilewall_app_logic::contribute::{
    draft::{AcceptedTerms, DraftState},
    plan::KeepSettings,
};
use wasm_bindgen_futures::spawn_local;

use super::{
    edits::delete_removed,
    saved,
    send::not_lost,
    state::{Draft, DraftActivity, DraftCommand, TextField},
    wake_lock::WakeLock,
};
use crate::{
    browser::random_key,
    celebration,
    fields::length_problem,
    guest::is_event,
    problem::Problem,
    receipt::saved as receipts,
    router,
    site::{self, site},
    ui::toast,
    words,
};

impl Draft {
    /// Loads the draft that earlier visits left, and keeps sending it whenever the tab is in use.
    pub fn load() -> Self {
        saved::clean_up();
        let draft = Self::new();
        if let count @ 1.. = saved::unopened() {
            draft.report(Problem::of(words::NotOpenedInTime { count }));
            saved::set_unopened(0);
        }
        for (target, name) in [(&*window(), "focus"), (&**document(), "visibilitychange")] {
            EventListener::new(target, name, move |_| draft.resume()).forget();
        }
        EventListener::new(&window(), "online", move |_| draft.retry_now()).forget();
        draft
    }

    /// Takes over the queued pictures, if there are any and the contributor can see this tab.
    pub fn resume(self) {
        if !document().hidden() && saved::pictures().iter().any(|it| it.state == DraftState::Queued)
        {
            saved::set_sender(self.tab.get_value());
            self.start_worker(DraftActivity::Sending);
        }
    }

    /// Opens files that the contributor chose. They are ignored while the draft is being sent.
    pub fn open_files(self, commands: Vec<DraftCommand>) {
        if untrack(|| self.is_sending()) {
            return;
        }
        if self.activity.get_untracked().is_none() {
            self.problems.set(Vec::new());
        }
        if untrack(|| self.is_empty()) {
            saved::clear_sent();
            saved::clear_terms();
        }
        self.enqueue(commands);
    }

    /// Keeps the selected picture decoded for as long as the calling component is shown.
    pub fn decode_selected(self) {
        let is_sending = Memo::new(move |_| self.is_sending());
        Effect::new(move || {
            if let Some(id) =
                self.selected.get().filter(|id| !is_sending.get() && !self.is_decoded(id))
            {
                self.enqueue(vec![DraftCommand::Decode(id)]);
            }
        });
    }

    /// Queues every picture, including those whose files are still being opened.
    pub fn send(self) {
        if untrack(|| self.is_sending() || self.is_empty()) {
            return;
        }
        if self.activity.get_untracked().is_none() {
            self.problems.set(Vec::new());
        }
        if let Some(problem) = self.select_long_caption() {
            return self.report(problem);
        }
        let site = site();
        // What is left of a batch that was stopped or partly refused joins the part that arrived.
        let earlier_batch = saved::terms().and_then(|terms| terms.batch);
        let is_batch = untrack(|| self.len() + self.unopened() > 1);
        saved::set_terms(&AcceptedTerms {
            licence: site.licence.clone(),
            keep: KeepSettings::of(&site),
            near: self.near.get_untracked(),
            batch: earlier_batch.or_else(|| random_key().filter(|_| is_batch)),
        });
        delete_removed();
        saved::change_state(DraftState::Editable, DraftState::Queued);
        saved::set_sender(self.tab.get_value());
        self.start_worker(DraftActivity::Sending);
    }

    /// Stops sending if the draft is being sent, and otherwise stops opening files.
    pub fn stop(self) {
        if untrack(|| self.is_sending()) {
            saved::change_state(DraftState::Queued, DraftState::Editable);
            self.report(not_lost(words::STOPPED.into()));
            if self.activity.get_untracked() == Some(DraftActivity::Sending) {
                self.abort();
            }
        } else {
            self.commands
                .write_value()
                .retain(|command| matches!(command, DraftCommand::Decode(_)));
            self.abort();
        }
    }

    /// Selects the first picture whose caption the server would refuse, and returns the reason.
    fn select_long_caption(self) -> Option<Problem> {
        let limit = TextField::Caption.limit(&site())?;
        saved::pictures().into_iter().find_map(|picture| {
            let number = untrack(|| self.number(&picture.id))?;
            let problem = length_problem(&picture.caption, limit)?;
            self.select(picture.id);
            Some(Problem::new(move || {
                let file = words::PictureNumber { number }.get();
                words::AboutFile { file, problem: problem.message() }.get()
            }))
        })
    }

    fn enqueue(self, commands: Vec<DraftCommand>) {
        self.commands.write_value().extend(commands);
        self.start_worker(self.opening());
    }

    fn opening(self) -> DraftActivity {
        DraftActivity::Opening(self.files_to_add())
    }

    fn files_to_add(self) -> usize {
        let is_add = |command: &&DraftCommand| matches!(command, DraftCommand::Add { .. });
        self.commands.read_value().iter().filter(is_add).count()
    }

    fn start_worker(self, activity: DraftActivity) {
        if self.activity.get_untracked().is_none() {
            self.activity.set(Some(activity));
            spawn_local(self.work());
        }
    }

    async fn work(self) {
        let mut was_sending = false;
        loop {
            let (control, opening) = (self.new_control(), self.opening());
            // A lock ends when the page is hidden, so each step asks for a new one.
            let _awake = untrack(|| self.is_sending()).then(WakeLock::request);
            saved::set_unopened(self.files_to_add());
            let command = self.commands.write_value().pop_front();
            if let Some(command) = command {
                self.activity.set(Some(opening));
                let done = self.run_command(command, &control).await;
                if let (Err(problem), false) = (done, control.abort_signal.aborted()) {
                    self.report(problem);
                    // The server may have refused a preview because uploads are paused.
                    spawn_local(async { _ = site::reload().await });
                }
            } else if let Some(id) = self.next_to_send() {
                self.activity.set(Some(DraftActivity::Sending));
                self.send_picture(&id, &control).await;
                was_sending = true;
            } else {
                break;
            }
        }
        self.activity.set(None);
        if was_sending && !untrack(|| self.is_sending()) {
            untrack(|| self.show_outcome());
        }
    }

    fn next_to_send(self) -> Option<String> {
        let next = saved::pictures().into_iter().find(|it| it.state == DraftState::Queued);
        next.map(|picture| picture.id).filter(|_| self.is_sender())
    }

    /// Tells a contributor who has left `/add` how the batch ended. One who is in the cropper is
    /// taken to the receipts.
    fn show_outcome(self) {
        let (sent, is_on_add_page) = (self.sent.get(), router::pathname() == "/add");
        let problem = self.problems.read().last().map(Problem::message);
        if !self.is_empty() || sent.is_empty() {
            return problem.filter(|_| !is_on_add_page).iter().for_each(|problem| toast(problem));
        }
        self.decoded.set(None);
        match is_on_add_page {
            true if is_event() || problem.is_some() => return,
            true => {
                let receipt =
                    sent.first().filter(|_| sent.len() == 1).and_then(|id| receipts::find(*id));
                celebration::expect(sent.len());
                router::navigate(&receipt.map_or("/mine".into(), |receipt| receipt.url()));
            }
            false => toast(&words::Arrived { count: sent.len() }.get()),
        }
        saved::clear_sent();
    }
}
