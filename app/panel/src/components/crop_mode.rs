//! The choice of how pictures are fitted to tiles of another shape.

use leptos::prelude::*;
use tilewall_app_common::text::Text;
use tilewall_shared::crop::CropMode;

use super::Select;
use crate::words;

const MODES: [(CropMode, Text); 3] = [
    (CropMode::Auto, words::CROP_AUTO),
    (CropMode::Centre, words::CROP_CENTRE),
    (CropMode::Fit, words::CROP_FIT),
];

#[component]
pub fn CropModeField(value: RwSignal<CropMode>) -> impl IntoView {
    let hint = move || match value.get() {
        CropMode::Auto => words::CROP_AUTO_HINT.get(),
        CropMode::Centre => words::CROP_CENTRE_HINT.get(),
        CropMode::Fit => words::CROP_FIT_HINT.get(),
    };
    view! {
        <div class="field">
            <Select label=words::CROP_MODE options=&MODES value />
            <small aria-live="polite">{hint}</small>
        </div>
    }
    .into_any()
}
