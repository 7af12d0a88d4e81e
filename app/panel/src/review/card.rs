//! The card that shows one picture on the review sheet.

use leptos::prelude::*;
use tilewall_app_common::{browser::media_matches, site::site, ui::icon};
use tilewall_app_logic::review::{GoneReason, Mark, SheetSlot, framing};
use tilewall_shared::{
    api::{Picture, moderation::Flag},
    settings::ReviewTime,
};
use web_sys::MouseEvent;

use super::{
    commands::{Command, ReviewContext},
    dom::card_id,
};
use crate::{
    components::{PictureText, SampleFrames, Thumbnail, link_host},
    words,
};

const PERSON_ICON: &str = "M12 4a4 4 0 100 8 4 4 0 000-8zM4.5 20a7.5 5 0 0115 0";

/// The sides of a card's picture in CSS pixels, as in `32-moderate-sheet.css`.
const SMALL_SIDE: f64 = 64.0;
const LARGE_SIDE: f64 = 150.0;

/// A second tap within this time is treated as accidental.
const DOUBLE_TAP_MS: f64 = 500.0;

#[component]
pub fn Card(review: ReviewContext, initial: SheetSlot) -> impl IntoView {
    let (state, id) = (review.client.state, initial.id());
    let is_animated = initial.picture.is_animated();
    let is_large = is_animated || framing::needs_large_card(&initial.picture);
    let side = if is_large { LARGE_SIDE } else { SMALL_SIDE };
    // The size is computed once, so that editing the text does not move other cards.
    let size_class = size_class(&initial.picture, is_large);
    let may_be_on_wall = initial.is_on_wall() || untrack(site).review == ReviewTime::After;
    let slot = Memo::new(move |_| state.read().slot(id).unwrap_or(&initial).clone());
    let picture = Memo::new(move |_| slot.read().picture.clone());
    // The card's index on the current sheet, or `None` while it is only prefetched.
    let number = Memo::new(move |_| state.read().sheet().iter().position(|slot| slot.id() == id));
    let focused = Memo::new(move |_| number.get() == Some(state.read().focus));
    let odd = Memo::new(move |_| state.read().is_in_odd_group(id));
    let class = move || {
        let slot = slot.read();
        let classes = [
            ("slot", true),
            (size_class, true),
            ("ahead", number.get().is_none()),
            ("focused", focused.get()),
            ("alike", slot.group.is_some()),
            ("odd", odd.get()),
            ("suspect", slot.is_suspect()),
            ("blurred", slot.is_blurred()),
            ("seen", slot.is_seen()),
            ("reject", slot.is_rejected()),
            ("approve", slot.mark == Some(Mark::Approve)),
            ("skip", slot.mark == Some(Mark::Skip)),
            ("gone", slot.gone.is_some()),
        ];
        classes.iter().filter(|(_, on)| *on).map(|(class, _)| *class).collect::<Vec<_>>().join(" ")
    };
    let focus = move || number.get_untracked().inspect(|&index| review.run(Command::Focus(index)));
    let last_tap = StoredValue::new(f64::MIN);
    let click = move |click: MouseEvent| {
        // Clearing a mark leads to approval, so a double click or double tap must not clear it. Nor
        // does tapping an unfocused card, because a touch screen has no other way to focus it.
        let is_quick = click.time_stamp() - last_tap.get_value() < DOUBLE_TAP_MS;
        let is_accidental =
            media_matches("(pointer: coarse)") && (is_quick || !focused.get_untracked());
        let keeps_mark =
            click.detail() > 1 || is_accidental && slot.read_untracked().mark.is_some();
        last_tap.set_value(click.time_stamp());
        if focus().is_some() && !keeps_mark {
            review.run_with_group(Command::ToggleReject, click.shift_key());
        }
    };
    let is_present = move || slot.read().gone.is_none();
    let playing = Signal::derive(move || review.autoplay.get() && !slot.read().is_blurred());
    // An animation's frames are on its card, so that it cannot count as seen without them.
    let frames = is_animated.then(|| view! {
        <span class="frames">
            <Show when=is_present>
                <SampleFrames picture=picture.get_untracked() />
                <span class="animated-mark">{icon(icon::PLAY)}<span>{words::TAG_ANIMATED}</span></span>
            </Show>
        </span>
    });
    // The line has its space from the start, so that no card moves when a picture is placed.
    let on_wall = may_be_on_wall.then(|| view! {
        <span class="on-wall"><Show when=move || slot.read().is_on_wall()>{words::ALREADY_ON_WALL}</Show></span>
    });
    let uploader = move |_| _ = focus().map(|_| review.run(Command::Uploader));
    view! {
        <div class=class>
            <button type="button" id=card_id(id) tabindex=move || if focused.get() { 0 } else { -1 } on:click=click>
                <span class="thumb">
                    <Show when=is_present><Thumbnail picture=picture.get_untracked() side playing /></Show>
                    <span class="number">{move || format!("{:02}", number.get().unwrap_or_default())}</span>
                    {move || tag(&slot.read()).map(|tag| view! { <span class="tag" dir="auto">{tag}</span> })}
                </span>
                {frames}
                {on_wall}
                {move || view! { <PictureText picture=picture.get() brief=true /> }}
            </button>
            <button type="button" class="sender" tabindex="-1" title=words::SAME_UPLOADER on:click=uploader>
                {icon(PERSON_ICON)}
            </button>
        </div>
    }
    .into_any()
}

