//! What search engines read: `robots.txt` and the sitemap.

use std::ops::RangeInclusive;

use askama::Template;
use axum::{extract::Query, http::HeaderMap, response::Response};
use jiff::Timestamp;
use serde::Deserialize;
use tilewall_shared::{
    api::{ErrorBody, PictureId},
    refusal::Refusal,
};
use tilewall_wall::pictures::{counters, scans};
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{public_site, timestamp, xml};
use crate::{AppState, Reply, Routes, pages};

/// The number of ids that each page of the sitemap covers, whether or not they are on the wall.
const IDS_PER_PAGE: i64 = 5000;
/// The most pages that the protocol allows in an index.
const MAX_PAGES: i64 = 50_000;
const XML: &str = "application/xml; charset=utf-8";

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(robots)).routes(routes!(sitemap))
}

/// Asks search engines to stay away from a private wall, and tells them a public wall's sitemap.
#[utoipa::path(get, path = "/robots.txt", responses((status = 200, content_type = "text/plain")))]
async fn robots(app: AppState, request: HeaderMap) -> String {
    if app.wall.settings().is_private() {
        return "User-agent: *\nDisallow: /\n".into();
    }
    // The panel and receipts are not listed, because a crawler must fetch a page to see `noindex`.
    let rules = "User-agent: *\nDisallow: /api/search\nDisallow: /pictures.zip\n";
    format!("{rules}\nSitemap: {}/sitemap.xml\n", pages::origin(&app, &request))
}

#[derive(Template)]
#[template(path = "sitemap-index.xml")]
struct SitemapIndex {
    origin: String,
    pages: RangeInclusive<i64>,
}

#[derive(Template)]
#[template(path = "sitemap.xml")]
struct SitemapPage {
    origin: String,
    /// The paths of the pages that are not a picture's.
    paths: Vec<String>,
    pictures: Vec<(PictureId, Timestamp)>,
}

/// The page is in the query because a sitemap may list only what is in its own folder.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SitemapQuery {
    /// Asks for one of the pages that the index lists.
    page: Option<i64>,
}

/// Returns the sitemap's index, or one of its pages. Each page lists the placed pictures among
/// 5,000 ids. A private wall has no sitemap.
#[utoipa::path(get, path = "/sitemap.xml", params(SitemapQuery),
    responses((status = 200, content_type = "application/xml"), (status = 304), (status = 404, body = ErrorBody)))]
async fn sitemap(
    app: AppState,
    Query(query): Query<SitemapQuery>,
    request: HeaderMap,
) -> Reply<Response> {
    let (site, origin) = (public_site(&app).await?, pages::origin(&app, &request));
    let last_id = counters::last_picture_id(app.wall.db()).await?;
    let pages = 1..=((last_id + IDS_PER_PAGE - 1) / IDS_PER_PAGE).clamp(1, MAX_PAGES);
    let Some(page) = query.page else { return xml(&request, SitemapIndex { origin, pages }, XML) };
    if !pages.contains(&page) {
        return Err(Refusal::NoSuchAddress.into());
    }
    let ids = (page - 1) * IDS_PER_PAGE + 1..=page * IDS_PER_PAGE;
    let pictures = scans::placement_times(app.wall.db(), ids).await?;
    let pictures = pictures.into_iter().map(|(id, at)| (id, timestamp(at))).collect();
    let mut paths = Vec::new();
    if page == 1 {
        paths.push("/".into());
        paths.extend(site.documents.into_iter().map(|link| link.url));
    }
    xml(&request, SitemapPage { origin, paths, pictures }, XML)
}
