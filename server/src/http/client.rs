//! Which browser and address a request comes from, and whether it may upload.

use std::sync::Arc;

use axum::{extract::FromRequestParts, http::request::Parts};

use super::{ApiError, App, Reply, Routes, auth::Caller};
use crate::intake::Uploader;

pub fn wrap(routes: Routes, _app: &Arc<App>) -> Routes {
    routes
}

impl FromRequestParts<Arc<App>> for Uploader {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &Arc<App>) -> Reply<Self> {
        Ok(Self { public: Caller::from_request_parts(request, app).await?.staff().is_none() })
    }
}
