//! The sentences that say what will be published, and how much of the file will leave the device.

use leptos::prelude::*;
use tilewall_app_logic::contribute::{
    frame::CropFrame,
    plan::{FileReason, Payload},
};
use tilewall_shared::limits::{MAX_ANIMATION_FRAMES, MAX_ANIMATION_MS};

use crate::{draft::Draft, site::site, source::SourceImage, words};

pub fn notes(draft: Draft) -> AnyView {
    let note = move |class: &'static str, write: fn(&SourceImage, CropFrame) -> Option<String>| {
        let text = Memo::new(move |_| write(&draft.selected.get()?.source, draft.frame.get()));
        view! { <p class=class hidden=move || text.read().is_none()>{text}</p> }.into_any()
    };
    view! {
        <div class="publication-notes" aria-live="polite">
            {note("notice warning", |source, _| animation_note(source))}
            {note("small", full_picture_note)}
        </div>
        {note("muted small", |source, frame| Some(privacy_note(source, frame)))}
    }
    .into_any()
}

fn animation_note(source: &SourceImage) -> Option<String> {
    let animation = source.animation.as_ref()?;
    if !site().animations {
        return Some(words::ONE_FRAME_IS_KEPT.get());
    }
    let (seconds, frames) = (MAX_ANIMATION_MS / 1000, MAX_ANIMATION_FRAMES);
    animation.is_cut.then(|| words::AnimationIsCut { seconds, frames }.get())
}

fn full_picture_note(source: &SourceImage, frame: CropFrame) -> Option<String> {
    let note =
        if frame.is_trimmed() { words::CROP_IS_PUBLISHED } else { words::WHOLE_IS_PUBLISHED };
    source.plan(frame, &site()).full.map(|_| note.get())
}

fn privacy_note(source: &SourceImage, frame: CropFrame) -> String {
    let digits = |(width, height): (u32, u32)| (width.to_string(), height.to_string());
    let (is_whole, (width, height)) = match source.plan(frame, &site()).payload {
        Payload::File(FileReason::Animation) => return words::ANIMATION_IS_SENT.get(),
        Payload::File(FileReason::OnlyPreview) => return words::FILE_IS_SENT.get(),
        Payload::File(FileReason::UnreadableCanvas) => return words::CROPPED_BY_SERVER.get(),
        Payload::File(FileReason::TooLargeForCanvas) => return words::TOO_LARGE_TO_CROP.get(),
        Payload::Tiles if source.animation.is_some() => return words::ANIMATION_IS_SENT.get(),
        Payload::Tiles if source.original.preview.is_some() => return words::READ_BY_SERVER.get(),
        Payload::Tiles => (false, digits(frame.output_size())),
        Payload::Copy { size, .. } => (!frame.is_trimmed(), digits(size)),
    };
    if is_whole {
        words::CopyIsSent { width, height }.get()
    } else {
        words::StaysHere { width, height }.get()
    }
}
