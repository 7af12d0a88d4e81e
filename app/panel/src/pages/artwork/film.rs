//! The section for ordering a film of the wall's growth.

use leptos::prelude::*;
use tilewall_app_common::text::Text;
use tilewall_shared::api::moderation::{FilmFormat, FilmOrder, PrintOrder};

use super::prints::{OrderedPrints, Prints, order};
use crate::{
    components::{Form, LoadStatus, NumberField, Section, Select, Task},
    server::remote::RemoteData,
    words,
};

const FORMATS: &[(FilmFormat, Text)] =
    &[(FilmFormat::Mp4, words::AS_MP4), (FilmFormat::Gif, words::AS_GIF)];

#[component]
pub fn FilmSection(prints: Prints) -> impl IntoView {
    let task = Task::default();
    let formats =
        RemoteData::<Vec<FilmFormat>>::new().subscribe("/api/admin/film-formats".into(), None);
    let has_mp4 =
        Memo::new(move |_| Some(formats.value.read().as_ref()?.contains(&FilmFormat::Mp4)));
    view! {
        <Section title=words::FILM hint=words::FILM_HINT>
            <LoadStatus loaded=Signal::derive(move || has_mp4.read().is_some()) error=formats.error />
            {move || has_mp4.get().map(|has_mp4| view! { <FilmForm task has_mp4 /> })}
            <OrderedPrints prints task includes=|order| matches!(order, PrintOrder::Film(_)) />
        </Section>
    }
    .into_any()
}

#[component]
fn FilmForm(task: Task, has_mp4: bool) -> impl IntoView {
    let options = if has_mp4 { FORMATS } else { &FORMATS[1..] };
    let (format, seconds) =
        (RwSignal::new(options[0].0), RwSignal::new(FilmOrder::DEFAULT_SECONDS));
    let make = move || {
        let film = FilmOrder { format: format.get_untracked(), seconds: seconds.get_untracked() };
        order(task, PrintOrder::Film(film));
    };
    view! {
        <Form task submit=words::MAKE_FILM on_submit=make>
            <div class="two">
                <Select label=words::FILM_FORMAT options value=format />
                <NumberField label=words::FILM_SECONDS value=seconds min=1 />
            </div>
            {(!has_mp4).then(|| view! { <p class="muted small">{words::MP4_NEEDS_FFMPEG}</p> })}
        </Form>
    }
    .into_any()
}
