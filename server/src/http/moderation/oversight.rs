//! Reports, the log, uploaders, the dashboard and the pause.

use axum::{
    Json,
    extract::{Path, Query},
    http::StatusCode,
};
use serde::Deserialize;
use tilewall_shared::api::{
    ErrorBody, Picture, PictureId,
    moderation::{NewReport, Overview, Pause, Record, Reported, Trace},
};
use utoipa_axum::routes;

use super::Page;
use crate::{
    http::{App, Reply, Routes, State, client::Address},
    moderation::{Staff, audit, flags, gallery, gate, overview, reports, sender::Sender},
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(report_picture))
        .routes(routes!(list_reports))
        .routes(routes!(dismiss_reports))
        .routes(routes!(list_log))
        .routes(routes!(entry_pictures))
        .routes(routes!(uploader_pictures))
        .routes(routes!(read_overview))
        .routes(routes!(pause_uploads))
}

/// Reports a placed picture to the moderators. Anyone may, within a rate limit.
#[utoipa::path(post, path = "/api/pictures/{id}/reports", params(("id" = i64, Path)), request_body = NewReport,
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn report_picture(
    app: State,
    sender: Sender,
    Path(id): Path<i64>,
    Json(report): Json<NewReport>,
) -> Reply<StatusCode> {
    reports::file(&app.core, sender, PictureId(id), report).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The hundred placed pictures whose reports have waited longest.
#[utoipa::path(get, path = "/api/moderation/reports",
    responses((status = 200, body = Vec<Reported>), (status = "4XX", body = ErrorBody)))]
async fn list_reports(app: State, staff: Staff) -> Reply<Json<Vec<Reported>>> {
    Ok(Json(reports::queue(&app.core.db, &staff).await?))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Dismissal {
    /// The `count` that the moderator saw. If it has risen since, nothing is deleted.
    seen: Option<u64>,
}

/// Deletes a picture's reports, and leaves it on the wall.
#[utoipa::path(delete, path = "/api/moderation/reports/{id}", params(("id" = i64, Path, description = "The picture's id"), Dismissal),
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn dismiss_reports(
    app: State,
    staff: Staff,
    Path(id): Path<i64>,
    dismissal: Query<Dismissal>,
) -> Reply<StatusCode> {
    reports::dismiss(&app.core.db, &staff, PictureId(id), dismissal.seen).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The audit log: `name` did `kind` to `pictures`, for the reason in `note`.
#[utoipa::path(get, path = "/api/moderation/log", params(Page),
    responses((status = 200, body = Vec<Record>), (status = "4XX", body = ErrorBody)))]
async fn list_log(app: State, _: Staff, page: Query<Page>) -> Reply<Json<Vec<Record>>> {
    Ok(Json(audit::list(&app.core.db, page.before).await?))
}

async fn flagged(app: &App, mut pictures: Vec<Picture>) -> Reply<Json<Vec<Picture>>> {
    flags::fill(&app.core, &app.moderation.blocklist, &mut pictures).await?;
    Ok(Json(pictures))
}

/// The pictures that an entry of the log names, as they are now.
#[utoipa::path(get, path = "/api/moderation/log/{id}/pictures", params(("id" = i64, Path), Page),
    responses((status = 200, body = Vec<Picture>), (status = "4XX", body = ErrorBody)))]
async fn entry_pictures(
    app: State,
    staff: Staff,
    Path(id): Path<i64>,
    page: Query<Page>,
) -> Reply<Json<Vec<Picture>>> {
    flagged(&app, gallery::of_entry(&app.core.db, &staff, id, page.before).await?).await
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct By {
    /// By default, the browser.
    #[param(inline)]
    by: Option<Trace>,
}

/// What the browser or the address that sent a picture has sent in the last 30 days.
#[utoipa::path(get, path = "/api/moderation/pictures/{id}/uploader", params(("id" = i64, Path), By, Page),
    responses((status = 200, body = Vec<Picture>), (status = "4XX", body = ErrorBody)))]
async fn uploader_pictures(
    app: State,
    staff: Staff,
    Path(id): Path<i64>,
    by: Query<By>,
    page: Query<Page>,
) -> Reply<Json<Vec<Picture>>> {
    let by = by.by.unwrap_or(Trace::Browser);
    flagged(&app, gallery::sent_with(&app.core.db, &staff, PictureId(id), by, page.before).await?)
        .await
}

/// The figures of the dashboard.
#[utoipa::path(get, path = "/api/moderation/overview",
    responses((status = 200, body = Overview), (status = "4XX", body = ErrorBody)))]
// Asking for the address is what notices a proxy in front of the moderator.
async fn read_overview(app: State, staff: Staff, _: Address) -> Reply<Json<Overview>> {
    Ok(Json(Overview {
        tiles: app.feed.wall(0).await?.tiles,
        untrusted_proxy: app.moderation.proxies.stranger().map(|address| address.to_string()),
        ..overview::read(&app.core.db, &staff).await?
    }))
}

/// Pauses uploads from the public, or lets them go on.
#[utoipa::path(put, path = "/api/moderation/pause", request_body = Pause,
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn pause_uploads(app: State, staff: Staff, Json(pause): Json<Pause>) -> Reply<StatusCode> {
    gate::pause(&app.core.db, &staff, pause.message).await?;
    Ok(StatusCode::NO_CONTENT)
}
