//! Limits on request bodies. A body must arrive at a minimum rate, and counts against its client's
//! memory quota until the handler returns.

use std::{
    error::Error,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use axum::{
    body::{Body, BodyDataStream, HttpBody},
    extract::{Request, multipart::MultipartError},
    http::header,
    middleware::Next,
    response::Response,
};
use bytes::Bytes;
use futures::{StreamExt, stream};
use tilewall_base::{fair::Allocation, jobs::task};
use tilewall_moderation::intake::decoding::SpooledFile;
use tilewall_shared::refusal::Refusal;
use tokio::{
    sync::Mutex,
    time::{Instant, timeout},
};

use super::{AppState, Reply};

/// The most bytes that the multipart parser may buffer. File contents move on to the upload spool.
pub(crate) const FORM_BUFFER_BYTES: usize = 512 << 10;
/// The minimum average rate of a body. A body may fall behind this rate by one stall timeout. It is
/// this low because hundreds of phones may share a venue's uplink of a few megabits a second.
const MIN_BYTES_PER_SECOND: u32 = 200;
/// The memory overhead charged for each body frame, since a frame may carry only a single byte.
const FRAME_OVERHEAD_BYTES: usize = 64;
/// How long to keep reading and discarding the body of a refused request.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

/// The memory charged for a body, and the reason if the body was aborted. This outlives the body
/// stream, because the data parsed from the body stays in memory until the handler returns.
///
/// It is also a request extension, through which a handler says what has left memory.
pub(crate) struct BodyAccount {
    share: Mutex<Allocation>,
    /// The charge for the file descriptor that the spool may need.
    file_bytes: u64,
    /// The bytes that have been received, and have not moved to the spool.
    parsing: AtomicUsize,
    /// The bytes that the spool keeps in memory.
    spooled: AtomicUsize,
    refusal: OnceLock<Refusal>,
}

impl BodyAccount {
    /// Records that `bytes` have moved from the parser to `file`, which may be on disk.
    pub(crate) fn move_to_spool(&self, bytes: usize, file: &SpooledFile) {
        self.parsing.fetch_sub(bytes, Relaxed);
        self.spooled.store(file.in_memory().len(), Relaxed);
    }

    /// Stops charging for the parser's buffer, since an upload may then wait long for a decoder.
    pub(crate) async fn release_parser(&self) -> Result<(), Refusal> {
        self.charge(self.parsing.load(Relaxed)).await
    }

    /// Adds to the parser's bytes, and returns their new count.
    fn add(&self, bytes: usize) -> usize {
        self.parsing.fetch_add(bytes, Relaxed) + bytes
    }

    async fn charge(&self, buffer_bytes: usize) -> Result<(), Refusal> {
        let bytes = self.file_bytes + (buffer_bytes + self.spooled.load(Relaxed)) as u64;
        self.share.lock().await.resize(bytes).map_err(|_full| Refusal::BusyReceiving)
    }
}

struct LimitedBody {
    /// The rest of the body, or `None` once it has ended or failed.
    parts: Option<BodyDataStream>,
    stall_timeout: Duration,
    /// How long to wait for the next frame. Only time spent waiting for the client uses this up.
    time_left: Duration,
    is_form: bool,
    /// The size of the parser's buffer, which never shrinks.
    buffer_bytes: usize,
    account: Arc<BodyAccount>,
}

pub(crate) async fn enforce_limits(
    app: AppState,
    mut request: Request,
    next: Next,
) -> Reply<Response> {
    if request.body().is_end_stream() {
        return Ok(next.run(request).await);
    }
    // Reserve one file descriptor, since the upload spool may open a file for this body.
    let share = app
        .budget
        .memory
        .allocate(app.budget.file_bytes)
        .map_err(|_full| Refusal::BusyReceiving)?;
    let account = Arc::new(BodyAccount {
        share: share.into(),
        file_bytes: app.budget.file_bytes,
        parsing: 0.into(),
        spooled: 0.into(),
        refusal: OnceLock::new(),
    });
    let content_type = request.headers().get(header::CONTENT_TYPE);
    let is_form = content_type
        .is_some_and(|content_type| content_type.as_bytes().starts_with(b"multipart/form-data"));

    request.extensions_mut().insert(account.clone());
    let request = request.map(|body| {
        let incoming = LimitedBody {
            parts: Some(body.into_data_stream()),
            stall_timeout: app.settings.stall_timeout(),
            time_left: app.settings.stall_timeout(),
            is_form,

            buffer_bytes: 0,
            account: account.clone(),
        };
        let parts = stream::unfold(incoming, async |mut it| Some((it.next().await?, it)));
        Body::from_stream(parts.fuse())
    });
    let response = next.run(request).await;
    // If the body was aborted, report why. The handler's extractor only gives a generic read error.
    account.refusal.get().map_or(Ok(response), |refusal| Err(refusal.clone().into()))
}

impl LimitedBody {
    async fn next(&mut self) -> Option<Result<Bytes, Refusal>> {
        let part = self.read().await.transpose();
        if !matches!(part, Some(Ok(_))) {
            self.parts = None;
        }
        Some(part?.inspect_err(|refusal| _ = self.account.refusal.set(refusal.clone())))
    }

    async fn read(&mut self) -> Result<Option<Bytes>, Refusal> {
        let (Some(parts), started) = (&mut self.parts, Instant::now()) else { return Ok(None) };
        let next = timeout(self.time_left, parts.next()).await;
        let next = next.map_err(|_elapsed| Refusal::UploadTooSlow {
            seconds: self.stall_timeout.as_secs(),
            bytes_a_second: MIN_BYTES_PER_SECOND,
        })?;

        let part = match next {
            Some(Ok(part)) => part,
            None => return Ok(None),
            // The server evicted this connection, so do not blame the client for the broken body.
            Some(Err(_)) if self.account.share.lock().await.is_evicted() => {
                return Err(Refusal::BusyReceiving);
            }
            Some(Err(_)) => return Err(Refusal::UploadBrokeOff),
        };
        // Each byte received earns more time, up to one stall timeout. Without that cap, a client
        // could start fast and then trickle, holding its memory for hours.
        let earned = Duration::from_secs(1) * part.len() as u32 / MIN_BYTES_PER_SECOND;
        self.time_left =
            self.stall_timeout.min(self.time_left.saturating_sub(started.elapsed()) + earned);

        let needed = if self.is_form {
            // The parser copies the frames into one buffer, which grows by doubling.
            FORM_BUFFER_BYTES.min(2 * self.account.add(part.len()))
        } else {
            self.account.add(part.len() + FRAME_OVERHEAD_BYTES)
        };
        self.buffer_bytes = self.buffer_bytes.max(needed);
        self.account.charge(self.buffer_bytes).await?;
        Ok(Some(part))
    }
}

/// Drains the unread rest of the body. Many clients send the whole request before reading anything,
/// and would see a connection reset instead of the error response if the server closed early.
impl Drop for LimitedBody {
    fn drop(&mut self) {
        if let Some(mut parts) = self.parts.take() {
            let drain = async move { while let Some(Ok(_)) = parts.next().await {} };
            task::spawn_detached(timeout(DRAIN_TIMEOUT, drain));
        }
    }
}

/// Converts a multipart error to a refusal, keeping the original one if a body limit caused it.
pub(crate) fn multipart_refusal(error: MultipartError) -> Refusal {
    let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
    let from_limits = causes.find_map(|cause| cause.downcast_ref::<Refusal>()).cloned();
    from_limits.unwrap_or_else(|| Refusal::UnreadableForm { cause: error.body_text() })
}
