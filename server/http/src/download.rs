//! The body of a long download.

use std::io;

use axum::body::{Body, Bytes};
use futures::{Stream, TryStreamExt};

/// Streams the parts. The status has been sent by then, so an error is logged and breaks the
/// connection.
pub(crate) fn body<T: Into<Bytes> + 'static>(
    parts: impl Stream<Item = anyhow::Result<T>> + Send + 'static,
) -> Body {
    Body::from_stream(parts.map_err(|error| {
        tracing::warn!(error = format!("{error:#}"), "a download was broken off");
        io::Error::other(error)
    }))
}
