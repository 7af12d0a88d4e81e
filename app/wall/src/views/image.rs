//! Shows one of a picture's images. A new image replaces the old only once it is decoded, so a change
//! of size never flashes.

use gloo::{
    timers::{callback::Timeout, future::TimeoutFuture},
    utils::document,
};
use leptos::{html, prelude::*};
use tilewall_shared::{api::Picture, appearance::RgbaView};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlCanvasElement, HtmlElement, HtmlImageElement};

use crate::{
    browser::is_sandboxed,
    effect,
    logic::{overlays::ImageChoice, retry::retry_delay_ms},
    painter,
    source::images::{ImageUrl, largest_side},
    viewer::Viewer,
};

/// Only an image with at most this many pixels is examined for being pixel art.
const MAX_PIXEL_ART_PIXELS: u32 = 512 * 512;
const LOAD_TIMEOUT_MS: u32 = 60_000;

/// An `<img>` whose download is cancelled when it is dropped.
pub struct Image {
    element: HtmlImageElement,
    _url: ImageUrl,
    choice: ImageChoice,
}

impl Image {
    /// Starts the download of an image.
    async fn request(viewer: Viewer, picture: &Picture, choice: ImageChoice) -> Option<Self> {
        let url = viewer.source.image(picture, choice, viewer.version().unwrap_or(0)).await?;
        let element = HtmlImageElement::new().ok()?;
        element.set_alt("");
        element.set_draggable(false);
        // In a sandboxed frame the image has another origin, and its pixels could not be read.
        element.set_cross_origin(is_sandboxed().then_some("anonymous"));
        element.set_src(&url.0);
        Some(Self { element, _url: url, choice })
    }

    /// Downloads and decodes an image. Returns `None` if that fails or hangs.
    pub async fn load(viewer: Viewer, picture: &Picture, choice: ImageChoice) -> Option<Self> {
        let image = Self::request(viewer, picture, choice).await?;
        let element = image.element.clone();
        let _deadline = Timeout::new(LOAD_TIMEOUT_MS, move || element.set_src("data:,"));
        JsFuture::from(image.element.decode()).await.ok().map(|_| image)
    }

    pub fn element(&self) -> &HtmlImageElement {
        &self.element
    }

    /// Turns smoothing off if the image is enlarged pixel art. `shown_width` gives its width in the page.
    pub fn keep_pixel_art_crisp(&self, picture: &Picture, shown_width: impl FnOnce() -> i32) {
        let is_enlarged = match self.choice {
            ImageChoice::Still(side) => 2 * side >= 3 * largest_side(picture),
            ImageChoice::Animation => shown_width() as u32 >= self.element.natural_width(),
        };
        if is_enlarged
            && picture.full.is_none_or(|full| full.lossless)
            && is_pixel_art(&self.element) == Some(true)
        {
            self.element.set_class_name("pixels");
        }
    }
}

impl Drop for Image {
    fn drop(&mut self) {
        // This stops the download. Removing the attribute would too, but Chromium never frees an
        // image that has left the page and then lost its source.
        if !self.element.complete() {
            self.element.set_src("data:,");
        }
    }
}

#[derive(Default)]
struct Slot {
    shown: Option<Image>,
    loading: Option<Image>,
    /// Increases with each new choice, so that the loading of an earlier one stops.
    serial: u32,
}

/// Renders the image that `wanted` returns, which may change. The element is empty until an image
/// has loaded. A still is never replaced by a smaller one.
pub fn picture_image(
    viewer: Viewer,
    picture: &Picture,
    wanted: Box<dyn Fn() -> Option<ImageChoice> + Send + Sync>,
) -> AnyView {
    let (node, slot) = (NodeRef::<html::Span>::new(), StoredValue::new_local(Slot::default()));
    let (largest, picture) = (largest_side(picture), picture.clone());
    let choice = Memo::new(move |before: Option<&Option<ImageChoice>>| {
        match (before.copied().flatten(), wanted()) {
            (Some(ImageChoice::Still(before)), Some(ImageChoice::Still(side)))
                if side < before || before >= 2 * largest =>
            {
                Some(ImageChoice::Still(before))
            }
            (_, wanted) => wanted,
        }
    });
    effect(move || {
        let (Some(container), choice) = (node.get(), choice.get()) else { return };
        slot.update_value(|slot| (slot.serial, slot.loading) = (slot.serial + 1, None));
        match choice {
            Some(choice) => {
                viewer.spawn(load(viewer, picture.clone(), choice, container.into(), slot))
            }
            None => {
                container.set_text_content(None);
                slot.write_value().shown = None;
            }
        }
    });
    view! { <span class="picture-image" node_ref=node></span> }.into_any()
}

async fn load(
    viewer: Viewer,
    picture: Picture,
    choice: ImageChoice,
    container: HtmlElement,
    slot: StoredValue<Slot, LocalStorage>,
) {
    let serial = || slot.try_read_value().map(|slot| slot.serial);
    let Some(own) = serial() else { return };
    for failures in 1.. {
        let image = Image::request(viewer, &picture, choice).await;
        if serial() != Some(own) {
            return;
        }
        if let Some(image) = image {
            let decoded = JsFuture::from(image.element.decode());
            slot.write_value().loading = Some(image);
            let is_decoded = decoded.await.is_ok();
            if serial() != Some(own) {
                return;
            }
            let mut slot = slot.write_value();
            if let Some(image) = slot.loading.take().filter(|_| is_decoded) {
                return show(image, &picture, &container, &mut slot);
            }
        }
        TimeoutFuture::new(retry_delay_ms(failures.min(6)) as u32).await;
    }
}

fn show(image: Image, picture: &Picture, container: &HtmlElement, slot: &mut Slot) {
    image.keep_pixel_art_crisp(picture, || container.offset_width());
    container.replace_children_with_node_1(&image.element);
    // Assigning drops the old image, and with it any `blob:` URL.
    slot.shown = Some(image);
}

fn is_pixel_art(image: &HtmlImageElement) -> Option<bool> {
    let size = Some((image.natural_width(), image.natural_height()))
        .filter(|size| size.0 * size.1 <= MAX_PIXEL_ART_PIXELS)?;
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    canvas.set_width(size.0);
    canvas.set_height(size.1);
    let context = painter::context(&canvas)?;
    context.draw_image_with_html_image_element(image, 0.0, 0.0).ok()?;
    let pixels = context.get_image_data(0.0, 0.0, size.0.into(), size.1.into()).ok()?;
    Some(RgbaView::new(size, &pixels.data()).is_pixel_art())
}

/// Sets an element's position and size, in the given CSS unit.
pub fn place_element(element: &HtmlElement, [x, y, width, height]: [f64; 4], unit: &str) {
    let style = HtmlElement::style(element);
    for (name, value) in [("left", x), ("top", y), ("width", width), ("height", height)] {
        _ = style.set_property(name, &format!("{value}{unit}"));
    }
}
