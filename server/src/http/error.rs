//! The one error type of the API. A refusal is told to the client; any other cause goes to the log.

use axum::{
    Json,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use tilewall_shared::api::ErrorBody;

use crate::{refusal::Refusal, store};

pub struct ApiError(pub Refusal);

impl<E: Into<anyhow::Error>> From<E> for ApiError {
    fn from(error: E) -> Self {
        let error: anyhow::Error = error.into();
        if let Some(refusal) = error.chain().find_map(|cause| cause.downcast_ref::<Refusal>()) {
            return Self(refusal.clone());
        }
        tracing::error!(error = format!("{error:#}"), "a request failed");
        let unavailable = |code, what| {
            Refusal::new(
                503,
                code,
                format!("The server cannot use its {what} just now. Please try again."),
            )
            .retry_after(5)
        };
        let database = error.chain().find_map(|cause| cause.downcast_ref::<sqlx::Error>());
        Self(match database {
            Some(error) if is_disk_full(error) => {
                Refusal::new(503, "disk_full", "The server's disk is full, so nothing was changed.")
                    .retry_after(600)
            }
            Some(_) => unavailable("database_unavailable", "database"),
            None if error.chain().any(|cause| cause.is::<store::Failure>()) => {
                unavailable("store_unavailable", "store of pictures")
            }
            None => Refusal::new(
                500,
                "internal",
                "Something went wrong on the server. Its log has the cause.",
            ),
        })
    }
}

/// SQLite's `SQLITE_FULL`, and PostgreSQL's `disk_full`.
fn is_disk_full(error: &sqlx::Error) -> bool {
    error
        .as_database_error()
        .and_then(|error| error.code())
        .is_some_and(|code| code == "13" || code == "53100")
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let Refusal { status, code, message, retry_after } = self.0;
        let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let mut response = (status, Json(ErrorBody { code: code.into(), message })).into_response();
        response.headers_mut().insert(header::CACHE_CONTROL, super::headers::PRIVATE);
        if let Some(seconds) = retry_after {
            response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
        }
        if status == StatusCode::UNAUTHORIZED {
            response
                .headers_mut()
                .insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