fn tag(slot: &SheetSlot) -> Option<String> {
    let flagged = |flag| slot.picture.has_flag(flag);
    let text = match (slot.mark, slot.gone) {
        (Some(Mark::Approve), _) => words::APPROVE,
        (Some(Mark::Reject), _) => words::REJECT,
        (Some(Mark::Block), _) => words::BLOCK,
        (Some(Mark::Skip), _) => words::SKIP,
        (_, Some(GoneReason::Quarantining)) => words::TAG_SENDING,
        (_, Some(GoneReason::Quarantined)) => words::TAG_QUARANTINED,
        (_, Some(GoneReason::ExactDuplicate)) => words::TAG_COPY,
        (_, Some(GoneReason::DecidedElsewhere)) => words::TAG_GONE,
        (_, Some(GoneReason::HandedOver)) => return None,
        _ if flagged(Flag::Blocked) => words::TAG_BLOCKED,
        _ if flagged(Flag::ResemblesBlocked) => words::TAG_SUSPECT,
        _ if flagged(Flag::FlaggedWord) => {
            let word = slot.picture.flagged_word.as_ref()?;
            return Some(words::TagFlaggedWord { word }.get());
        }
        _ if flagged(Flag::Watched) => {
            return slot.watched_phrase.as_ref().map(|it| format!("{it}?"));
        }
        _ if flagged(Flag::LikeRejected) => words::TAG_LIKE_REJECTED,
        _ if flagged(Flag::CopyOnWall) => words::TAG_COPY_ON_WALL,
        _ => return None,
    };
    Some(text.get())
}

/// Returns the CSS classes that size a card. Text is never truncated, so more text makes it wider.
fn size_class(picture: &Picture, is_large: bool) -> &'static str {
    const BYTES_IN_A_LINE: usize = 14;
    let host = picture.link.as_deref().map(link_host);
    let texts = [&picture.caption, &picture.author, &host].into_iter().flatten();
    let lines: usize = texts.map(|text| text.len().div_ceil(BYTES_IN_A_LINE)).sum();
    match (is_large, lines) {
        _ if picture.is_animated() => "large animated",
        (true, ..8) => "large",
        (true, _) => "large long",
        (false, ..3) => "",
        (false, ..7) => "wide",
        (false, ..14) => "wide wider",
        (false, _) => "wide long",
    }
}
