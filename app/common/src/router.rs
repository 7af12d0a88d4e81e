//! Reads and changes the page's URL. `public/start.js` handles links, Back and Forward, and shows
//! the bundle that a URL belongs to.

use gloo::utils::{history, window};
use leptos::prelude::{ArcRwSignal, Get, Set};
use wasm_bindgen::prelude::*;

use crate::site;

#[wasm_bindgen(raw_module = "./start.js")]
extern "C" {
    /// Navigates to another URL of the app, as following a link would.
    pub fn navigate(url: &str);

    /// Reloads the page, unless it has only just been reloaded.
    pub fn reload_once();
}

thread_local! {
    static PATH: ArcRwSignal<String> = ArcRwSignal::new(pathname());
}

/// Returns the URL's path. A static export may be hosted at any path, so it always returns `/`.
pub fn pathname() -> String {
    let path = window().location().pathname().ok().filter(|_| !site::is_static_export());
    path.unwrap_or_else(|| "/".into())
}

/// Returns the URL's path, and subscribes to every navigation.
pub fn path() -> String {
    PATH.with(Get::get)
}

/// Returns the URL's query string, without the `?`.
pub fn query() -> String {
    window().location().search().unwrap_or_default().trim_start_matches('?').into()
}

/// Returns the URL's fragment, without the `#`.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').into()
}

pub fn absolute(url: &str) -> String {
    let base = window().location().href().unwrap_or_default();
    web_sys::Url::new_with_base(url, &base).map_or(base, |url| url.href())
}

/// Returns whether the wall's public URL is a loopback address, which other devices cannot reach.
pub fn is_public_url_local() -> bool {
    let host = web_sys::Url::new(&shareable_url("/")).map(|url| url.hostname()).unwrap_or_default();
    ["localhost", "[::1]", "0.0.0.0"].contains(&&*host)
        || host.ends_with(".localhost")
        || host.starts_with("127.")
}

/// Returns `url` in absolute form, under the wall's public URL if one is configured.
pub fn shareable_url(url: &str) -> String {
    let url = absolute(url);
    let origin = window().location().origin().unwrap_or_default();
    match (&site::site().public_url, url.strip_prefix(&origin)) {
        (Some(public), Some(path)) if !site::is_static_export() => format!("{public}{path}"),
        _ => url,
    }
}

/// Pushes a history entry with `state` attached, without changing the page.
pub fn push(url: &str, state: &str) {
    _ = history().push_state_with_url(&state.into(), "", Some(url));
}

/// Returns the state that the current history entry was pushed with.
pub fn entry_state() -> Option<String> {
    history().state().ok()?.as_string()
}

/// Replaces the state of the current history entry.
pub fn set_entry_state(state: &str) {
    _ = history().replace_state(&state.into(), "");
}

/// Replaces the URL of the current history entry, without changing the page.
pub fn replace(url: &str) {
    _ = history().replace_state_with_url(&history().state().unwrap_or_default(), "", Some(url));
}

pub(crate) fn notify_navigation() {
    PATH.with(|path| path.set(pathname()));
}
