//! The page for managing accounts, password reset links and invitations.

use leptos::prelude::*;
use tilewall_app_common::{
    api, router,
    text::{Text, common, format},
    ui::copy_to_clipboard,
};
use tilewall_shared::api::moderation::{
    Account, Grant, Invitation, OpenInvitation, ResetLink, Role,
};

use super::record::{Buttons, DeleteButton, RecordRow};
use crate::{
    components::{Button, List, ListRow, Section, Task, TaskError, confirm},
    server::{request, session},
    words,
};

const ACCOUNTS: &str = "/api/admin/accounts";
const INVITATIONS: &str = "/api/admin/invitations";

#[component]
pub fn PeoplePage() -> impl IntoView {
    view! {
        <Section title=words::ACCOUNTS hint=words::ACCOUNTS_HINT><List url=ACCOUNTS class="records" row=account_row /></Section>
        <Section title=words::INVITATIONS>
            <InviteButtons />
            <List url=INVITATIONS class="records" row=invitation_row empty=words::NO_INVITATIONS />
        </Section>
    }
    .into_any()
}

fn account_row(row: ListRow<Account>) -> AnyView {
    let Account { id, at, name, .. } = row.value.get_untracked();
    let (task, is_own) = (Task::default(), session::name().as_ref() == Some(&name));
    let is_admin = move || row.value.read().role == Role::Admin;
    let reset_link = RwSignal::new(None::<ResetLink>);
    let change_role = move || {
        let grant = Grant { admin: !untrack(is_admin) };
        let name = row.value.get_untracked().name;
        let question = if grant.admin {
            Some((words::MakeAdminQuestion { name }.get(), words::MAKE_ADMIN))
        } else {
            is_own.then(|| (words::STEP_DOWN_QUESTION.get(), words::MAKE_MODERATOR))
        };
        task.run(async move {
            if let Some((question, yes)) = question
                && !confirm(question, yes).await
            {
                return Ok(());
            }
            request::send(api::put(&format!("{ACCOUNTS}/{id}/role")).body(&grant)).await?;
            reset_link.try_set(None);
            if is_own {
                session::set(request::json(api::get("/api/session")).await?);
            }
            Ok(())
        });
    };
    let remove = move || {
        let question = words::RemoveAccount { name: &row.value.read_untracked().name }.get();
        task.run(async move {
            if confirm(question, words::REMOVE).await {
                request::delete(format!("{ACCOUNTS}/{id}")).await?;
            }
            Ok(())
        });
    };
    let make_reset_link = move || {
        task.run(async move {
            // The earlier link is replaced even if the response is lost.
            reset_link.try_set(None);
            let url = format!("{ACCOUNTS}/{id}/password-reset");
            reset_link.try_set(Some(request::json(api::post(&url)).await?));
            Ok(())
        });
    };
    let reset_notice = move |ResetLink { link, until }| {
        let name = row.value.get_untracked().name;
        let hint = words::ResetLinkHint { name, date: format::date_time(until) }.get();
        view! { <NewLink hint path=link /> }
    };
    let footer = move || reset_link.get().map(reset_notice);
    view! {
        <RecordRow at task footer=move || footer>
            <strong><bdi>{name}</bdi></strong>
            <span class="badge">{move || if is_admin() { words::ADMIN } else { words::MODERATOR }.get()}</span>
            <Buttons slot>
                <Show when=move || !is_admin()>
                    <Button task on_press=make_reset_link>{words::RESET_PASSWORD}</Button>
                </Show>
                <Button task on_press=change_role>
                    {move || if is_admin() { words::MAKE_MODERATOR } else { words::MAKE_ADMIN }.get()}
                </Button>
                <Button class="small danger" task on_press=remove>{words::REMOVE}</Button>
            </Buttons>
        </RecordRow>
    }
    .into_any()
}

#[component]
fn InviteButtons() -> impl IntoView {
    let (task, link) = (Task::default(), RwSignal::new(None::<String>));
    let button = move |label: Text, grant: Grant| {
        let invite = move || async move {
            let created: Invitation = request::json(api::post(INVITATIONS).body(&grant)).await?;
            link.try_set(Some(created.link));
            Ok(())
        };
        view! { <Button class="" task on_press=move || task.run(invite())>{label}</Button> }
    };
    view! {
        <div class="row">
            {button(words::INVITE_MODERATOR, Grant { admin: false })}
            {button(words::INVITE_ADMIN, Grant { admin: true })}
        </div>
        <TaskError task />
        {move || link.get().map(|path| view! { <NewLink hint=words::INVITATION_HINT.get() path /> })}
    }
    .into_any()
}

/// Shows a secret link that has just been made, with a button that copies it.
#[component]
fn NewLink(hint: String, path: String) -> impl IntoView {
    let link = router::shareable_url(&path);
    let (shown, notice) = (link.clone(), NodeRef::<leptos::html::Div>::new());
    // On a phone it may appear below the screen, and focusing it scrolls there.
    notice.on_load(|notice| request_animation_frame(move || _ = notice.focus()));
    view! {
        <div class="notice stack new-link" tabindex="-1" node_ref=notice>
            <p>{hint}</p>
            <div class="row">
                <code>{shown}</code>
                <Button on_press=move || copy_to_clipboard(link.clone())>{common::COPY_LINK}</Button>
            </div>
        </div>
    }
    .into_any()
}

fn invitation_row(row: ListRow<OpenInvitation>) -> AnyView {
    let OpenInvitation { id, at, kind, inviter, until } = row.value.get_untracked();
    let task = Task::default();
    view! {
        <RecordRow at task>
            <strong>{words::log_kind(kind)}</strong>
            {inviter.map(|inviter| view! { <bdi class="badge">{inviter}</bdi> })}
            <span class="muted">{move || words::Until { date: format::date_time(until) }.get()}</span>
            <Buttons slot>
                <DeleteButton label=words::WITHDRAW url=format!("{INVITATIONS}/{id}") task />
            </Buttons>
        </RecordRow>
    }
    .into_any()
}
