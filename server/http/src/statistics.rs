//! Routes for aggregate figures, and the counter of visits. Nothing about a visitor is kept.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use anyhow::Result;
use axum::{
    Json,
    extract::Request,
    http::{Method, header},
    middleware::Next,
    response::Response,
};
use tilewall_base::{
    db::Db,
    jobs::{Job, Outcome},
};
use tilewall_moderation::Staff;
use tilewall_shared::api::{ErrorBody, UsualWait, moderation::DailyStatistics};
use tilewall_wall::statistics::{self, DailyTotals};
use utoipa_axum::routes;

use super::{App, AppState, Reply, Routes, headers, pages};

/// The prefixes of the pages that staff, projectors and other sites' frames open.
const UNCOUNTED_PAGES: [&str; 3] = ["/moderate", "/display", "/embed"];
/// Crawlers name themselves with one of these words.
const ROBOT_WORDS: [&str; 3] = ["bot", "crawl", "spider"];

pub(crate) fn routes() -> Routes {
    Routes::new().routes(routes!(daily_statistics)).routes(routes!(usual_wait))
}

/// Returns the totals of each of the last 90 days, oldest first.
#[utoipa::path(get, path = "/api/moderation/statistics",
    responses((status = 200, body = Vec<DailyStatistics>), (status = "4XX", body = ErrorBody)))]
async fn daily_statistics(app: AppState, _: Staff) -> Reply<Json<Vec<DailyStatistics>>> {
    app.visits.flush(app.wall.db()).await?;
    Ok(Json(statistics::recent_days(app.wall.db()).await?))
}

/// Returns how long recent uploads took to reach the wall.
#[utoipa::path(get, path = "/api/wait", responses((status = 200, body = UsualWait)))]
async fn usual_wait(app: AppState) -> Reply<Json<UsualWait>> {
    Ok(Json(UsualWait { seconds: statistics::usual_wait(app.wall.db()).await? }))
}

/// The visits that this process has not stored yet. A visit must not wait for a write.
#[derive(Default)]
pub(crate) struct VisitCounter(AtomicU64);

impl VisitCounter {
    async fn flush(&self, db: &Db) -> Result<()> {
        let visits = self.0.swap(0, Ordering::Relaxed);
        if visits == 0 {
            return Ok(());
        }
        let stored =
            statistics::add(db.writer(), DailyTotals { visits, ..DailyTotals::default() }).await;
        stored.inspect_err(|_| _ = self.0.fetch_add(visits, Ordering::Relaxed))
    }
}

/// Middleware that counts a visit when a person opens a page without coming from another of ours.
pub(crate) async fn count_visit(app: AppState, request: Request, next: Next) -> Response {
    let is_visit = is_visit(&app, &request);
    let response = next.run(request).await;
    let content_type = headers::text(response.headers(), header::CONTENT_TYPE).unwrap_or_default();
    if is_visit && response.status().is_success() && content_type.starts_with("text/html") {
        app.visits.0.fetch_add(1, Ordering::Relaxed);
    }
    response
}

fn is_visit(app: &App, request: &Request) -> bool {
    let text = |name| headers::text(request.headers(), name).unwrap_or_default();
    let agent = text(header::USER_AGENT).to_ascii_lowercase();
    let own_pages = pages::origin(app, request.headers()) + "/";
    request.method() == Method::GET
        && !UNCOUNTED_PAGES.iter().any(|page| request.uri().path().starts_with(page))
        && !text(header::REFERER).starts_with(&own_pages)
        && !ROBOT_WORDS.iter().any(|word| agent.contains(word))
        && !pages::is_unfurler(request.headers())
}

/// The job that adds this process's visits to the day's total.
pub(crate) struct VisitRecorder;

impl Job<App> for VisitRecorder {
    const NAME: &str = "visits";
    const INTERVAL: Duration = Duration::from_secs(10);

    async fn run(&self, app: &App) -> Result<Outcome> {
        app.visits.flush(app.wall.db()).await.map(|()| Outcome::Idle)
    }
}
