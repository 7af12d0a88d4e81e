//! The artwork page: the wall's shape, cover, pins and landmarks, and its poster and film.

mod cover;
mod film;
mod landmarks;
mod map;
mod pin;
mod pin_preview;
mod poster;
mod preview;
mod prints;
mod shape;
mod shape_draft;

use leptos::prelude::*;
use serde_json::Value;
use tilewall_app_common::{api, site};
use tilewall_shared::{
    api::{Picture, Wall},
    settings::Key,
};

use self::{
    cover::CoverSection, film::FilmSection, landmarks::LandmarksSection, pin::PinSection,
    poster::PosterSection, preview::WallPreview, shape::ShapeSection, shape_draft::ShapeDraft,
};
use super::settings::{SETTINGS, strip_key_prefix};
use crate::{
    components::{ErrorMessage, LoadStatus},
    decisions::landmark,
    server::{remote::RemoteData, request},
};

const WALL_POLL_MS: u32 = 5000;
const PRINTS_POLL_MS: u32 = 1000;

#[component]
pub fn ArtworkPage() -> impl IntoView {
    let remote = RemoteData::<Wall>::new().subscribe("/api/wall".into(), Some(WALL_POLL_MS));
    let prints = RemoteData::new().subscribe(prints::PRINTS.into(), Some(PRINTS_POLL_MS));
    let loaded = Memo::new(move |_| remote.value.read().is_some());
    let wall = Memo::new(move |_| remote.value.get().unwrap_or_default());
    view! {
        <LoadStatus loaded=loaded.into() error=remote.error />
        <Show when=move || loaded.get()><Sections wall prints /></Show>
    }
    .into_any()
}

#[component]
fn Sections(wall: Memo<Wall>, prints: prints::Prints) -> impl IntoView {
    let (shape, unsaved_strength) = (untrack(|| ShapeDraft::new(wall)), RwSignal::new(None));
    let strength = Signal::derive(move || {
        unsaved_strength.get().unwrap_or_else(|| site::site().cover_strength)
    });
    let landmarks = RemoteData::<Vec<Picture>>::new().subscribe(landmark::LIST_URL.into(), None);
    view! {
        <div class="artwork design">
            <WallPreview wall shape strength landmarks />
            <div class="stack"><ShapeSection wall shape /><CoverSection strength unsaved=unsaved_strength /></div>
        </div>
        <div class="artwork">
            <div class="stack"><PinSection wall /><LandmarksSection list=landmarks /></div>
            <div class="stack"><PosterSection wall prints /><FilmSection prints /></div>
        </div>
    }
    .into_any()
}

/// Saves settings, and reloads the site's data so that the change shows immediately.
async fn save(changes: Vec<(Key, Value)>) -> Result<(), ErrorMessage> {
    let body = changes.iter().map(|(key, value)| (key.name().into(), value.clone()));
    let saved = request::send(api::patch(SETTINGS).body(&serde_json::Map::from_iter(body))).await;
    let strip = |message: String, (key, _): &(Key, Value)| strip_key_prefix(*key, &message);
    saved.map_err(|error| ErrorMessage(changes.iter().fold(error.message(), strip)))?;
    Ok(site::reload().await?)
}
