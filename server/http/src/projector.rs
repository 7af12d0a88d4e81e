//! Routes through which projectors say what they show, so that a host can find that photo at once.
//!
//! The list is only a hint for the panel, and is out of date within a minute. So it is kept in this
//! node's memory, and a visitor who falsifies it can only reorder photos that are on the wall.

use std::{
    collections::VecDeque,
    sync::Mutex,
    time::{Duration, Instant},
};

use axum::{Json, extract::Path, http::StatusCode};
use tilewall_moderation::Staff;
use tilewall_shared::api::{ErrorBody, Picture, PictureId};
use tilewall_wall::pictures::browse;
use utoipa_axum::routes;

use super::{AppState, Reply, Routes};

/// In a rush a photo is shown for a second, so the host needs the last few.
const MAX_LISTED: usize = 6;
const LISTED_FOR: Duration = Duration::from_secs(60);

/// The pictures that were last shown, newest first.
#[derive(Default)]
pub(crate) struct RecentlyProjected(Mutex<VecDeque<(PictureId, Instant)>>);

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(report_projected)).routes(routes!(list_projected))
}

/// Says that a projector has just begun to show this picture.
#[utoipa::path(put, path = "/api/projector/{id}", params(("id" = i64, Path)), responses((status = 204)))]
async fn report_projected(app: AppState, Path(id): Path<i64>) -> StatusCode {
    let mut shown = app.projected.0.lock().unwrap();
    shown.retain(|(other, _)| other.0 != id);
    shown.push_front((PictureId(id), Instant::now()));
    shown.truncate(MAX_LISTED);
    StatusCode::NO_CONTENT
}

/// Lists up to six pictures that projectors on this node showed in the last minute, newest first.
#[utoipa::path(get, path = "/api/moderation/projector",
    responses((status = 200, body = Vec<Picture>), (status = "4XX", body = ErrorBody)))]
async fn list_projected(app: AppState, _: Staff) -> Reply<Json<Vec<Picture>>> {
    let shown = app.projected.0.lock().unwrap().clone();
    let recent = shown.into_iter().filter(|(_, at)| at.elapsed() < LISTED_FOR).map(|(id, _)| id);
    Ok(Json(browse::public_by_ids(app.wall.db(), recent.collect()).await?))
}
