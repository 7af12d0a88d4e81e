//! What a contributor sees right after Send: thanks, confetti, and how long review usually takes.

use std::cell::Cell;

use leptos::{prelude::*, task::spawn_local};
use tilewall_app_logic::contribute::wait::RoundedWait;
use tilewall_shared::{api::UsualWait, settings::ReviewTime};

use crate::{api, site::site, ui::icon, words};

const CHECK_ICON: &str = "M5.5 12.5l4.5 4.5 8.5-9.5";
/// The stylesheet spreads this many pieces evenly around a circle.
const CONFETTI_PIECES: usize = 12;

thread_local! {
    /// The number of pictures that were just sent. It is not stored, so a reload does not celebrate.
    static JUST_SENT: Cell<usize> = const { Cell::new(0) };
}

/// Makes the next page of receipts celebrate the arrival of `count` pictures.
pub fn expect(count: usize) {
    JUST_SENT.set(count);
}

/// Renders the thanks if the page was opened by Send. `is_waiting` says whether the wait still applies.
pub fn thanks_if_just_sent(is_waiting: Signal<bool>) -> Option<AnyView> {
    let count = Some(JUST_SENT.take()).filter(|count| *count > 0)?;
    let thanks = view! {
        <div class="celebration" role="status">
            <span class="celebration-emblem">{confetti()}{icon(CHECK_ICON)}</span>
            <h2>{move || words::SentThanks { count }.get()}</h2>
            <div hidden=move || !is_waiting.get()>{usual_wait()}</div>
        </div>
    };
    Some(thanks.into_any())
}

/// Renders one burst of small tiles from the middle of the nearest positioned ancestor.
pub fn confetti() -> AnyView {
    let piece = |index: usize| view! { <i style=("--piece", index.to_string())></i> };
    let pieces = Vec::from_iter((0..CONFETTI_PIECES).map(piece));
    view! { <span class="confetti" aria-hidden="true">{pieces}</span> }.into_any()
}

/// Says how long recent pictures waited, unless that is unknown or pictures do not wait here.
pub fn usual_wait() -> AnyView {
    let seconds = RwSignal::new(None);
    if site().review == ReviewTime::Before {
        spawn_local(async move {
            let wait = api::get("/api/wait").json::<UsualWait>().await;
            seconds.try_set(wait.ok().and_then(|wait| wait.seconds));
        });
    }
    let sentence = |seconds| match RoundedWait::of(seconds) {
        RoundedWait::AFewMinutes => words::WAIT_SHORT.get(),
        RoundedWait::Minutes(minutes) => words::WaitMinutes { minutes }.get(),
        RoundedWait::Hours(hours) => words::WaitHours { hours }.get(),
        RoundedWait::Days(days) => words::WaitDays { days }.get(),
    };
    let line =
        move || seconds.get().map(|it| view! { <p class="muted usual-wait">{sentence(it)}</p> });
    line.into_any()
}
