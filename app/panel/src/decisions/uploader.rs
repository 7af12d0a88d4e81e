//! The dialog that lists other pictures from the same uploader, and bans that uploader.

use leptos::prelude::*;
use tilewall_app_common::{api, text::Text};
use tilewall_shared::api::{
    Picture, PictureId,
    moderation::{Ban, Impact, MAX_BAN_HOURS, Operation, OperationState, Trace},
};

use super::quick::QuickActions;
use crate::{
    components::{
        Button, Checkbox, ErrorMessage, Form, LazyDialog, List, ListRow, PictureItem, ReasonField,
        Select, Task, TaskError, confirm, non_blank,
    },
    server::{operations, request},
    words,
};

const TRACE_OPTIONS: &[(Trace, Text)] =
    &[(Trace::Browser, words::SAME_BROWSER), (Trace::Address, words::SAME_ADDRESS)];

const DURATION_OPTIONS: &[(u32, Text)] = &[
    (1, words::AN_HOUR),
    (24, words::A_DAY),
    (7 * 24, words::A_WEEK),
    (MAX_BAN_HOURS, words::A_MONTH),
];

#[component]
pub fn UploaderButton(
    id: PictureId,
    #[prop(optional)] on_ban: Option<Callback<()>>,
) -> impl IntoView {
    let open = RwSignal::new(false);
    view! {
        <Button on_press=move || open.set(true)>{words::SAME_UPLOADER}</Button>
        <UploaderDialog open id on_ban />
    }
    .into_any()
}

#[component]
pub fn UploaderDialog(
    open: RwSignal<bool>,
    id: PictureId,
    #[prop(optional_no_strip)] on_ban: Option<Callback<()>>,
) -> impl IntoView {
    let by = RwSignal::new(Trace::Browser);
    let pictures = move || {
        let url = format!("/api/moderation/pictures/{id}/uploader?by={}", by.get().name());
        open.get().then(|| view! { <List url class="picture-list" row=uploaded_picture_row /> })
    };
    view! {
        <LazyDialog open title=words::SAME_UPLOADER>
            <div class="uploader">
                <div class="stack">{pictures}</div>
                <div class="stack">
                    <Select label=words::SENT_FROM options=TRACE_OPTIONS value=by />
                    <h3>{words::BAN}</h3>
                    <BanForm id by on_ban />
                </div>
            </div>
        </LazyDialog>
    }
    .into_any()
}

fn uploaded_picture_row(ListRow { value: picture, .. }: ListRow<Picture>) -> AnyView {
    let task = Task::default();
    view! {
        <PictureItem picture>
            <div class="row"><QuickActions picture task /></div>
            <TaskError task />
        </PictureItem>
    }
    .into_any()
}

#[component]
fn BanForm(id: PictureId, by: RwSignal<Trace>, on_ban: Option<Callback<()>>) -> impl IntoView {
    let (hours, reason, take_down) = (RwSignal::new(24), RwSignal::default(), RwSignal::new(false));
    let (task, banned) = (Task::default(), RwSignal::new(None::<Trace>));
    let progress = RwSignal::new(None::<Operation>);
    let submit = move || {
        let ban = Ban {
            picture: id,
            by: by.get_untracked(),
            hours: hours.get_untracked(),
            reason: non_blank(reason),
            take_down: take_down.get_untracked(),
            preview: true,
            background: true,
        };
        banned.set(None);
        task.run(async move {
            let post = |ban: &Ban| api::post("/api/moderation/bans").body(ban);
            let Impact { pictures, browsers, .. } = request::json(post(&ban)).await?;
            let question = if ban.take_down {
                words::BanAndTakeDown { pictures, browsers }.get()
            } else {
                words::BanOnly { pictures, browsers }.get()
            };
            if !confirm(question, words::BAN).await {
                return Ok(());
            }
            let ban = Ban { preview: false, ..ban };
            let takedown = if ban.take_down {
                Some(request::json(post(&ban)).await?)
            } else {
                request::send(post(&ban)).await.map(|()| None)?
            };
            banned.try_set(Some(ban.by));
            let outcome = wait_for_takedown(takedown, progress).await;
            on_ban.and_then(|callback| callback.try_run(()));
            outcome
        });
    };
    // Show the success message only while the banned kind (browser or address) is selected.
    let message = move || {
        let text = match banned.get().filter(|banned| *banned == by.get())? {
            Trace::Browser => words::BROWSER_BANNED,
            Trace::Address => words::ADDRESS_BANNED,
        };
        Some(view! { <p class="notice success" role="status">{text}</p> })
    };
    let bar = |Operation { done, total, .. }| {
        view! { <label class="stack operation">{words::TAKING_DOWN}<progress value=done max=total /></label> }
    };
    view! {
        <Form task submit=words::BAN on_submit=submit>
            <Select label=words::FOR_HOW_LONG options=DURATION_OPTIONS value=hours />
            <ReasonField value=reason />
            <Checkbox label=words::ALSO_TAKE_DOWN checked=take_down />
        </Form>
        {message}
        {move || progress.get().map(bar)}
    }
    .into_any()
}

async fn wait_for_takedown(
    takedown: Option<Operation>,
    progress: RwSignal<Option<Operation>>,
) -> Result<(), ErrorMessage> {
    let Some(takedown) = takedown else { return Ok(()) };
    let ended =
        operations::poll_until_ended(takedown, |it| _ = progress.try_set(Some(it.clone()))).await;
    progress.try_set(None);
    match ended?.state {
        OperationState::Done => Ok(()),
        _ => Err(ErrorMessage(words::TAKEDOWN_INCOMPLETE.get())),
    }
}
