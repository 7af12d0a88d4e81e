//! The standard formats in which a public wall describes itself to other software.

mod atom;
mod crawling;
mod oembed;

use askama::Template;
use axum::{http::HeaderMap, response::Response};
use jiff::Timestamp;
use tilewall_shared::{api::Site, refusal::Refusal, settings::Access};
use tilewall_wall::pyramid::images::EncodedImage;

use super::{App, Reply, Routes, access::Visit, headers};

pub(crate) fn routes() -> Routes {
    atom::routes().merge(crawling::routes()).merge(oembed::routes())
}

/// Describes the site, or refuses if it is private. Its guests have no use for these formats, and
/// must not pass its pictures on to a service that reads them.
async fn public_site(app: &App) -> Reply<Site> {
    let site = Visit::Public.site(app).await?;
    if site.access != Access::Public {
        return Err(Refusal::NoSuchAddress.into());
    }
    Ok(site)
}

/// Responds with an XML document and its ETag.
fn xml(
    request: &HeaderMap,
    document: impl Template,
    content_type: &'static str,
) -> Reply<Response> {
    let mut text = document.render()?;
    // XML 1.0 forbids these characters even as references, and one would make a parser give up.
    text.retain(|c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..));
    Ok(headers::image(request, EncodedImage::new(text), content_type, headers::SHORT_CACHE))
}

/// Converts Unix seconds to a time that displays in the format of RFC 3339.
fn timestamp(seconds: i64) -> Timestamp {
    Timestamp::from_second(seconds).unwrap_or_default()
}
