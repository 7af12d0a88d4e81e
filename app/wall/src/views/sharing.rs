//! The buttons that share pictures, searches and moments, and download pictures, as far as the
//! wall's settings allow.

use leptos::{html, prelude::*};
use tilewall_shared::{api::Picture, settings::Downloads};
use web_sys::MouseEvent;

use super::picture::title;
use crate::{
    access,
    address::{LinkTarget, WallAddress},
    api::ApiError,
    browser::is_sandboxed,
    router,
    site::site,
    source::images::ImageUrl,
    text::{Text, common},
    ui::{
        can_share, can_share_images, copy_to_clipboard, icon, icon_button, reactive_view, share,
        share_image, toast,
    },
    viewer::Viewer,
    words,
};

/// The long side of a shared photo. It must download before the browser forgets the tap.
const SHARED_SIDE: u32 = 1536;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    ShareLink,
    CopyLink,
    /// A stranger could not open a link to a private wall, so the image itself is shared.
    ShareImage,
    Download,
}

/// Returns what a visitor can do with a picture, the most useful action first.
fn offered_actions() -> Vec<Action> {
    let (is_private, may_download) = (access::is_private(), site().downloads != Downloads::None);
    let actions = [
        (Action::ShareLink, !is_private && can_share()),
        (Action::CopyLink, !is_private),
        (Action::ShareImage, is_private && may_download && can_share_images()),
        // A sandboxed frame is usually forbidden to download, and is not told so.
        (Action::Download, may_download && !is_sandboxed()),
    ];
    actions.into_iter().filter(|(_, is_offered)| *is_offered).map(|(action, _)| action).collect()
}

/// Where the buttons are. The details label the first one, and the full-screen bar has fewer.
#[derive(Clone, Copy, PartialEq)]
pub enum Toolbar {
    Details,
    FullScreen,
}

/// Renders the buttons for the `open` picture.
pub fn sharing_buttons(
    viewer: Viewer,
    open: RwSignal<Option<Picture>>,
    toolbar: Toolbar,
) -> AnyView {
    let id = Memo::new(move |_| open.read().as_ref().map(|picture| picture.id));
    let actions = Memo::new(move |_| {
        let mut actions = offered_actions();
        if toolbar == Toolbar::FullScreen && actions.contains(&Action::ShareLink) {
            actions.retain(|action| *action != Action::CopyLink);
        }
        actions
    });
    reactive_view(move || {
        let picture = id.get().and(open.get_untracked())?;
        let button = |(index, action)| {
            let is_labelled = toolbar == Toolbar::Details && index == 0;
            let (path, label) = match action {
                Action::ShareLink | Action::ShareImage => (icon::SHARE, words::SHARE),
                Action::CopyLink => (icon::LINK, common::COPY_LINK),
                Action::Download => return download_link(viewer, &picture, is_labelled),
            };
            let run = move || _ = open.get_untracked().map(|picture| pass_on(&picture, action));
            if !is_labelled {
                return icon_button(path, label, run);
            }
            view! { <button type="button" class="button" aria-label=label on:click=move |_| run()>{icon(path)}<span>{label}</span></button> }.into_any()
        };
        Some(Vec::from_iter(actions.get().into_iter().enumerate().map(button)))
    })
}

/// Renders a button that shares a link to a view of the wall, or copies it if there is no share sheet.
/// A private wall has no such button, since a stranger could not open the link.
pub fn share_view_button(
    label: Text,
    address: Box<dyn Fn() -> WallAddress + Send + Sync>,
) -> AnyView {
    let (address, is_public) = (StoredValue::new(address), Memo::new(|_| !access::is_private()));
    let run = move || {
        let url = untrack(|| address.with_value(|address| address().url()));
        share(&site().title, router::shareable_url(&url));
    };
    reactive_view(move || is_public.get().then(|| icon_button(icon::SHARE, label, run)))
}

fn pass_on(picture: &Picture, action: Action) {
    let link = router::shareable_url(&WallAddress::of(LinkTarget::Picture(picture.id)).url());
    match action {
        Action::ShareLink => share(&untrack(title(picture)), link),
        Action::ShareImage if picture.is_animated() => {
            share_image(picture.image_path(), file_stem(picture))
        }
        Action::ShareImage => share_image(picture.rendition_path(SHARED_SIDE), file_stem(picture)),
        _ => copy_to_clipboard(link),
    }
}

fn file_stem(picture: &Picture) -> String {
    format!("picture-{}", picture.id)
}

/// Renders the button that downloads the full picture, or the tiles if there is none.
fn download_link(viewer: Viewer, picture: &Picture, is_labelled: bool) -> AnyView {
    let extension = picture.full.map_or("png", |full| full.extension(full.main_file()));
    let (name, picture) = (format!("{}.{extension}", file_stem(picture)), picture.clone());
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
    let class = if is_labelled { "button" } else { "button quiet square" };
    view! {
        <a class=class href=move || url.read().as_ref().map(|url| url.0.clone()).unwrap_or_default() download=name
            title=words::DOWNLOAD aria-label=words::DOWNLOAD node_ref=node on:click=assemble>
            {icon(icon::DOWNLOAD)}{is_labelled.then(|| words::DOWNLOAD.into_render())}
        </a>
    }
    .into_any()
}
