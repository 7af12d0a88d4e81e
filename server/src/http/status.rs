//! Whether this node is ready, and how the wall's work is going.

use utoipa_axum::routes;

use super::{Reply, Routes, State};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(health))
}

/// Whether this node can answer.
#[utoipa::path(get, path = "/healthz", responses((status = 200), (status = 503)))]
async fn health(app: State) -> Reply<&'static str> {
    app.feed.newest().await?;
    Ok("ok\n")
}
