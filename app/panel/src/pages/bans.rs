//! The page of bans, blocklist entries, and addresses that are exempt from the rate limit.

use leptos::prelude::*;
use tilewall_app_common::{api, text::format};
use tilewall_shared::{
    api::moderation::{ActiveBan, BlocklistEntry, ExemptAddress, Exemption},
    status::Status,
};

use super::record::{Buttons, DeleteButton, RecordRow};
use crate::{
    components::{
        Button, Form, List, ListRow, PictureItem, Section, Task, TaskError, TextField, Timestamp,
        confirm, non_blank,
    },
    decisions::UploaderButton,
    server::request,
    words,
};

const BANS: &str = "/api/admin/bans";
const BLOCKS: &str = "/api/admin/blocks";
const EXEMPTIONS: &str = "/api/admin/exemptions";

#[component]
pub fn BansPage() -> impl IntoView {
    view! {
        <Section title=words::BANS><List url=BANS class="records" row=ban_row /></Section>
        <Section title=words::BLOCKS hint=words::BLOCKS_HINT>
            <List url=BLOCKS class="picture-list" row=blocklist_row />
        </Section>
        <Section title=words::EXEMPTIONS hint=words::EXEMPTIONS_HINT>
            <List url=EXEMPTIONS class="records" row=exemption_row />
            <ExemptionForm />
        </Section>
    }
    .into_any()
}

fn ban_row(row: ListRow<ActiveBan>) -> AnyView {
    let ActiveBan { id, at, kind, moderator, reason, pictures, .. } = row.value.get_untracked();
    let until = move || words::Until { date: format::date_time(row.value.read().until) }.get();
    let task = Task::default();
    view! {
        <RecordRow at task>
            <strong>{words::log_kind(kind)}</strong>
            <bdi class="badge">{moderator}</bdi>
            <bdi>{reason}</bdi>
            <span class="muted">{until}</span>
            <Buttons slot>
                {pictures.first().map(|&id| view! { <UploaderButton id /> })}
                <DeleteButton label=words::LIFT url=format!("{BANS}/{id}") task />
            </Buttons>
        </RecordRow>
    }
    .into_any()
}

fn blocklist_row(row: ListRow<BlocklistEntry>) -> AnyView {
    let BlocklistEntry { id, at, moderator, reason, .. } = row.value.get_untracked();
    let (picture, task) = (Signal::derive(move || row.value.get().picture), Task::default());
    let lift = move || async move {
        let question = match picture.get_untracked().status {
            Status::Erased => words::LIFT_ERASED_BLOCK_QUESTION,
            _ => words::LIFT_BLOCK_QUESTION,
        };
        if confirm(question.get(), words::LIFT).await {
            request::delete(format!("{BLOCKS}/{id}")).await?;
        }
        Ok(())
    };
    view! {
        <PictureItem picture>
            <div class="row"><Timestamp at /><bdi class="badge">{moderator}</bdi><bdi>{reason}</bdi></div>
            <div class="row">
                <Button task on_press=move || task.run(lift())>{words::LIFT}</Button>
                <UploaderButton id=picture.read_untracked().id />
            </div>
            <TaskError task />
        </PictureItem>
    }
    .into_any()
}

fn exemption_row(row: ListRow<ExemptAddress>) -> AnyView {
    let ExemptAddress { id, at, admin, .. } = row.value.get_untracked();
    let task = Task::default();
    view! {
        <RecordRow at task>
            <strong><bdi>{move || row.value.get().label}</bdi></strong>
            <bdi class="badge">{admin}</bdi>
            <Buttons slot>
                <DeleteButton label=words::REMOVE url=format!("{EXEMPTIONS}/{id}") task />
            </Buttons>
        </RecordRow>
    }
    .into_any()
}

#[component]
fn ExemptionForm() -> impl IntoView {
    let (address, label) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let task = Task::default();
    let exempt = move || {
        let body = Exemption { address: non_blank(address), label: label.get_untracked() };
        task.run(async move {
            request::send(api::post(EXEMPTIONS).body(&body)).await?;
            address.try_set(String::new());
            label.try_set(String::new());
            Ok(())
        });
    };
    view! {
        <Form task submit=words::EXEMPT on_submit=exempt>
            <TextField label=words::ADDRESS value=address />
            <TextField label=words::LABEL value=label required=true />
        </Form>
    }
    .into_any()
}
