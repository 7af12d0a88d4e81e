//! The query parameters and response headers of lists of pictures.

use std::fmt::Display;

use axum::{
    Json,
    http::{HeaderName, Uri, header},
    response::{AppendHeaders, IntoResponse, Response},
};
use serde::Deserialize;
use tilewall_base::db::BATCH;
use tilewall_shared::refusal::Refusal;
use tilewall_wall::pictures::page::{DEFAULT_LIMIT, Page, PageRequest};
use utoipa::IntoParams;

const TOTAL_COUNT: HeaderName = HeaderName::from_static("x-total-count");

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Paging {
    /// The page size: 30 by default, and at most 1,000.
    limit: Option<usize>,
    /// The pagination cursor, from the `Link` header of the previous page.
    after: Option<String>,
    /// Lists only the pictures that were placed at or before this Unix time.
    until: Option<i64>,
}

impl Paging {
    pub(crate) fn page<Cursor: std::str::FromStr>(&self) -> Result<PageRequest<Cursor>, Refusal> {
        let invalid = |_| Refusal::BadRequest {
            cause: "`after` is not a cursor from a `Link` header".into(),
        };
        let after = self.after.as_deref().map(str::parse).transpose().map_err(invalid)?;
        Ok(PageRequest {
            after,
            limit: self.limit.unwrap_or(DEFAULT_LIMIT).clamp(1, BATCH),
            until: self.until,
        })
    }
}

pub(crate) fn respond(uri: &Uri, Page { pictures, next, total }: Page<impl Display>) -> Response {
    let link = next.map(|after| {
        let pairs = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let query = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(pairs.filter(|(name, _)| name != "after"))
            .append_pair("after", &after.to_string())
            .finish();
        (header::LINK, format!("<{}?{query}>; rel=\"next\"", uri.path()))
    });
    let total = total.map(|total| (TOTAL_COUNT, total.to_string()));
    (AppendHeaders(link.into_iter().chain(total)), Json(pictures)).into_response()
}
