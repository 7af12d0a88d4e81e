//! A small picture in a row of a long list.

use leptos::prelude::*;
use tilewall_app_common::ui::icon;
use tilewall_shared::{api::Picture, status::Status};

use super::{enlarged::may_be_harmful, observe, whole::Thumbnail};
use crate::words;

/// The thumbnail's side in CSS pixels, as in `31-moderate-pictures.css`.
const SIDE: f64 = 44.0;
const ERASED_ICON: &str = "M12 4a8 8 0 100 16 8 8 0 000-16zM6.4 17.6L17.6 6.4";

/// Shows a picture once it has scrolled into view. A potentially harmful one is blurred, and an
/// erased one is a placeholder.
#[component]
pub fn ListThumbnail(picture: Memo<Picture>) -> impl IntoView {
    let node = NodeRef::new();
    let is_on_screen = observe::is_on_screen(node);
    let was_on_screen = Memo::new(move |before| before == Some(&true) || is_on_screen.get());
    let is_erased = Memo::new(move |_| picture.read().status == Status::Erased);
    let content = move || match (is_erased.get(), was_on_screen.get()) {
        (true, _) => {
            view! { <span class="erased" title=words::STATUS_ERASED>{icon(ERASED_ICON)}</span> }
                .into_any()
        }
        (false, true) => {
            view! { <Thumbnail picture=picture.get_untracked() side=SIDE /> }.into_any()
        }
        (false, false) => ().into_any(),
    };
    view! {
        <span class="list-thumbnail" class:blurred=move || may_be_harmful(&picture.read()) node_ref=node>{content}</span>
    }
    .into_any()
}
