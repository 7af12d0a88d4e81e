//! This process's copy of the change log, used to invalidate its caches and notify browsers.

use std::{
    collections::VecDeque,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use tilewall_base::{
    clock, fair,
    jobs::{Job, Outcome},
};
use tilewall_shared::{
    api::{Change, Update, Wall},
    grid::MAX_LEVEL,
};
use tokio::sync::{Mutex, watch};

use super::changes::{self, LOG_LENGTH, MAX_ANNOUNCED};
use crate::OpenWall;

/// If the last poll is older than this, a request polls the database before it responds.
pub const MAX_STALENESS: Duration = Duration::from_millis(700);
/// How many of the newest changes an update lists. Older ones are merged into one area.
const MAX_LISTED: usize = MAX_ANNOUNCED + 56;
/// How many changes the update in a page's HTML lists. A larger page delays the first images.
const MAX_LISTED_IN_PAGE: usize = 12;
/// Visitors who arrive in the same period start from the same version, and so share cached chunks.
const PERIOD_MS: i64 = 60_000;

pub struct FeedPoller;

impl Job<ChangeFeed> for FeedPoller {
    const NAME: &str = changes::FEED_JOB;
    const INTERVAL: Duration = Duration::from_millis(200);
    /// A poll is two index seeks, so one that takes this long has hung.
    const DEADLINE: Option<Duration> = Some(Duration::from_secs(10));

    async fn run(&self, feed: &ChangeFeed) -> Result<Outcome> {
        feed.poll().await.map(|()| Outcome::Idle)
    }
}

pub struct ChangeFeed {
    wall: Arc<OpenWall>,
    log: watch::Sender<RecentChanges>,
    polling: Mutex<()>,
}

pub struct RecentChanges {
    summary: Wall,
    recent: VecDeque<(Change, i64)>,
    /// When the latest successful poll began.
    polled_at: Instant,
    /// The database's clock at that poll, in Unix milliseconds.
    now_ms: i64,
}

impl ChangeFeed {
    pub async fn new(wall: Arc<OpenWall>) -> Result<Self> {
        let log = RecentChanges {
            summary: Wall { levels: 1, ..Wall::default() },
            recent: VecDeque::new(),
            polled_at: Instant::now(),
            now_ms: 0,
        };
        let feed = Self { wall, log: watch::Sender::new(log), polling: Mutex::default() };
        feed.poll().await?;
        Ok(feed)
    }

    /// Returns the wall's summary, polling first if this copy is stale or older than `version`.
    pub async fn wall(&self, version: u64) -> Result<Wall> {
        {
            let log = self.log.borrow();
            if log.polled_at.elapsed() < MAX_STALENESS && log.summary.version >= version {
                return Ok(log.summary);
            }
        }
        self.newest().await
    }

    /// Returns the wall's summary as of the last poll. This works with the database down.
    pub fn last_known(&self) -> Wall {
        self.log.borrow().summary
    }

    /// Polls the database and returns the wall's current summary.
    pub async fn newest(&self) -> Result<Wall> {
        fair::as_internal(self.poll()).await?;
        Ok(self.log.borrow().summary)
    }

    /// Returns a receiver that wakes at each new version. No backlog is kept for a slow receiver.
    pub fn subscribe(&self) -> watch::Receiver<RecentChanges> {
        self.log.subscribe()
    }

    /// Returns the update to embed in a page: the wall's summary, and a short list of changes from
    /// which the page works out each chunk's version.
    pub fn initial_update(&self) -> Update {
        let mut update = self.log.borrow().since(None);
        // Drop new-picture announcements: another change of the same commit covers their area.
        update.changes.retain(|change| change.picture.is_none());
        let older = update.changes.len().saturating_sub(MAX_LISTED_IN_PAGE);
        let combined = update.changes.drain(..older).reduce(merged);
        update.changes.splice(..0, combined);
        update
    }

    /// Reads new changes from the database. Concurrent callers share one query.
    pub async fn poll(&self) -> Result<()> {
        let arrived = Instant::now();
        let _guard = tokio::time::timeout(Duration::from_secs(3), self.polling.lock())
            .await
            .map_err(|_elapsed| sqlx::Error::PoolTimedOut)?;
        let (known, polled_at) = {
            let log = self.log.borrow();
            (log.summary.version, log.polled_at)
        };
        if polled_at > arrived {
            return Ok(());
        }
        let polled_at = Instant::now();
        let (summary, now_ms) =
            (changes::wall_summary(self.wall.db()).await?, clock::now_ms(self.wall.db()).await?);
        let new = if summary.version > known {
            changes::between(self.wall.db(), known, summary.version).await?
        } else {
            Vec::new()
        };
        let complete = known + new.len() as u64 == summary.version;
        if complete {
            new.iter().for_each(|(change, _)| {
                self.wall.generations.invalidate(change.area, 0..MAX_LEVEL + 1)
            });
        } else {
            self.wall.generations.invalidate_all();
        }
        self.log.send_if_modified(|log| {
            if !complete {
                log.recent.clear();
            }
            // The clock may have been set back.
            let ahead = log.recent.iter_mut().rev().take_while(|(_, at)| *at > now_ms);
            ahead.for_each(|(_, at)| *at = now_ms);
            log.recent.extend(new.into_iter().map(|(change, age)| (change, now_ms - age)));
            log.recent.drain(..log.recent.len().saturating_sub(LOG_LENGTH as usize));
            (log.summary, log.polled_at, log.now_ms) = (summary, polled_at, now_ms);
            summary.version != known
        });
        Ok(())
    }
}

impl RecentChanges {
    /// Returns the changes after `version`, or if it is `None`, since the previous period began.
    pub fn since(&self, version: Option<u64>) -> Update {
        let summary = self.summary;
        let since =
            version.unwrap_or_else(|| self.version_at((self.now_ms / PERIOD_MS - 1) * PERIOD_MS));
        if !(self.version_at(i64::MIN)..=summary.version).contains(&since) {
            let area = summary.extent().at_origin();
            let changes = vec![Change { version: summary.version, area, picture: None }];
            return Update { wall: summary, since: summary.version, changes };
        }
        let skipped = self.recent.partition_point(|(change, _)| change.version <= since);
        let listed = skipped.max(self.recent.len().saturating_sub(MAX_LISTED));
        let older = self.recent.range(skipped..listed).map(|(change, _)| *change).reduce(merged);
        let newer = self.recent.range(listed..).map(|(change, _)| *change);
        Update { wall: summary, since, changes: older.into_iter().chain(newer).collect() }
    }

    /// Returns the wall's version at `time_ms`, or the oldest version that this copy goes back to.
    fn version_at(&self, time_ms: i64) -> u64 {
        let next = self.recent.get(self.recent.partition_point(|(_, at)| *at < time_ms));
        next.map_or(self.summary.version, |(change, _)| change.version - 1)
    }
}

fn merged(all: Change, next: Change) -> Change {
    Change { version: next.version, area: all.area.union(next.area), picture: None }
}
