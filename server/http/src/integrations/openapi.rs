//! Serves `/api/openapi.json`: the handlers' annotations, plus the parts common to all routes.

use std::sync::OnceLock;

use axum::{
    Json,
    http::{StatusCode, header},
    response::IntoResponse,
};
use utoipa::openapi::{
    Content, InfoBuilder, OpenApi, Ref, RefOr, ResponseBuilder,
    security::{HttpAuthScheme, HttpBuilder, SecurityRequirement, SecurityScheme},
};
use utoipa_axum::routes;

use crate::{Routes, headers};

const SCHEME: &str = "bearer";

/// The OpenAPI document. It is set late, because it is generated from the router that serves it.
static DOCUMENT: OnceLock<OpenApi> = OnceLock::new();

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(openapi))
}

/// Returns this OpenAPI document.
#[utoipa::path(get, path = "/api/openapi.json", responses((status = 200, body = Object)))]
async fn openapi() -> impl IntoResponse {
    ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, headers::ANY_ORIGIN)], Json(DOCUMENT.get()))
}

pub(crate) fn publish(mut api: OpenApi) {
    api.info = InfoBuilder::new()
        .title("tilewall")
        .version(env!("CARGO_PKG_VERSION"))
        .description(Some("A public wall of pictures. Positions and sizes are in tiles of 64×64 pixels, and times are Unix seconds."))
        .build();
    let bearer = HttpBuilder::new()
        .scheme(HttpAuthScheme::Bearer)
        .description(Some("An API token from `tilewall token add`, or a picture's receipt."));
    api.components
        .get_or_insert_default()
        .add_security_scheme(SCHEME, SecurityScheme::Http(bearer.build()));
    // The empty requirement makes authentication optional, since some routes need none.
    api.security =
        Some(vec![SecurityRequirement::default(), SecurityRequirement::new(SCHEME, [""; 0])]);
    let error = ResponseBuilder::new()
        .description("An error. Its message names the cause.")
        .content("application/json", Content::new(Some(Ref::from_schema_name("ErrorBody"))))
        .build();
    for path in api.paths.paths.values_mut() {
        let operations =
            [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            let responses = &mut operation.responses.responses;
            for (status, response) in responses.iter_mut() {
                if let RefOr::T(response) = response
                    && response.description.is_empty()
                {
                    response.description = describe_status(status).into();
                }
            }
            responses.entry("default".into()).or_insert_with(|| error.clone().into());
        }
    }
    DOCUMENT.get_or_init(|| api);
}

/// Returns the description, which OpenAPI requires, of a response whose handler gives none.
fn describe_status(status: &str) -> &'static str {
    let reason = status.parse().ok().and_then(|code: StatusCode| code.canonical_reason());
    reason.unwrap_or("The request was refused. The message names the cause.")
}
