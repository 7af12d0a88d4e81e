//! The commands that keys and buttons run on the review sheet.

use leptos::prelude::*;
use tilewall_app_common::{browser::prefers_reduced_motion, text::Text};
use tilewall_app_logic::review::Mark;
use tilewall_shared::api::{PictureId, moderation::Flag};

use super::{appearance::Appearance, client::ReviewClient, dom};
use crate::{components::PictureViewer, words};

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Submit,
    /// Sets the focused picture's mark, replacing any other.
    Mark(Mark),
    /// Marks the focused picture as rejected, or clears its rejection.
    ToggleReject,
    Focus(usize),
    Quarantine,
    Uploader,
    Edit,
    Reveal,
    /// Reveals the next group of blurred pictures.
    RevealNext,
    Reason,
    Undo,
    Backdrop,
    Blur,
    Grey,
    /// Plays or pauses all animations.
    Animate,
    FullPicture,
    Help,
    /// Opens a dialog with the controls that do not fit on a small screen.
    More,
}

pub struct Shortcut {
    pub key: &'static str,
    pub command: Command,
    pub help: Text,
}

pub const SHORTCUTS: [Shortcut; 17] = {
    const fn key(key: &'static str, command: Command, help: Text) -> Shortcut {
        Shortcut { key, command, help }
    }
    [
        key("Enter", Command::Submit, words::HELP_SEND),
        key("X", Command::Mark(Mark::Reject), words::HELP_REJECT),
        key("B", Command::Mark(Mark::Block), words::HELP_BLOCK),
        key("S", Command::Mark(Mark::Skip), words::HELP_SKIP),
        key("A", Command::Mark(Mark::Approve), words::HELP_APPROVE),
        key("Q", Command::Quarantine, words::HELP_QUARANTINE),
        key("R", Command::Reason, words::HELP_REASON),
        key("E", Command::Edit, words::HELP_EDIT),
        key("O", Command::Uploader, words::HELP_UPLOADER),
        key("U", Command::Undo, words::HELP_UNDO),
        key("P", Command::Reveal, words::HELP_REVEAL),
        key("F", Command::FullPicture, words::HELP_FULL_PICTURE),
        key("M", Command::Animate, words::HELP_ANIMATE),
        key("T", Command::Backdrop, words::HELP_BACKDROP),
        key("V", Command::Blur, words::HELP_BLUR),
        key("G", Command::Grey, words::HELP_GREY),
        key("?", Command::Help, words::HELP_HELP),
    ]
};

impl Command {
    pub fn key(self) -> Option<&'static str> {
        SHORTCUTS.iter().find(|shortcut| shortcut.command == self).map(|shortcut| shortcut.key)
    }
}

/// The review client, together with the UI state that lives only as long as the review page.
#[derive(Clone, Copy)]
pub struct ReviewContext {
    pub client: ReviewClient,
    pub appearance: RwSignal<Appearance>,
    /// Whether animations play.
    pub autoplay: RwSignal<bool>,
    /// The enlarged views of the focused picture.
    pub viewer: PictureViewer,
    /// The first digit of a two-digit card number, until the second is typed.
    pub first_digit: RwSignal<Option<usize>>,
    /// The picture that the uploader and edit dialogs show. Changes to the sheet do not affect it.
    pub dialog_picture: RwSignal<Option<PictureId>>,
    pub uploader_open: RwSignal<bool>,
    pub edit_open: RwSignal<bool>,
    pub more_open: RwSignal<bool>,
    pub help_open: RwSignal<bool>,
}

impl ReviewContext {
    pub fn new(client: ReviewClient) -> Self {
        let (state, autoplay) = (client.state, RwSignal::new(!prefers_reduced_motion()));
        let focused = Signal::derive(move || {
            state
                .read()
                .focused()
                .filter(|slot| slot.gone.is_none())
                .map(|slot| slot.picture.clone())
        });
        let revealed = create_slice(
            state,
            |state| state.focused().is_some_and(|slot| slot.revealed),
            |state, revealed| state.reveal(revealed, false),
        );
        Self {
            client,
            autoplay,
            viewer: PictureViewer::controlled(focused, revealed, autoplay.into()),
            appearance: RwSignal::new(Appearance::load()),
            first_digit: RwSignal::default(),
            dialog_picture: RwSignal::default(),
            uploader_open: RwSignal::default(),
            edit_open: RwSignal::default(),
            more_open: RwSignal::default(),
            help_open: RwSignal::default(),
        }
    }

    pub fn run(self, command: Command) {
        self.run_with_group(command, false);
    }

    /// Runs a command. With `group`, marking and revealing apply to the focused picture's group.
    pub fn run_with_group(self, command: Command, group: bool) {
        let (client, state) = (self.client, self.client.state);
        let focused = state.read_untracked().focused().cloned();
        match command {
            Command::Submit => client.submit(),
            Command::Mark(Mark::Approve)
                if focused.as_ref().is_some_and(|slot| slot.picture.has_flag(Flag::Blocked)) =>
            {
                client.show_error(words::CANNOT_APPROVE.get());
            }
            Command::Mark(mark) => {
                if !state.write().mark(Some(mark), group) {
                    client.status_message.set(words::SHOWN_NOT_MARKED.get());
                }
            }
            Command::ToggleReject => {
                let rejected = focused.is_some_and(|slot| slot.is_rejected());
                state.write().mark((!rejected).then_some(Mark::Reject), group);
            }
            Command::Focus(index) => state.write().set_focus(index),
            Command::Quarantine => client.quarantine(),
            Command::Uploader => {
                return self.open_dialog(self.uploader_open, focused.map(|slot| slot.id()));
            }
            Command::Edit => {
                let present = focused.filter(|slot| slot.gone.is_none());
                return self.open_dialog(self.edit_open, present.map(|slot| slot.id()));
            }
            Command::Reveal => {
                state.write().reveal(!focused.is_some_and(|slot| slot.revealed), group);
            }
            Command::RevealNext => state.update(|state| {
                if let Some((index, _)) = state.next_blurred() {
                    state.set_focus(index);
                    state.reveal(true, true);
                }
            }),
            Command::Reason => return dom::focus_reason(),
            Command::Undo => client.undo(),
            Command::Backdrop => self
                .update_appearance(|appearance| appearance.backdrop = appearance.backdrop.next()),
            Command::Blur => {
                self.update_appearance(|appearance| appearance.blurred = !appearance.blurred)
            }
            Command::Grey => {
                self.update_appearance(|appearance| appearance.grey = !appearance.grey)
            }
            Command::Animate => self.autoplay.update(|autoplay| *autoplay = !*autoplay),
            Command::FullPicture => {
                return self.viewer.dialog_open.set(self.viewer.picture.read_untracked().is_some());
            }
            Command::Help => return self.help_open.set(true),
            Command::More => return self.more_open.set(true),
        }
        dom::focus_current_card(state);
    }

    fn open_dialog(self, dialog: RwSignal<bool>, dialog_picture: Option<PictureId>) {
        if dialog_picture.is_some() {
            self.more_open.set(false);
            self.dialog_picture.set(dialog_picture);
            dialog.set(true);
        }
    }

    fn update_appearance(self, change: impl FnOnce(&mut Appearance)) {
        self.appearance.update(change);
        self.appearance.get_untracked().save();
    }
}
