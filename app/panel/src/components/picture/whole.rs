//! The whole of a picture, fitted into a box.

use gloo::utils::window;
use leptos::prelude::*;
use tilewall_app_logic::review::framing;
use tilewall_shared::{
    api::Picture,
    appearance::RgbaView,
    crop::{Area, Pixels},
};
use web_sys::HtmlImageElement;

use super::{
    image::{RetryingImage, read_pixels},
    observe,
};

/// Only a picture of up to this many pixels on its long side may be enlarged into crisp squares.
const MAX_PIXEL_ART_SIDE: u32 = 256;

/// A picture in a square whose side, in CSS pixels, is known before it is displayed.
#[component]
pub fn Thumbnail(
    picture: Picture,
    side: f64,
    #[prop(optional, into)] playing: Signal<bool>,
) -> impl IntoView {
    let side =
        framing::side_to_fill(picture.image_size(), (side, side), window().device_pixel_ratio());
    view! { <WholePicture picture side playing /> }.into_any()
}

/// Shows a rendition of the picture, on a backdrop of its own shape. `children` are drawn over it.
#[component]
pub fn WholePicture(
    picture: Picture,
    /// The rendition's long side, in pixels.
    #[prop(into)]
    side: Signal<u32>,
    /// Whether an animation plays. It is downloaded and decoded only while it is on screen.
    playing: Signal<bool>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let (node, size @ (width, height)) = (NodeRef::new(), picture.image_size());
    let animation = picture.is_animated().then(|| {
        let (src, is_on_screen) = (picture.image_path(), observe::is_on_screen(node));
        view! { <Show when=move || playing.get() && is_on_screen.get()><Animation src=src.clone() /></Show> }
    });
    let is_crisp = RwSignal::new(false);
    let on_load = Callback::new(move |image| is_crisp.set(is_enlarged_art(&image, size)));
    let src = Memo::new(move |_| picture.rendition_path(side.get()));
    view! {
        <span class="whole" class:crisp=is_crisp node_ref=node
            style=("--width", width.to_string()) style=("--height", height.to_string())>
            <RetryingImage src class="rendition" on_load />
            {animation}
            {children.map(|children| children())}
        </span>
    }
    .into_any()
}

#[component]
fn Animation(src: String) -> impl IntoView {
    let is_loaded = RwSignal::new(false);
    let on_load = Callback::new(move |_| is_loaded.set(true));
    view! { <span class="animation" class:loaded=is_loaded><RetryingImage src on_load /></span> }
        .into_any()
}

/// Whether the image is small pixel art that is shown at its own size or larger.
fn is_enlarged_art(image: &HtmlImageElement, size: Pixels) -> bool {
    size.0.max(size.1) <= MAX_PIXEL_ART_SIDE
        && image.natural_width() == size.0
        && image.width() >= size.0
        && read_pixels(image, size).is_some_and(|rgba| RgbaView::new(size, &rgba).is_pixel_art())
}

/// Returns the CSS `inset` that puts an element at `area`, which is in fractions of its container.
pub fn css_inset(area: Area) -> String {
    let Area { x, y, width, height } = area.scaled(100.0, 100.0);
    format!("{y}% {}% {}% {x}%", 100.0 - x - width, 100.0 - y - height)
}
