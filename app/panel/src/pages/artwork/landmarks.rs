//! The section that lists the landmarks (featured pictures).

use leptos::prelude::*;
use tilewall_shared::api::Picture;

use crate::{
    components::{Button, Section, Task, TaskError, Thumbnail},
    decisions::landmark,
    server::remote::RemoteData,
    words,
};

/// The side of a landmark's thumbnail in CSS pixels, as in `35-moderate-artwork.css`.
const THUMBNAIL_SIDE: f64 = 48.0;

#[component]
pub fn LandmarksSection(list: RemoteData<Vec<Picture>>) -> impl IntoView {
    let task = Task::default();
    let row = move |picture: Picture| {
        let (id, caption) = (picture.id, picture.caption.clone());
        let name = move || caption.clone().unwrap_or_else(|| words::UnnamedPicture { id }.get());
        view! {
            <li class="row spread">
                <span class="thumb"><Thumbnail picture side=THUMBNAIL_SIDE /></span>
                <a href=format!("/p/{id}") dir="auto">{name}</a>
                <Button task on_press=move || task.run(landmark::set_featured(id, false))>{words::UNFEATURE}</Button>
            </li>
        }
    };
    view! {
        <Section title=words::LANDMARKS hint=words::LANDMARKS_HINT>
            <ul class="stack close landmark-list">{move || list.value.get().into_iter().flatten().map(row).collect_view()}</ul>
            <TaskError task />
        </Section>
    }
    .into_any()
}
