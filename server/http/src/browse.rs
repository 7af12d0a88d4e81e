//! Routes for the wall's totals and for browsing its pictures.

use axum::{Json, extract::Query, http::Uri, response::Response};
use serde::Deserialize;
use tilewall_shared::{
    api::{ErrorBody, Order, Picture, Wall},
    grid::Rect,
    limits::{MAX_COUNTED, MAX_REGION_SIDE},
    refusal::Refusal,
};
use tilewall_wall::pictures::{browse, page::Page};
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::{
    AppState, Reply, Routes,
    paging::{self, Paging},
};

const NEWEST_COUNT: usize = 48;

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(wall))
        .routes(routes!(list))
        .routes(routes!(newest))
        .routes(routes!(random))
        .routes(routes!(region))
}

/// Returns the wall's current extent and its totals of placed pictures and tiles.
#[utoipa::path(get, path = "/api/wall", responses((status = 200, body = Wall)))]
async fn wall(app: AppState) -> Reply<Json<Wall>> {
    Ok(Json(app.feed.newest().await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct ListQuery {
    #[serde(default)]
    #[param(inline)]
    order: Order,
}

/// Lists the placed pictures. A `Link` header points to the next page, if there is one.
/// `X-Total-Count` has the total, which with `until` stops counting at 1,000.
#[utoipa::path(get, path = "/api/pictures", params(ListQuery, Paging),
    responses((status = 200, body = Vec<Picture>), (status = 400, body = ErrorBody)))]
async fn list(
    app: AppState,
    uri: Uri,
    query: Query<ListQuery>,
    paging: Query<Paging>,
) -> Reply<Response> {
    let (db, request) = (app.wall.db(), paging.page()?);
    // The pyramid's total costs nothing on a large wall, but may be a second behind.
    let total = match app.feed.wall(0).await?.pictures as usize {
        shown if shown > MAX_COUNTED && request.until.is_none() => shown,
        _ => browse::count_placed(db, request.until).await?,
    };
    let page = browse::by_placement(db, query.order, request).await?;
    Ok(paging::respond(&uri, Page { total: Some(total), ..page }))
}

/// Lists the most recently placed pictures.
#[utoipa::path(get, path = "/api/pictures/newest", responses((status = 200, body = Vec<Picture>)))]
async fn newest(app: AppState) -> Reply<Json<Vec<Picture>>> {
    Ok(Json(browse::newest(app.wall.db(), NEWEST_COUNT).await?))
}

/// Returns a random placed picture.
#[utoipa::path(get, path = "/api/pictures/random", responses((status = 200, body = Picture), (status = 404, body = ErrorBody)))]
async fn random(app: AppState) -> Reply<Json<Picture>> {
    Ok(Json(browse::random(app.wall.db()).await?.ok_or(Refusal::EmptyWall)?))
}

/// Lists the pictures that overlap a rectangle of at most 64×64 tiles.
#[utoipa::path(get, path = "/api/region",
    params(("x" = u32, Query), ("y" = u32, Query), ("width" = u32, Query), ("height" = u32, Query)),
    responses((status = 200, body = Vec<Picture>), (status = 400, body = ErrorBody)))]
async fn region(app: AppState, Query(area): Query<Rect>) -> Reply<Json<Vec<Picture>>> {
    if area.width.max(area.height) > MAX_REGION_SIDE {
        return Err(Refusal::RegionTooLarge { side: MAX_REGION_SIDE }.into());
    }
    Ok(Json(if area.origin().is_possible() {
        browse::within(app.wall.db(), area).await?
    } else {
        Vec::new()
    }))
}
