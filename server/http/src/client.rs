//! Identifies the browser (by a signed cookie) and the IP address that a request comes from.

use std::net::IpAddr;

use anyhow::Context;
use axum::{
    extract::{FromRequestParts, Request},
    http::{HeaderMap, HeaderName, Method, header, request::Parts},
    middleware::Next,
    response::{AppendHeaders, IntoResponse, Response},
};
use cookie::{Cookie, SameSite, time::Duration};
use tilewall_base::secret;
use tilewall_moderation::sender::Sender;

use super::{ApiError, App, AppState, Reply, SharedApp};

const BROWSER_COOKIE: &str = "tilewall_browser";
const BROWSER_SECONDS: u32 = 365 * 24 * 3600;

/// The paths that set the browser cookie. A browser requests one of them before it uploads or
/// reports, and their responses are never cached.
const ENTRY_PATHS: [&str; 3] = ["/", "/add", "/api/site"];

pub(crate) type SetCookie = AppendHeaders<[(HeaderName, String); 1]>;

pub(crate) fn cookie(headers: &HeaderMap, name: &str) -> Option<String> {
    // Another program on this host may have set a cookie that is not ASCII.
    let lines =
        headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    cookies.find(|cookie| cookie.name() == name).map(|cookie| cookie.value().into())
}

/// Builds a `Set-Cookie` header. The cookie is `Secure` only over HTTPS, because browsers drop
/// `Secure` cookies that arrive over plain HTTP, as on a local network.
pub(crate) fn set_cookie(
    app: &App,
    request: &HeaderMap,
    name: &str,
    value: &str,
    seconds: u32,
) -> SetCookie {
    let origin_or_proto = request.get(header::ORIGIN).or(request.get("x-forwarded-proto"));
    let scheme = origin_or_proto
        .and_then(|value| value.to_str().ok())
        .or(app.settings.public_url.as_deref());
    let cookie = Cookie::build((name, value))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(scheme.is_some_and(|scheme| scheme.starts_with("https")))
        .max_age(Duration::seconds(seconds.into()));
    AppendHeaders([(header::SET_COOKIE, cookie.to_string())])
}

/// Compares hashes, so that timing reveals nothing about the right secret.
pub(crate) fn is_same_secret(given: &str, right: &str) -> bool {
    secret::hash(given) == secret::hash(right)
}

fn signature(app: &App, id: &str) -> String {
    let key = &app.wall.backend.identity.secret;
    secret::encode(&secret::keyed(key, "browser cookie", id.as_bytes()))
}

/// Returns the id in the browser cookie, if the cookie has a valid signature.
fn browser_id(app: &App, headers: &HeaderMap) -> Option<String> {
    let cookie = cookie(headers, BROWSER_COOKIE)?;
    let (id, signed) = cookie.split_once('.')?;
    is_same_secret(signed, &signature(app, id)).then(|| id.into())
}

pub(crate) async fn identify_browser(app: AppState, request: Request, next: Next) -> Response {
    if let Some(&ClientAddress(address)) = request.extensions().get() {
        app.address_detector.observe(address, || browser_id(&app, request.headers()));
    }
    let path = request.uri().path();
    // A visitor who follows a link to a picture asks for its likes before giving one.
    let reads_likes = request.method() == Method::GET && path.ends_with("/like");
    let is_new = (ENTRY_PATHS.contains(&path) || reads_likes)
        && browser_id(&app, request.headers()).is_none();
    let cookie = is_new.then(|| {
        let id = secret::generate();
        let value = format!("{id}.{}", signature(&app, &id));
        set_cookie(&app, request.headers(), BROWSER_COOKIE, &value, BROWSER_SECONDS)
    });
    (cookie, next.run(request).await).into_response()
}

/// The client's IP address, taken from `X-Forwarded-For` when the peer is a trusted proxy.
#[derive(Clone, Copy)]
pub(crate) struct ClientAddress(pub IpAddr);

impl FromRequestParts<SharedApp> for ClientAddress {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, _: &SharedApp) -> Reply<Self> {
        Ok(*request.extensions.get::<Self>().context("a request has no address")?)
    }
}

impl FromRequestParts<SharedApp> for Sender {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &SharedApp) -> Reply<Self> {
        let ClientAddress(address) = ClientAddress::from_request_parts(request, app).await?;
        Ok(Self::new(&app.wall, address, browser_id(app, &request.headers).as_deref()))
    }
}
