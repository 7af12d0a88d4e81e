//! The app's HTML page: link preview metadata, and a placeholder shown until the app has started.

use askama::Template;
use serde::Serialize;
use tilewall_moderation::site::PageLanguages;
use tilewall_shared::{
    api::{Picture, Site, Update, Uploads},
    grid::Rect,
    messages::{Message, common, server, wall},
    settings::{Access, WallKind},
};

#[derive(Template)]
#[template(path = "page.html")]
pub struct AppPage<'a> {
    site: &'a Site,
    languages: PageLanguages,
    title: String,
    description: String,
    /// The prefix of asset URLs. It is empty in a static export.
    root: &'a str,
    /// The page's URL, as an origin and a path.
    link: Option<(String, &'a str)>,
    /// The path of the link preview image.
    preview: String,
    opening: Option<InitialView>,
}

/// The view of the wall that a page shows when it opens.
pub(super) struct InitialView {
    pub update: Update,
    /// The area of the picture or tile that the URL names.
    pub subject: Option<Rect>,
    pub picture: Option<Picture>,
    pub embedded: bool,
}

impl<'a> AppPage<'a> {
    pub fn for_export(site: &'a Site) -> Self {
        Self::new(site, PageLanguages::all(site), "")
    }

    pub(super) fn for_request(
        site: &'a Site,
        languages: PageLanguages,
        origin: String,
        path: &'a str,
        opening: Option<InitialView>,
    ) -> Self {
        let (language, wall) = (languages.first(), &site.title);
        let mut page = Self::new(site, languages, "/");
        if let Some(picture) = opening.as_ref().and_then(|opening| opening.picture.as_ref()) {
            page.preview = format!("/p/{}/preview.jpg", picture.id);
            let untitled = || language.format(server::PictureTitle { wall });
            page.title = picture.caption.clone().unwrap_or_else(untitled);
            if let Some(author) = &picture.author {
                page.description = language.format(server::PictureDescription { author, wall });
            }
        }
        // A private wall has no link previews.
        let link = (site.access == Access::Public).then_some((origin, path));
        Self { link, opening, ..page }
    }

    fn new(site: &'a Site, languages: PageLanguages, root: &'a str) -> Self {
        let default_description = || languages.first().format(server::DEFAULT_DESCRIPTION);
        Self {
            site,
            title: site.title.clone(),
            description: site.description.clone().unwrap_or_else(default_description),
            languages,
            root,
            link: None,
            preview: "/preview.jpg".into(),
            opening: None,
        }
    }
}

fn picture_count(site: &Site, update: &Update) -> Message {
    let count = update.wall.pictures;
    match site.kind {
        WallKind::Event => wall::PhotoCount { count }.into(),
        _ => wall::PictureCount { count }.into(),
    }
}

/// Returns how full the wall is, which only an archive shows.
fn tile_count(site: &Site, update: &Update) -> Option<Message> {
    let tiles = wall::TilesOf { tiles: update.wall.tiles, capacity: site.capacity };
    (site.kind == WallKind::Archive).then(|| tiles.into())
}

fn untitled(site: &Site, &Picture { id, .. }: &Picture) -> Message {
    match site.kind {
        WallKind::Event => wall::UntitledPhoto { id }.into(),
        _ => wall::Untitled { id }.into(),
    }
}

/// The author's name is isolated, so that a right-to-left name cannot reorder the text around it.
fn byline(author: &str) -> Message {
    wall::Byline { author: format!("\u{2068}{author}\u{2069}") }.into()
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
