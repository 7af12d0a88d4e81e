//! Rolling back a moderator's actions, and listing the actions that a rollback cannot reverse.

use leptos::prelude::*;
use tilewall_app_common::{
    api,
    text::{Text, format},
};
use tilewall_shared::api::moderation::{Actor, LogEntry, LogKind, Rollback};

use super::{
    operations::{LaunchProgress, OperationLauncher},
    set_pause,
};
use crate::{
    components::{Button, Form, List, ListRow, LoadStatus, Section, Task, TextField},
    pages::{
        audit_log::PicturesButton,
        record::{Buttons, RecordRow},
    },
    server::{overview, remote::RemoteData},
    words,
};

#[component]
pub fn RollbackSection() -> impl IntoView {
    let actors = RemoteData::<Vec<Actor>>::new().subscribe("/api/admin/actors".into(), None);
    let (moderator, since) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let chosen = Memo::new(move |_| {
        let since = js_sys::Date::parse(&since.get()) / 1000.0;
        (since.is_finite() && !moderator.read().is_empty()).then(|| (moderator.get(), since as i64))
    });
    let (task, launcher) = (Task::default(), OperationLauncher::default());
    let roll_back = move || {
        let Some((moderator, since)) = chosen.get_untracked() else { return };
        let request = |preview| {
            let body = Rollback { moderator: moderator.clone(), since, preview, background: true };
            api::post("/api/admin/rollbacks").body(&body)
        };
        let question = |count| words::RollBackQuestion { count }.get();
        task.run(launcher.confirm_and_start(question, words::UNDO, request(true), request(false)));
    };
    let option = move |Actor { name, last_at }| {
        let selected = *moderator.read_untracked() == name;
        let label = name.clone();
        let label =
            move || words::LastActive { name: &label, date: format::date_time(last_at) }.get();
        view! { <option value=name selected=selected>{label}</option> }
    };
    let irreversible = |(moderator, since): (String, i64)| {
        let moderator = api::encode(&moderator);
        let url = format!("/api/admin/rollbacks/irreversible?moderator={moderator}&since={since}");
        view! {
            <h3>{words::IRREVERSIBLE}</h3>
            <List url class="records" row=irreversible_entry empty=words::NOTHING_IRREVERSIBLE />
        }
    };
    view! {
        <Section title=words::ROLL_BACK hint=words::ROLL_BACK_HINT>
            <Form task submit=words::UNDO on_submit=roll_back>
                <label class="field">
                    <span>{words::MODERATOR}</span>
                    <select required on:change=move |event| moderator.set(event_target_value(&event))>
                        <option value="">{words::CHOOSE}</option>
                        <For each=move || actors.value.get().unwrap_or_default() key=|actor| actor.name.clone() children=option />
                    </select>
                </label>
                <LoadStatus loaded=true.into() error=actors.error />
                <TextField label=words::SINCE value=since kind="datetime-local" required=true />
                <LaunchProgress launcher />
            </Form>
            {move || chosen.get().map(irreversible)}
        </Section>
    }
    .into_any()
}

fn irreversible_entry(row: ListRow<LogEntry>) -> AnyView {
    let LogEntry { id, at, kind, note, pictures, reverts, .. } = row.value.get_untracked();
    let (task, count) = (Task::default(), pictures.len());
    let can_resume =
        move || kind == LogKind::Pause && overview::select(|overview| overview.paused.is_some());
    let link = |(tab, label): (&str, Text)| {
        view! { <a class="button small" href=format!("/moderate/{tab}")>{label}</a> }
    };
    view! {
        <RecordRow at task>
            <strong>{words::log_kind(kind)}</strong>
            <bdi>{note}</bdi>
            <Buttons slot>
                {(count > 0).then(|| view! { <PicturesButton id count /> })}
                <Show when=can_resume>
                    <Button task on_press=move || set_pause(task, None)>{words::RESUME}</Button>
                </Show>
                {tab_that_fixes(reverts.map_or(kind, |undone| undone.kind)).map(link)}
            </Buttons>
        </RecordRow>
    }
    .into_any()
}

/// Returns the path and name of the tab where an admin can manually reverse this kind of action.
fn tab_that_fixes(kind: LogKind) -> Option<(&'static str, Text)> {
    use LogKind::*;
    Some(match kind {
        Dismiss => ("reports", words::REPORTS),
        Exempt | EndExemption => ("bans", words::EXEMPTIONS),
        InviteAdmin | InviteModerator | AddAdmin | AddModerator | ChangeRole | RemoveAccount
        | Password | MakeResetLink | UseResetLink => ("people", words::PEOPLE),
        Settings => ("settings", words::SETTINGS),
        ContentSearchOn | ContentSearchOff => ("search", words::SEARCH),
        Import | RemoveImport => ("import", words::IMPORT),
        _ => return None,
    })
}
