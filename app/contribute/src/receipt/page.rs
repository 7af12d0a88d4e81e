//! The page at `/r/{id}#secret`.

use leptos::prelude::*;
use tilewall_app_logic::contribute::receipt::{Receipt, is_awaiting_placement};
use tilewall_shared::{api::PictureId, status::Status};

use super::{backup::backup_line, card::card, saved, share, tracker::PictureTracker};
use crate::{
    celebration::thanks_if_just_sent,
    parts::{add_another, link},
    router,
    site::{set_page_title, site},
    text::common,
    words,
};

/// Renders the page. If `secret` is empty, the receipt saved in this browser is used.
pub fn page(id: &str, secret: String) -> AnyView {
    Effect::new(|| set_page_title(Some(&words::YOUR_PICTURE.get())));
    let id = PictureId(id.parse().unwrap_or(0));
    let remembered = saved::find(id).filter(|known| secret.is_empty() || secret == known.secret);
    // A saved receipt's link is shown without waiting for the server, in case the connection drops.
    let is_known = remembered.is_some();
    let receipt = remembered.unwrap_or(Receipt { id, secret });
    let (url, tracker) = (receipt.url(), PictureTracker::start(receipt.clone()));
    let status = Memo::new(move |_| Some(tracker.picture.get()?.ok()?.status));
    let is_valid = Memo::new(move |_| !tracker.is_gone() && (is_known || status.get().is_some()));
    // The browser's Share button sends the URL, so remove the secret from it once it is saved.
    Effect::new(move || {
        if is_valid.get() && saved::remember(&receipt) {
            router::replace(&format!("/r/{id}"));
        }
    });
    let share_card = move || {
        (status.get() == Some(Status::Placed) && share::is_public()).then(|| {
            view! { <figure class="card share">{share::card_image(id)}{share::save_card(id)}</figure> }
        })
    };
    let is_waiting = Signal::derive(move || status.get().is_none_or(is_awaiting_placement));
    let is_refused = move || !is_waiting.get() && status.get() != Some(Status::Placed);
    let thanks = thanks_if_just_sent(is_waiting);
    view! {
        <div class="page narrow stack">
            {thanks.map(|thanks| view! { <div hidden=is_refused>{thanks}</div> })}
            <div class="page-head">
                <h1>{words::YOUR_PICTURE}</h1>
                {add_another()}
            </div>
            {card(tracker, |_| ().into_any())}
            {share_card}
            {move || is_valid.get().then(|| backup_line(words::KEEP_RECEIPT, &url))}
            <div class="row" hidden=|| site().locked>{link("button", "/".into(), common::TO_THE_WALL)}</div>
        </div>
    }
    .into_any()
}
