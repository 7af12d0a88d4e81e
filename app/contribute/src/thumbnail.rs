//! The small image of a picture in the draft. The stored thumbnail is of the whole picture, and
//! CSS crops and rotates it, so it follows the crop without the file being decoded again.

use leptos::{html, prelude::*, task::spawn_local};
use tilewall_app_logic::contribute::frame::CropFrame;
use tilewall_shared::crop::{Area, RotateFlip};
use web_sys::Url;

use crate::{
    choose::PICTURE_ICON,
    crop::position,
    draft::{self, Draft},
    ui::icon,
};

/// Returns the middle square of what the tiles show.
pub fn square_of_window(frame: CropFrame) -> Area {
    frame.window().middle_square()
}

/// Renders the part `shown` of a picture. A file that the browser cannot decode gets an icon.
pub fn thumbnail(draft: Draft, id: String, shown: fn(CropFrame) -> Area) -> AnyView {
    let (id, url) = (StoredValue::new(id), RwSignal::new(None::<String>));
    let frame = Memo::new(move |_| draft.picture(&id.try_get_value()?)?.frame);
    // A file gets a frame, and with it a better thumbnail, when the server has decoded it.
    let has_frame = Memo::new(move |_| frame.read().is_some());
    let revoke = |url: Option<String>| _ = url.map(|url| Url::revoke_object_url(&url));
    Effect::new(move || {
        has_frame.track();
        let id = id.get_value();
        spawn_local(async move {
            if let Some(file) = draft::thumbnail(&id).await {
                url.try_update(|url| {
                    revoke(std::mem::replace(url, Url::create_object_url_with_blob(&file).ok()))
                });
            }
        });
    });
    on_cleanup(move || revoke(url.try_get_untracked().flatten()));
    let node = NodeRef::<html::Img>::new();
    Effect::new(move || {
        if let Some((image, frame)) = node.get().zip(frame.get()) {
            position(&image, RotateFlip::NONE, frame, shown(frame));
        }
    });
    let ratio = move || {
        let area = frame.get().map_or(Area::all((1, 1)), shown);
        format!("{} / {}", (area.width as u32).max(1), (area.height as u32).max(1))
    };
    let image = move || {
        match url.get() {
        Some(url) => view! { <img src=url alt="" decoding="async" class:positioned=has_frame node_ref=node /> }.into_any(),
        None => icon(PICTURE_ICON),
    }
    };
    view! { <span class="draft-thumbnail" style=("--ratio", ratio)>{image}</span> }.into_any()
}

/// Renders `item` for the id of each picture in the draft. An item stays while others come and go.
pub fn for_each_picture(
    draft: Draft,
    item: impl Fn(String) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let item: Callback<String, AnyView> = Callback::new(item);
    let ids =
        Memo::new(move |_| Vec::from_iter(draft.pictures.read().iter().map(|it| it.id.clone())));
    view! { <For each=move || ids.get() key=String::clone children=move |id| item.run(id) /> }
        .into_any()
}
