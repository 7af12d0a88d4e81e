//! A picture's title, author, link and actions, as shown in the details, the lists, the full-screen
//! view and the slideshow.

use std::sync::Arc;

use leptos::{html, prelude::*};
use tilewall_shared::{
    api::Picture,
    messages::{SLOT, split_at_slot},
};
use web_sys::{MouseEvent, Url};

use crate::{
    address::{LinkTarget, WallAddress},
    api::ApiError,
    router,
    source::images::ImageUrl,
    ui::{icon, reactive_view, share, toast},
    viewer::Viewer,
    words,
};

/// Renders each picture with `child`, and keeps its view for as long as it is listed with the same text.
pub fn for_each_picture(
    pictures: Box<dyn Fn() -> Vec<Picture> + Send + Sync>,
    child: Box<dyn Fn(Picture) -> AnyView + Send + Sync>,
) -> AnyView {
    let child = Arc::<dyn Fn(Picture) -> AnyView + Send + Sync>::from(child);
    let key = |picture: &Picture| {
        (picture.id, [&picture.caption, &picture.author, &picture.link].map(Clone::clone))
    };
    view! { <For each=pictures key children=move |picture| child(picture) /> }.into_any()
}

pub fn picture_link(picture: &Picture) -> String {
    router::shareable_url(&WallAddress::of(LinkTarget::Picture(picture.id)).url())
}

/// Opens the device's share sheet with the picture's link, or copies the link if there is none.
pub fn share_picture(picture: &Picture) {
    share(&untrack(title(picture)), picture_link(picture));
}

/// Renders the button that downloads the full picture, or the tiles if there is none.
pub fn download_link(viewer: Viewer, picture: &Picture) -> AnyView {
    let extension = picture.full.map_or("png", |full| full.extension(full.main_file()));
    let (name, picture) = (format!("picture-{}.{extension}", picture.id), picture.clone());
    let (node, url) = (
        NodeRef::<html::A>::new(),
        RwSignal::new(viewer.source.original_path(&picture).map(ImageUrl)),
    );
    // An export's tiles are assembled only when they are asked for, and the link is then clicked again.
    let assemble = move |event: MouseEvent| {
        if url.read_untracked().is_some() {
            return;
        }
        event.prevent_default();
        let picture = picture.clone();
        viewer.spawn(async move {
            let Some(image) = viewer.source.original(&picture, viewer.version().unwrap_or(0)).await
            else {
                return toast(&ApiError::unreadable().message());
            };
            if let Some(link) = node.try_get_untracked().flatten() {
                link.set_href(&image.0);
                url.set(Some(image));
                link.click();
            }
        });
    };
    view! {
        <a class="button quiet square" href=move || url.read().as_ref().map(|url| url.0.clone()).unwrap_or_default() download=name
            title=words::DOWNLOAD aria-label=words::DOWNLOAD node_ref=node on:click=assemble>
            {icon(icon::DOWNLOAD)}
        </a>
    }
    .into_any()
}

/// Returns a closure that gives the picture's caption, or a title with its id if it has no caption.
pub fn title(picture: &Picture) -> impl Fn() -> String + Send + use<> {
    let (caption, id) = (picture.caption.clone(), picture.id);
    move || caption.clone().unwrap_or_else(|| words::Untitled { id }.get())
}

/// Renders the author line. The name is in `<bdi>`, so right-to-left text cannot reorder the line.
pub fn byline(picture: &Picture) -> Option<AnyView> {
    let author = picture.author.clone()?;
    let line = move || {
        let (before, after) = split_at_slot(&words::Byline { author: SLOT }.get());
        view! { <p class="byline">{before}<bdi>{author.clone()}</bdi>{after}</p> }
    };
    Some(reactive_view(line))
}

/// Renders a picture's link. The label is the host as the browser parses it, so that a link cannot
/// pose as another site.
pub fn external_link(link: &str) -> Option<AnyView> {
    let url = Url::new(link).ok().filter(|url| matches!(&*url.protocol(), "http:" | "https:"))?;
    let link = view! {
        <a class="outside" href=url.href() target="_blank" rel="nofollow ugc noopener">
            <span>{url.host()}</span>{icon(icon::OPEN)}
        </a>
    };
    Some(link.into_any())
}
