//! Contributing a picture, and following it with its receipt.

use leptos::prelude::*;

use crate::text::upload;

/// The page at `/add`, `/mine` or `/r/{id}`.
pub fn page(_path: &str) -> AnyView {
    view! { <div class="page"><h1>{upload::TITLE}</h1></div> }.into_any()
}
