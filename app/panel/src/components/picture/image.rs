//! An image element that retries its download, and reading the pixels of a loaded one.

use gloo::{timers::callback::Timeout, utils::document};
use leptos::{html, prelude::*};
use tilewall_shared::crop::Pixels;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};

use super::downloads::Download;

const FIRST_RETRY_MS: u32 = 1000;
/// An image that takes longer than this to load is requested again, with twice the timeout.
const FIRST_TIMEOUT_MS: u32 = 15_000;
const MAX_DOUBLINGS: u32 = 4;

/// An image that waits its turn to download. While it is mounted, a failed download is retried with
/// exponential backoff.
#[component]
pub fn RetryingImage(
    #[prop(into)] src: Signal<String>,
    #[prop(optional)] class: &'static str,
    on_load: Callback<HtmlImageElement>,
) -> impl IntoView {
    let (node, failures) = (NodeRef::<html::Img>::new(), RwSignal::new(0));
    let download = StoredValue::new_local(None::<Download>);
    let timer = StoredValue::new_local(None::<Timeout>);
    let backoff = move |first_ms: u32| first_ms << failures.get_untracked().min(MAX_DOUBLINGS);
    let fail = move || {
        if download.try_update_value(Option::take).flatten().is_some() {
            let retry = move || *failures.write() += 1;
            timer.set_value(Some(Timeout::new(backoff(FIRST_RETRY_MS), retry)));
        }
    };
    Effect::new(move || {
        failures.track();
        let (Some(image), src) = (node.get(), src.get()) else { return };
        timer.set_value(None);
        download.set_value(Some(Download::enqueue(image.clone(), move || {
            image.set_src(&src);
            timer.set_value(Some(Timeout::new(backoff(FIRST_TIMEOUT_MS), fail)));
        })));
    });
    let loaded = move |event| {
        let image: HtmlImageElement = event_target(&event);
        // The event can arrive after the component is gone, or after its URL has changed.
        if !download.is_disposed() && image.get_attribute("src") == src.try_get_untracked() {
            download.set_value(None);
            timer.set_value(None);
            on_load.try_run(image);
        }
    };
    view! { <img class=class alt="" draggable="false" node_ref=node on:load=loaded on:error=move |_| fail() /> }
        .into_any()
}

/// Returns a loaded image's RGBA pixels, scaled to the given size.
pub fn read_pixels(image: &HtmlImageElement, (width, height): Pixels) -> Option<Vec<u8>> {
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    // web-sys has no setter for this property.
    js_sys::Reflect::set(&context, &"imageSmoothingQuality".into(), &"high".into()).ok()?;
    let (width, height) = (f64::from(width), f64::from(height));
    context
        .draw_image_with_html_image_element_and_dw_and_dh(image, 0.0, 0.0, width, height)
        .ok()?;
    Some(context.get_image_data(0.0, 0.0, width, height).ok()?.data().0)
}
