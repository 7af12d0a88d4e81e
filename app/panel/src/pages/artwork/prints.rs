//! The sections for ordering a poster or a film, following its progress, and downloading it.

use leptos::prelude::*;
use tilewall_app_common::{
    api,
    site::site,
    text::{Text, common},
};
use tilewall_shared::{
    api::{
        Wall,
        moderation::{FilmFormat, FilmOrder, PosterOrder, Print, PrintOrder, PrintState},
    },
    grid::{Rect, TILE_PX},
    limits::MB,
};

use crate::{
    components::{Button, Checkbox, Form, NumberField, Section, Select, Task, Timestamp},
    server::{remote::RemoteData, request},
    words,
};

pub const PRINTS: &str = "/api/admin/prints";
/// The suggested length of a poster's longer side: a metre at 300 dpi. A smaller wall is suggested
/// at its full resolution.
const SUGGESTED_PX: u32 = 12_000;
const FORMATS: &[(FilmFormat, Text)] =
    &[(FilmFormat::Gif, words::AS_GIF), (FilmFormat::Mp4, words::AS_MP4)];

type Prints = RemoteData<Vec<Print>>;

fn order(task: Task, order: PrintOrder) {
    task.run(async move { Ok(request::send(api::post(PRINTS).body(&order)).await?) });
}

#[component]
pub fn PosterSection(wall: Memo<Wall>, prints: Prints) -> impl IntoView {
    let frame = Memo::new(move |_| wall.get().extent().max(site().shape.unwrap_or_default()));
    let (task, is_part, plain) = (Task::default(), RwSignal::new(false), RwSignal::new(false));
    let start = frame.get_untracked();
    let [x, y, across, down] = [0, 0, start.width, start.height].map(RwSignal::new);
    let region = move || {
        let part = Rect { x: x.get(), y: y.get(), width: across.get(), height: down.get() };
        is_part.get().then_some(part)
    };
    let tiles = Memo::new(move |_| region().map_or(frame.get(), Rect::size));
    // The width field tracks the suggested width until the admin edits it.
    let (width, dpi) = (RwSignal::new(0), RwSignal::new(PosterOrder::DEFAULT_DPI));
    Effect::new(move |suggested: Option<u32>| {
        let (across, down) = tiles.get().into();
        let fitting =
            u64::from(SUGGESTED_PX) * u64::from(across) / u64::from(across.max(down).max(1));
        let now = across.saturating_mul(TILE_PX).min(fitting as u32).max(TILE_PX);
        if suggested.is_none_or(|suggested| suggested == width.get_untracked()) {
            width.set(now);
        }
        now
    });
    let paper_size = move || {
        let (across, down) = tiles.get().into();
        let width = f64::from(width.get()) / f64::from(dpi.get().max(1)) * 2.54;
        let [width, height] = [width, width * f64::from(down) / f64::from(across.max(1))];
        let cm = |length: f64| (length * 10.0).round() / 10.0;
        let pixels = u64::from(across) * u64::from(TILE_PX);
        words::OnPaper { width: cm(width), height: cm(height), pixels }.get()
    };
    let make = move || {
        let poster = || PosterOrder {
            collage: None,
            region: region(),
            width: Some(width.get()),
            dpi: dpi.get(),
            plain: plain.get(),
        };
        order(task, PrintOrder::Poster(untrack(poster)));
    };
    view! {
        <Section title=words::WALL_POSTER hint=words::POSTER_HINT>
            <Form task submit=words::MAKE_POSTER on_submit=make>
                <div class="two">
                    <NumberField label=words::PIXELS_WIDE value=width min=1 />
                    <NumberField label=words::DOTS_AN_INCH value=dpi min=1 />
                </div>
                <p class="muted small">{paper_size}</p>
                <Checkbox label=words::WITHOUT_COVER checked=plain />
                <Checkbox label=words::ONLY_A_PART checked=is_part />
                <Show when=move || is_part.get()>
                    <div class="numbers">
                        <NumberField label=words::PIN_COLUMN value=x min=0 />
                        <NumberField label=words::PIN_ROW value=y min=0 />
                        <NumberField label=words::PIN_WIDTH value=across min=1 />
                        <NumberField label=words::PIN_HEIGHT value=down min=1 />
                    </div>
                </Show>
            </Form>
            <OrderedPrints prints task includes=|order| matches!(order, PrintOrder::Poster(_)) />
        </Section>
    }
    .into_any()
}

