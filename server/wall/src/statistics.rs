//! Aggregate figures: daily totals for the dashboard, and the usual wait for contributors.

use anyhow::Result;
use tilewall_base::{
    clock,
    db::{self, BATCH, Db, Tx, Writer, sql},
};
use tilewall_shared::api::{PictureId, moderation::DailyStatistics};

const DAY_SECONDS: i64 = 24 * 3600;
/// The number of days that the dashboard can show.
const DAYS: i64 = 90;
/// The usual wait is that of the uploads among this many of the newest pictures.
const WAIT_SAMPLE: usize = 100;
/// Older reviews say little about how soon the moderators will next come.
const WAIT_SAMPLE_SECONDS: i64 = 14 * DAY_SECONDS;

db::rows! {
    /// One day's totals, or amounts to add to them.
    #[derive(Clone, Copy, Default)]
    pub struct DailyTotals {
        pub visits: u64,
        pub contributions: u64,
        pub reviews: u64,
        pub waited_seconds: u64,
    }
}

/// Adds to today's totals. A transaction must hold the counters' lock before it calls this.
pub async fn add<'a>(on: impl Into<Writer<'a>>, more: DailyTotals) -> Result<()> {
    let query = sql("INSERT INTO daily_statistics VALUES (NOW_MS / 86400000, ?, ?, ?, ?)
        ON CONFLICT (day) DO UPDATE SET
            visits = daily_statistics.visits + excluded.visits,
            contributions = daily_statistics.contributions + excluded.contributions,
            reviews = daily_statistics.reviews + excluded.reviews,
            waited_seconds = daily_statistics.waited_seconds + excluded.waited_seconds");
    let query = query.bind(more.visits).bind(more.contributions).bind(more.reviews);
    query.bind(more.waited_seconds).run(on).await.map(drop)
}

/// Records how long the pictures had waited when they were reviewed, at the Unix time `now`.
pub(crate) async fn add_reviews(tx: &mut Tx, pictures: &[PictureId], now: i64) -> Result<()> {
    for pictures in pictures.chunks(BATCH) {
        let query = sql("SELECT created_at FROM pictures WHERE id IN");
        let sent: Vec<i64> = query.list(pictures.iter().copied()).all(&mut *tx).await?;
        let waited_seconds = sent.iter().map(|sent| (now - sent).max(0) as u64).sum();
        let reviews = sent.len() as u64;
        add(&mut *tx, DailyTotals { reviews, waited_seconds, ..DailyTotals::default() }).await?;
    }
    Ok(())
}

/// Returns the last [`DAYS`] days, ending with today.
pub async fn recent_days(db: &Db) -> Result<Vec<DailyStatistics>> {
    let today = clock::now(db).await? / DAY_SECONDS;
    let first = today + 1 - DAYS;
    let query = sql("SELECT day, visits, contributions, reviews, waited_seconds
        FROM daily_statistics WHERE day BETWEEN ? AND ?");
    let mut days = [DailyTotals::default(); DAYS as usize];
    for (day, totals) in query.bind(first).bind(today).all::<(i64, DailyTotals)>(db).await? {
        days[(day - first) as usize] = totals;
    }
    let describe = |(day, totals): (i64, DailyTotals)| DailyStatistics {
        day: day * DAY_SECONDS,
        visits: totals.visits,
        contributions: totals.contributions,
        reviews: totals.reviews,
        mean_wait: totals.waited_seconds.checked_div(totals.reviews),
    };
    Ok((first..).zip(days).map(describe).collect())
}

/// Returns the median number of seconds in which recent uploads from the public reached the wall.
pub async fn usual_wait(db: &Db) -> Result<Option<u64>> {
    let query = sql("SELECT wait FROM (SELECT placed_at - created_at AS wait, public FROM pictures
            WHERE status = 'placed' AND placed_at > NOW_MS / 1000 - ?
            ORDER BY placed_at DESC, id DESC LIMIT ?) AS newest
        WHERE public = 1 ORDER BY wait");
    let waits: Vec<i64> = query.bind(WAIT_SAMPLE_SECONDS).bind(WAIT_SAMPLE).all(db).await?;
    Ok(waits.get(waits.len() / 2).map(|&wait| wait.max(0) as u64))
}
