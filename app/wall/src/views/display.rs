//! The projector page: a slideshow of the wall, and a QR code for adding pictures.

use std::rc::Rc;

use gloo::utils::{document, window};
use js_sys::{Function, Promise, Reflect};
use leptos::prelude::*;
use tilewall_shared::api::Picture;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Event, Url};

use super::{
    controls::picture_counter,
    landmarks::landmarks,
    picture::byline,
    slideshow::Slideshow,
    viewport::{outline, viewport},
};
use crate::{
    api,
    browser::listen,
    effect, router,
    site::{self, site},
    ui::{Empty, accepts_uploads, document_links, logo, reactive_view, uploads_notice},
    viewer::Viewer,
    words,
};

pub fn display() -> AnyView {
    let viewer = Viewer::new();
    let Slideshow { spotlight, is_new, .. } = Slideshow::start(viewer);
    let stay_awake = move || viewer.spawn(async { _ = keep_screen_on().await });
    stay_awake();
    listen(&document(), "visibilitychange", move |_: &Event| stay_awake());
    effect(|| site::set_page_title(None));

    let place = Signal::derive(move || spotlight.read().as_ref().and_then(Picture::rect));
    let empty = Memo::new(move |_| viewer.wall.get().is_some_and(|wall| wall.pictures == 0));
    let overlay = view! {
        <div inert>{landmarks(viewer, Rc::new(drop))}</div>
        {outline(viewer, "outline spotlight", place)}
        <div class="announcement" role="status">{reactive_view(move || announcement(spotlight.get()?, is_new.get()))}</div>
        {reactive_view(move || empty.get().then(|| view! { <Empty title=words::EMPTY /> }))}
    };
    view! {
        <main>
            <div class="wall display">
                {viewport(viewer, spotlight, false, overlay.into_any())}
                <div class="poster">
                    <div>
                        {logo()}
                        <h1>{reactive_view(|| site().title.clone())}</h1>
                        {reactive_view(|| site().description.clone().map(|text| view! { <p class="prose wide-only">{text}</p> }))}
                    </div>
                    <div class="call">{reactive_view(|| accepts_uploads().then(invitation))}{uploads_notice()}</div>
                    <div class="poster-foot">{picture_counter(viewer)}<div class="links">{document_links()}</div></div>
                </div>
            </div>
        </main>
    }
    .into_any()
}

fn invitation() -> AnyView {
    if router::is_public_url_local() {
        return view! { <p class="notice warning">{words::NO_ADDRESS}</p> }.into_any();
    }
    let url = router::shareable_url("/add");
    let host = Url::new(&url).ok().map(|url| url.host());
    // The target URL is part of the image's URL, so that a new target fetches a new code.
    let code = format!("/qr.svg?of={}", api::encode(&url));
    view! { <a class="qr" href="/add"><img src=code alt="" />{words::SCAN}<small>{host}</small></a> }.into_any()
}

fn announcement(picture: Picture, is_new: bool) -> Option<AnyView> {
    let card = view! {
        <div class="floating">
            {is_new.then(|| view! { <p class="news">{words::JUST_ADDED}</p> })}
            {picture.caption.clone().map(|caption| view! { <h2 dir="auto">{caption}</h2> })}
            {byline(&picture)}
        </div>
    };
    (is_new || picture.caption.is_some() || picture.author.is_some()).then(|| card.into_any())
}

/// Requests a screen wake lock. Browsers allow one only over HTTPS or on localhost, and release it
/// when the tab is hidden.
async fn keep_screen_on() -> Result<JsValue, JsValue> {
    let lock = Reflect::get(&window().navigator(), &"wakeLock".into())?;
    let request: Function = Reflect::get(&lock, &"request".into())?.dyn_into()?;
    JsFuture::from(request.call1(&lock, &"screen".into())?.unchecked_into::<Promise>()).await
}
