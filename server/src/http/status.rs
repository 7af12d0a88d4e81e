//! Whether this node is ready, and how the wall's work is going.

use axum::{Json, http::header, response::IntoResponse};
use tilewall_shared::api::{ErrorBody, status::Report};
use utoipa_axum::routes;

use super::{Reply, Routes, State, auth::Caller, headers};
use crate::{nodes, refusal::Refusal};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(health)).routes(routes!(status))
}

/// Whether this node can answer, which it can while it reaches the database.
#[utoipa::path(get, path = "/healthz", responses((status = 200), (status = 503, body = ErrorBody)))]
async fn health(app: State) -> Reply<impl IntoResponse> {
    app.feed.newest().await?;
    Ok(([(header::CACHE_CONTROL, headers::PRIVATE)], "ok\n"))
}

/// Nodes, leases, queues, storage and failing jobs. For admins.
#[utoipa::path(get, path = "/api/status",
    responses((status = 200, body = Report), (status = 401, body = ErrorBody), (status = 403, body = ErrorBody)))]
async fn status(app: State, caller: Caller) -> Reply<impl IntoResponse> {
    let unknown =
        || Refusal::new(401, "unauthorised", "Sign in as an admin, or send an admin's token.");
    if !caller.staff().ok_or_else(unknown)?.admin {
        return Err(Refusal::new(403, "forbidden", "Only admins can see the status.").into());
    }
    Ok(([(header::CACHE_CONTROL, headers::PRIVATE)], Json(nodes::report(&app.core).await?)))
}
