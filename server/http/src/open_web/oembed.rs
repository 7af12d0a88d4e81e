//! The oEmbed provider, which turns a link to the wall into the HTML of an embed.

use askama::Template;
use axum::{
    Json,
    extract::{Query, rejection::QueryRejection},
    http::HeaderMap,
};
use serde::{Deserialize, Serialize};
use tilewall_moderation::site::cards;
use tilewall_shared::{api::ErrorBody, refusal::Refusal};
use tilewall_wall::pyramid::card;
use url::Url;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::public_site;
use crate::{
    AppState, Reply, Routes,
    pages::{self, Subject},
};

const DEFAULT_WIDTH: u32 = 640;
/// How long a consumer is asked to keep a response, which has the picture's caption and author.
const CACHE_SECONDS: u32 = 60;

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(oembed))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OembedQuery {
    /// The URL of this wall, or of one of its pictures or tiles. It is never fetched.
    url: String,
    /// The greatest width in pixels. An empty value or 0 sets no limit.
    #[param(value_type = Option<u32>)]
    maxwidth: Option<String>,
    #[param(value_type = Option<u32>)]
    maxheight: Option<String>,
    /// Only `json` is supported.
    format: Option<String>,
}

/// An oEmbed 1.0 response of the type `rich`.
#[derive(Serialize, ToSchema)]
struct Oembed {
    version: String,
    #[serde(rename = "type")]
    kind: String,
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    author_name: Option<String>,
    provider_name: String,
    provider_url: String,
    cache_age: u32,
    html: String,
    width: u32,
    height: u32,
    /// The link card, which is left out if it is larger than `maxwidth` or `maxheight`.
    #[serde(skip_serializing_if = "Option::is_none")]
    thumbnail_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thumbnail_width: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thumbnail_height: Option<u32>,
}

#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<iframe src="{{ url }}" title="{{ title }}" width="{{ width }}" height="{{ height }}" frameborder="0" loading="lazy"></iframe>"#
)]
struct Frame<'a> {
    url: String,
    title: &'a str,
    width: u32,
    height: u32,
}

/// Describes how to embed the wall, a picture or a tile. A private wall cannot be embedded.
#[utoipa::path(get, path = "/oembed", params(OembedQuery),
    responses((status = 200, body = Oembed), (status = 404, body = ErrorBody), (status = 501, body = ErrorBody)))]
async fn oembed(
    app: AppState,
    request: HeaderMap,
    query: Result<Query<OembedQuery>, QueryRejection>,
) -> Reply<Json<Oembed>> {
    let (site, origin) = (public_site(&app).await?, pages::origin(&app, &request));
    let Query(query) = query.map_err(|error| Refusal::BadRequest { cause: error.body_text() })?;
    if query.format.is_some_and(|format| format != "json") {
        return Err(Refusal::OnlyJsonEmbeds.into());
    }
    let url = own_url(&query.url, &origin).ok_or(Refusal::NoSuchAddress)?;
    let subject = Subject::find(&app, url.path()).await?;
    let path = subject.path().filter(|_| subject.status().is_success());
    let path = path.ok_or(Refusal::NoSuchPicture)?;

    let (title, card_path) = match subject.picture() {
        Some(it) => {
            (pages::picture_title(&site, site.languages[0], it), cards::picture_path(&site, it))
        }
        None => (site.title.clone(), cards::wall_path(&site, app.feed.last_known())),
    };
    let (max_width, max_height) = (limit(query.maxwidth)?, limit(query.maxheight)?);
    let width = DEFAULT_WIDTH.min(max_width);
    let height = (width * 3).div_ceil(4).min(max_height);
    // The fragment names a region of the wall.
    let is_region = |text: &&str| text.chars().all(|c| c.is_ascii_digit() || ",.-".contains(c));
    let region = url.fragment().filter(is_region).map_or(String::new(), |text| format!("#{text}"));
    let url = format!("{origin}/embed{}{region}", path.trim_end_matches('/'));
    let has_thumbnail = card::WIDTH <= max_width && card::HEIGHT <= max_height;
    Ok(Json(Oembed {
        version: "1.0".into(),
        kind: "rich".into(),
        html: Frame { url, title: &title, width, height }.render()?,
        title,
        author_name: subject.picture().and_then(|picture| picture.author.clone()),
        provider_name: site.title,
        provider_url: format!("{origin}/"),
        cache_age: CACHE_SECONDS,
        width,
        height,
        thumbnail_url: has_thumbnail.then(|| origin + &card_path),
        thumbnail_width: has_thumbnail.then_some(card::WIDTH),
        thumbnail_height: has_thumbnail.then_some(card::HEIGHT),
    }))
}

/// Parses a URL if it is on this wall. Either scheme is accepted, since a proxy may have added TLS.
fn own_url(url: &str, origin: &str) -> Option<Url> {
    let (url, origin) = (Url::parse(url).ok()?, Url::parse(origin).ok()?);
    let is_web = matches!(url.scheme(), "http" | "https");
    (is_web && url.host() == origin.host() && url.port() == origin.port()).then_some(url)
}

fn limit(pixels: Option<String>) -> Result<u32, Refusal> {
    match pixels.filter(|text| !text.is_empty()).map(|text| text.parse::<u32>()) {
        None | Some(Ok(0)) => Ok(u32::MAX),
        Some(Ok(pixels)) => Ok(pixels),
        Some(Err(error)) => {
            Err(Refusal::BadRequest { cause: format!("maxwidth or maxheight: {error}") })
        }
    }
}
