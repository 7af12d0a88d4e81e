//! Starting bulk operations, and the list that shows their progress.

use leptos::{prelude::*, task::spawn_local};
use tilewall_app_common::{
    api::ApiRequest,
    text::{Text, format},
    ui::toast,
};
use tilewall_shared::{
    api::moderation::{
        BannedSender, ClearedArea, Impact, Operation, OperationState, RolledBackWork, Subject,
        Trace,
    },
    grid::Rect,
};

use crate::{
    components::{ErrorMessage, Section, Task, TaskError, confirm},
    pages::record::DeleteButton,
    server::{changes, operations, remote::RemoteData, request},
    words,
};

const POLL_MS: u32 = 1000;

/// Starts a form's operations, and holds the operation or dry run that is currently running.
#[derive(Clone, Copy, Default)]
pub struct OperationLauncher(RwSignal<Option<Operation>>);

impl OperationLauncher {
    /// Counts the affected pictures with `dry_run`, asks for confirmation, and then sends `start`.
    pub async fn confirm_and_start(
        self,
        question: fn(u64) -> String,
        yes: Text,
        dry_run: ApiRequest,
        start: ApiRequest,
    ) -> Result<(), ErrorMessage> {
        let show = move |operation: &Operation| _ = self.0.try_set(Some(operation.clone()));
        let counted = operations::poll_until_ended(request::json(dry_run).await?, show).await;
        // `try_set` returns the value if the page was closed. Do not ask for confirmation then.
        if self.0.try_set(None).is_some() {
            return Ok(());
        }
        let counted = counted?;
        if counted.state != OperationState::Done {
            return Err(ErrorMessage(words::COUNTING_FAILED.get()));
        }
        if confirm(with_left_alone(question(counted.impact.pictures), counted.impact), yes).await {
            let started = request::json(start).await?;
            // Polling errors are ignored, because the list of operations also shows the progress.
            spawn_local(async move {
                let ended = operations::poll_until_ended(started, show).await;
                self.0.try_set(None);
                if let Ok(ended) = ended {
                    toast(&status_text(&ended));
                    changes::announce();
                }
            });
        }
        Ok(())
    }
}

#[component]
pub fn LaunchProgress(launcher: OperationLauncher) -> impl IntoView {
    let bar = |operation: Operation| {
        let text = if operation.preview { words::COUNTING.get() } else { status_text(&operation) };
        view! { <label class="stack operation">{text}<progress value=operation.done max=operation.total /></label> }
    };
    (move || launcher.0.get().map(bar)).into_any()
}

/// Lists recent operations. The section is hidden while there are none.
#[component]
pub fn OperationsSection() -> impl IntoView {
    let latest =
        RemoteData::<Vec<Operation>>::new().subscribe(operations::URL.into(), Some(POLL_MS));
    let listed = move || latest.value.get().unwrap_or_default();
    let row = move |first: Operation| {
        let current = move |_: Option<&Operation>| {
            listed().into_iter().find(|it| it.id == first.id).unwrap_or_else(|| first.clone())
        };
        view! { <OperationRow operation=Memo::new(current) /> }
    };
    view! {
        <Show when=move || !listed().is_empty()>
            <Section title=words::OPERATIONS hint=words::OPERATIONS_HINT>
                <ul class="records operations"><For each=listed key=|it| it.id children=row /></ul>
            </Section>
        </Show>
    }
    .into_any()
}

#[component]
fn OperationRow(operation: Memo<Operation>) -> impl IntoView {
    let Operation { id, actor, subject, total, .. } = operation.get_untracked();
    let task = Task::default();
    view! {
        <li>
            <div class="row what">
                <strong><bdi>{move || title(&subject)}</bdi></strong>
                <bdi class="badge">{actor}</bdi>
                <span class="muted">{move || status_text(&operation.read())}</span>
            </div>
            <Show when=move || operation.read().state == OperationState::Running>
                <div class="stoppable operation">
                    <progress value=move || operation.read().done max=total aria-label=words::PROGRESS />
                    <DeleteButton label=words::STOP_OPERATION url=format!("{}/{id}", operations::URL) task />
                </div>
            </Show>
            <TaskError task />
        </li>
    }
    .into_any()
}

fn title(subject: &Subject) -> String {
    match subject {
        Subject::Clearance(ClearedArea { area: Rect { x, y, width, height } }) => {
            let [x, y, width, height] = [x, y, width, height].map(u32::to_string);
            words::ClearanceTitle { width, height, x, y }.get()
        }
        Subject::Ban(BannedSender { picture, by: Trace::Browser }) => {
            words::BrowserTakedown { picture }.get()
        }
        Subject::Ban(BannedSender { picture, by: Trace::Address }) => {
            words::AddressTakedown { picture }.get()
        }
        Subject::Rollback(RolledBackWork { moderator, since }) => {
            words::RollbackTitle { moderator, date: format::date_time(*since) }.get()
        }
    }
}

fn status_text(operation: &Operation) -> String {
    let count = operation.impact.pictures;
    let text = match operation.state {
        OperationState::Running => words::OperationRunning { count }.get(),
        OperationState::Done => words::OperationDone { count }.get(),
        OperationState::Stopped => words::OperationStopped { count }.get(),
        OperationState::Failed => words::OperationFailed { count }.get(),
    };
    with_left_alone(text, operation.impact)
}

/// Appends a sentence on the pictures that an operation skips, if there are any.
fn with_left_alone(text: String, Impact { left_alone, .. }: Impact) -> String {
    if left_alone == 0 {
        return text;
    }
    format!("{text} {}", words::LeftAlone { count: left_alone }.get())
}
