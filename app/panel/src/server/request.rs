//! Sends the panel's requests, adding a timeout and detecting an expired session.

use serde::{Serialize, de::DeserializeOwned};
use tilewall_app_common::api::{self, ApiError, ApiRequest};
use tilewall_shared::api::{
    EntryId,
    moderation::{Decided, Decision, Revert},
};
use web_sys::{Blob, FormData};

use super::session;

/// The timeout is far longer than a healthy server needs, and a third of a sheet's lease.
const TIMEOUT_MS: u32 = 15_000;
/// The upload timeout allows for the largest file on a slow connection.
const UPLOAD_TIMEOUT_MS: u32 = 1_800_000;

async fn fetch_text(request: ApiRequest, timeout_ms: u32) -> Result<String, ApiError> {
    let reply = request.timeout(timeout_ms).text().await;
    let signed_out = |error: &ApiError| error.status == 401 && error.body.code != "wrong_password";
    if reply.as_ref().is_err_and(signed_out) && session::name().is_some() {
        session::expire();
    }
    reply
}

pub async fn json<T: DeserializeOwned>(request: ApiRequest) -> Result<T, ApiError> {
    api::parse(&fetch_text(request, TIMEOUT_MS).await?)
}

pub async fn send(request: ApiRequest) -> Result<(), ApiError> {
    fetch_text(request, TIMEOUT_MS).await.map(drop)
}

/// Uploads files as a multipart form, with `metadata` as a JSON part. Returns the response's body.
pub async fn upload<'a>(
    request: ApiRequest,
    metadata: Option<&impl Serialize>,
    files: impl IntoIterator<Item = &'a Blob>,
) -> Result<String, ApiError> {
    let form = FormData::new().map_err(|_browser_error| ApiError::unreachable())?;
    if let Some(metadata) = metadata {
        _ = form.append_with_str("request", &serde_json::to_string(metadata).unwrap_or_default());
    }
    for file in files {
        _ = form.append_with_blob_and_filename("file", file, "file");
    }
    fetch_text(request.form(&form), UPLOAD_TIMEOUT_MS).await
}

/// Deletes the resource at `url`. A resource that is already missing counts as success.
pub async fn delete(url: String) -> Result<(), ApiError> {
    match send(api::delete(&url)).await {
        Err(error) if error.is_missing() => Ok(()),
        reply => reply,
    }
}

pub async fn decide(decision: &Decision) -> Result<Decided, ApiError> {
    json(api::post("/api/moderation/decisions").body(decision)).await
}

pub async fn revert(entries: Vec<EntryId>) -> Result<Decided, ApiError> {
    json(api::post("/api/moderation/reverts").body(&Revert { entries })).await
}
