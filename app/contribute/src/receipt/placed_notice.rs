//! Shows a notice on the wall's page when a contributor's pictures have been placed.

use std::cell::OnceCell;

use leptos::{mount::mount_to_body, prelude::*, task::spawn_local};
use tilewall_app_logic::contribute::receipt::is_awaiting_placement;
use tilewall_shared::{api::Picture, status::Status};
use wasm_bindgen::prelude::wasm_bindgen;

use super::{
    backoff::PollBackoff,
    requests::{self, is_invalid_receipt},
    saved, share,
};
use crate::{
    browser::is_within,
    parts::link,
    text::common,
    ui::{icon, icon_button},
    words,
};

/// The most pictures that are polled in one round. Each costs a request.
const MAX_POLLED: usize = 20;

thread_local! {
    static ON_THE_WALL: OnceCell<ArcRwSignal<bool>> = const { OnceCell::new() };
}

/// Turns the notice on or off. `public/start.js` calls this on every navigation.
#[wasm_bindgen]
pub fn show_placed_notice(on_the_wall: bool) {
    if on_the_wall {
        crate::resume_draft();
    }
    ON_THE_WALL.with(|cell| match cell.get() {
        Some(signal) => signal.set(on_the_wall),
        None => {
            let signal = cell.get_or_init(|| ArcRwSignal::new(on_the_wall)).clone();
            mount_to_body(move || {
                let on_the_wall = Memo::new(move |_| signal.get());
                move || on_the_wall.get().then(notice)
            });
        }
    });
}

fn notice() -> AnyView {
    let placed = RwSignal::new(Vec::new());
    spawn_local(async move {
        let mut backoff = PollBackoff::new();
        while poll_awaited(placed).await.is_some() {
            backoff.wait().await;
        }
    });
    let card = move || {
        let pictures = placed.read();
        Some(card(pictures.first()?, pictures.len(), move || placed.set(Vec::new())))
    };
    view! { <div role="status">{card}</div> }.into_any()
}

/// Polls the awaited pictures, and adds those now on the wall to `placed`. Returns `None` if the
/// visitor has left the wall's page.
async fn poll_awaited(placed: RwSignal<Vec<Picture>>) -> Option<()> {
    let awaited = saved::awaited();
    let mut receipts = saved::all();
    receipts.retain(|receipt| awaited.contains(&receipt.id));
    for receipt in receipts.iter().take(MAX_POLLED) {
        placed.try_with_untracked(|_| ())?;
        match requests::fetch_picture(receipt).await {
            Ok(picture) if picture.status == Status::Placed => {
                placed.try_update(|placed| placed.push(picture))?;
            }
            Ok(picture) if !is_awaiting_placement(picture.status) => {}
            Err(error) if is_invalid_receipt(&error) => {}
            _ => continue,
        }
        saved::set_awaited(receipt.id, false);
    }
    placed.try_with_untracked(|_| ())
}

fn card(newest: &Picture, count: usize, close: impl Fn() + Copy + 'static) -> AnyView {
    let title = words::NowOnTheWall { count }.get();
    let number = words::Number { number: newest.id.0 }.get();
    let close_after_link = move |event: web_sys::MouseEvent| {
        if is_within(&event, "a") {
            close();
        }
    };
    view! {
        <aside class="card placed-news" aria-label=title.clone() on:click=close_after_link>
            {share::is_public().then(|| share::card_image(newest.id))}
            <div class="placed-news-head">
                <h2>{title.clone()}</h2>
                {icon_button(icon::CLOSE, common::CLOSE, close)}
            </div>
            <p class="muted"><span>{number}</span><bdi>{newest.caption.clone()}</bdi></p>
            <div class="row">
                {share::share_button("button primary", newest)}
                {share::view_link(newest.id)}
                {(count > 1).then(|| link("button", "/mine".into(), words::SEE_ALL))}
            </div>
        </aside>
    }
    .into_any()
}
