//! Live updates. Each listener stores only the last version it was sent, so a slow listener builds
//! up no backlog.

use std::time::Duration;

use axum::{
    Json,
    extract::Query,
    http::{HeaderMap, HeaderValue, header},
    response::{
        IntoResponse, Sse,
        sse::{Event, KeepAlive},
    },
};
use futures::{StreamExt, stream};
use serde::Deserialize;
use tilewall_shared::{
    api::{ErrorBody, Update},
    refusal::Refusal,
};
use utoipa_axum::routes;

use super::{AppState, Reply, Routes, access::Visit, headers};

/// The minimum time between two events to one listener. Changes in between are merged into one.
const MIN_EVENT_INTERVAL: Duration = Duration::from_millis(400);
const POLL_CACHE: HeaderValue = HeaderValue::from_static("public, max-age=1");

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(events)).routes(routes!(changes))
}

#[derive(Deserialize)]
struct SinceQuery {
    since: Option<u64>,
}

/// Streams server-sent events, each an `Update`. The first is sent immediately, with the changes
/// after version `since`, or by default those of the last minute or two.
#[utoipa::path(get, path = "/api/events", params(("since" = Option<u64>, Query)),
    responses((status = 200, content_type = "text/event-stream"), (status = 503, body = ErrorBody)))]
async fn events(
    app: AppState,
    visit: Visit,
    Query(query): Query<SinceQuery>,
    request: HeaderMap,
) -> Reply<impl IntoResponse> {
    let slot = app.budget.listeners.allocate(1).map_err(|_full| Refusal::TooManyListeners)?;
    let since =
        headers::text(&request, "last-event-id").and_then(|id| id.parse().ok()).or(query.since);
    app.feed.wall(since.unwrap_or(0)).await?;
    let updates = stream::unfold(
        (app.feed.subscribe(), since, slot, true),
        |(mut log, since, slot, first)| async move {
            if !first {
                tokio::time::sleep(MIN_EVENT_INTERVAL).await;
                log.changed().await.ok()?;
            }
            let update = log.borrow_and_update().since(since);
            let event = Event::default().id(update.wall.version.to_string()).json_data(&update);
            Some((event, (log, Some(update.wall.version), slot, false)))
        },
    );
    let (mut settings, shutdown) =
        (app.wall.live_settings.subscribe(), app.wall.jobs().shutdown().clone());
    let locked_out = async move { _ = settings.wait_for(|now| !visit.is_valid(now)).await };
    let events = Sse::new(updates.take_until(shutdown.run_until_cancelled_owned(locked_out)))
        .keep_alive(KeepAlive::new());
    // Without this, nginx holds events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], events))
}

/// Returns the `Update` that `/api/events` would send first, for clients that poll.
#[utoipa::path(get, path = "/api/changes", params(("since" = Option<u64>, Query)), responses((status = 200, body = Update)))]
async fn changes(app: AppState, Query(query): Query<SinceQuery>) -> Reply<impl IntoResponse> {
    app.feed.wall(query.since.unwrap_or(0)).await?;
    // A response without `since` must not be cached: a new page builds its chunk URLs from it.
    let caching = if query.since.is_some() { POLL_CACHE } else { headers::PRIVATE };
    Ok(([(header::CACHE_CONTROL, caching)], Json(app.feed.subscribe().borrow().since(query.since))))
}
