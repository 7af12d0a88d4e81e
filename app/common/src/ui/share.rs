//! Shares a link or an image through the device's share sheet (the Web Share API).

use gloo::utils::{document, window};
use js_sys::{Array, Object, Reflect};
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlElement, ShareData};

use super::{copy_to_clipboard, toast};
use crate::api;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = File)]
    type SharedFile;

    #[wasm_bindgen(constructor, js_class = "File")]
    fn new(parts: &Array, name: &str, options: &Object) -> SharedFile;
}

/// Returns whether the Web Share API is available. Most desktops and plain HTTP lack it.
pub fn can_share() -> bool {
    Reflect::has(&window().navigator(), &"share".into()).unwrap_or(false)
}

/// Returns whether the share sheet takes image files.
pub fn can_share_images() -> bool {
    let navigator = window().navigator();
    Reflect::has(&navigator, &"canShare".into()).unwrap_or(false)
        && navigator.can_share_with_data(&file_data(&Array::new(), "image.jpg", "image/jpeg"))
}

/// Opens the share sheet. If there is none, or the browser refuses, copies the URL instead.
pub fn share(title: &str, url: String) {
    let data = ShareData::new();
    data.set_title(title);
    data.set_url(&url);
    let sheet = open_sheet(&data);
    spawn_local(async move {
        if !sheet.await {
            copy_to_clipboard(url);
        }
    });
}

/// Opens the share sheet with the image at `url` alone, as a file whose name starts with `stem`. If
/// there is no share sheet, or the browser refuses, downloads the image instead.
pub fn share_image(url: String, stem: String) {
    spawn_local(async move {
        let image = match api::get(&url).blob().await {
            Ok(image) => image,
            Err(error) => return toast(&error.message()),
        };
        let media_type = image.type_();
        let extension = media_type.trim_start_matches("image/").replace("jpeg", "jpg");
        let name = format!("{stem}.{extension}");
        if !open_sheet(&file_data(&Array::of1(&image), &name, &media_type)).await {
            _ = download(&url, &name);
        }
    });
}

/// Opens the share sheet at once. The future gives whether the visitor was shown a sheet.
fn open_sheet(data: &ShareData) -> impl Future<Output = bool> + use<> {
    let sharing = can_share().then(|| JsFuture::from(window().navigator().share_with_data(data)));
    async {
        let Some(sharing) = sharing else { return false };
        let failure = sharing.await.err().and_then(|it| Reflect::get(&it, &"name".into()).ok());
        // The visitor cancelled the sheet, or tapped again while it was opening.
        failure.is_none_or(|name| name == "AbortError" || name == "InvalidStateError")
    }
}

fn file_data(parts: &Array, name: &str, media_type: &str) -> ShareData {
    let (options, data) = (Object::new(), ShareData::new());
    _ = Reflect::set(&options, &"type".into(), &media_type.into());
    _ = Reflect::set(&data, &"files".into(), &Array::of1(&SharedFile::new(parts, name, &options)));
    data
}

fn download(url: &str, name: &str) -> Result<(), JsValue> {
    let link: HtmlElement = document().create_element("a")?.unchecked_into();
    link.set_attribute("href", url)?;
    link.set_attribute("download", name)?;
    link.click();
    Ok(())
}
