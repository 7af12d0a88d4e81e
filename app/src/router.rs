//! The address bar: which route it names, and moving between routes without loading a page.

use gloo::{
    events::{EventListener, EventListenerOptions},
    utils::{history, window},
};
use leptos::prelude::{ArcRwSignal, Get, Set};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, MouseEvent};

use crate::site;

/// A page is built anew whenever its route changes. The wall has many addresses and one route.
#[derive(Clone, Debug, PartialEq)]
pub enum Route {
    Wall,
    Embed,
    Display,
    Upload(String),
    Moderate(String),
    Unknown,
}

impl Route {
    /// `None` for what is not a page of the app, such as an image.
    pub fn of(path: &str) -> Option<Self> {
        Some(match path.strip_prefix('/')?.split(['/', '?', '#']).next()? {
            "" | "t" | "p" => Self::Wall,
            "embed" => Self::Embed,
            "display" => Self::Display,
            "add" | "mine" | "r" => Self::Upload(path.into()),
            "moderate" => Self::Moderate(path.into()),
            _ => return None,
        })
    }
}

thread_local! {
    static PATH: ArcRwSignal<String> = ArcRwSignal::new(pathname());
}

/// An export may be anywhere on its server, and is always the wall.
pub(crate) fn pathname() -> String {
    let path = window().location().pathname().ok().filter(|_| !site::is_static());
    path.unwrap_or_else(|| "/".into())
}

/// The path of the page. Reading it subscribes to every navigation.
pub fn path() -> String {
    PATH.with(Get::get)
}

/// What follows the `#` in the address.
pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').into()
}

/// The absolute form of an address on this site.
pub fn absolute(url: &str) -> String {
    let base = window().location().href().unwrap_or_default();
    web_sys::Url::new_with_base(url, &base).map_or(base, |url| url.href())
}

/// Goes to another address of the app, as a link does.
pub fn navigate(url: &str) {
    push(url);
    window().scroll_to_with_x_and_y(0.0, 0.0);
    announce();
}

/// Adds an address to the history, and leaves the page as it is.
pub fn push(url: &str) {
    _ = history().push_state_with_url(&JsValue::NULL, "", Some(url));
}

/// Rewrites the address, and leaves the page as it is.
pub fn replace(url: &str) {
    _ = history().replace_state_with_url(&JsValue::NULL, "", Some(url));
}

fn announce() {
    PATH.with(|path| path.set(pathname()));
}

/// Follows the history's buttons, and plain links from one route to another.
pub fn start() {
    EventListener::new(&window(), "popstate", |_| announce()).forget();
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "click", options, |event| {
        if let Some(url) = followed_link(event) {
            event.prevent_default();
            navigate(&url);
        }
    })
    .forget();
}

fn followed_link(event: &Event) -> Option<String> {
    let click = event.dyn_ref::<MouseEvent>()?;
    if click.default_prevented() || click.ctrl_key() || click.meta_key() || click.shift_key() {
        return None;
    }
    let target = event.target()?.dyn_into::<Element>().ok()?;
    let link = target.closest("a[href^='/']:not([href^='//'], [target], [download])").ok()??;
    link.get_attribute("href").filter(|url| Route::of(url).is_some())
}
