//! The card that shows a receipt's picture, its status and the actions open to its contributor.

use leptos::{prelude::*, task::spawn_local};
use tilewall_shared::{api::Picture, status::Status};

use super::{
    requests::{self, is_invalid_receipt},
    share,
    thumbnail::Thumbnail,
    tracker::PictureTracker,
};
use crate::{
    parts::{alert, button},
    site::site,
    text::{common, format},
    ui::{Dialog, Loading, toast},
    words,
};

/// Renders the card. `extra` renders one more action, and is passed whether the picture exists.
pub fn card(tracker: PictureTracker, extra: impl Fn(bool) -> AnyView + Send + 'static) -> AnyView {
    let confirming = RwSignal::new(false);
    let image = move || tracker.image.get().map(Thumbnail::view);
    let body = move || match tracker.picture.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Ok(picture)) => {
            let exists = picture.status != Status::Erased;
            let is_placed = picture.status == Status::Placed;
            let share = share::share_button("button primary", &picture);
            let place = is_placed.then(|| share::view_link(picture.id));
            let withdraw = (exists && picture.status != Status::Quarantined).then(|| {
                button(
                    "button quiet danger",
                    words::WITHDRAW,
                    Box::new(move || confirming.set(true)),
                )
            });
            view! { {untrack(|| status_summary(picture))}<div class="row">{share}{place}{extra(exists)}{withdraw}</div> }
                .into_any()
        }
        Some(Err(error)) if is_invalid_receipt(&error) => {
            view! { {alert(words::BAD_RECEIPT.get())}<div class="row">{extra(false)}</div> }
                .into_any()
        }
        Some(Err(error)) => alert(error.message()),
    };
    view! {
        <article class="card receipt">
            <div class="receipt-image">{image}</div>
            <div class="receipt-body" aria-live="polite">{body}</div>
            {withdraw_dialog(tracker, confirming)}
        </article>
    }
    .into_any()
}

fn status_summary(picture: Picture) -> AnyView {
    let (class, name, meaning) = match picture.status {
        Status::Pending if share::is_public() => {
            ("badge warning", words::PENDING, words::PENDING_MEANS.get())
        }
        Status::Pending => ("badge warning", words::PENDING, words::PENDING_MEANS_PRIVATE.get()),
        Status::Approved => ("badge success", words::APPROVED, words::APPROVED_MEANS.get()),
        Status::Placed => ("badge success", words::PLACED, String::new()),
        Status::Rejected => ("badge error", words::REJECTED, words::REJECTED_MEANS.get()),
        Status::Quarantined if picture.x.is_none() => {
            ("badge error", words::REJECTED, words::REJECTED_MEANS.get())
        }
        Status::Removed | Status::Quarantined => {
            ("badge error", words::REMOVED, words::REMOVED_MEANS.get())
        }
        Status::Erased => ("badge", words::ERASED, words::ERASED_MEANS.get()),
    };
    let number = words::Number { number: picture.id.0 }.get();
    // Where every picture has the same size, or the wall's settings are hidden, the size is left out.
    let has_size = site().cell == 0 && !site().locked;
    let size = if has_size { format!(" · {}", picture.size()) } else { String::new() };
    let facts = format!("{number}{size} · {}", format::date(picture.created_at));
    let title =
        picture.caption.unwrap_or_else(|| words::PictureNumber { number: picture.id }.get());
    let reason = picture
        .reason
        .map(|reason| view! { <p class="notice">{words::Reason { reason }.get()}</p> }.into_any());
    view! {
        <div class="row"><span class=class>{name}</span><span class="muted small">{facts}</span></div>
        <h2 dir="auto">{title}</h2>
        {(!meaning.is_empty()).then(|| view! { <p class="muted">{meaning}</p> })}
        {reason}
    }
    .into_any()
}

fn withdraw_dialog(tracker: PictureTracker, open: RwSignal<bool>) -> AnyView {
    let withdraw = move || {
        open.set(false);
        let receipt = tracker.receipt.get_value();
        spawn_local(async move {
            match requests::withdraw(&receipt).await {
                Ok(()) => _ = tracker.refresh().await,
                Err(error) => toast(&error.message()),
            }
        });
    };
    view! {
        <Dialog open title=words::WITHDRAW_TITLE>
            <p class="muted">{words::WITHDRAW_MEANS}</p>
            <div class="row">
                {button("button danger", words::WITHDRAW_CONFIRM, Box::new(withdraw))}
                {button("button", common::CANCEL, Box::new(move || open.set(false)))}
            </div>
        </Dialog>
    }
    .into_any()
}
