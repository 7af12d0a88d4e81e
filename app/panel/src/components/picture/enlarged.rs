//! A picture shown large enough to decide on, and the dialog that shows it larger still.

use gloo::utils::window;
use leptos::prelude::*;
use tilewall_app_common::{browser::prefers_reduced_motion, ui::icon};
use tilewall_app_logic::review::framing;
use tilewall_shared::{
    api::{Picture, moderation::Flag},
    crop::Area,
    status::Status,
};

use super::{
    frames::SampleFrames,
    observe,
    whole::{WholePicture, css_inset},
};
use crate::{
    components::{Checkbox, LazyDialog},
    words,
};

/// Whether a picture is blurred until a moderator chooses to see it.
pub(super) fn may_be_harmful(picture: &Picture) -> bool {
    picture.status == Status::Quarantined
        || Flag::BLURRED.iter().any(|flag| picture.has_flag(*flag))
}

/// The state that the enlarged views of one picture share.
#[derive(Clone, Copy)]
pub struct PictureViewer {
    /// The picture, unless it has no pixels to show.
    pub picture: Memo<Option<Picture>>,
    /// Whether the picture is potentially harmful, and has not been revealed.
    is_blurred: Memo<bool>,
    reveal: SignalSetter<bool>,
    /// Whether an animation plays before the moderator presses its button.
    autoplay: Signal<bool>,
    pub dialog_open: RwSignal<bool>,
}

impl PictureViewer {
    /// Creates a viewer whose caller owns the revealed state, and decides whether animations play.
    pub fn controlled(
        picture: Signal<Option<Picture>>,
        (revealed, reveal): (Signal<bool>, SignalSetter<bool>),
        autoplay: Signal<bool>,
    ) -> Self {
        let picture = Memo::new(move |_| picture.get().filter(|it| it.status != Status::Erased));
        let is_blurred = Memo::new(move |_| {
            !revealed.get() && picture.read().as_ref().is_some_and(may_be_harmful)
        });
        Self { picture, is_blurred, reveal, autoplay, dialog_open: RwSignal::new(false) }
    }

    pub fn new(picture: Signal<Option<Picture>>) -> Self {
        let revealed = RwSignal::new(false);
        Self::controlled(
            picture,
            (revealed.into(), revealed.into()),
            (!prefers_reduced_motion()).into(),
        )
    }

    /// Returns the part of the picture that its tiles show, if that is not all of it.
    pub fn part_in_tiles(self) -> Option<Area> {
        framing::part_in_tiles(self.picture.read().as_ref()?.full?)
    }
}

/// Shows a picture as large as its box allows. A potentially harmful one is blurred until the
/// moderator reveals it.
#[component]
pub fn EnlargedPicture(
    viewer: PictureViewer,
    /// Shows the picture at its own size, with scroll bars.
    #[prop(optional, into)]
    actual_size: Signal<bool>,
) -> impl IntoView {
    let node = NodeRef::new();
    let frame = observe::displayed_size(node);
    let is_actual = Signal::derive(move || actual_size.get() && !viewer.is_blurred.get());
    let content = move |picture: Picture| {
        let (size, frame) = (picture.image_size(), move || frame.get().unwrap_or_default());
        // A smaller box keeps the rendition that it already has.
        let side = Memo::new(move |before: Option<&u32>| match is_actual.get() {
            true => size.0.max(size.1),
            false => framing::side_to_fill(size, frame(), window().device_pixel_ratio())
                .max(before.copied().unwrap_or_default()),
        });
        view! { <PictureWithControls viewer picture side /> }
    };
    view! {
        <span class="enlarged" class:actual=is_actual tabindex=move || is_actual.get().then_some(0) node_ref=node>
            <For each=move || viewer.picture.get().filter(|_| frame.read().is_some()) key=|picture| picture.id children=content />
            <Show when=move || viewer.is_blurred.get()>
                <button type="button" class="veil" aria-label=words::REVEAL on:click=move |_| viewer.reveal.set(true)>
                    <span class="badge">{words::REVEAL}</span>
                </button>
            </Show>
        </span>
    }
    .into_any()
}

#[component]
fn PictureWithControls(viewer: PictureViewer, picture: Picture, side: Memo<u32>) -> impl IntoView {
    let requested = RwSignal::new(None);
    Effect::watch(move || viewer.autoplay.get(), move |_, _, _| requested.set(None), false);
    let playing = Signal::derive(move || {
        !viewer.is_blurred.get() && requested.get().unwrap_or_else(|| viewer.autoplay.get())
    });
    let play_button = picture.is_animated().then(|| {
        let label = move || if playing.get() { words::PAUSE_ANIMATION } else { words::PLAY_ANIMATION }.get();
        view! {
            <button type="button" class="play" title=label aria-label=label on:click=move |_| requested.set(Some(!playing.get_untracked()))>
                {move || icon(if playing.get() { icon::PAUSE } else { icon::PLAY })}
            </button>
        }
    });
    let outline = picture.full.and_then(framing::part_in_tiles);
    view! {
        <WholePicture picture side playing>
            {outline.map(|part| view! { <span class="tile-outline" style:inset=css_inset(part) /> })}
        </WholePicture>
        <button type="button" class="open-full" title=words::OPEN_FULL_PICTURE aria-label=words::OPEN_FULL_PICTURE
            on:click=move |_| viewer.dialog_open.set(true)>
            {icon(icon::FIT)}
        </button>
        {play_button}
    }
    .into_any()
}

/// Shows the sample frames of the viewer's picture, if it is an animation and is not blurred.
#[component]
pub fn EnlargedFrames(viewer: PictureViewer) -> impl IntoView {
    let animation =
        move || viewer.picture.get().filter(|it| it.is_animated() && !viewer.is_blurred.get());
    view! { <For each=animation key=|picture| picture.id let:picture><SampleFrames picture /></For> }
        .into_any()
}

#[component]
pub fn FullPictureDialog(viewer: PictureViewer) -> impl IntoView {
    view! {
        <LazyDialog open=viewer.dialog_open title=words::FULL_PICTURE>
            <Show when=move || viewer.dialog_open.get()><FullPicture viewer /></Show>
        </LazyDialog>
    }
    .into_any()
}

#[component]
fn FullPicture(viewer: PictureViewer) -> impl IntoView {
    let actual_size = RwSignal::new(false);
    let pixel_size = move || {
        let (width, height) = viewer.picture.read().as_ref()?.image_size();
        Some(words::PixelSize { width, height }.get())
    };
    view! {
        <div class="full-picture">
            <EnlargedPicture viewer actual_size />
            <EnlargedFrames viewer />
            <div class="row">
                <Checkbox label=words::ACTUAL_SIZE checked=actual_size />
                <span class="muted small">{pixel_size}</span>
                <span class="muted small">{move || viewer.part_in_tiles().map(|_| words::TILE_OUTLINE_HINT.get())}</span>
            </div>
        </div>
    }
    .into_any()
}
