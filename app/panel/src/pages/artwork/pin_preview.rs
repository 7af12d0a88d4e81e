//! The preview of a file that is being pinned, cropped as the server will crop it.

use leptos::prelude::*;
use tilewall_app_logic::review::framing;
use tilewall_shared::{
    appearance::RgbaView,
    crop::{CropMode, Pixels, automatic::OVERVIEW_SIDE, reduced_to},
    grid::{Size, TILE_PX},
};
use web_sys::{File, HtmlImageElement, Url};

use crate::components::{css_inset, read_pixels};

struct DecodedFile {
    size: Pixels,
    /// The RGBA pixels at up to [`OVERVIEW_SIDE`], from which an automatic crop is chosen.
    overview: Option<Vec<u8>>,
}

#[derive(Clone, Copy)]
pub struct PinPreview {
    url: StoredValue<String>,
    /// This stays `None` for a format that the browser cannot display, which can still be pinned.
    decoded: RwSignal<Option<DecodedFile>>,
    inset: Memo<Option<String>>,
}

impl PinPreview {
    pub fn new(file: &File, mode: RwSignal<CropMode>, tiles: Memo<Size>) -> Self {
        let url = Url::create_object_url_with_blob(file).unwrap_or_default();
        let owned = url.clone();
        on_cleanup(move || _ = Url::revoke_object_url(&owned));
        let decoded = RwSignal::new(None);
        let inset = Memo::new(move |_| {
            let decoded = decoded.read();
            let DecodedFile { size, overview } = decoded.as_ref()?;
            let overview =
                overview.as_ref().map(|rgba| RgbaView::new(reduced_to(*size, OVERVIEW_SIDE), rgba));
            let shape = (tiles.get().width * TILE_PX, tiles.get().height * TILE_PX);
            Some(css_inset(framing::position_in_tiles(mode.get(), overview, *size, shape)))
        });
        Self { url: StoredValue::new(url), decoded, inset }
    }

    /// Returns the file's size in pixels, once the browser has decoded it.
    pub fn size(self) -> Option<Pixels> {
        self.decoded.read().as_ref().map(|decoded| decoded.size)
    }

    /// Renders the image. Its container must have the shape of the tiles, and clip its overflow.
    pub fn image(self) -> AnyView {
        let on_load = move |event: web_sys::Event| {
            if self.decoded.try_with_untracked(Option::is_none) == Some(true) {
                let image = event_target::<HtmlImageElement>(&event);
                let size = (image.natural_width().max(1), image.natural_height().max(1));
                let overview = read_pixels(&image, reduced_to(size, OVERVIEW_SIDE));
                self.decoded.set(Some(DecodedFile { size, overview }));
            }
        };
        view! {
            <span class="pin-image" hidden=move || self.size().is_none() style:inset=move || self.inset.get().unwrap_or_default()>
                <img src=self.url.get_value() alt="" draggable="false" on:load=on_load />
            </span>
        }
        .into_any()
    }
}
