//! An animation's sample frames, which show at a glance what playing it might let slip by.

use leptos::prelude::*;
use tilewall_app_logic::review::framing;
use tilewall_shared::api::Picture;
use web_sys::HtmlImageElement;

use super::image::RetryingImage;
use crate::words;

/// The server sends the frames as one strip. Each image here shows one frame of that strip, so
/// that the frames can wrap into rows.
#[component]
pub fn SampleFrames(picture: Picture) -> impl IntoView {
    let size @ (width, height) = picture.image_size();
    let src = format!("/api/pictures/{}/frames?made={}", picture.id, picture.created_at);
    let (src, count) = (Signal::stored(src), RwSignal::new(1));
    let on_load = Callback::new(move |strip: HtmlImageElement| {
        count.set(framing::sample_frame_count(size, strip.natural_width()));
    });
    let frame = move |index: u32| {
        view! { <span class="sample" style=("--index", index.to_string())><span class="whole"><RetryingImage src on_load /></span></span> }
    };
    view! {
        <span class="sample-frames" title=words::SAMPLE_FRAMES style=("--count", move || count.get().to_string())
            style=("--width", width.to_string()) style=("--height", height.to_string())>
            <For each=move || 0..count.get() key=|index| *index children=frame />
        </span>
    }
    .into_any()
}
