//! The moderation actions for a picture that is on the wall.

use leptos::prelude::*;
use tilewall_app_common::{api, text::Text};
use tilewall_shared::{
    api::{
        Picture, PictureId,
        moderation::{Decision, LogKind, Strip},
    },
    status::Action,
};

use super::{correction::CorrectionDialog, resolution::Resolution, uploader::UploaderButton};
use crate::{
    components::{
        Button, Checkbox, ErrorMessage, Form, LazyDialog, ReasonField, Task, confirm, non_blank,
    },
    server::{outbox, request, session},
    words,
};

#[component]
pub fn PlacedActions(
    #[prop(into)] picture: Signal<Picture>,
    task: Task,
    /// Called after the picture has been removed or quarantined.
    on_takedown: Callback<Resolution>,
    /// Called after the picture's text has changed, or after a ban that may have taken it down.
    #[prop(optional)]
    on_change: Option<Callback<()>>,
) -> impl IntoView {
    let id = picture.read_untracked().id;
    let (removing, editing) = (RwSignal::new(false), RwSignal::new(false));
    let changed = Callback::new(move |()| _ = on_change.and_then(|callback| callback.try_run(())));
    let strip_button = move |label: Text, part: Strip| {
        let work = move || async move {
            if confirm(words::STRIP_FOR_GOOD.get(), label).await {
                let url = format!("/api/moderation/pictures/{id}/strip");
                request::send(api::post(&url).body(&part)).await?;
                changed.try_run(());
            }
            Ok(())
        };
        view! { <Button task on_press=move || task.run(work())>{label}</Button> }
    };
    let strip_buttons = move || {
        let (picture, none) = (picture.get(), Strip::default());
        [
            picture.link.map(|_| strip_button(words::STRIP_LINK, Strip { link: true, ..none })),
            picture
                .caption
                .map(|_| strip_button(words::STRIP_CAPTION, Strip { caption: true, ..none })),
            picture
                .author
                .map(|_| strip_button(words::STRIP_AUTHOR, Strip { author: true, ..none })),
        ]
    };
    view! {
        <Button class="small danger" on_press=move || removing.set(true)>{words::REMOVE}</Button>
        <QuarantineButton id on_takedown=move |resolution| _ = on_takedown.try_run(resolution) />
        <Button on_press=move || editing.set(true)>{words::EDIT_TEXT}</Button>
        {strip_buttons}
        <UploaderButton id on_ban=changed />
        <RemovalDialog open=removing id on_takedown />
        <CorrectionDialog open=editing picture on_saved=Callback::new(move |_| changed.run(())) />
    }
    .into_any()
}

/// The quarantine button. It has its own task, so that another button's request never disables it.
/// The request may outlast the button, and `on_takedown` is still called then.
#[component]
pub fn QuarantineButton(
    id: PictureId,
    on_takedown: impl Fn(Resolution) + Clone + Send + Sync + 'static,
) -> impl IntoView {
    let task = Task::default();
    let quarantine = move || {
        let on_takedown = on_takedown.clone();
        async move {
            let decided = outbox::deliver(Decision::new(vec![id], Action::Quarantine)).await?;
            // Only an erased picture cannot be quarantined. It is off the wall too, so report success.
            let resolution = Resolution::from_decision(words::QUARANTINED, &decided)
                .unwrap_or_else(|ErrorMessage(text)| Resolution { text, undo: None });
            let entry = decided.entry.filter(|_| session::is_admin());
            on_takedown(resolution.with_undo(entry, LogKind::Quarantine));
            Ok(())
        }
    };
    let label = move || if task.is_busy() { words::QUARANTINING } else { words::QUARANTINE }.get();
    view! { <Button class="small danger" task on_press=move || task.run(quarantine())>{label}</Button> }
        .into_any()
}

#[component]
fn RemovalDialog(
    open: RwSignal<bool>,
    id: PictureId,
    on_takedown: Callback<Resolution>,
) -> impl IntoView {
    let (task, reason, block) = (Task::default(), RwSignal::default(), RwSignal::new(false));
    let remove = move || {
        let decision = Decision {
            reason: non_blank(reason),
            block: block.get_untracked(),
            any_status: true,
            ..Decision::new(vec![id], Action::Remove)
        };
        task.run(async move {
            let decided = request::decide(&decision).await?;
            let resolution = Resolution::from_decision(words::REMOVED, &decided)?;
            open.try_set(false);
            on_takedown.try_run(resolution.with_undo(decided.entry, LogKind::Remove));
            Ok(())
        });
    };
    view! {
        <LazyDialog open title=words::REMOVE>
            <Form task submit=words::REMOVE on_submit=remove>
                <ReasonField value=reason />
                <Checkbox label=words::ALSO_BLOCK checked=block />
            </Form>
        </LazyDialog>
    }
    .into_any()
}
