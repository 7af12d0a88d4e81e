//! Buttons and images for sharing a picture publicly. None of them contains its receipt.
//! A private wall offers none, since its pictures' URLs open only for people who have the access link.

use leptos::prelude::*;
use tilewall_app_logic::contribute::receipt::is_awaiting_placement;
use tilewall_shared::{
    api::{Picture, PictureId},
    settings::Access,
    status::Status,
};

use crate::{
    parts::{button, download, link, shown_if},
    router,
    site::site,
    text::common,
    ui::{can_share, share},
    words,
};

pub fn is_public() -> bool {
    site().access == Access::Public && !site().locked
}

pub fn share_button(class: &'static str, picture: &Picture) -> AnyView {
    let (id, caption) = (picture.id, picture.caption.clone());
    let share = move || {
        let title = caption.clone().unwrap_or_else(|| site().title.clone());
        share(&title, router::shareable_url(&format!("/p/{id}")));
    };
    let label = if can_share() { words::SHARE } else { common::COPY_LINK };
    let is_offered = picture.status == Status::Placed || is_awaiting_placement(picture.status);
    shown_if(
        move || is_offered && is_public(),
        move || button(class, label, Box::new(share.clone())),
    )
}

pub fn view_link(id: PictureId) -> AnyView {
    shown_if(|| !site().locked, move || link("button", format!("/p/{id}"), words::SEE_IT))
}

/// Renders a placed picture's link card.
pub fn card_image(id: PictureId) -> AnyView {
    view! { <img class="share-card" src=card_url(id) width="1200" height="630" alt=words::CARD /> }
        .into_any()
}

pub fn save_card(id: PictureId) -> AnyView {
    download(card_url(id), format!("picture-{id}.jpg"), words::SAVE_CARD)
}

fn card_url(id: PictureId) -> String {
    format!("/p/{id}/preview.jpg")
}
