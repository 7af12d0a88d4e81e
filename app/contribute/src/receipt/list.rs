//! The page at `/mine`, which lists the receipts saved in this browser. Opening
//! `/mine#id.secret,id.secret` imports receipts from another browser.

use leptos::{prelude::*, task::spawn_local};
use tilewall_app_logic::contribute::receipt::Receipt;

use super::{
    backup::backup_line,
    card::card,
    requests::{self, is_invalid_receipt},
    saved,
    tracker::PictureTracker,
};
use crate::{
    celebration::thanks_if_just_sent,
    draft::Draft,
    draft_status::draft_progress,
    parts::{add_another, alert, button, can_add, link, shown_if},
    problem::Problem,
    router,
    site::{set_page_title, site},
    text::common,
    ui::{Empty, Loading},
    words,
};

/// The number of receipts shown at a time. Each one costs two requests.
const RECEIPTS_PER_PAGE: usize = 20;

pub fn page(draft: Draft, fragment: String) -> AnyView {
    Effect::new(|| set_page_title(Some(&common::MINE.get())));
    let (problem, is_loaded) = (RwSignal::new(None), RwSignal::new(false));
    let has_link = !fragment.is_empty();
    spawn_local(async move {
        let imported = import_receipts(&fragment).await;
        match imported {
            Ok(true) if has_link && !is_loaded.is_disposed() => router::replace("/mine"),
            Ok(_) => {}
            Err(cause) => _ = problem.try_set(Some(cause)),
        }
        is_loaded.try_set(true);
    });
    let receipts = saved::watch();
    let is_ready = move || is_loaded.get() || !has_link;
    let has_receipts = move || is_ready() && !receipts.read().is_empty();
    let empty = || {
        let add = shown_if(can_add, || link("button primary", "/add".into(), common::ADD));
        view! { <Empty title=words::NONE_YET>{add}</Empty> }.into_any()
    };
    view! {
        <div class="page narrow stack">
            {thanks_if_just_sent(Signal::stored(true))}
            <div class="page-head">
                <h1>{common::MINE}</h1>
                {shown_if(has_receipts, add_another)}
            </div>
            {move || problem.get().map(|problem: Problem| alert(problem.message()))}
            {draft_progress(draft)}
            {shown_if(move || !draft.is_empty() && !draft.is_busy(), move || unsent_notice(draft))}
            {shown_if(move || !is_ready(), || view! { <Loading /> }.into_any())}
            {shown_if(move || is_ready() && !has_receipts() && !draft.is_sending(), empty)}
            {shown_if(has_receipts, move || entries(receipts))}
        </div>
    }
    .into_any()
}

fn unsent_notice(draft: Draft) -> AnyView {
    view! {
        <div class="notice with-action">
            <span>{move || words::Unsent { count: draft.len() }.get()}</span>
            {shown_if(|| !site().locked, || link("button small", "/add".into(), words::SEE_UNSENT))}
        </div>
    }
    .into_any()
}

/// Saves the valid receipts in a URL fragment. Returns whether they will survive a reload.
async fn import_receipts(fragment: &str) -> Result<bool, Problem> {
    let (mut all_persisted, mut all_valid) = (true, true);
    for part in fragment.split_terminator(',') {
        let Some(receipt) = Receipt::parse(part, '.') else {
            all_valid = false;
            continue;
        };
        match requests::fetch_picture(&receipt).await {
            Ok(_) => all_persisted &= saved::remember(&receipt),
            Err(error) if is_invalid_receipt(&error) => all_valid = false,
            Err(error) => return Err(error.into()),
        }
    }
    if all_valid { Ok(all_persisted) } else { Err(words::BAD_RECEIPTS.into()) }
}

/// Renders the newest receipts, and a button that shows more.
fn entries(receipts: Memo<Vec<Receipt>>) -> AnyView {
    let backup = move || {
        let parts =
            Vec::from_iter(receipts.read().iter().map(|it| format!("{}.{}", it.id, it.secret)));
        untrack(|| backup_line(words::KEEP_RECEIPTS, &format!("/mine#{}", parts.join(","))))
    };
    let limit = RwSignal::new(RECEIPTS_PER_PAGE);
    let shown = move || Vec::from_iter(receipts.get().into_iter().take(limit.get()));
    let more = move || {
        button("button", words::SHOW_MORE, Box::new(move || *limit.write() += RECEIPTS_PER_PAGE))
    };
    view! {
        {backup}
        <For each=shown key=|receipt| receipt.secret.clone() children=entry />
        {shown_if(move || limit.get() < receipts.read().len(), more)}
    }
    .into_any()
}

fn entry(receipt: Receipt) -> AnyView {
    let tracker = PictureTracker::start(receipt);
    let forget = move || saved::forget(&tracker.receipt.get_value());
    card(tracker, move |exists| match exists {
        true => link("button quiet", tracker.receipt.get_value().url(), words::RECEIPT),
        false => button("button", words::FORGET, Box::new(forget)),
    })
}
