//! The messages about the draft: its problems, its progress, and what has arrived or been removed.

use leptos::prelude::*;

use crate::{
    draft::{Draft, DraftActivity, RetryWait, is_on_hold},
    guest::is_event,
    parts::{alert, button, link, shown_if},
    site::site,
    text::common,
    words,
};

pub fn draft_status(draft: Draft) -> AnyView {
    let problems = move || {
        let messages: Vec<_> = draft.problems.read().iter().map(|it| it.message()).collect();
        (!messages.is_empty()).then(|| alert(messages.join("\n")))
    };
    let has_second_copy = move || {
        !draft.is_sending() && draft.pictures.read().iter().any(|it| it.arrived_before_change)
    };
    let second_copy = || {
        view! { <p class="notice warning" role="alert">{words::ARRIVED_BEFORE_CHANGE}</p> }
            .into_any()
    };
    let undo = shown_if(move || draft.removed.get() > 0, move || undo_notice(draft));
    (problems, shown_if(has_second_copy, second_copy), undo, draft_progress(draft)).into_any()
}

/// Renders a progress bar while files are opened or sent, and says what any wait is for.
pub fn draft_progress(draft: Draft) -> AnyView {
    // The message stays until a new try makes progress or the picture has gone, so it does not blink.
    let retry = Memo::new(move |last: Option<&Option<(usize, String)>>| {
        let (queued, has_progress) = (draft.queued.get(), draft.progress.get() > 0.0);
        let last = last.cloned().flatten().filter(|(before, _)| *before == queued && !has_progress);
        draft
            .wait
            .get()
            .map(|wait| (queued, retry_message(wait)))
            .or(last)
            .filter(|_| !is_on_hold())
    });
    let message = move || match (is_on_hold(), site().locked) {
        (true, true) => Some(words::LOCKED_OUT_MEANS.get()),
        (true, false) => Some(common::IS_PAUSED.get()),
        (false, _) => retry.get().map(|(_, message)| message),
    };
    let wait_notice = move || {
        let retry_now =
            move || button("button small", words::RETRY_NOW, Box::new(move || draft.retry_now()));
        // A screen reader must not read out every second of a countdown.
        let is_countdown = move || draft.wait.get().is_some_and(|wait| wait.is_rate_limit);
        view! {
            <div class="notice warning with-action waiting">
                <span aria-live=move || if is_countdown() { "off" } else { "polite" }>{message}</span>
                {shown_if(|| !is_on_hold(), retry_now)}
            </div>
        }
        .into_any()
    };
    // The message is read first, so that it is forgotten when sending stops.
    let is_waiting = move || message().is_some() && draft.is_sending();
    (
        shown_if(is_waiting, wait_notice),
        shown_if(move || draft.is_busy(), move || progress_bar(draft)),
    )
        .into_any()
}

fn retry_message(wait: RetryWait) -> String {
    let (minutes, seconds) = (wait.seconds_left / 60, wait.seconds_left % 60);
    match wait.is_rate_limit {
        true => words::WaitingForLimit { time: format!("{minutes}:{seconds:02}") }.get(),
        false => words::WillRetry { problem: wait.cause.message() }.get(),
    }
}

fn progress_bar(draft: Draft) -> AnyView {
    let batch = Memo::new(move |_| {
        let is_opening = matches!(draft.activity.get(), Some(DraftActivity::Opening(_)));
        let sent = draft.sent.read().len();
        (draft.is_sending() && !is_opening).then(|| (sent, sent + draft.queued.get()))
    });
    let label = move || match batch.get() {
        Some((sent, count)) => words::Sending { number: sent + 1, count }.get(),
        None => words::Opening { count: draft.unopened().max(1) }.get(),
    };
    let fraction = move || {
        let (done, count) = batch.get().unwrap_or_else(|| match draft.unopened() {
            0 | 1 => (0, 1),
            left => (draft.len(), draft.len() + left),
        });
        (done as f64 + draft.progress.get()) / count as f64
    };
    view! {
        <div class="activity">
            <label role="status">{label}<progress prop:value=fraction></progress></label>
            {button("button small", words::STOP, Box::new(move || draft.stop()))}
        </div>
    }
    .into_any()
}

fn undo_notice(draft: Draft) -> AnyView {
    view! {
        <div class="notice with-action" role="status">
            <span>{move || words::RemovedFromDraft { count: draft.removed.get() }.get()}</span>
            {button("button small", words::UNDO, Box::new(move || draft.undo_removal()))}
        </div>
    }
    .into_any()
}

/// Announces pictures that have arrived without the contributor being taken to their receipts.
pub fn sent_notice(draft: Draft) -> AnyView {
    let notice = move || {
        view! {
            <p class="notice success" role="status">
                {move || words::Arrived { count: draft.sent.read().len() }.get()}" "
                <span hidden=move || draft.is_empty()>{words::REST_IS_UNSENT}" "</span>
                {link("", "/mine".into(), if is_event() { common::MINE } else { words::SEE_MINE })}
            </p>
        }
        .into_any()
    };
    shown_if(move || !draft.is_sending() && !draft.sent.read().is_empty(), notice)
}
