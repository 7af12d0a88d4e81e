//! Receives files from the file picker, the camera, drag and drop, and the clipboard.

use gloo::utils::window;
use leptos::{html, prelude::*};
use web_sys::{ClipboardEvent, DragEvent, FileList};

use crate::{
    browser::listen,
    draft::{Draft, DraftCommand},
    guest::is_event,
    parts::button,
    source::megabyte_limit,
    ui::icon,
    words,
};

pub const PICTURE_ICON: &str = "M6 4h12a2 2 0 012 2v12a2 2 0 01-2 2H6a2 2 0 01-2-2V6a2 2 0 012-2zM4 16l5-5 8.5 9M14 16l2.5-2.5L20 17M15 8.5h.1";

/// The file input's `accept` list. Safari converts a file of an unlisted type to the first type.
const ACCEPT: &str = "image/png,image/jpeg,image/gif,image/webp,image/avif,image/svg+xml,\
    image/tiff,image/bmp,image/x-icon,image/vnd.microsoft.icon,image/heic,image/heif,image/*,\
    .avif,.heic,.heif,.hif";

/// What to do with the first of the chosen files. Any further files are always added.
#[derive(Clone, Copy)]
pub enum ChoicePurpose {
    Add,
    /// Replace the selected picture.
    Replace,
}

#[derive(Clone, Copy)]
pub struct FileChooser {
    draft: Draft,
    input: NodeRef<html::Input>,
    /// The purpose of the button that opened the file picker.
    purpose: StoredValue<Option<ChoicePurpose>>,
}

impl FileChooser {
    /// Creates the chooser, and starts listening for drops and pastes anywhere on the page.
    pub fn new(draft: Draft) -> Self {
        let chooser = Self { draft, input: NodeRef::new(), purpose: StoredValue::new(None) };
        listen(&window(), "dragover", |event: &DragEvent| event.prevent_default());
        listen(&window(), "drop", move |event: &DragEvent| {
            chooser.accept_files(event, event.data_transfer().and_then(|data| data.files()), None);
        });
        listen(&window(), "paste", move |event: &ClipboardEvent| {
            let Some(data) = event.clipboard_data() else { return };
            // Office programs copy text along with an image of it, which is not meant as a picture.
            let is_text = data.get_data("text/plain").is_ok_and(|text| !text.is_empty());
            if !is_text || untrack(|| draft.is_empty()) {
                chooser.accept_files(event, data.files(), None);
            }
        });
        chooser
    }

    /// Queues the files for opening. An event without files (dropped or pasted text) is left alone.
    fn accept_files(
        self,
        event: &web_sys::Event,
        files: Option<FileList>,
        purpose: Option<ChoicePurpose>,
    ) {
        let Some(list) = files.filter(|list| list.length() > 0) else { return };
        event.prevent_default();
        let replaces = match purpose {
            Some(purpose) => matches!(purpose, ChoicePurpose::Replace),
            None => list.length() == 1 && !is_event() && untrack(|| self.draft.len()) == 1,
        };
        let mut old = self.draft.selected.get_untracked().filter(|_| replaces);
        let command = |index| {
            let file = list.get(index)?;
            Some(match old.take() {
                Some(old) => DraftCommand::Replace { file, old },
                None => DraftCommand::Add { file, select: index == 0 },
            })
        };
        self.draft.open_files((0..list.length()).filter_map(command).collect());
    }

    /// Renders the hidden file input that the buttons open.
    pub fn input(self) -> AnyView {
        let picked = move |event: web_sys::Event| {
            if let Some(input) = self.input.get_untracked() {
                let purpose = self.purpose.write_value().take();
                self.accept_files(&event, input.files(), purpose);
                // Clear the input, or choosing the same file again would fire no `change` event.
                input.set_value("");
            }
        };
        view! { <input type="file" accept=ACCEPT multiple hidden node_ref=self.input on:change=picked /> }
            .into_any()
    }

    pub fn drop_zone(self) -> AnyView {
        let opener = move |camera| Box::new(move || self.open(ChoicePurpose::Add, camera));
        view! {
            <div class="drop-zone">
                {icon(PICTURE_ICON)}
                <div class="row">
                    {button("button primary", words::CHOOSE, opener(false))}
                    {button("button touch-only", words::TAKE_PHOTO, opener(true))}
                </div>
                <p class="mouse-only">{words::OR_DROP}</p>
                <p class="muted small">{|| words::Formats { megabytes: megabyte_limit() }.get()}</p>
            </div>
        }
        .into_any()
    }

    pub fn open(self, purpose: ChoicePurpose, camera: bool) {
        if let Some(input) = self.input.get_untracked() {
            _ = match camera {
                true => input.set_attribute("capture", "environment"),
                false => input.remove_attribute("capture"),
            };
            self.purpose.set_value(Some(purpose));
            input.click();
        }
    }
}
