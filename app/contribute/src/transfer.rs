//! Uploads a form with `XMLHttpRequest`, because `fetch` cannot report upload progress.

use gloo::{events::EventListener, timers::callback::Timeout};
use js_sys::Promise;
use leptos::prelude::{RwSignal, Set};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, Blob, FormData, ProgressEvent, XmlHttpRequest, XmlHttpRequestResponseType,
};

use crate::{api::ApiError, text::language};

/// A request is aborted after this long without progress, so that a dead connection cannot hang the
/// page. The limit is longer than a busy server needs for a large file.
const STALL_TIMEOUT_MS: u32 = 120_000;

/// Reports a request's progress to the page, and lets the page abort the request.
pub struct TransferControl {
    /// The fraction of the body that has been sent, from 0 to 1.
    pub progress: RwSignal<f64>,
    pub abort_signal: AbortSignal,
}

pub struct TransferError {
    pub error: ApiError,
    /// The response's `Retry-After` header.
    pub retry_after_s: Option<u32>,
}

impl From<ApiError> for TransferError {
    fn from(error: ApiError) -> Self {
        Self { error, retry_after_s: None }
    }
}

/// Adds the file to the form under a fixed name, so that its real name never leaves the device.
pub fn attach(form: &FormData, file: &Blob) {
    _ = form.append_with_blob_and_filename("file", file, "picture");
}

/// Posts the form, and returns the response body if the status is 2xx.
pub async fn post(
    url: &str,
    form: &FormData,
    idempotency_key: Option<&str>,
    control: &TransferControl,
) -> Result<Blob, TransferError> {
    let request = send_request(url, form, idempotency_key, control).await;
    let request = request.map_err(|_browser_error| ApiError::unreachable())?;
    let body = request.response().ok().and_then(|body| body.dyn_into::<Blob>().ok());
    let body = body.ok_or_else(ApiError::unreachable)?;
    match request.status().unwrap_or(0) {
        200..300 => Ok(body),
        status => {
            let header = request.get_response_header("Retry-After").ok().flatten();
            let retry_after_s = header.and_then(|seconds| seconds.parse().ok());
            Err(TransferError {
                error: ApiError::from_response(status, &text(&body).await),
                retry_after_s,
            })
        }
    }
}

pub async fn text(body: &Blob) -> String {
    JsFuture::from(body.text()).await.ok().and_then(|text| text.as_string()).unwrap_or_default()
}

async fn send_request(
    url: &str,
    form: &FormData,
    idempotency_key: Option<&str>,
    control: &TransferControl,
) -> Result<XmlHttpRequest, JsValue> {
    if control.abort_signal.aborted() {
        return Err(JsValue::NULL);
    }
    let (request, progress) = (XmlHttpRequest::new()?, control.progress);
    request.open("POST", url)?;
    request.set_response_type(XmlHttpRequestResponseType::Blob);
    request.set_request_header("Accept-Language", &language())?;
    if let Some(key) = idempotency_key {
        request.set_request_header("Idempotency-Key", key)?;
    }
    let (watched, mut watchdog) = (request.clone(), [abort_when_stalled(&request)]);
    let _listener = EventListener::new(&request.upload()?.into(), "progress", move |event| {
        let event: &ProgressEvent = event.unchecked_ref();
        watchdog[0] = abort_when_stalled(&watched);
        progress.set(event.loaded() / event.total().max(1.0));
    });
    let stopped = request.clone();
    let _abort_listener =
        EventListener::new(&control.abort_signal, "abort", move |_| _ = stopped.abort());
    let ended = Promise::new(&mut |resolve, _| request.set_onloadend(Some(&resolve)));
    request.send_with_opt_form_data(Some(form))?;
    JsFuture::from(ended).await?;
    Ok(request)
}

fn abort_when_stalled(request: &XmlHttpRequest) -> Timeout {
    let request = request.clone();
    Timeout::new(STALL_TIMEOUT_MS, move || _ = request.abort())
}
