//! Routes for link cards, the images that other sites show for a link. The `v` in their URLs only
//! makes those sites fetch them again, and is ignored.

use axum::{extract::Path, http::HeaderMap, response::Response};
use tilewall_moderation::site::cards;
use tilewall_shared::api::ErrorBody;
use tilewall_wall::pyramid::images::EncodedImage;
use utoipa_axum::routes;

use super::{AppState, Reply, Routes, access::Visit, headers, pages};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(picture_preview))
        .routes(routes!(wall_preview))
        .routes(routes!(pending_preview))
}

/// Returns a picture's 1200×630 link card.
#[utoipa::path(get, path = "/p/{id}/preview.jpg", params(("id" = i64, Path)),
    responses((status = 200, content_type = "image/jpeg"), (status = 404, body = ErrorBody), (status = 410, body = ErrorBody)))]
async fn picture_preview(
    app: AppState,
    visit: Visit,
    Path(id): Path<String>,
    request: HeaderMap,
) -> Reply<Response> {
    let picture = pages::public_picture(&app, pages::parse_id(&id)?).await?;
    let words = cards::picture_words(&visit.site(&app).await?, &picture);
    Ok(respond(&request, app.images.picture_card(&picture, words).await?))
}

/// Returns the wall's 1200×630 link card.
#[utoipa::path(get, path = "/preview.jpg", responses((status = 200, content_type = "image/jpeg")))]
async fn wall_preview(app: AppState, visit: Visit, request: HeaderMap) -> Reply<Response> {
    let (site, wall) = (visit.site(&app).await?, app.feed.wall(0).await?);
    Ok(respond(&request, app.images.wall_card(wall, cards::wall_words(&site, wall)).await?))
}

/// Returns the 1200×630 link card for any picture that is not on the wall yet.
#[utoipa::path(get, path = "/pending.jpg", responses((status = 200, content_type = "image/jpeg")))]
async fn pending_preview(app: AppState, visit: Visit, request: HeaderMap) -> Reply<Response> {
    let words = cards::pending_words(&visit.site(&app).await?);
    Ok(respond(&request, app.images.pending_card(words).await?))
}

fn respond(request: &HeaderMap, card: EncodedImage) -> Response {
    headers::image(request, card, "image/jpeg", headers::SHORT_CACHE)
}
