//! Routes for the audit log, an uploader's history, the dashboard and pausing uploads.

use axum::{
    Json,
    extract::{Path, Query},
    http::StatusCode,
};
use serde::Deserialize;
use tilewall_moderation::{Staff, admission, gallery, overview};
use tilewall_shared::api::{
    EntryId, ErrorBody, Picture, PictureId,
    moderation::{LogEntry, LogFilter, LogFilterOptions, Overview, Pause, Trace},
};
use tilewall_tasks::nodes;
use tilewall_wall::audit;
use utoipa_axum::routes;

use super::Paging;
use crate::{AppState, Reply, Routes};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_log))
        .routes(routes!(log_filter_options))
        .routes(routes!(entry_pictures))
        .routes(routes!(uploader_pictures))
        .routes(routes!(read_overview))
        .routes(routes!(pause_uploads))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct ThumbnailsQuery {
    /// Whether each entry comes with the details of a few of its pictures.
    thumbnails: Option<bool>,
}

/// Lists the audit log: who did what, when and why.
#[utoipa::path(get, path = "/api/moderation/log", params(LogFilter, ThumbnailsQuery, Paging),
    responses((status = 200, body = Vec<LogEntry>), (status = "4XX", body = ErrorBody)))]
async fn list_log(
    app: AppState,
    staff: Staff,
    filter: Query<LogFilter>,
    wanted: Query<ThumbnailsQuery>,
    page: Query<Paging>,
) -> Reply<Json<Vec<LogEntry>>> {
    let mut entries = audit::list(app.wall.db(), &filter, page.before).await?;
    if wanted.thumbnails == Some(true) {
        gallery::add_thumbnails(&app.wall, &staff, &mut entries, filter.picture).await?;
    }
    Ok(Json(entries))
}

/// Returns the people whom the audit log can be filtered by, and whether filters cover all of it.
#[utoipa::path(get, path = "/api/moderation/log/filters",
    responses((status = 200, body = LogFilterOptions), (status = "4XX", body = ErrorBody)))]
async fn log_filter_options(app: AppState, _: Staff) -> Reply<Json<LogFilterOptions>> {
    let db = app.wall.db();
    let people = audit::actors(db).await?.into_iter().map(|actor| actor.name).collect();
    Ok(Json(LogFilterOptions { people, indexing: audit::has_backlog(db).await? }))
}

/// Lists the pictures that an audit log entry refers to, in their current state.
#[utoipa::path(get, path = "/api/moderation/log/{id}/pictures", params(("id" = i64, Path), Paging),
    responses((status = 200, body = Vec<Picture>), (status = "4XX", body = ErrorBody)))]
async fn entry_pictures(
    app: AppState,
    staff: Staff,
    Path(id): Path<EntryId>,
    page: Query<Paging>,
) -> Reply<Json<Vec<Picture>>> {
    Ok(Json(gallery::for_audit_entry(&app.wall, &staff, id, page.before).await?))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct TraceQuery {
    /// Whether to match uploads by browser (the default) or by IP address.
    #[param(inline)]
    by: Option<Trace>,
}

/// Lists the last 30 days of uploads from the browser or IP address that uploaded a picture.
#[utoipa::path(get, path = "/api/moderation/pictures/{id}/uploader", params(("id" = i64, Path), TraceQuery, Paging),
    responses((status = 200, body = Vec<Picture>), (status = "4XX", body = ErrorBody)))]
async fn uploader_pictures(
    app: AppState,
    staff: Staff,
    Path(id): Path<PictureId>,
    by: Query<TraceQuery>,
    page: Query<Paging>,
) -> Reply<Json<Vec<Picture>>> {
    let by = by.by.unwrap_or(Trace::Browser);
    Ok(Json(gallery::from_same_sender(app.wall.db(), &staff, id, by, page.before).await?))
}

/// Returns the figures for the moderation dashboard.
#[utoipa::path(get, path = "/api/moderation/overview",
    responses((status = 200, body = Overview), (status = "4XX", body = ErrorBody)))]
async fn read_overview(app: AppState, staff: Staff) -> Reply<Json<Overview>> {
    Ok(Json(Overview {
        tiles: app.feed.wall(0).await?.tiles,
        troubles: if staff.admin { nodes::count_failures(app.wall.db()).await? } else { 0 },
        untrusted_proxy: app.proxies.untrusted_proxy().map(|address| address.to_string()),
        shared_address: app.address_detector.shared_address().map(|address| address.to_string()),
        ..overview::read(app.wall.db(), &staff).await?
    }))
}

/// Pauses or resumes public uploads.
#[utoipa::path(put, path = "/api/moderation/pause", request_body = Pause,
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn pause_uploads(app: AppState, staff: Staff, Json(pause): Json<Pause>) -> Reply<StatusCode> {
    admission::pause(app.wall.db(), &staff, pause.message).await?;
    Ok(StatusCode::NO_CONTENT)
}
