//! Reads and changes this browser's likes. A request belongs to its picture, so it is finished even
//! if the visitor has moved on to another.

use std::collections::BTreeMap;

use leptos::prelude::*;
use tilewall_shared::api::{Likes, PictureId};

use crate::{
    api::{self, ApiError},
    browser::is_sandboxed,
    effect,
    logic::likes::{LikeRequest, LikeState},
    navigation::Navigation,
    results::ListResults,
    site::{is_static_export, site},
    source::{TIMEOUT_MS, with_retries},
    ui::toast,
    viewer::Viewer,
};

/// A sandboxed page has no cookie, and may only read.
pub fn has_likes() -> bool {
    site().likes && !is_static_export() && !is_sandboxed()
}

#[derive(Clone, Copy)]
pub struct LikeStore {
    viewer: Viewer,
    results: ListResults,
    states: RwSignal<BTreeMap<PictureId, LikeState>>,
}

impl LikeStore {
    /// Creates the store, which reads a picture's likes whenever the picture is opened.
    pub fn new(navigation: Navigation, results: ListResults) -> Self {
        let this = Self { viewer: navigation.viewer, results, states: RwSignal::default() };
        let open = Memo::new(move |_| {
            navigation.open.read().as_ref().map(|picture| picture.id).filter(|_| has_likes())
        });
        effect(move || {
            if let Some(id) = open.get() {
                this.update(id, LikeState::mark_stale);
                this.viewer.spawn(this.synchronise(id));
            }
        });
        this
    }

    /// Returns the state of a picture's heart, and subscribes to changes.
    pub fn state(self, id: PictureId) -> LikeState {
        self.states.read().get(&id).copied().unwrap_or_default()
    }

    pub fn toggle(self, id: PictureId) {
        self.update(id, LikeState::toggle);
        self.viewer.spawn(self.synchronise(id));
    }

    fn update<T>(self, id: PictureId, change: impl FnOnce(&mut LikeState) -> T) -> T {
        change(self.states.write().entry(id).or_default())
    }

    async fn synchronise(self, id: PictureId) {
        while let Some(request) = self.update(id, LikeState::begin_request) {
            match send(id, request).await {
                Ok(likes) => {
                    self.update(id, |state| state.succeed(likes));
                    self.results.set_likes(id, likes.likes);
                }
                Err(error) => {
                    if self.update(id, LikeState::fail) {
                        toast(&error.message());
                    }
                }
            }
        }
    }
}

async fn send(id: PictureId, request: LikeRequest) -> Result<Likes, ApiError> {
    let url = format!("/api/pictures/{id}/like");
    let send_as = |method: fn(&str) -> api::ApiRequest| method(&url).timeout(TIMEOUT_MS).json();
    match request {
        LikeRequest::Read => with_retries(|| send_as(api::get)).await,
        LikeRequest::Set(true) => send_as(api::put).await,
        LikeRequest::Set(false) => send_as(api::delete).await,
    }
}
