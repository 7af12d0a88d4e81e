//! The import page: importing files or a folder, and the list of past imports.

mod choose;
mod options;
mod past;
mod reduction;
mod run;
mod selection;
mod table;

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::window,
};
use leptos::prelude::*;
use tilewall_app_common::text::common;
use tilewall_shared::api::moderation::FileFailure;

use self::{
    choose::ImportForm,
    options::ImportFields,
    run::ImportRun,
    selection::{ImportSelection, SelectionSignal},
};
use crate::{
    components::{Button, ErrorMessage, List, Section, Task, TaskError},
    global::create_global,
    words,
};

const IMPORTS: &str = "/api/moderation/imports";

#[derive(Clone, Copy)]
struct Importer {
    selection: SelectionSignal,
    fields: ImportFields,
    run: RwSignal<Option<ImportRun>, LocalStorage>,
    is_stopping: RwSignal<bool>,
    task: Task,
}

thread_local! {
    /// The importer is global, so that an import continues while the moderator is on another page.
    static IMPORTER: Importer = create_global(|| Importer {
        selection: RwSignal::new_local(ImportSelection::default()),
        fields: ImportFields::new(),
        run: RwSignal::new_local(None),
        is_stopping: RwSignal::new(false),
        task: Task::default(),
    });
}

impl Importer {
    fn begin(self) {
        let options = self.fields.options();
        self.task.run(async move {
            self.run.set(Some(ImportRun::begin(&self.selection.get_untracked(), options).await?));
            self.send().await
        });
    }

    async fn send(self) -> Result<(), ErrorMessage> {
        let options = EventListenerOptions::enable_prevent_default();
        let _unload_warning =
            EventListener::new_with_options(&window(), "beforeunload", options, |event| {
                event.prevent_default()
            });
        self.is_stopping.set(false);
        while run::send_batch(self.run).await? && !self.is_stopping.get_untracked() {}
        Ok(())
    }

    fn end(self) {
        // An unfinished import keeps its selection, so that it can be retried with other options.
        if self.run.write().take().is_some_and(|run| run.is_finished()) {
            self.selection.set(ImportSelection::default());
        }
    }
}

#[component]
pub fn ImportPage() -> impl IntoView {
    let importer @ Importer { selection, fields, run, task, .. } =
        IMPORTER.with(|importer| *importer);
    let on_import = Callback::new(move |()| importer.begin());
    view! {
        <Section title=words::ADD_FILES hint=words::ADD_FILES_HINT>
            <Show when=move || run.read().is_some() fallback=move || view! { <ImportForm selection fields task on_import /> }>
                <ImportProgress importer />
            </Show>
        </Section>
        <Section title=words::PAST_IMPORTS>
            <List url=IMPORTS class="records" row=past::past_import worklist=true />
        </Section>
    }
    .into_any()
}

#[component]
fn ImportProgress(importer: Importer) -> impl IntoView {
    let Importer { run, task, is_stopping, .. } = importer;
    let buttons = move || {
        match (task.is_busy(), run.read().as_ref().is_some_and(ImportRun::is_finished)) {
        (true, _) if is_stopping.get() => view! { <span class="muted">{words::STOPPING}</span> }.into_any(),
        (true, _) => view! { <Button class="" on_press=move || is_stopping.set(true)>{words::STOP}</Button> }.into_any(),
        (false, false) => view! {
            <Button class="primary" task on_press=move || task.run(importer.send())>{words::GO_ON}</Button>
            <Button class="" on_press=move || importer.end()>{common::CANCEL}</Button>
        }
        .into_any(),
        (false, true) => view! {
            <a class="button primary" href="/">{common::TO_THE_WALL}</a>
            <Button class="" on_press=move || importer.end()>{words::IMPORT_MORE}</Button>
        }
        .into_any(),
    }
    };
    view! {
        <div class="stack close import-progress" role="status">{move || run.read().as_ref().map(progress_summary)}</div>
        <TaskError task />
        <div class="row">{buttons}</div>
        {move || run.read().as_ref().map(remarks)}
    }
    .into_any()
}

fn progress_summary(run: &ImportRun) -> AnyView {
    let (outcome, done, total) = (&run.outcome, run.done(), run.total);
    let figure = |count: u64, class: &'static str, text: fn(u64) -> String| {
        (count > 0).then(|| view! { <span class=class>{text(count)}</span> })
    };
    let added = match run.is_for_review() {
        true => |count| words::Queued { count }.get(),
        false => |count| words::Added { count }.get(),
    };
    view! {
        <strong>{if run.is_finished() { words::IMPORT_DONE.get() } else { words::FilesOf { done, total }.get() }}</strong>
        <progress aria-hidden="true" max=run.total value=run.done() />
        {run.next_file().map(|path| view! { <bdi class="muted small">{path}</bdi> })}
        <div class="row">
            {figure(outcome.added, "badge success", added)}
            {figure(outcome.known, "badge", |count| words::Known { count }.get())}
            {figure(outcome.corrected, "badge", |count| words::Corrected { count }.get())}
            {figure(outcome.skipped, "badge", |count| words::SkippedFiles { count }.get())}
            {figure(run.raw_halves, "badge", |count| words::RawHalves { count }.get())}
            {figure(outcome.failures.len() as u64, "badge error", |count| words::FailedFiles { count }.get())}
        </div>
    }
    .into_any()
}

fn remarks(run: &ImportRun) -> AnyView {
    let failure = |FileFailure { path, message }| view! { <li><bdi><code>{path}</code></bdi><span>{message}</span></li> };
    view! {
        <ul class="filed failures">
            {run.outcome.failures.iter().cloned().map(failure).collect_view()}
            {table::warnings(&run.warnings, run.more_warnings)}
        </ul>
    }
    .into_any()
}
