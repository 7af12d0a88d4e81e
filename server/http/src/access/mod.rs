//! Private walls: the access link, and what a visitor gets without it.

mod gate;

use std::{convert::Infallible, sync::Arc};

use askama::Template;
use axum::{
    Json,
    extract::{FromRequestParts, Path, Query},
    http::{HeaderMap, StatusCode, Uri, header, request::Parts},
    response::{Html, IntoResponse, Redirect, Response},
};
use serde::Deserialize;
use tilewall_moderation::site::{self, CommonHead, PageLanguages, changes};
use tilewall_shared::{
    api::{AccessLink, ErrorBody, Site},
    messages::server,
    refusal::Refusal,
};
use tilewall_wall::state::live_settings::SettingsVersion;
use utoipa_axum::routes;

pub(crate) use self::gate::Gate;
use super::{App, AppState, Reply, Routes, auth::Admin, client, pages};

/// The cookie that holds the access link's key.
const ACCESS_COOKIE: &str = "tilewall_access";
const ACCESS_SECONDS: u32 = 365 * 24 * 3600;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(enter))
        .routes(routes!(invitation_link))
        .routes(routes!(read_link, replace_link))
}

/// How a request got past the gate.
#[derive(Clone)]
pub(crate) enum Visit {
    /// The wall was public.
    Public,
    /// The wall was private, with these settings, and the caller may see it.
    Admitted(Arc<SettingsVersion>),
    /// The caller may not see the wall, and has asked for one of the routes that are open to all.
    LockedOut,
}

impl Visit {
    /// Returns whether a long response may go on. It may not once the wall has become private, or
    /// its link has been replaced.
    pub(crate) fn is_valid(&self, now: &SettingsVersion) -> bool {
        !now.settings.is_private()
            || matches!(self, Self::Admitted(then) if then.access_key == now.access_key)
    }

    /// Describes the site as far as the caller may know it.
    pub(crate) async fn site(&self, app: &App) -> Reply<Site> {
        Ok(match self {
            Self::LockedOut => site::locked(&app.wall),
            _ => site::current(&app.wall, app.settings.public_url.clone()).await?,
        })
    }
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(request.extensions.get().cloned().unwrap_or(Self::Public))
    }
}

fn link_for(app: &App, request: &HeaderMap, settings: &SettingsVersion) -> String {
    format!("{}/enter/{}", pages::origin(app, request), settings.access_key)
}

/// Returns the URL of the page for adding pictures, which on a private wall also lets the guest in.
pub(crate) fn link_for_adding(app: &App, request: &HeaderMap, visit: &Visit) -> String {
    match visit {
        Visit::Admitted(settings) => link_for(app, request, settings) + "?to=add",
        _ => pages::origin(app, request) + "/add",
    }
}

#[derive(Deserialize)]
struct EnterQuery {
    to: Option<String>,
}

/// The access link. It sets the cookie that opens a private wall, and redirects to the wall.
#[utoipa::path(get, path = "/enter/{key}",
    params(("key" = String, Path), ("to" = Option<String>, Query, description = "`add` or `display`, to go to that page")),
    responses((status = 303)))]
async fn enter(
    app: AppState,
    Path(key): Path<String>,
    Query(query): Query<EnterQuery>,
    request: HeaderMap,
) -> Reply<Response> {
    // Another node may have just replaced the link.
    app.wall.live_settings.refresh(app.wall.db()).await?;
    let cookie = client::is_same_secret(&key, &app.wall.live_settings.current().access_key)
        .then(|| client::set_cookie(&app, &request, ACCESS_COOKIE, &key, ACCESS_SECONDS));
    let page = match query.to.as_deref() {
        Some("add") => "/add",
        Some("display") => "/display",
        _ => "/",
    };
    // No page is ever shown at this address, so the key cannot become a referrer.
    Ok((cookie, Redirect::to(page)).into_response())
}

/// Returns the link with which a visitor can invite others. On a public wall it is the wall's URL.
#[utoipa::path(get, path = "/api/access", responses((status = 200, body = AccessLink)))]
async fn invitation_link(app: AppState, visit: Visit, request: HeaderMap) -> Json<AccessLink> {
    // The key is the one that admitted the caller, who must not learn a newer one.
    let link = match &visit {
        Visit::Admitted(settings) => link_for(&app, &request, settings),
        _ => pages::origin(&app, &request) + "/",
    };
    Json(AccessLink { link })
}

/// Returns the access link.
#[utoipa::path(get, path = "/api/admin/access",
    responses((status = 200, body = AccessLink), (status = "4XX", body = ErrorBody)))]
async fn read_link(app: AppState, _: Admin, request: HeaderMap) -> Reply<Json<AccessLink>> {
    app.wall.live_settings.refresh(app.wall.db()).await?;
    Ok(Json(AccessLink { link: link_for(&app, &request, &app.wall.live_settings.current()) }))
}

/// Replaces the access link, which locks out everyone who had the old one.
#[utoipa::path(post, path = "/api/admin/access",
    responses((status = 200, body = AccessLink), (status = "4XX", body = ErrorBody)))]
async fn replace_link(app: AppState, admin: Admin, request: HeaderMap) -> Reply<Json<AccessLink>> {
    changes::replace_access_link(&app.wall, &admin.0).await?;
    read_link(app, admin, request).await
}

#[derive(Template)]
#[template(path = "locked.html")]
struct LockedPage {
    site: Site,
    json: String,
    languages: PageLanguages,
}

/// Answers a request that the gate has denied: a browser with a page, and other clients with JSON.
pub(crate) async fn refuse(app: AppState, request: HeaderMap, uri: Uri) -> Reply<Response> {
    if !pages::is_navigation(&request, &uri) {
        return Err(Refusal::PrivateWall.into());
    }
    let site = site::locked(&app.wall);
    let languages = PageLanguages::all(&site);
    let page = LockedPage { json: serde_json::to_string(&site)?, site, languages }.render()?;
    let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
    Ok((StatusCode::UNAUTHORIZED, challenge, Html(page)).into_response())
}
