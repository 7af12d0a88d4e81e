//! A TCP connection that charges its buffers to the client's memory quota, and times out if the
//! client stops reading responses.

use std::{
    io::{self, IoSlice},
    pin::Pin,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    task::{Context, Poll},
    time::{Duration, Instant},
};

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use futures::TryStreamExt;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use tilewall_base::fair::{Allocation, Client, QuotaFull};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, ReadBuf},
    net::TcpStream,
    time::{Sleep, sleep},
};

use super::budget::ConnectionBudget;

/// The size limit of a connection's buffers, and so also of a request's headers.
pub(crate) const BUFFER_BYTES: usize = 128 << 10;
/// The most bytes that one read returns. hyper doubles its read buffer whenever a read fills it, so
/// without this limit every upload would soon hold the largest buffer.
const READ_BYTES: usize = 16 << 10;
/// Requests up to this size fit the initial read buffer, and are charged no extra memory.
const SMALL_REQUEST_BYTES: usize = 8 << 10;
/// How often an active connection marks its share as recently used, which makes it later to be
/// evicted. Doing so on every request would be too costly.
const RENEW_INTERVAL: Duration = Duration::from_secs(1);

/// Tracks the memory that one connection uses.
#[derive(Clone)]
pub(crate) struct MemoryAccount(Arc<Mutex<Usage>>);

struct Usage {
    share: Allocation,
    renewed: Instant,
    file_bytes: u64,
    /// The bytes read since the last write that hyper may still hold, capped at `BUFFER_BYTES`.
    received: usize,
    /// An upper bound on the size of hyper's read buffer, which never shrinks.
    buffer: usize,
    /// The response bytes queued since the last flush. They are charged only while `is_backlogged`.
    unsent: u64,
    is_backlogged: bool,
}

impl MemoryAccount {
    pub(crate) fn open(budget: &ConnectionBudget) -> Result<Self, QuotaFull> {
        Ok(Self(Arc::new(Mutex::new(Usage {
            share: budget.memory.allocate(budget.file_bytes)?,
            renewed: Instant::now(),
            file_bytes: budget.file_bytes,
            received: 0,
            buffer: 0,
            unsent: 0,
            is_backlogged: false,
        }))))
    }

    /// Resizes the connection's share of the quota to its current usage, and assigns it to the
    /// client of the current request.
    pub(crate) fn update_share(&self) -> Result<(), QuotaFull> {
        self.usage().update_share()
    }

    /// Wraps a request body so that its bytes stop counting as buffered once hyper has passed them on.
    pub(crate) fn track_request(&self, body: Incoming) -> Body {
        if body.is_end_stream() {
            return Body::empty();
        }
        let account = self.clone();
        Body::new(body.map_frame(move |frame| {
            let mut usage = account.usage();
            usage.received = usage.received.saturating_sub(frame.data_ref().map_or(0, Bytes::len));
            frame
        }))
    }

    /// Wraps a response body so that its bytes are counted as unsent when hyper receives them.
    pub(crate) fn track_response(&self, body: Body) -> Body {
        if let Some(bytes) = body.size_hint().exact() {
            self.usage().unsent += bytes;
            return body;
        }
        let account = self.clone();
        let parts = body.into_data_stream();
        Body::from_stream(parts.inspect_ok(move |part| account.usage().unsent += part.len() as u64))
    }

    fn usage(&self) -> MutexGuard<'_, Usage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Usage {
    fn update_share(&mut self) -> Result<(), QuotaFull> {
        let bytes =
            self.file_bytes + self.buffer as u64 + if self.is_backlogged { self.unsent } else { 0 };
        let is_unchanged = (bytes, Client::current()) == (self.share.units(), self.share.client());
        if is_unchanged && self.renewed.elapsed() < RENEW_INTERVAL {
            return Ok(());
        }
        self.renewed = Instant::now();
        self.share.resize(bytes)
    }
}

pub struct Connection {
    stream: TcpStream,
    account: MemoryAccount,
    stall_timeout: Duration,
    /// The stall timeout, which runs only while a write is blocked.
    stall_timer: Option<Pin<Box<Sleep>>>,
}

impl Connection {
    pub(crate) fn new(stream: TcpStream, account: MemoryAccount, stall_timeout: Duration) -> Self {
        _ = stream.set_nodelay(true);
        // Limit the kernel's unsent data. Otherwise it buffers megabytes for a client that does not
        // read, and a client that reads slowly looks stalled.
        #[cfg(target_os = "linux")]
        let _ = socket2::SockRef::from(&stream).set_tcp_notsent_lowat(BUFFER_BYTES as u32);
        Self { stream, account, stall_timeout, stall_timer: None }
    }
}

impl AsyncRead for Connection {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let mut limited = (&mut self.stream).take(READ_BYTES as u64);
        std::task::ready!(Pin::new(&mut limited).poll_read(context, buffer))?;
        let length = READ_BYTES - limited.limit() as usize;
        let mut usage = self.account.usage();
        usage.received = BUFFER_BYTES.min(usage.received + length);
        if usage.received > SMALL_REQUEST_BYTES {
            // hyper's buffer grows by doubling, so it may be twice the size of its contents.
            usage.buffer = usage.buffer.max(2 * usage.received);
        }
        // This also marks a slow upload's connection as used, so that idle ones are evicted first.
        usage.update_share().map_err(io::Error::other)?;
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Connection {
    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        parts: &[IoSlice],
    ) -> Poll<io::Result<usize>> {
        let Self { stream, account, stall_timeout, stall_timer } = &mut *self;
        if let Poll::Ready(written) = Pin::new(stream).poll_write_vectored(context, parts) {
            (*stall_timer, account.usage().received) = (None, 0);
            return Poll::Ready(written);
        }
        if stall_timer.is_none() {
            let mut usage = account.usage();
            usage.is_backlogged = true;
            usage.update_share().map_err(io::Error::other)?;
        }
        let stall_timer = stall_timer.get_or_insert_with(|| Box::pin(sleep(*stall_timeout)));
        stall_timer.as_mut().poll(context).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(context, &[IoSlice::new(bytes)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    /// Releases the charge for unsent responses, since hyper flushes once it has written
    /// everything. The socket itself has nothing to flush.
    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        let mut usage = self.account.usage();
        if usage.unsent == 0 && !usage.is_backlogged {
            return Poll::Ready(Ok(()));
        }
        (usage.unsent, usage.is_backlogged) = (0, false);
        Poll::Ready(usage.update_share().map_err(io::Error::other))
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(context)
    }
}
