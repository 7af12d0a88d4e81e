//! Routes for liking a picture.

use axum::{Json, extract::Path};
use tilewall_moderation::{liking, sender::Sender};
use tilewall_shared::api::{ErrorBody, Likes, PictureId};
use utoipa_axum::routes;

use super::{AppState, Reply, Routes};

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(read_likes, like, unlike))
}

/// Returns a picture's likes, and whether this browser's is among them.
#[utoipa::path(get, path = "/api/pictures/{id}/like", params(("id" = i64, Path)),
    responses((status = 200, body = Likes), (status = "4XX", body = ErrorBody)))]
async fn read_likes(
    app: AppState,
    sender: Sender,
    Path(id): Path<PictureId>,
) -> Reply<Json<Likes>> {
    Ok(Json(liking::read(&app.wall, sender, id).await?))
}

/// Likes a picture for this browser. Repeating the request changes nothing.
#[utoipa::path(put, path = "/api/pictures/{id}/like", params(("id" = i64, Path)),
    responses((status = 200, body = Likes), (status = "4XX", body = ErrorBody)))]
async fn like(app: AppState, sender: Sender, Path(id): Path<PictureId>) -> Reply<Json<Likes>> {
    Ok(Json(liking::set(&app.wall, sender, id, true).await?))
}

/// Takes this browser's like back. Repeating the request changes nothing.
#[utoipa::path(delete, path = "/api/pictures/{id}/like", params(("id" = i64, Path)),
    responses((status = 200, body = Likes), (status = "4XX", body = ErrorBody)))]
async fn unlike(app: AppState, sender: Sender, Path(id): Path<PictureId>) -> Reply<Json<Likes>> {
    Ok(Json(liking::set(&app.wall, sender, id, false).await?))
}
