//! The audit log page: who did what to which pictures, when and why.

use leptos::prelude::*;
use tilewall_app_common::{text::format, ui::toast};
use tilewall_shared::api::{
    EntryId, Picture,
    moderation::{LogEntry, LogKind, RevertedEntry},
};

use super::record::{Buttons, RecordRow};
use crate::{
    components::{Button, LazyDialog, List, ListRow, PictureItem, Task, TaskError},
    decisions::{CorrectionDialog, QuickActions, UploaderButton, outcome_text, undo},
    server::session,
    words,
};

#[component]
pub fn AuditLogPage() -> impl IntoView {
    view! { <div class="card stack"><List url="/api/moderation/log" class="records" row=entry_row /></div> }
        .into_any()
}

fn entry_row(row: ListRow<LogEntry>) -> AnyView {
    let can_be_reverted = row.value.read_untracked().can_be_reverted();
    let LogEntry { id, at, kind, actor, note, pictures, reverts } = row.value.get_untracked();
    let (task, count) = (Task::default(), pictures.len());
    let can_undo = can_be_reverted && (kind != LogKind::Quarantine || session::is_admin());
    let run_undo = move || {
        task.run(async move {
            let Some(decided) = undo(id, kind).await? else { return Ok(()) };
            let headline =
                if decided.entry.is_some() { words::UNDONE } else { words::UNDONE_BEFORE };
            toast(&outcome_text::describe(&headline.get(), &decided)?);
            Ok(())
        });
    };
    let reverted = |RevertedEntry { id, at, kind, actor }| {
        move || {
            words::Reverted {
                id,
                action: words::log_kind(kind).get(),
                actor: &actor,
                date: format::date_time(at),
            }
            .get()
        }
    };
    view! {
        <RecordRow at task>
            <span class="muted small entry-number">{id.to_string()}</span>
            <strong>{words::log_kind(kind)}</strong>
            <bdi class="badge">{actor}</bdi>
            <bdi>{note}</bdi>
            <span class="muted">{reverts.map(reverted)}</span>
            <Buttons slot>
                {(count > 0).then(|| view! { <PicturesButton id count /> })}
                {can_undo.then(|| view! { <Button task on_press=run_undo>{words::UNDO}</Button> })}
            </Buttons>
        </RecordRow>
    }
    .into_any()
}

#[component]
pub fn PicturesButton(id: EntryId, count: usize) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <Button on_press=move || open.set(true)>{move || words::PictureCount { count }.get()}</Button>
        <LazyDialog open title=words::PICTURES>
            <Show when=move || open.get()>
                <List url=format!("/api/moderation/log/{id}/pictures") class="picture-list" row=picture_row />
            </Show>
        </LazyDialog>
    }
    .into_any()
}

fn picture_row(ListRow { value: picture, .. }: ListRow<Picture>) -> AnyView {
    let (task, editing) = (Task::default(), RwSignal::new(false));
    view! {
        <PictureItem picture>
            <div class="row">
                <QuickActions picture task />
                <Show when=move || !picture.read().status.is_taken_down()>
                    <Button on_press=move || editing.set(true)>{words::EDIT_TEXT}</Button>
                </Show>
                <UploaderButton id=picture.read_untracked().id />
            </div>
            <CorrectionDialog open=editing picture on_saved=Callback::new(drop) />
            <TaskError task />
        </PictureItem>
    }
    .into_any()
}
