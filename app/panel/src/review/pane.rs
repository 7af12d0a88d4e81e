//! The pane with the focused picture and the command buttons. It is beside the sheet, or below it
//! on a small screen.

use leptos::prelude::*;
use tilewall_app_common::{site::site, text::Text};
use tilewall_app_logic::review::{Mark, SheetSlot, SheetState};
use tilewall_shared::api::moderation::Flag;

use super::commands::{Command, ReviewContext};
use crate::{
    components::{Button, EnlargedFrames, EnlargedPicture, PictureText, ReasonField},
    words,
};

#[component]
pub fn SidePane(review: ReviewContext) -> impl IntoView {
    let state = review.client.state;
    view! {
        <div class="pane" class:roomy=|| { site().keep_pixels > 0 }>
            <Button class="primary send-sheet" on_press=move || review.run(Command::Submit)>
                <span>{move || submit_label(&state.read())}</span>
                <kbd>{Command::Submit.key()}</kbd>
            </Button>
            <FocusedPicture review />
            <div class="commands marks">
                <CommandButton review command=Command::Mark(Mark::Reject) label=words::REJECT />
                <CommandButton review command=Command::Mark(Mark::Block) label=words::BLOCK />
                <CommandButton review command=Command::Mark(Mark::Approve) label=words::APPROVE />
                <CommandButton review command=Command::Mark(Mark::Skip) label=words::SKIP />
                <CommandButton review command=Command::Quarantine label=words::QUARANTINE />
                <CommandButton review command=Command::More label=words::MORE />
            </div>
            <Button class="small undo" on_press=move || review.run(Command::Undo)>
                <span>{words::UNDO}</span>
                <kbd>{Command::Undo.key()}</kbd>
            </Button>
            <ReasonField value=reason_field(state) />
            <OtherCommands review />
        </div>
    }
    .into_any()
}

/// Returns a signal for the reason field, bound in both directions to the sheet's reason.
fn reason_field(state: RwSignal<SheetState>) -> RwSignal<String> {
    let reason = Memo::new(move |_| state.read().reason.clone());
    let typed = RwSignal::new(reason.get_untracked());
    Effect::watch(move || reason.get(), move |reason, _, _| typed.set(reason.clone()), false);
    let store = move |typed: &String, _: Option<&String>, _| state.write().reason.clone_from(typed);
    Effect::watch(move || typed.get(), store, false);
    typed
}

fn submit_label(state: &SheetState) -> String {
    let rejected = state.count_marked(Mark::Reject) + state.count_marked(Mark::Block);
    words::SendSheet { approved: state.count_marked(Mark::Approve), rejected }.get()
}

/// Shows the focused picture enlarged, with its full text.
#[component]
pub fn FocusedPicture(review: ReviewContext) -> impl IntoView {
    let (state, viewer) = (review.client.state, review.viewer);
    let causes = move || {
        let causes = state.read().focused().filter(|slot| slot.gone.is_none()).map(explain_flags);
        causes
            .into_iter()
            .flatten()
            .map(|text| view! { <p class="cause">{text}</p> })
            .collect_view()
    };
    let is_on_wall = move || state.read().focused().is_some_and(SheetSlot::is_on_wall);
    view! {
        <div class="close-up">
            <EnlargedPicture viewer />
            <EnlargedFrames viewer />
            <button type="button" class="enlarge" aria-label=words::ENLARGE on:click=move |_| review.run(Command::More) />
            {move || viewer.part_in_tiles().map(|_| view! { <p class="muted outline-hint">{words::TILE_OUTLINE_HINT}</p> })}
            <Show when=is_on_wall><p class="on-wall">{words::ALREADY_ON_WALL_HINT}</p></Show>
            {causes}
            {move || viewer.picture.get().map(|picture| view! { <PictureText picture /> })}
        </div>
    }
    .into_any()
}

/// Explains why the picture's text was flagged, and why the model flagged the picture.
fn explain_flags(slot: &SheetSlot) -> Vec<String> {
    let by_word =
        slot.picture.flagged_word.as_ref().map(|word| words::HasFlaggedWord { word }.get());
    let by_model = match &slot.watched_phrase {
        Some(phrase) if slot.picture.has_flag(Flag::Watched) => {
            Some(words::SeemsToShow { phrase }.get())
        }
        _ => slot.picture.has_flag(Flag::LikeRejected).then(|| words::IS_LIKE_REJECTED.get()),
    };
    by_word.into_iter().chain(by_model).collect()
}

/// The secondary command buttons. A small screen shows them in the "More" dialog.
#[component]
pub fn OtherCommands(review: ReviewContext) -> impl IntoView {
    view! {
        <div class="commands others">
            <CommandButton review command=Command::Edit label=words::EDIT_TEXT />
            <CommandButton review command=Command::Uploader label=words::UPLOADER />
            <CommandButton review command=Command::FullPicture label=words::FULL_PICTURE />
            <CommandButton review command=Command::Animate label=words::ANIMATE />
            <CommandButton review command=Command::Backdrop label=words::BACKDROP />
            <CommandButton review command=Command::Blur label=words::BLUR />
            <CommandButton review command=Command::Grey label=words::GREY />
            <CommandButton review command=Command::Help label=words::KEYS />
        </div>
    }
    .into_any()
}

/// A button without double-click protection, for commands that are harmless to repeat.
#[component]
fn CommandButton(review: ReviewContext, command: Command, label: Text) -> impl IntoView {
    let pressed = move || {
        let on = match command {
            Command::Mark(mark) => {
                review.client.state.read().focused().is_some_and(|slot| slot.mark == Some(mark))
            }
            Command::Blur => review.appearance.get().blurred,
            Command::Grey => review.appearance.get().grey,
            Command::Animate => review.autoplay.get(),
            _ => return None,
        };
        Some(on.to_string())
    };
    let class = match command {
        Command::Mark(Mark::Reject | Mark::Block) => "button small rejects",
        Command::Quarantine => "button small danger",
        Command::More => "button small more",
        Command::Help => "button small help",
        _ => "button small",
    };
    view! {
        <button type="button" class=class aria-pressed=pressed on:click=move |_| review.run(command)>
            <span>{label}</span>
            {command.key().map(|key| view! { <kbd>{key}</kbd> })}
        </button>
    }
    .into_any()
}
