//! The newest pictures on the wall, kept current, so that a host can remove one in two taps.

use leptos::prelude::*;
use tilewall_app_common::{
    site::site,
    ui::{Dialog, Empty},
};
use tilewall_shared::{
    api::{
        Picture,
        moderation::{Decision, LogKind},
    },
    settings::ReviewTime,
    status::Action,
};

use crate::{
    components::{
        Button, EnlargedPicture, LoadStatus, PictureText, PictureViewer, Task, TaskError, Thumbnail,
    },
    decisions::{self, QuarantineButton, Resolution, UnconfirmedNotice, outcome_text},
    server::{outbox, overview, remote::RemoteData, request},
    words,
};

const POLL_MS: u32 = 2000;
const PAGE_SIZE: usize = 24;
/// The whole list is polled, so it must fit in one response.
const MAX_SHOWN: usize = 40 * PAGE_SIZE;
/// The usual side of a thumbnail in CSS pixels, as in `36-moderate-latest.css`.
const THUMBNAIL_SIDE: f64 = 180.0;

#[component]
pub fn LatestPage() -> impl IntoView {
    let (list, limit) = (RemoteData::<Vec<Picture>>::new(), RwSignal::new(PAGE_SIZE));
    Effect::new(move || {
        list.subscribe(format!("/api/pictures?limit={}", limit.get()), Some(POLL_MS));
    });
    let projected = RemoteData::<Vec<Picture>>::new()
        .subscribe("/api/moderation/projector".into(), Some(POLL_MS));
    let projected = Memo::new(move |_| projected.value.get().unwrap_or_default());
    let count = Memo::new(move |_| list.value.read().as_ref().map(Vec::len));
    let (chosen, last_takedown) = (RwSignal::new(None::<Picture>), RwSignal::new(None));
    let thumbnail = move |picture: Picture| {
        let (id, author) = (picture.id, picture.author.clone());
        let stored = StoredValue::new(picture.clone());
        view! {
            <li>
                <Button class="quiet" on_press=move || chosen.set(Some(stored.get_value()))>
                    <span class="thumb"><Thumbnail picture side=THUMBNAIL_SIDE /></span>
                    <span class="visually-hidden">{move || words::UnnamedPicture { id }.get()}</span>
                    <bdi>{author}</bdi>
                </Button>
            </li>
        }
    };
    let on_takedown = Callback::new(move |(picture, resolution): (Picture, Resolution)| {
        chosen.maybe_update(|chosen| chosen.take_if(|it| it.id == picture.id).is_some());
        last_takedown.set(Some((picture, resolution)));
    });
    let more = move || {
        match count.get()? {
        MAX_SHOWN => Some(view! { <a href="/">{words::OLDER_ON_WALL}</a> }.into_any()),
        count if count == limit.get() => Some(
            view! { <Button class="" on_press=move || limit.set(count + PAGE_SIZE)>{words::SHOW_MORE}</Button> }
                .into_any(),
        ),
        _ => None,
    }
    };
    view! {
        <p class="muted lead">{words::LATEST_HINT}</p>
        <WaitingNotice />
        <Show when=move || !projected.read().is_empty()>
            <h2>{words::ON_PROJECTOR}</h2>
            <ul class="latest projected">
                <For each=move || projected.get() key=|picture| picture.id children=thumbnail />
            </ul>
            <h2>{words::NEWEST_ON_WALL}</h2>
        </Show>
        <ul class="latest">
            <For each=move || list.value.get().unwrap_or_default() key=|picture| picture.id children=thumbnail />
        </ul>
        <Show when=move || count.get() == Some(0)>
            <Empty title=words::NO_PHOTOS_YET><a class="button primary" href="/moderate/share">{words::INVITE_GUESTS}</a></Empty>
        </Show>
        <LoadStatus loaded=Signal::derive(move || count.read().is_some()) error=list.error />
        <div class="row page-turns">{more}</div>
        {move || last_takedown.get().map(|(picture, resolution)| view! { <TakedownBar picture resolution /> })}
        <For each=move || chosen.get() key=|picture| picture.id let:picture>
            <ChosenPicture picture on_takedown on_close=move || chosen.set(None) />
        </For>
    }
    .into_any()
}

/// Points to the review page, on a wall whose pictures do not appear by themselves.
#[component]
fn WaitingNotice() -> impl IntoView {
    let notice = || {
        let count = overview::select(|overview| overview.pending);
        (count > 0 && site().review == ReviewTime::Before).then(
            || view! { <a class="notice warning" href="/moderate/review">{words::WaitingToAppear { count }.get()}</a> },
        )
    };
    notice.into_any()
}

/// Shows the chosen picture in a dialog, where new arrivals cannot move it from under a finger.
#[component]
fn ChosenPicture(
    picture: Picture,
    on_takedown: Callback<(Picture, Resolution)>,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let (id, open, task) = (picture.id, RwSignal::new(true), Task::default());
    Effect::new(move || {
        if !open.get() {
            on_close.run(());
        }
    });
    let viewer = PictureViewer::new(Signal::stored(Some(picture.clone())));
    let text = view! { <PictureText picture=picture.clone() /> };
    // A removal can outlast this dialog, so its result goes straight to the page.
    let report = move |resolution| _ = on_takedown.try_run((picture.clone(), resolution));
    let on_quarantine = report.clone();
    let remove = move || {
        let report = report.clone();
        task.run(async move {
            let decision = Decision { any_status: true, ..Decision::new(vec![id], Action::Remove) };
            let decided = outbox::deliver(decision).await?;
            let resolution = Resolution::from_decision(words::REMOVED, &decided)?;
            report(resolution.with_undo(decided.entry, LogKind::Remove));
            Ok(())
        });
    };
    view! {
        <Dialog open title=words::THIS_PICTURE>
            <div class="stack close chosen-picture">
                <EnlargedPicture viewer />
                {text}
                <TaskError task />
                <UnconfirmedNotice />
                <div class="row">
                    <Button class="primary" task on_press=remove>{words::REMOVE_FROM_WALL}</Button>
                    <QuarantineButton id on_takedown=on_quarantine />
                </div>
            </div>
        </Dialog>
    }
    .into_any()
}

/// Confirms the last takedown, and offers to undo it.
#[component]
fn TakedownBar(picture: Picture, resolution: Resolution) -> impl IntoView {
    // A quarantined picture is not shown again.
    let is_removal = resolution.undo.is_some_and(|(_, kind)| kind == LogKind::Remove);
    let (resolution, task) = (RwSignal::new(resolution), Task::default());
    let undo = move |(entry, kind)| {
        task.run(async move {
            let decided = match kind {
                LogKind::Remove => Some(request::revert(vec![entry]).await?),
                _ => decisions::undo(entry, kind).await?,
            };
            if let Some(decided) = decided {
                let text = outcome_text::describe(&words::UNDONE.get(), &decided)?;
                resolution.try_set(Resolution { text, undo: None });
            }
            Ok(())
        });
    };
    let undo_button = move |entry| {
        view! { <Button class="" task on_press=move || undo(entry)>{words::UNDO}</Button> }
    };
    view! {
        <div class="stack close save-bar takedown">
            <TaskError task />
            <div class="row">
                {is_removal.then(|| view! { <div class="thumb"><Thumbnail picture side=THUMBNAIL_SIDE /></div> })}
                <span role="status">{move || resolution.get().text}</span>
                {move || resolution.get().undo.map(undo_button)}
            </div>
        </div>
    }
    .into_any()
}
