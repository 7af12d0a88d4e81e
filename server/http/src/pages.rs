//! Routes for the app's HTML pages, their link preview images and the QR code.

mod page;

use askama::Template;
use axum::{
    extract::Path,
    http::{HeaderMap, StatusCode, Uri, header},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use qrcode::{EcLevel, QrCode, render::svg};
use tilewall_moderation::site::{self, PageLanguages};
use tilewall_shared::{
    api::{ErrorBody, Picture},
    grid::{Rect, Size, TilePos},
    refusal::Refusal,
};
use tilewall_wall::{pictures, pyramid::preview::Preview};
use utoipa_axum::routes;

use self::page::InitialView;
use super::{
    ApiError, App, AppState, Reply, Routes,
    access::{self, Visit},
    headers,
    pictures::{find_record, public_view},
};

pub use self::page::AppPage;

/// The pages that show the wall before the app has started, in addition to `/p/…` and `/t/…`.
const WALL_PAGES: [&str; 4] = ["/", "/embed", "/embed/p/{id}", "/embed/t/{x}/{y}"];
const PLAIN_PAGES: [&str; 6] =
    ["/add", "/mine", "/display", "/r/{id}", "/moderate", "/moderate/{*page}"];

pub(crate) fn routes() -> Routes {
    let routes = Routes::new().routes(routes!(picture_page)).routes(routes!(tile_page));
    let routes = routes
        .routes(routes!(picture_preview))
        .routes(routes!(wall_preview))
        .routes(routes!(qr_code));
    let routes =
        PLAIN_PAGES.into_iter().fold(routes, |routes, path| routes.route(path, get(plain_page)));
    WALL_PAGES.into_iter().fold(routes, |routes, path| routes.route(path, get(wall_page)))
}

/// Returns the scheme and host at which the client reaches the wall.
pub(super) fn origin(app: &App, request: &HeaderMap) -> String {
    let host = headers::text(request, header::HOST).unwrap_or(&app.settings.listen);
    app.settings.public_url.clone().unwrap_or_else(|| format!("http://{host}"))
}

/// Renders the app's page. This works with the database down, so the app can report the outage.
async fn render(
    app: &App,
    visit: &Visit,
    request: &HeaderMap,
    uri: &Uri,
    opening: Option<InitialView>,
) -> Reply<Html<String>> {
    let cached = |_| site::from_cached_settings(&app.wall, app.settings.public_url.clone());
    let site = visit.site(app).await.unwrap_or_else(cached);
    let languages = PageLanguages::negotiated(&site, headers::accept_language(request));
    let page = AppPage::for_request(&site, languages, origin(app, request), uri.path(), opening);
    Ok(Html(page.render()?))
}

async fn plain_page(
    app: AppState,
    visit: Visit,
    request: HeaderMap,
    uri: Uri,
) -> Reply<Html<String>> {
    render(&app, &visit, &request, &uri, None).await
}

async fn wall_page(app: AppState, visit: Visit, request: HeaderMap, uri: Uri) -> Reply<Response> {
    let embedded = uri.path().starts_with("/embed");
    // Read the version before the picture, so that the page cannot miss a change to the picture.
    let update = app.feed.wall(0).await.ok().map(|_| app.feed.initial_update());
    let (status, (subject, picture)) =
        match resolve_path(&app, uri.path().trim_start_matches("/embed")).await {
            Ok(found) => (StatusCode::OK, found),
            Err(ApiError(refusal)) => (StatusCode::from_u16(refusal.status())?, (None, None)),
        };
    // An embed of a picture that is not public must not show other pictures in its place.
    let opening = update
        .filter(|_| status == StatusCode::OK || !embedded)
        .map(|update| InitialView { update, subject, picture, embedded });
    let policy = embedded.then_some([(header::CONTENT_SECURITY_POLICY, headers::EMBED_CSP)]);
    Ok((status, policy, render(&app, &visit, &request, &uri, opening).await?).into_response())
}

/// Returns the area named by a `/p/{id}` or `/t/{x}/{y}` path, and the picture there.
async fn resolve_path(app: &App, path: &str) -> Reply<(Option<Rect>, Option<Picture>)> {
    match *Vec::from_iter(path.split('/')) {
        ["", "p", id] => {
            let picture = public_picture(app, id).await?;
            Ok((picture.rect(), Some(picture)))
        }
        ["", "t", x, y] => {
            let (Ok(x), Ok(y)) = (x.parse(), y.parse()) else {
                return Err(Refusal::NoSuchAddress.into());
            };
            let tile = Some(TilePos { x, y })
                .filter(|tile| tile.is_possible())
                .ok_or(Refusal::EmptyTile)?;
            Ok((Some(Size::ONE.at(tile)), pictures::public_at(app.wall.db(), tile).await?))
        }
        _ => Ok((None, None)),
    }
}

/// Handles unknown paths. Browsers get the app, which shows a translated "not found" page; other
/// clients get a JSON error.
pub(super) async fn not_found(
    app: AppState,
    visit: Visit,
    request: HeaderMap,
    uri: Uri,
) -> Reply<impl IntoResponse> {
    if !is_navigation(&request, &uri) {
        return Err(Refusal::NoSuchAddress.into());
    }
    Ok((StatusCode::NOT_FOUND, render(&app, &visit, &request, &uri, None).await?))
}

/// Returns whether a browser is asking for a page to show.
pub(super) fn is_navigation(request: &HeaderMap, uri: &Uri) -> bool {
    let accepted = headers::text(request, header::ACCEPT).unwrap_or_default();
    accepted.starts_with("text/html") && !uri.path().starts_with("/api/")
}

async fn public_picture(app: &App, id: &str) -> Reply<Picture> {
    let id = id.parse().map_err(|_not_a_number| Refusal::NoSuchPicture)?;
    Ok(public_view(find_record(app, id).await?)?)
}

/// Returns the app's page, opened on a picture.
#[utoipa::path(get, path = "/p/{id}", params(("id" = i64, Path)),
    responses((status = 200, content_type = "text/html"), (status = 404, content_type = "text/html"), (status = 410, content_type = "text/html")))]
