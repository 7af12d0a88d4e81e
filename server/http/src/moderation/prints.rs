//! Routes for ordering and downloading prints (posters and films).

use std::io;

use axum::{
    Json,
    body::Body,
    extract::Path,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use futures::{TryStreamExt, stream};
use tilewall_shared::{
    api::{
        ErrorBody, PrintId,
        moderation::{FilmFormat, Print, PrintOrder},
    },
    refusal::Refusal,
};
use tilewall_tasks::artwork::{self, PrintPlan};
use tilewall_wall::prints::{
    self,
    files::{self, PrintFile},
};
use utoipa_axum::routes;

use crate::{AppState, Reply, Routes, auth::Admin};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_prints, order_print))
        .routes(routes!(discard_print))
        .routes(routes!(print_file))
        .routes(routes!(print_credits))
        .routes(routes!(film_formats))
}

/// Lists the film formats that this server can make, best first. MP4 needs ffmpeg.
#[utoipa::path(get, path = "/api/admin/film-formats",
    responses((status = 200, body = Vec<FilmFormat>), (status = "4XX", body = ErrorBody)))]
async fn film_formats(_: Admin) -> Json<Vec<FilmFormat>> {
    Json(artwork::film_formats().await)
}

/// Lists the finished poster, GIF and MP4, and any newer order of each kind, oldest first.
#[utoipa::path(get, path = "/api/admin/prints",
    responses((status = 200, body = Vec<Print>), (status = "4XX", body = ErrorBody)))]
async fn list_prints(app: AppState, _: Admin) -> Reply<Json<Vec<Print>>> {
    Ok(Json(prints::list(app.wall.db()).await?))
}

/// Orders a poster or film, which is rendered in the background and then replaces the previous
/// print of its kind.
#[utoipa::path(post, path = "/api/admin/prints", request_body = PrintOrder,
    responses((status = 202, body = Print), (status = "4XX", body = ErrorBody)))]
async fn order_print(
    app: AppState,
    _: Admin,
    Json(order): Json<PrintOrder>,
) -> Reply<(StatusCode, Json<Print>)> {
    app.wall.backend.ensure_disk_space()?;
    PrintPlan::plan(&app.wall, order).await?;
    Ok((StatusCode::ACCEPTED, Json(prints::order(app.wall.db(), order).await?)))
}

/// Discards a print: cancels it if it is unfinished, and deletes its files.
#[utoipa::path(delete, path = "/api/admin/prints/{id}", params(("id" = i64, Path)),
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn discard_print(app: AppState, _: Admin, Path(id): Path<PrintId>) -> Reply<StatusCode> {
    prints::discard(app.wall.db(), id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Downloads a print's poster or film.
#[utoipa::path(get, path = "/api/admin/prints/{id}/file", params(("id" = i64, Path)),
    responses((status = 200, content_type = "application/octet-stream"), (status = "4XX", body = ErrorBody)))]
async fn print_file(app: AppState, _: Admin, Path(id): Path<PrintId>) -> Reply<Response> {
    download(app, id, PrintFile::Artwork).await
}

/// Downloads a print's credits as plain text.
#[utoipa::path(get, path = "/api/admin/prints/{id}/credits", params(("id" = i64, Path)),
    responses((status = 200, content_type = "application/octet-stream"), (status = "4XX", body = ErrorBody)))]
async fn print_credits(app: AppState, _: Admin, Path(id): Path<PrintId>) -> Reply<Response> {
    download(app, id, PrintFile::Credits).await
}

/// Streams one of a print's files. The download is aborted if a takedown withdraws the print.
async fn download(app: AppState, id: PrintId, which: PrintFile) -> Reply<Response> {
    let print = prints::get(app.wall.db(), id).await?.ok_or(Refusal::PrintGone)?;
    let length = files::length(app.wall.db(), id, which).await?;
    let (name, ending) =
        (print.order.file_name(), if which == PrintFile::Artwork { "" } else { ".credits.txt" });
    let parts = stream::try_unfold((app, 0), move |(app, start)| async move {
        let part = files::read(&app.wall, id, which, start).await?;
        anyhow::Ok(part.map(|part| (part.clone(), (app, start + part.len() as u64))))
    });
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".into()),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}{ending}\"")),
    ];
    Ok((headers, Body::from_stream(parts.map_err(io::Error::other))).into_response())
}
