//! Serves the app's static files, precompressed if the client accepts that, and the wall's icons.

use axum::{
    extract::Path,
    http::{HeaderMap, HeaderValue, header},
    response::Response,
};
use tilewall_shared::refusal::{Refusal, Sought};
use utoipa_axum::routes;

use super::{AppState, Reply, Routes, headers};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(asset)).routes(routes!(favicon)).routes(routes!(touch_icon))
}

/// Returns the wall's logo, or else the default icon, at 48×48 pixels.
#[utoipa::path(get, path = "/favicon.ico", responses((status = 200, content_type = "image/x-icon"), (status = 304)))]
async fn favicon(app: AppState, request: HeaderMap) -> Reply<Response> {
    Ok(headers::image(&request, app.images.favicon().await?, "image/x-icon", headers::SHORT_CACHE))
}

/// Returns the wall's logo, or else the default icon, at 180×180 pixels for a phone's home screen.
#[utoipa::path(get, path = "/apple-touch-icon.png", responses((status = 200, content_type = "image/png"), (status = 304)))]
async fn touch_icon(app: AppState, request: HeaderMap) -> Reply<Response> {
    Ok(headers::image(&request, app.images.touch_icon().await?, "image/png", headers::SHORT_CACHE))
}

/// Returns one of the app's static files.
#[utoipa::path(get, path = "/assets/{name}", params(("name" = String, Path)), responses((status = 200), (status = 304), (status = 404)))]
async fn asset(app: AppState, Path(name): Path<String>, request: HeaderMap) -> Reply<Response> {
    let content_type = match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("wasm") => "application/wasm",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        _ => "application/octet-stream",
    };
    let offers = headers::text(&request, header::ACCEPT_ENCODING).unwrap_or_default();
    let compressed = [("br", "br"), ("gzip", "gz")]
        .into_iter()
        .filter(|(encoding, _)| accepts(offers, encoding));
    let mut files = compressed.filter_map(|(encoding, suffix)| {
        Some((Some(encoding), app.assets.get(&format!("{name}.{suffix}"))?))
    });
    let found = files.next().or_else(|| Some((None, app.assets.get(&name)?)));
    let (encoding, file) = found.ok_or(Refusal::NoSuch { thing: Sought::File })?;
    let body = file.bytes.into();
    // Revalidating costs only a 304, and stops browsers mixing old and new files after an upgrade.
    let mut response =
        headers::with_etag(&request, file.tag, body, content_type, headers::REVALIDATE);
    response.headers_mut().insert(header::VARY, HeaderValue::from_static("accept-encoding"));
    if let Some(encoding) = encoding {
        response.headers_mut().insert(header::CONTENT_ENCODING, HeaderValue::from_static(encoding));
    }
    Ok(response)
}

/// Returns whether an `Accept-Encoding` value lists `encoding` without refusing it with `q=0`.
fn accepts(offers: &str, encoding: &str) -> bool {
    let is_refusal = |parameter: &str| {
        let quality = parameter.strip_prefix("q=").or(parameter.strip_prefix("Q="));
        quality.is_some_and(|quality| quality.parse::<f32>() == Ok(0.0))
    };
    offers.split(',').any(|offer| {
        let mut parts = offer.split(';').map(str::trim);
        parts.next() == Some(encoding) && !parts.any(is_refusal)
    })
}

#[cfg(test)]
mod tests {
    use super::accepts;

    #[test]
    fn an_encoding_is_accepted_unless_its_quality_is_zero() {
        for offers in ["gzip", "br, gzip;q=0.8", "br;q=0, gzip ; q=1"] {
            assert!(accepts(offers, "gzip"), "{offers}");
        }
        for offers in ["", "br", "gzip;q=0", "br, gzip; Q=0.000"] {
            assert!(!accepts(offers, "gzip"), "{offers}");
        }
    }
}
