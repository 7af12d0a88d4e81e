//! Takes likes out of the totals for today and for this week as they grow old.

use std::{collections::BTreeMap, time::Duration};

use anyhow::Result;
use tilewall_base::{
    db::{Db, sql},
    jobs::{Job, Outcome},
};
use tilewall_shared::api::{Period, PictureId};

use crate::{OpenWall, pictures::states};

const DAY_SECONDS: u32 = 24 * 3600;
/// The most likes in one transaction. It is small so that a takedown never waits long.
const BATCH_LIKES: usize = 200;

pub struct LikeAgeing;

impl Job<OpenWall> for LikeAgeing {
    const NAME: &str = "likes";
    const INTERVAL: Duration = Duration::from_secs(60);

    async fn run(&self, wall: &OpenWall) -> Result<Outcome> {
        let today = expire(wall.db(), Period::Today, DAY_SECONDS).await?;
        let week = expire(wall.db(), Period::Week, 7 * DAY_SECONDS).await?;
        Ok(Outcome::more_if(today || week))
    }
}

/// Moves a batch of the likes that are older than `seconds` out of `period`. Returns whether more may
/// remain.
async fn expire(db: &Db, period: Period, seconds: u32) -> Result<bool> {
    const IS_DUE: &str = "period = ? AND liked_at <= CERTAIN_MS / 1000 - ?";
    let query = sql("SELECT picture, browser FROM likes WHERE period < 2 AND").push(IS_DUE);
    let query = query.bind(period as u8).bind(seconds).push("ORDER BY liked_at LIMIT ?");
    let due: Vec<(PictureId, i64)> = query.bind(BATCH_LIKES).all(db).await?;
    if due.is_empty() {
        return Ok(false);
    }
    let mut by_picture: BTreeMap<PictureId, Vec<i64>> = BTreeMap::new();
    for &(picture, browser) in &due {
        by_picture.entry(picture).or_default().push(browser);
    }
    let mut tx = db.write().await?;
    states::lock(&mut tx, &Vec::from_iter(by_picture.keys().copied())).await?;
    for (picture, browsers) in by_picture {
        // Another node may have moved these likes since they were read, so they are checked again.
        let query = sql("UPDATE likes SET period = period + 1 WHERE picture = ? AND browser IN");
        let query = query.bind(picture).list(browsers).push("AND").push(IS_DUE);
        let moved = query.bind(period as u8).bind(seconds).run(&mut tx).await?;
        super::subtract(&mut tx, picture, period, moved).await?;
    }
    tx.commit().await?;
    Ok(due.len() == BATCH_LIKES)
}
