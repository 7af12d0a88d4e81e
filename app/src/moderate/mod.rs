//! The moderator panel.

use leptos::prelude::*;
use tilewall_shared::api::Picture;

use crate::text::moderate;

/// The page at `/moderate` or below it.
pub fn page(_path: &str) -> AnyView {
    view! { <div class="page"><h1>{moderate::TITLE}</h1></div> }.into_any()
}

/// What can be done about a picture, at the foot of its panel on the wall.
#[component]
pub fn PictureActions(picture: Picture) -> impl IntoView {
    drop(picture);
}
