//! The route that downloads every picture in one ZIP file.

use anyhow::ensure;
use axum::{http::header, response::IntoResponse};
use futures::StreamExt;
use tilewall_shared::{api::ErrorBody, refusal::Refusal, settings::Downloads};
use tilewall_tasks::archive::pictures_zip;
use utoipa_axum::routes;

use super::{AppState, Reply, Routes, access::Visit, auth::Caller, download};

/// The memory that a download holds: a piece of a file, and the part that is being sent.
const DOWNLOAD_BYTES: u64 = 600_000;
const TEMPORARY_FILES: u64 = 2;

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(download_all))
}

/// Returns every placed picture, one file each, with `manifest.csv`. It is for staff, and for
/// visitors if the setting `downloads` is `all`.
#[utoipa::path(get, path = "/pictures.zip",
    responses((status = 200, content_type = "application/zip"), (status = 403, body = ErrorBody)))]
async fn download_all(app: AppState, caller: Caller, visit: Visit) -> Reply<impl IntoResponse> {
    let is_staff = caller.staff().is_some();
    if !is_staff && app.wall.settings().downloads != Downloads::All {
        return Err(Refusal::DownloadsOff.into());
    }
    let bytes = DOWNLOAD_BYTES + TEMPORARY_FILES * app.budget.file_bytes;
    let mut memory = app.budget.memory.allocate(bytes).map_err(|_full| Refusal::BusyReceiving)?;
    let parts = pictures_zip::stream(app.wall.clone(), app.images.clone());
    let parts = parts.map(move |part| {
        // Renewing the allocation keeps a download that moves from being evicted as an idle one.
        memory.resize(bytes).map_err(|_full| Refusal::BusyReceiving)?;
        ensure!(
            is_staff || visit.is_valid(&app.wall.live_settings.current()),
            Refusal::PrivateWall
        );
        part
    });
    let headers = [
        (header::CONTENT_TYPE, "application/zip"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"pictures.zip\""),
    ];
    Ok((headers, download::body(parts)))
}
