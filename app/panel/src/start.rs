//! The two entry points that the panel's bundle exports to JavaScript.

use std::any::Any;

use js_sys::Function;
use leptos::{mount::mount_to, prelude::*};
use tilewall_app_common::{bundle, ui::Frame};
use tilewall_shared::api::Picture;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use crate::{
    picture_actions::PictureActions,
    shell::{Panel, page_path},
};

/// Shows the panel's page for the current URL.
#[wasm_bindgen]
pub fn show() {
    bundle::show(page_path, |path| view! { <Frame><Panel path /></Frame> }.into_any());
}

/// Mounts the moderation actions for `picture`, given as JSON, into its details on the wall. They
/// call `changed` after changing the picture, and stay mounted until the caller frees the result.
#[wasm_bindgen]
pub fn mount_picture_actions(
    place: HtmlElement,
    picture: &str,
    changed: Function,
) -> Result<MountedActions, JsError> {
    let picture: Picture = serde_json::from_str(picture)?;
    let owner = Owner::new();
    let view = owner.with(|| {
        mount_to(place, move || {
            let changed = StoredValue::new_local(changed);
            let changed = Callback::new(move |()| {
                changed.try_with_value(|changed| changed.call0(&JsValue::NULL));
            });
            view! { <PictureActions picture changed /> }
        })
    });
    Ok(MountedActions { _view: Box::new(view), owner })
}

#[wasm_bindgen]
pub struct MountedActions {
    _view: Box<dyn Any>,
    owner: Owner,
}

impl Drop for MountedActions {
    fn drop(&mut self) {
        self.owner.cleanup();
    }
}