async fn picture_page(
    app: AppState,
    visit: Visit,
    request: HeaderMap,
    uri: Uri,
) -> Reply<Response> {
    wall_page(app, visit, request, uri).await
}

/// Returns the app's page, opened on a tile.
#[utoipa::path(get, path = "/t/{x}/{y}", params(("x" = u32, Path), ("y" = u32, Path)),
    responses((status = 200, content_type = "text/html"), (status = 404, content_type = "text/html")))]
async fn tile_page(app: AppState, visit: Visit, request: HeaderMap, uri: Uri) -> Reply<Response> {
    wall_page(app, visit, request, uri).await
}

/// Returns a 1200×630 link preview of a picture among its neighbours.
#[utoipa::path(get, path = "/p/{id}/preview.jpg", params(("id" = i64, Path)),
    responses((status = 200, content_type = "image/jpeg"), (status = 404, body = ErrorBody), (status = 410, body = ErrorBody)))]
async fn picture_preview(
    app: AppState,
    Path(id): Path<String>,
    request: HeaderMap,
) -> Reply<Response> {
    let place = public_picture(&app, &id).await?.rect().ok_or(Refusal::NoSuchPicture)?;
    app.feed.wall(0).await?;
    let jpeg = app.images.preview(Preview::of_picture(place)).await?;
    Ok(headers::image(&request, jpeg, "image/jpeg", headers::SHORT_CACHE))
}

/// Returns a 1200×630 link preview of the whole wall.
#[utoipa::path(get, path = "/preview.jpg", responses((status = 200, content_type = "image/jpeg")))]
async fn wall_preview(app: AppState, request: HeaderMap) -> Reply<Response> {
    app.wall.live_settings.refresh(app.wall.db()).await?;
    let wall = app.feed.wall(0).await?;
    let preview = Preview::of_wall(wall.extent(), app.wall.settings().full_size(wall));
    let jpeg = app.images.preview(preview).await?;
    Ok(headers::image(&request, jpeg, "image/jpeg", headers::SHORT_CACHE))
}

/// Returns a QR code that links to the upload page. On a private wall it holds the access link.
#[utoipa::path(get, path = "/qr.svg", responses((status = 200, content_type = "image/svg+xml")))]
async fn qr_code(app: AppState, visit: Visit, request: HeaderMap) -> Reply<impl IntoResponse> {
    let url = access::link_for_adding(&app, &request, &visit);
    // The least error correction gives the largest modules, which matters most across a hall.
    let code = QrCode::with_error_correction_level(url, EcLevel::L)
        .map_err(|_too_long| Refusal::HostTooLong)?;
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], code.render::<svg::Color>().build()))
}
