//! What other people's software reads: metrics, the API's description, and the wall as a Deep Zoom image.

use std::sync::Arc;

use axum::Router;
use utoipa::openapi::OpenApi;

use super::{App, Routes};

/// Comes before anything that counts.
pub fn install_metrics() {}

pub fn routes() -> Routes {
    Routes::new()
}

/// The outermost layer, around every route.
pub fn wrap(router: Router<Arc<App>>, _description: OpenApi) -> Router<Arc<App>> {
    router
}
