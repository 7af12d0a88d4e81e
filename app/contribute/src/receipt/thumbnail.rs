//! The small image of a picture on its receipt.

use leptos::prelude::*;
use tilewall_app_logic::contribute::receipt::Receipt;
use tilewall_shared::{api::Picture, crop::Pixels};
use web_sys::Url;

use super::requests;
use crate::{source::canvas, words};

/// The long side in pixels, which is about twice the largest size on screen.
const SIDE: u32 = 384;

#[derive(Clone)]
pub struct Thumbnail {
    /// An object URL, because an `<img>` cannot send the receipt itself.
    url: String,
    size: Pixels,
    /// Whether it is pixel art that is displayed enlarged, and so must not be smoothed.
    is_crisp: bool,
}

impl Thumbnail {
    pub async fn fetch(receipt: &Receipt, picture: &Picture) -> Option<Self> {
        let file = requests::rendition(receipt, picture, SIDE).blob().await.ok()?;
        let bitmap = canvas::decode(&file).await?;
        let size = (bitmap.width(), bitmap.height());
        let is_crisp = size.0.max(size.1) <= SIDE / 3 && canvas::is_pixel_art(&bitmap, size);
        bitmap.close();
        Some(Self { url: Url::create_object_url_with_blob(&file).ok()?, size, is_crisp })
    }

    pub fn revoke(self) {
        _ = Url::revoke_object_url(&self.url);
    }

    pub fn view(self) -> AnyView {
        let ratio = format!("{} / {}", self.size.0, self.size.1);
        view! { <img src=self.url class:crisp=self.is_crisp style=("--ratio", ratio) alt=words::YOUR_PICTURE /> }
            .into_any()
    }
}
