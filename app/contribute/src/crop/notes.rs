//! The sentences that say what will be published, and how much of the file will leave the device.

use leptos::prelude::*;
use tilewall_app_logic::contribute::{
    frame::CropFrame,
    plan::{FileReason, KeepSettings, Payload},
};
use tilewall_shared::limits::{MAX_ANIMATION_FRAMES, MAX_ANIMATION_MS};

use crate::{
    draft::Draft,
    problem::Problem,
    site::site,
    source::{Animation, SourceImage},
    words,
};

pub fn notes(draft: Draft) -> AnyView {
    let about_animation =
        |source: &SourceImage, _| Some(animation_note(source.animation.as_ref()?)?.message());
    view! {
        <div class="publication-notes" aria-live="polite">
            {note(draft, "notice warning", about_animation)}
            {trimming_note(draft)}
        </div>
        {note(draft, "muted small", |source, frame| Some(privacy_note(source, frame)))}
    }
    .into_any()
}

/// Says whether the whole picture or only its crop will be published.
pub fn trimming_note(draft: Draft) -> AnyView {
    note(draft, "small", full_picture_note)
}

/// Says why the whole file will be sent, if it will.
pub fn whole_file_note(draft: Draft) -> AnyView {
    note(draft, "muted small", |source, frame| {
        let payload = source.plan(frame, KeepSettings::of(&site())).payload;
        matches!(payload, Payload::File(_)).then(|| privacy_note(source, frame))
    })
}

fn note(
    draft: Draft,
    class: &'static str,
    write: fn(&SourceImage, CropFrame) -> Option<String>,
) -> AnyView {
    let text = Memo::new(move |_| write(&draft.decoded.get()?.source, draft.frame.get()));
    view! { <p class=class hidden=move || text.read().is_none()>{text}</p> }.into_any()
}

/// Returns a warning if the wall will not keep all of an animation.
pub fn animation_note(animation: &Animation) -> Option<Problem> {
    if !site().animations {
        return Some(words::ONE_FRAME_IS_KEPT.into());
    }
    let (seconds, frames) = (MAX_ANIMATION_MS / 1000, MAX_ANIMATION_FRAMES);
    animation.is_cut.then(|| Problem::of(words::AnimationIsCut { seconds, frames }))
}

fn full_picture_note(source: &SourceImage, frame: CropFrame) -> Option<String> {
    let note =
        if frame.is_trimmed() { words::CROP_IS_PUBLISHED } else { words::WHOLE_IS_PUBLISHED };
    source.plan(frame, KeepSettings::of(&site())).full.map(|_| note.get())
}

fn privacy_note(source: &SourceImage, frame: CropFrame) -> String {
    let digits = |(width, height): (u32, u32)| (width.to_string(), height.to_string());
    let (is_whole, (width, height)) = match source.plan(frame, KeepSettings::of(&site())).payload {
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
