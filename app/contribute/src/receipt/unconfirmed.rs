//! Tracks the idempotency keys of uploads that got no response. Such an upload may have arrived, so
//! its key is kept until the outcome is known, even if its picture leaves the draft.

use js_sys::Date;
use serde::{Deserialize, Serialize};
use tilewall_app_logic::contribute::receipt::Receipt;
use tilewall_shared::api::Uploaded;
use web_sys::AbortSignal;

use super::saved;
use crate::{
    api::{self, ApiError},
    persist,
};

const STORAGE_KEY: &str = "unanswered";
/// An upload that the server does not know after this long is assumed never to arrive.
const MAX_IN_FLIGHT_MS: f64 = 3600.0 * 1000.0;

#[derive(Serialize, Deserialize)]
struct UnconfirmedUpload {
    key: String,
    sent_at: f64,
}

pub fn keys() -> Vec<String> {
    let all: Vec<UnconfirmedUpload> = persist::get_json(STORAGE_KEY).unwrap_or_default();
    all.into_iter().map(|upload| upload.key).collect()
}

/// Forgets the key, if its upload began before the given time.
fn remove(key: &str, sent_before: f64) {
    persist::update_list(STORAGE_KEY, |all: &mut Vec<UnconfirmedUpload>| {
        all.retain(|it| it.key != key || it.sent_at >= sent_before)
    });
}

pub fn record(key: &str) {
    remove(key, f64::INFINITY);
    let upload = UnconfirmedUpload { key: key.into(), sent_at: Date::now() };
    persist::update_list(STORAGE_KEY, |all| all.push(upload));
}

pub fn confirm(key: &str, receipt: &Receipt) {
    saved::remember(receipt);
    saved::set_awaited(receipt.id, true);
    remove(key, f64::INFINITY);
}

/// Finds the upload with this idempotency key, if there is one, without sending the picture again.
pub async fn look_up(
    key: &str,
    abort_signal: Option<&AbortSignal>,
) -> Result<Option<Receipt>, ApiError> {
    let request = api::get("/api/receipts").header("Idempotency-Key", key);
    match abort_signal.into_iter().fold(request, api::ApiRequest::abort_on).json::<Uploaded>().await
    {
        Err(error) if error.body.code == "not_found" => {
            remove(key, Date::now() - MAX_IN_FLIGHT_MS);
            Ok(None)
        }
        response => response.map(|found| Some(found.into())),
    }
}
