//! The wish to be next to a picture on the wall, which `/add?near=X,Y` makes.

use leptos::{prelude::*, task::spawn_local};
use tilewall_shared::{api::Picture, grid::TilePos};

use crate::{
    api,
    draft::Draft,
    router,
    ui::{icon, icon_button},
    words,
};

/// The thumbnail's long side in pixels, which is over twice its size on screen.
const THUMBNAIL_SIDE: u32 = 128;

/// Takes the tile from the page's address. Without one, only pictures that have already been chosen
/// keep their wish, so that it does not apply to whatever is added weeks later.
pub fn read_address(draft: Draft) {
    // Pictures that are being sent keep the wish that they started with.
    if untrack(|| draft.is_sending()) {
        return;
    }
    let query = router::query();
    let text = query.split('&').find_map(|pair| pair.strip_prefix("near="));
    let text = text.and_then(|text| js_sys::decode_uri_component(text).ok());
    let tile = text.and_then(|text| String::from(text).parse().ok());
    if tile.is_some() || untrack(|| draft.is_empty()) {
        draft.set_near(tile);
    }
}

/// Says where the pictures will go, if the draft has a wish.
pub fn near_note(draft: Draft) -> AnyView {
    (move || draft.near.get().map(|tile| untrack(|| note(draft, tile)))).into_any()
}

fn note(draft: Draft, tile: TilePos) -> AnyView {
    // It holds `None` while it loads, and an error if no picture is on the tile.
    let friend = RwSignal::new(None);
    spawn_local(async move {
        let url = format!("/api/tiles/{}/{}", tile.x, tile.y);
        friend.try_set(Some(api::get(&url).json::<Picture>().await));
    });
    let image = move || match friend.get() {
        Some(Ok(picture)) => {
            let url = picture.rendition_path(THUMBNAIL_SIDE);
            let number = words::PictureNumber { number: picture.id }.get();
            view! { <img src=url alt=picture.caption.unwrap_or(number) /> }.into_any()
        }
        _ => icon(icon::PIN),
    };
    let title = move || match friend.get() {
        Some(Err(_)) => words::NEAR_PLACE.get(),
        _ => words::NEAR_PICTURE.get(),
    };
    let remove = move || {
        draft.set_near(None);
        // Otherwise a reload would bring the wish back.
        router::replace("/add");
    };
    view! {
        <fieldset class="near-note" aria-label=title disabled=move || draft.is_sending()>
            <span class="near-image">{image}</span>
            <p><strong>{title}</strong><span class="muted small">{words::NEAR_MEANS}</span></p>
            {icon_button(icon::CLOSE, words::NEAR_REMOVE, remove)}
        </fieldset>
    }
    .into_any()
}