#[component]
pub fn FilmSection(prints: Prints) -> impl IntoView {
    let task = Task::default();
    let (format, seconds) =
        (RwSignal::new(FilmFormat::Gif), RwSignal::new(FilmOrder::DEFAULT_SECONDS));
    let make = move || {
        let film = FilmOrder { format: format.get_untracked(), seconds: seconds.get_untracked() };
        order(task, PrintOrder::Film(film));
    };
    view! {
        <Section title=words::FILM hint=words::FILM_HINT>
            <Form task submit=words::MAKE_FILM on_submit=make>
                <div class="two">
                    <Select label=words::FILM_FORMAT options=FORMATS value=format />
                    <NumberField label=words::FILM_SECONDS value=seconds min=1 />
                </div>
            </Form>
            <OrderedPrints prints task includes=|order| matches!(order, PrintOrder::Film(_)) />
        </Section>
    }
    .into_any()
}

#[component]
fn OrderedPrints(prints: Prints, task: Task, includes: fn(PrintOrder) -> bool) -> impl IntoView {
    let included =
        move || prints.value.get().into_iter().flatten().filter(move |it| includes(it.order));
    view! {
        <For each=included key=|print| (print.id, print.state as u8) let:print><PrintRow prints print task /></For>
    }
    .into_any()
}

#[component]
fn PrintRow(prints: Prints, print: Print, task: Task) -> impl IntoView {
    let Print { id, order, state, bytes, error, created_at, .. } = print;
    let url = move |part: &str| format!("{PRINTS}/{id}{part}");
    let percent =
        move || prints.value.read().iter().flatten().find(|it| it.id == id).map(|it| it.percent);
    let replaces_one = move || {
        let is_replaced =
            |it: &Print| it.state == PrintState::Done && it.order.file_name() == order.file_name();
        prints.value.read().iter().flatten().any(is_replaced)
    };
    let status_view = match state {
        PrintState::Waiting | PrintState::Making => view! {
            <progress max="100" value=percent aria-label=words::BEING_MADE></progress>
            <p class="muted small" hidden=move || !replaces_one()>{words::WILL_REPLACE}</p>
        }
        .into_any(),
        PrintState::Done => {
            let megabytes = (bytes as f64 / MB as f64 * 10.0).ceil() / 10.0;
            view! {
                <div class="row">
                    <a class="button" download href=url("/file")>{move || words::DownloadMb { megabytes }.get()}</a>
                    <a class="button" download href=url("/credits")>{words::CREDITS}</a>
                </div>
            }
            .into_any()
        }
        PrintState::Failed => {
            let error = error.unwrap_or_default();
            view! { <p class="notice error">{move || words::NotMade { error: &error }.get()}</p> }
                .into_any()
        }
        PrintState::Withdrawn | PrintState::Discarded => {
            view! { <p class="notice warning">{words::WITHDRAWN}</p> }.into_any()
        }
    };
    let is_under_way = matches!(state, PrintState::Waiting | PrintState::Making);
    let discard = move || task.run(async move { Ok(request::delete(url("")).await?) });
    view! {
        <div class="stack close print" role="group" aria-label=order.file_name()>
            <div class="row">
                <strong>{order.file_name()}</strong>
                <Timestamp at=created_at />
                <Button class="small quiet" task on_press=discard>{if is_under_way { common::CANCEL } else { words::REMOVE }}</Button>
            </div>
            {status_view}
        </div>
    }
    .into_any()
}
