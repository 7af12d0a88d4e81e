//! Warns of rejections, removals and quarantines that failed to reach the server and are being retried.

use leptos::prelude::*;
use tilewall_shared::status::Action;

use crate::{
    server::outbox::{self, UnconfirmedDecision},
    words,
};

#[component]
pub fn UnconfirmedNotice() -> impl IntoView {
    let notice = |UnconfirmedDecision { decision, error }| {
        let (count, error) = (decision.ids.len(), error?.message());
        let text = match decision.action {
            Action::Quarantine => words::QuarantineUnconfirmed { error }.get(),
            Action::Remove => words::RemovalUnconfirmed { error }.get(),
            _ => words::RejectionUnconfirmed { count, error }.get(),
        };
        let reason = decision.reason.map(|reason| words::WithReason { reason }.get());
        Some(view! { <p class="notice error unconfirmed" role="alert">{text}" "{reason}</p> })
    };
    (move || outbox::unconfirmed().get().into_iter().filter_map(notice).collect_view()).into_any()
}
