//! The artwork page: the wall's shape, cover, pins and landmarks, and its poster and film.

mod cover;
mod landmarks;
mod map;
mod pin;
mod pin_preview;
mod prints;
mod shape;

use leptos::prelude::*;
use serde_json::Value;
use tilewall_app_common::{api, site};
use tilewall_shared::{api::Wall, settings::Key};

use self::{
    cover::CoverSection,
    landmarks::LandmarksSection,
    pin::PinSection,
    prints::{FilmSection, PosterSection},
    shape::ShapeSection,
};
use super::settings::{SETTINGS, strip_key_prefix};
use crate::{
    components::{ErrorMessage, LoadStatus},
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
        <Show when=move || loaded.get()>
            <div class="artwork">
                <div class="stack"><ShapeSection wall /><CoverSection wall /><LandmarksSection /></div>
                <div class="stack"><PinSection wall /><PosterSection wall prints /><FilmSection prints /></div>
            </div>
        </Show>
    }
    .into_any()
}

/// Saves one setting, and reloads the site's data so that the change shows immediately.
async fn save(key: Key, value: Value) -> Result<(), ErrorMessage> {
    let change = serde_json::Map::from_iter([(key.name().into(), value)]);
    let saved = request::send(api::patch(SETTINGS).body(&change)).await;
    saved.map_err(|error| ErrorMessage(strip_key_prefix(key, &error.message())))?;
    Ok(site::reload().await?)
}
