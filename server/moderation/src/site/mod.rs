//! The site as its owner has configured it: its public description, text pages and settings.

mod accent;
pub mod cards;
pub mod changes;
pub mod documents;
mod head;
mod markdown;
mod rules;
mod translations;

use anyhow::Result;
use tilewall_base::db::sql;
use tilewall_shared::{
    api::{Asks, Document, DocumentLink, Site, Uploads},
    settings::{Access, Downloads, ReviewTime, Settings},
};
use tilewall_wall::{
    OpenWall, landmarks,
    pictures::full,
    state::live_settings::{SettingsVersion, SiteImage},
};

use self::documents::Hosting;
pub use self::{head::CommonHead, translations::PageLanguages};

/// Describes the site from the cached settings, without a query. The result never reports the wall
/// as paused or full.
pub fn from_cached_settings(wall: &OpenWall, public_url: Option<String>) -> Site {
    Site { public_url, ..from_settings(Hosting::Server, &wall.live_settings.current()) }
}

/// Describes the site from the current state of the database.
pub async fn current(wall: &OpenWall, public_url: Option<String>) -> Result<Site> {
    let state = sql("SELECT version, paused, held_tiles, enabled
        FROM settings_version, moderation, counters, content_search");
    let (version, paused, held, content_search): (u64, Option<String>, u64, bool) =
        state.one(wall.db()).await?;
    wall.live_settings.catch_up(wall.db(), version).await?;
    let site = from_cached_settings(wall, public_url);
    let uploads = match site.uploads {
        Uploads::Open if held + u64::from(site.cell.max(1).pow(2)) > site.capacity => Uploads::Full,
        Uploads::Open if paused.is_some() => Uploads::Paused,
        uploads => uploads,
    };
    Ok(Site {
        uploads,
        paused: paused.filter(|_| uploads == Uploads::Paused),
        content_search,
        has_full_pictures: site.has_full_pictures || full::any(wall.db()).await?,
        landmarks: landmarks::checksum(wall.db()).await?,
        ..site
    })
}

/// Describes a private wall to someone without its link. Every setting but those of the wall's
/// name and look has its default, so that a new one is not revealed by accident.
pub fn locked(wall: &OpenWall) -> Site {
    let now = wall.live_settings.current();
    let Settings { kind, access, title, accent, background, languages, privacy, imprint, .. } =
        Settings::clone(&now.settings);
    let hidden = Settings { licence: None, ..Settings::default() };
    let shown =
        Settings { kind, access, title, accent, background, languages, privacy, imprint, ..hidden };
    Site { locked: true, ..describe(Hosting::Server, &shown, now.logo.as_ref(), None) }
}

/// The path and contents of a file in a static export.
pub(crate) type ExportFile = (String, Vec<u8>);

/// Describes the site for a static export, and returns the files that the description links to.
pub async fn for_export(wall: &OpenWall) -> Result<(Site, Vec<ExportFile>)> {
    let now = wall.live_settings.current();
    let landmarks = landmarks::checksum(wall.db()).await?;
    let has_full_pictures = full::any(wall.db()).await?;
    let site = Site {
        uploads: Uploads::Closed,
        access: Access::Public,
        review: ReviewTime::Before,
        likes: false,
        // An export has no ZIP file.
        downloads: now.settings.downloads.min(Downloads::Single),
        landmarks,
        has_full_pictures,
        ..from_settings(Hosting::Export, &now)
    };
    let mut files = Vec::new();
    for DocumentLink { document, url } in &site.documents {
        let page = documents::page(
            site.clone(),
            &now.settings,
            *document,
            Hosting::Export,
            PageLanguages::all(&site),
        );
        files.push((url.clone(), page?.into_bytes()));
    }
    files.extend(now.logo.iter().map(|logo| (Hosting::Export.url("logo.png"), logo.png.to_vec())));
    files.extend(
        now.cover_pixels()?.map(|cover| (Hosting::Export.url("cover.jpg"), cover.to_jpeg())),
    );
    Ok((site, files))
}

fn from_settings(hosting: Hosting, now: &SettingsVersion) -> Site {
    describe(hosting, &now.settings, now.logo.as_ref(), now.cover.as_ref())
}

fn describe(
    hosting: Hosting,
    settings: &Settings,
    logo: Option<&SiteImage>,
    cover: Option<&SiteImage>,
) -> Site {
    let documents =
        Document::ALL.into_iter().filter(|it| documents::exists(*it, settings, hosting));
    let link = |document| DocumentLink { document, url: hosting.url_of(document) };
    Site {
        kind: settings.kind,
        access: settings.access,
        locked: false,
        review: settings.review,
        downloads: settings.downloads,
        cell: settings.cell,
        cell_fit: settings.cell_fit,
        title: settings.title.clone(),
        description: settings.description.clone(),
        rules: settings.rules.clone(),
        rules_html: settings.rules.as_deref().map(markdown::to_html),
        documents: documents.map(link).collect(),
        licence: settings.licence.clone(),
        contact: settings.contact.clone(),
        logo: logo.map(|logo| format!("{}?v={:x}", hosting.url("logo.png"), logo.tag)),
        accent: settings.accent.map(accent::palette),
        background: settings.background.to_string(),
        shape: settings.shape.map(|shape| shape.0),
        cover: cover.map(|cover| {
            let background = hex::encode(settings.background.0);
            format!("{}?v={:x}{background}", hosting.url("cover.jpg"), cover.tag)
        }),
        cover_strength: settings.cover_strength,
        landmarks: 0,
        languages: settings.languages.clone(),
        capacity: settings.max_tiles(),
        limits: settings.limits(),
        keep_pixels: settings.keep_pixels,
        animations: settings.animations,
        likes: settings.likes,
        has_full_pictures: settings.keep_pixels > 0,
        default_side: settings.default_side.min(settings.max_side),
        asks: Asks {
            caption: settings.ask_caption,
            author: settings.ask_author,
            link: settings.ask_link,
        },
        uploads: if settings.closed { Uploads::Closed } else { Uploads::Open },
        paused: None,
        content_search: false,
        public_url: None,
    }
}
