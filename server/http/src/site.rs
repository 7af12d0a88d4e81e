//! Routes for the wall's settings: the public site description and pages, and the admin's changes.

use axum::{
    Json,
    extract::{DefaultBodyLimit, Multipart},
    http::{HeaderMap, StatusCode, Uri},
    response::{Html, IntoResponse, Response},
    routing::get,
};
use serde_json::{Map, Value};
use tilewall_moderation::site::{
    PageLanguages,
    changes::{self, SiteImageKind},
    documents::{self, Hosting},
};
use tilewall_shared::{
    api::{Document, ErrorBody, Site},
    refusal::{Refusal, Sought},
    settings::{Key, Settings},
};
use tilewall_tasks::webhook;
use utoipa_axum::routes;

use super::{
    AppState, Reply, Routes,
    access::Visit,
    auth::Admin,
    headers, pages,
    staff_form::{OneFile, StaffForm},
};

pub(crate) fn routes() -> Routes {
    let images = Routes::new()
        .routes(routes!(set_logo, remove_logo))
        .routes(routes!(set_cover, remove_cover));
    let routes = Routes::new()
        .routes(routes!(read_site))
        .routes(routes!(logo))
        .routes(routes!(read_settings, change_settings))
        .routes(routes!(locked_settings))
        .routes(routes!(test_webhook))
        .merge(images.layer(DefaultBodyLimit::disable()));
    Document::ALL.into_iter().fold(routes, |routes, document| {
        let text_page =
            move |app, visit, request, uri| document_page(document, app, visit, request, uri);
        routes.route(&Hosting::Server.url_of(document), get(text_page))
    })
}

/// Returns the wall's public settings, and whether it is accepting uploads.
#[utoipa::path(get, path = "/api/site", responses((status = 200, body = Site)))]
async fn read_site(app: AppState, visit: Visit) -> Reply<Json<Site>> {
    Ok(Json(visit.site(&app).await?))
}

/// Returns the wall's logo, or 404 if it has none.
#[utoipa::path(get, path = "/logo.png",
    responses((status = 200, content_type = "image/png"), (status = 304), (status = 404, body = ErrorBody)))]
async fn logo(app: AppState, request: HeaderMap) -> Reply<Response> {
    app.wall.live_settings.refresh(app.wall.db()).await?;
    let logo = app.wall.live_settings.current().logo.clone();
    let logo = logo.ok_or(Refusal::NoSuch { thing: Sought::File })?;
    let (tag, png) = (logo.tag.into(), logo.png.into());
    Ok(headers::with_etag(&request, tag, png, "image/png", headers::SHORT_CACHE))
}

async fn document_page(
    document: Document,
    app: AppState,
    visit: Visit,
    request: HeaderMap,
    uri: Uri,
) -> Reply<Response> {
    let site = visit.site(&app).await?;
    let settings = app.wall.settings();
    if !documents::exists(document, &settings, Hosting::Server) {
        return Ok(pages::not_found(app, visit, request, uri).await?.into_response());
    }
    // `public/look.js` adds `?lang=` if the visitor has chosen another language than the browser's.
    let chosen = uri.query().and_then(|query| query.strip_prefix("lang="));
    let accepted = chosen.unwrap_or(headers::accept_language(&request));
    let languages = PageLanguages::negotiated(&site, accepted);
    Ok(Html(documents::page(site, &settings, document, Hosting::Server, languages)?)
        .into_response())
}

/// Returns every setting, with the value in effect on this node.
#[utoipa::path(get, path = "/api/admin/settings",
    responses((status = 200, body = Settings), (status = "4XX", body = ErrorBody)))]
async fn read_settings(app: AppState, _: Admin) -> Reply<Json<Settings>> {
    app.wall.live_settings.refresh(app.wall.db()).await?;
    Ok(Json(Settings::clone(&app.wall.settings())))
}

/// Updates the given settings atomically. A null value resets a setting to the default of the wall's kind.
#[utoipa::path(patch, path = "/api/admin/settings", request_body = Settings,
    responses((status = 200, body = Settings), (status = "4XX", body = ErrorBody)))]
async fn change_settings(
    app: AppState,
    admin: Admin,
    Json(values): Json<Map<String, Value>>,
) -> Reply<Json<Settings>> {
    changes::update_settings(&app.wall, &admin.0, values).await?;
    read_settings(app, admin).await
}

/// Lists the settings that a flag or environment variable overrides on this node.
#[utoipa::path(get, path = "/api/admin/settings/locked",
    responses((status = 200, body = Vec<Key>), (status = "4XX", body = ErrorBody)))]
async fn locked_settings(app: AppState, _: Admin) -> Json<Vec<Key>> {
    Json(app.wall.live_settings.locked().collect())
}

/// Sets the logo. The file may be in any format accepted for uploads.
#[utoipa::path(put, path = "/api/admin/logo",
    request_body(content = inline(OneFile), content_type = "multipart/form-data"),
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn set_logo(app: AppState, admin: Admin, parts: Multipart) -> Reply<StatusCode> {
    set_image(app, admin, SiteImageKind::Logo, Some(parts)).await
}

/// Removes the logo.
#[utoipa::path(delete, path = "/api/admin/logo",
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn remove_logo(app: AppState, admin: Admin) -> Reply<StatusCode> {
    set_image(app, admin, SiteImageKind::Logo, None).await
}

/// Sets the cover image. The file may be in any format accepted for uploads.
#[utoipa::path(put, path = "/api/admin/cover",
    request_body(content = inline(OneFile), content_type = "multipart/form-data"),
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn set_cover(app: AppState, admin: Admin, parts: Multipart) -> Reply<StatusCode> {
    set_image(app, admin, SiteImageKind::Cover, Some(parts)).await
}

/// Removes the cover image.
#[utoipa::path(delete, path = "/api/admin/cover",
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn remove_cover(app: AppState, admin: Admin) -> Reply<StatusCode> {
    set_image(app, admin, SiteImageKind::Cover, None).await
}

async fn set_image(
    app: AppState,
    Admin(admin): Admin,
    image: SiteImageKind,
    form: Option<Multipart>,
) -> Reply<StatusCode> {
    let file = match form {
        Some(form) => Some(StaffForm::read(&app, form, 1).await?.take_file()?),
        None => None,
    };
    changes::set_image(&app.wall, &admin, image, file).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Sends a test message to the webhook.
#[utoipa::path(post, path = "/api/admin/webhook/test",
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn test_webhook(app: AppState, _: Admin) -> Reply<StatusCode> {
    webhook::send_test(&app.wall, app.settings.public_url.as_deref()).await?;
    Ok(StatusCode::NO_CONTENT)
}
