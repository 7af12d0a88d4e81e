//! Ordering a poster or a film, following its progress, and downloading it.

use leptos::prelude::*;
use tilewall_app_common::{api, text::common};
use tilewall_shared::{
    api::moderation::{Print, PrintOrder, PrintState},
    limits::MB,
};

use crate::{
    components::{Button, Task, Timestamp},
    server::{remote::RemoteData, request},
    words,
};

pub const PRINTS: &str = "/api/admin/prints";

pub type Prints = RemoteData<Vec<Print>>;

pub fn order(task: Task, order: PrintOrder) {
    task.run(async move { Ok(request::send(api::post(PRINTS).body(&order)).await?) });
}

#[component]
pub fn OrderedPrints(
    prints: Prints,
    task: Task,
    includes: fn(PrintOrder) -> bool,
) -> impl IntoView {
    let included =
        move || prints.value.get().into_iter().flatten().filter(move |it| includes(it.order));
    view! {
        <For each=included key=|print| (print.id, print.state as u8) let:print><PrintRow prints print task /></For>
    }
    .into_any()
}

#[component]
fn PrintRow(prints: Prints, print: Print, task: Task) -> impl IntoView {
    let Print { id, order, state, bytes, error, created_at, .. } = print;
    let url = move |part: &str| format!("{PRINTS}/{id}{part}");
    let percent =
        move || prints.value.read().iter().flatten().find(|it| it.id == id).map(|it| it.percent);
    let replaces_one = move || {
        let is_replaced =
            |it: &Print| it.state == PrintState::Done && it.order.file_name() == order.file_name();
        prints.value.read().iter().flatten().any(is_replaced)
    };
    let status_view = match state {
        PrintState::Waiting | PrintState::Making => view! {
            <progress max="100" value=percent aria-label=words::BEING_MADE></progress>
            <p class="muted small" hidden=move || !replaces_one()>{words::WILL_REPLACE}</p>
        }
        .into_any(),
        PrintState::Done => {
            let megabytes = (bytes as f64 / MB as f64 * 10.0).ceil() / 10.0;
            view! {
                <div class="row">
                    <a class="button" download href=url("/file")>{move || words::DownloadMb { megabytes }.get()}</a>
                    <a class="button" download href=url("/credits")>{words::CREDITS}</a>
                </div>
            }
            .into_any()
        }
        PrintState::Failed => {
            let error = error.unwrap_or_default();
            view! { <p class="notice error">{move || words::NotMade { error: &error }.get()}</p> }
                .into_any()
        }
        PrintState::Withdrawn | PrintState::Discarded => {
            view! { <p class="notice warning">{words::WITHDRAWN}</p> }.into_any()
        }
    };
    let is_under_way = matches!(state, PrintState::Waiting | PrintState::Making);
    let discard = move || task.run(async move { Ok(request::delete(url("")).await?) });
    view! {
        <div class="stack close print" role="group" aria-label=order.file_name()>
            <div class="row">
                <strong>{order.file_name()}</strong>
                <Timestamp at=created_at />
                <Button class="small quiet" task on_press=discard>{if is_under_way { common::CANCEL } else { words::REMOVE }}</Button>
            </div>
            {status_view}
        </div>
    }
    .into_any()
}
