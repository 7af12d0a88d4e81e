//! An image element that retries its download, and reading the pixels of a loaded one.

use gloo::{timers::callback::Timeout, utils::document};
use leptos::prelude::*;
use tilewall_shared::crop::Pixels;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};

const FIRST_RETRY_MS: u32 = 1000;
/// An image that takes longer than this to load is requested again, with twice the timeout.
const FIRST_TIMEOUT_MS: u32 = 15_000;
const MAX_DOUBLINGS: u32 = 4;

/// An image whose failed loads are retried with exponential backoff while it is mounted.
#[component]
pub fn RetryingImage(
    #[prop(into)] src: Signal<String>,
    #[prop(optional)] class: &'static str,
    on_load: Callback<HtmlImageElement>,
) -> impl IntoView {
    let (has_src, failures) = (RwSignal::new(true), StoredValue::new(0));
    let timer = StoredValue::new_local(None::<Timeout>);
    Effect::new(move || {
        let is_loading = has_src.get();
        let first_ms = if is_loading { FIRST_TIMEOUT_MS } else { FIRST_RETRY_MS };
        let wait_ms = first_ms << failures.get_value().min(MAX_DOUBLINGS);
        *failures.write_value() += u32::from(!is_loading);
        timer.set_value(Some(Timeout::new(wait_ms, move || has_src.set(!is_loading))));
    });
    let loaded = move |event| {
        // A download can finish after its component is gone.
        if timer.try_update_value(Option::take).is_some() {
            on_load.try_run(event_target(&event));
        }
    };
    view! {
        <img
            class=class
            src=move || has_src.get().then(|| src.get())
            alt=""
            draggable="false"
            on:load=loaded
            on:error=move |_| _ = has_src.try_set(false)
        />
    }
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
