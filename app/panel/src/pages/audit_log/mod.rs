//! The audit log page: who did what to which pictures, when and why.

mod filters;

use leptos::prelude::*;
use tilewall_app_common::{router, text::format, ui::toast};
use tilewall_shared::api::{
    EntryId, Picture,
    moderation::{LogEntry, LogFilter, LogKind, RevertedEntry},
};

use self::filters::FilterBar;
use super::record::{Buttons, RecordRow};
use crate::{
    components::{Button, LazyDialog, List, ListRow, ListThumbnail, PictureItem, Task, TaskError},
    decisions::{CorrectionDialog, QuickActions, UploaderButton, outcome_text, undo},
    server::session,
    words,
};

#[component]
pub fn AuditLogPage() -> impl IntoView {
    let filter = Memo::new(|_| {
        // Reading the path subscribes to every navigation.
        router::path();
        filters::from_address()
    });
    let entries = move || {
        let filter = filter.get();
        let is_filtered = filter != LogFilter::default();
        let empty = if is_filtered { words::NO_MATCHING_ENTRIES } else { words::NOTHING_HERE };
        view! { <List url=filters::api_url(&filter) class="records log" row=entry_row empty /> }
    };
    view! { <div class="card stack"><FilterBar filter />{entries}</div> }.into_any()
}

fn entry_row(row: ListRow<LogEntry>) -> AnyView {
    let can_be_reverted = row.value.read_untracked().can_be_reverted();
    let LogEntry { id, at, kind, actor, note, pictures, reverts, .. } = row.value.get_untracked();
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
    let by_actor =
        filters::page_url(&LogFilter { person: Some(actor.clone()), ..filters::from_address() });
    let name = actor.clone();
    view! {
        <RecordRow at task>
            <span class="muted small entry-number">{id.to_string()}</span>
            <strong>{words::log_kind(kind)}</strong>
            <a class="badge" href=by_actor title=move || words::EntriesBy { name: &name }.get()><bdi>{actor}</bdi></a>
            <bdi>{note}</bdi>
            <span class="muted">{reverts.map(reverted)}</span>
            <Buttons slot>
                <Thumbnails entry=row.value />
                {(count > 0).then(|| view! { <PicturesButton id count /> })}
                {can_undo.then(|| view! { <Button task on_press=run_undo>{words::UNDO}</Button> })}
            </Buttons>
        </RecordRow>
    }
    .into_any()
}

/// Shows a few of an entry's pictures. Each links to all the entries about it.
#[component]
fn Thumbnails(entry: Memo<LogEntry>) -> impl IntoView {
    let link = move |initial: Picture| {
        let id = initial.id;
        let picture = Memo::new(move |_| {
            entry.read().thumbnails.iter().find(|it| it.id == id).unwrap_or(&initial).clone()
        });
        let url = filters::page_url(&LogFilter { picture: Some(id), ..LogFilter::default() });
        let label = move || words::EntriesAbout { id: id.to_string() }.get();
        view! { <a href=url title=label aria-label=label><ListThumbnail picture /></a> }
    };
    view! {
        <span class="log-thumbnails">
            <For each=move || entry.get().thumbnails key=|picture| picture.id children=link />
        </span>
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
