//! The section for the cover image and its strength. Each is saved as soon as it changes.

use leptos::prelude::*;
use serde_json::json;
use tilewall_app_common::site::site;
use tilewall_shared::settings::Key;

use crate::{
    components::{Section, Task, TaskError},
    pages::site_image::SiteImage,
    words,
};

/// `unsaved` holds the slider's position until the server accepts or refuses it, and `strength` is
/// that position or else the saved one.
#[component]
pub fn CoverSection(strength: Signal<u8>, unsaved: RwSignal<Option<u8>>) -> impl IntoView {
    let cover = Memo::new(|_| site().cover.clone());
    view! {
        <Section title=words::COVER hint=words::COVER_HINT>
            <SiteImage route="/api/admin/cover" url=cover name=words::COVER choose=words::CHOOSE_COVER />
            <Show when=move || cover.read().is_some()><StrengthSlider strength unsaved /></Show>
        </Section>
    }
    .into_any()
}

#[component]
fn StrengthSlider(strength: Signal<u8>, unsaved: RwSignal<Option<u8>>) -> impl IntoView {
    let task = Task::default();
    let save = move |_| {
        task.run(async move {
            while let Some(percent) = unsaved.try_get_untracked().flatten() {
                let saved = super::save(vec![(Key::CoverStrength, json!(percent))]).await;
                unsaved
                    .try_update(|unsaved| unsaved.take_if(|it| *it == percent || saved.is_err()));
                saved?;
            }
            Ok(())
        });
    };
    view! {
        <label class="field strength">
            <span>{words::setting(Key::CoverStrength).0}</span>
            <input type="range" max="100" step="5" prop:value=strength on:change=save
                on:input=move |event| unsaved.set(event_target_value(&event).parse().ok()) />
            <span aria-hidden="true">{strength}"%"</span>
        </label>
        <TaskError task />
    }
    .into_any()
}
