//! The layer in front of every route that keeps a private wall private. It denies by default, so a
//! new route is private unless it is listed here.

use std::{
    convert::Infallible,
    task::{Context, Poll},
};

use axum::{
    Router,
    extract::{FromRequestParts, MatchedPath, Path, Request},
    http::{HeaderValue, Method, header, request::Parts},
    response::{IntoResponse, Response},
};
use futures::future::{BoxFuture, Either};
use tilewall_shared::{api::PictureId, refusal::Refusal};
use tilewall_wall::pictures;
use tower::{Service, ServiceExt};

use super::{ACCESS_COOKIE, Visit};
use crate::{Reply, SharedApp, auth::Caller, client};

/// The routes that anyone may use, with any method. None of them shows a picture to a caller who
/// lacks its receipt.
const OPEN_ROUTES: [&str; 21] = [
    "/enter/{key}",
    "/healthz",
    "/robots.txt",
    "/assets/{name}",
    "/api/openapi.json",
    // The wall's name and look, and the pages that the law requires.
    "/api/site",
    "/logo.png",
    "/favicon.ico",
    "/apple-touch-icon.png",
    "/privacy",
    "/imprint",
    // Signing in, set-up, invitations and password resets.
    "/moderate",
    "/moderate/{*page}",
    "/api/session",
    "/api/accounts",
    "/api/password-reset",
    "/api/password-reset/check",
    // Following one's own pictures.
    "/mine",
    "/r/{id}",
    "/api/receipts",
    "/api/receipts/{id}",
];
/// The routes that the picture's receipt opens.
const RECEIPT_ROUTES: [&str; 3] =
    ["/api/pictures/{id}", "/api/pictures/{id}/image", "/api/pictures/{id}/image.png"];

#[derive(Clone)]
pub(crate) struct Gate<S> {
    pub app: SharedApp,
    pub routes: S,
    /// Answers the requests that are denied.
    pub refusals: Router,
}

impl<S> Service<Request> for Gate<S>
where
    S: Service<Request, Response = Response, Error = Infallible> + Clone + Send + 'static,
    S::Future: Send,
{
    type Response = Response;
    type Error = Infallible;
    type Future = Either<S::Future, BoxFuture<'static, Result<Response, Infallible>>>;

    fn poll_ready(&mut self, context: &mut Context) -> Poll<Result<(), Infallible>> {
        self.routes.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let now = self.app.wall.live_settings.current();
        if !now.settings.is_private() {
            // Serving a cached chunk takes only microseconds, so this future is not boxed.
            return Either::Left(self.routes.call(request));
        }
        let Self { app, routes, refusals } = self.clone();
        Either::Right(Box::pin(async move {
            let (mut parts, body) = request.into_parts();
            let cookie = client::cookie(&parts.headers, ACCESS_COOKIE);
            let has_link =
                cookie.is_some_and(|cookie| client::is_same_secret(&cookie, &now.access_key));
            let is_open = is_among(&parts, &OPEN_ROUTES);
            let is_admitted = has_link
                || match has_credentials(&mut parts, &app).await {
                    Ok(is_known) => is_known,
                    // An outage must not tell a signed-in page, such as the projector, that it is locked out.
                    Err(error)
                        if error.0.status() >= 500
                            && (!is_open || parts.uri.path() == "/api/site") =>
                    {
                        return Ok(error.into_response());
                    }
                    Err(error) if !is_open && matches!(error.0, Refusal::UploadOnlyToken) => {
                        return Ok(error.into_response());
                    }
                    Err(_) => false,
                };
            let visit = if is_admitted { Visit::Admitted(now) } else { Visit::LockedOut };
            parts.extensions.insert(visit);
            let request = Request::from_parts(parts, body);
            let Ok(mut response) = match is_admitted || is_open {
                true => routes.oneshot(request).await,
                false => refusals.oneshot(request).await,
            };
            keep_private(&mut response, is_open);
            Ok(response)
        }))
    }
}

fn is_among(request: &Parts, routes: &[&str]) -> bool {
    request.extensions.get::<MatchedPath>().is_some_and(|route| routes.contains(&route.as_str()))
}

/// Returns whether the caller is staff, uploads with an upload-only token, or asks about a picture
/// with that picture's receipt. Any other use of such a token is refused.
async fn has_credentials(request: &mut Parts, app: &SharedApp) -> Reply<bool> {
    let caller = Caller::from_request_parts(request, app).await?;
    if matches!(caller, Caller::UploadToken) {
        let is_upload = request.method == Method::POST && is_among(request, &["/api/pictures"]);
        return if is_upload { Ok(true) } else { Err(Refusal::UploadOnlyToken.into()) };
    }
    if !matches!(caller, Caller::Receipt(_)) || !is_among(request, &RECEIPT_ROUTES) {
        return Ok(caller.staff().is_some());
    }
    let Ok(Path(id)) = Path::from_request_parts(request, app).await else { return Ok(false) };
    let record = pictures::get(app.wall.db(), PictureId(id)).await?;
    Ok(record.is_some_and(|record| caller.has_receipt(&record)))
}

/// Keeps a response out of search engines and, unless anyone may have it, out of shared caches.
fn keep_private(response: &mut Response, is_open: bool) {
    let headers = response.headers_mut();
    headers.insert("x-robots-tag", HeaderValue::from_static("noindex"));
    if !is_open {
        let policy = crate::headers::text(headers, header::CACHE_CONTROL);
        let lifetime = policy.and_then(|policy| policy.strip_prefix("public"));
        let policy = lifetime.and_then(|rest| format!("private{rest}").try_into().ok());
        headers.insert(header::CACHE_CONTROL, policy.unwrap_or(crate::headers::PRIVATE));
    }
}
