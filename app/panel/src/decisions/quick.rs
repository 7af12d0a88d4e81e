//! The one-click actions that a picture's current status allows.

use leptos::prelude::*;
use tilewall_app_common::{api, text::Text, ui::toast};
use tilewall_app_logic::review::outcome::completed_pictures;
use tilewall_shared::{
    api::{Picture, PictureId, moderation::Decision},
    limits::MAX_DECISION_IDS,
    status::{Action, Status},
};

use super::{outcome_text, placed::QuarantineButton, resolution::Resolution};
use crate::{
    components::{Button, ErrorMessage, Task, confirm},
    server::{request, session},
    words,
};

/// Erases a picture after confirmation, or returns `None` if the admin cancels. Erasing a
/// quarantined picture also erases its exact duplicates.
pub async fn erase(id: PictureId, status: Status) -> Result<Option<Resolution>, ErrorMessage> {
    let mut copies: Vec<PictureId> = Vec::new();
    if status == Status::Quarantined {
        copies = request::json(api::get(&format!("/api/admin/quarantine/{id}/copies"))).await?;
    }
    if !confirm(words::EraseForGood { copies: copies.len() }.get(), words::ERASE).await {
        return Ok(None);
    }
    let decision = Decision { expect: Some(status), ..Decision::new(vec![id], Action::Erase) };
    let mut decided = request::decide(&decision).await?;
    if !completed_pictures(&decided).is_empty() {
        for copies in copies.chunks(MAX_DECISION_IDS) {
            // Quarantine first: a picture erased from quarantine also leaves the backups, and is
            // never restored.
            request::decide(&Decision::new(copies.into(), Action::Quarantine)).await?;
            let erased = request::decide(&Decision::new(copies.into(), Action::Erase)).await?;
            decided.copies.extend(erased.applied);
        }
    }
    Ok(Some(Resolution::from_decision(words::ERASED, &decided)?))
}

#[component]
pub fn QuickActions(#[prop(into)] picture: Signal<Picture>, task: Task) -> impl IntoView {
    let id = picture.read_untracked().id;
    let status = Memo::new(move |_| picture.read().status);
    let buttons = move || {
        let status = status.get();
        let take_down = |action| Decision { any_status: true, ..Decision::new(vec![id], action) };
        let undo = Decision { expect: Some(status), ..Decision::new(vec![id], Action::Undo) };
        let offered = match status {
            Status::Pending | Status::Approved => Some((words::REJECT, take_down(Action::Reject))),
            Status::Placed => Some((words::REMOVE, take_down(Action::Remove))),
            Status::Rejected => Some((words::RETURN_TO_QUEUE, undo)),
            Status::Removed => Some((words::RETURN_TO_WALL, undo)),
            Status::Quarantined => Some((words::RELEASE, undo)),
            Status::Erased => None,
        };
        let question = (status == Status::Removed).then_some(words::RETURN_TO_WALL_QUESTION);
        let is_visible = !matches!(status, Status::Quarantined | Status::Erased);
        let block = Decision { block: true, ..take_down(Action::Remove) };
        let is_down = matches!(status, Status::Rejected | Status::Removed | Status::Quarantined);
        let erase = move || task.run(async move { erase(id, status).await.map(drop) });
        view! {
            {offered.map(|(label, decision)| view! { <DecisionButton label decision question task /> })}
            {is_visible.then(|| view! {
                <DecisionButton label=words::BLOCK decision=block headline=words::BLOCKED task />
                <QuarantineButton id on_takedown=|resolution: Resolution| toast(&resolution.text) />
            })}
            {(is_down && session::is_admin())
                .then(|| view! { <Button class="small danger" task on_press=erase>{words::ERASE}</Button> })}
        }
    };
    buttons.into_any()
}

#[component]
fn DecisionButton(
    label: Text,
    decision: Decision,
    #[prop(optional_no_strip)] question: Option<Text>,
    /// A message to show on success, for actions that the picture's new status does not reveal.
    #[prop(optional)]
    headline: Option<Text>,
    task: Task,
) -> impl IntoView {
    let decide = move || {
        let decision = decision.clone();
        task.run(async move {
            if let Some(question) = question
                && !confirm(question.get(), label).await
            {
                return Ok(());
            }
            let decided = request::decide(&decision).await?;
            let message =
                outcome_text::describe(&headline.map(Text::get).unwrap_or_default(), &decided)?;
            if !message.trim().is_empty() {
                toast(message.trim());
            }
            Ok(())
        });
    };
    view! { <Button task on_press=decide>{label}</Button> }.into_any()
}
