//! What is derived from each picture: made by a leased job, by a recipe that has a version, and
//! destroyed with the picture.
//!
//! To derive something new, add a [`Recipe`] and queue it in [`add`]. To change how something is
//! derived, raise its version: the job then clears what there is and makes it again, the review
//! queue first.

pub mod content;
mod likeness;
mod page;
mod pixels;
mod queue;
mod screening;
pub mod search;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
pub use likeness::alike;
pub use page::{Found, Page};
pub use queue::backlog;
use tilewall_shared::{api::PictureId, status::Status};

use crate::{
    blocklist,
    core::Core,
    db::{BATCH, On, Tx, sql},
    jobs::{Job, Lease},
    pictures::{
        NewPicture,
        states::Locked,
        text::{self, Text},
    },
};

/// How long new pictures gather before they are taken together.
const IDLE: Duration = Duration::from_millis(250);
/// Between two batches of refilling, so that visitors and writers get their turn.
const REFILL_REST: Duration = Duration::from_millis(25);
/// While uploads keep coming. A batch of a few costs nearly as many statements as a full one.
const GATHERING: Duration = Duration::from_millis(500);
/// The longest that a request waits for the job. It then goes on with what is known.
const WAIT_LIMIT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipe {
    /// The terms by which a picture's text is found.
    Search,
    /// Its sketch, and the blocks and pending pictures that it resembles.
    Likeness,
}

impl Recipe {
    pub const ALL: [Self; 2] = [Self::Search, Self::Likeness];

    pub fn name(self) -> &'static str {
        match self {
            Self::Search => "search",
            Self::Likeness => "likeness",
        }
    }

    fn version(self) -> u32 {
        match self {
            Self::Search => 2,
            Self::Likeness => 1,
        }
    }

    /// The version by which what is stored was made, or 0 if nothing was.
    async fn stored_version<'a>(self, on: impl Into<On<'a>>) -> Result<u32> {
        let query = sql("SELECT version FROM recipes WHERE name = ?").bind(self.name());
        Ok(query.first(on).await?.unwrap_or(0))
    }
}

pub fn jobs(core: &Arc<Core>) -> Vec<Job> {
    let job = |recipe: Recipe| {
        Job::with(recipe.name(), IDLE, (core.clone(), recipe), |(core, recipe)| async move {
            let worked = step(&core, recipe).await?;
            if worked {
                let has_new = queue::has_urgent(&core.db, recipe).await?;
                let rest = if has_new { GATHERING } else { REFILL_REST };
                // Work that a request waits for ends the rest.
                _ = tokio::time::timeout(rest, core.wake.derived.notified()).await;
            }
            Ok(worked && is_due(&core, recipe).await?)
        })
        .woken_by(&core.wake.derived)
    };
    Recipe::ALL.map(job).into_iter().chain(content::jobs(core)).collect()
}

async fn is_due(core: &Core, recipe: Recipe) -> Result<bool> {
    let stored = recipe.stored_version(&core.db).await?;
    if stored != recipe.version() {
        // A newer version is left to the newer nodes.
        return Ok(stored < recipe.version());
    }
    Ok(!queue::is_empty(&core.db, recipe).await?
        || recipe == Recipe::Likeness && blocklist::screening::is_unfinished(&core.db).await?)
}

/// Does one batch, unless another process is at it. Returns whether it did.
pub async fn step(core: &Core, recipe: Recipe) -> Result<bool> {
    if !is_due(core, recipe).await? {
        return Ok(false);
    }
    let Some(lease) = core.leases.try_take(recipe.name()).await? else { return Ok(false) };
    if recipe.stored_version(&core.db).await? < recipe.version() {
        start_over(core, recipe, lease).await?;
        return Ok(true);
    }
    let batch = queue::next(&core.db, recipe).await?;
    match recipe {
        Recipe::Search => search::make(core, batch, lease).await?,
        Recipe::Likeness => likeness::step(core, batch, lease).await?,
    }
    Ok(true)
}

async fn start_over(core: &Core, recipe: Recipe, lease: Lease) -> Result<()> {
    let mut tx = core.db.write().await?;
    lease.finish(&mut tx).await?;
    match recipe {
        Recipe::Search => search::clear(&mut tx).await?,
        Recipe::Likeness => likeness::clear(&mut tx).await?,
    }
    queue::replace_by_all(&mut tx, recipe).await?;
    let query = sql("INSERT INTO recipes VALUES (?, ?)
        ON CONFLICT (name) DO UPDATE SET version = excluded.version");
    query.bind(recipe.name()).bind(recipe.version()).run(&mut tx).await?;
    tx.commit().await
}

/// Makes each recipe start over, as after a restore. The vectors came with the backup.
pub async fn reset(core: &Core) -> Result<()> {
    let mut tx = core.db.write().await?;
    sql("DELETE FROM recipes").run(&mut tx).await?;
    content::setup::new_epoch(&mut tx).await?;
    tx.commit().await
}

/// Returns when all that is queued now for a recipe has been made, here or by another process.
pub async fn catch_up(core: &Core, recipe: Recipe) -> Result<()> {
    work_until(core, recipe, PictureId(0), PictureId(i64::MAX)).await
}

/// The same for a run of pictures and every recipe. A refill of the whole wall is left to the server.
pub async fn make_for(core: &Core, first: PictureId, last: PictureId) -> Result<()> {
    for recipe in Recipe::ALL {
        work_until(core, recipe, first, last).await?;
    }
    Ok(())
}

/// Works until no run that lies within these pictures is queued.
async fn work_until(core: &Core, recipe: Recipe, first: PictureId, last: PictureId) -> Result<()> {
    while recipe.stored_version(&core.db).await? < recipe.version()
        || queue::has_within(&core.db, recipe, first, last).await?
    {
        if !step(core, recipe).await? {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }
    Ok(())
}

/// Waits a little for the job to come to these pictures, and to any new block.
pub async fn wait_for(core: &Core, pictures: &[PictureId]) -> Result<()> {
    let Some((&first, &last)) = pictures.iter().min().zip(pictures.iter().max()) else {
        return Ok(());
    };
    let db = &core.db;
    let is_waiting = move || async move {
        Ok(queue::has_urgent_among(db, &Recipe::ALL, first, last).await?
            || blocklist::screening::has_new(db).await?)
    };
    wait_while(core, is_waiting).await
}

/// Waits a little for a picture's new text to be found.
pub async fn wait_for_search(core: &Core, picture: PictureId) -> Result<()> {
    wait_while(core, || queue::has_urgent_among(&core.db, &[Recipe::Search], picture, picture))
        .await
}

/// Comes before erasing pictures, and waits a little for their blocks to get their thumbnails.
pub async fn wait_for_thumbnails(core: &Core, pictures: &[PictureId]) -> Result<()> {
    wait_while(core, || blocklist::screening::needs_pixels(&core.db, pictures)).await
}

async fn wait_while<F: Future<Output = Result<bool>>>(
    core: &Core,
    is_waiting: impl Fn() -> F,
) -> Result<()> {
    let began = Instant::now();
    while began.elapsed() < WAIT_LIMIT && is_waiting().await? {
        core.wake.derived.notify_waiters();
        tokio::time::sleep(Duration::from_millis(5).max(began.elapsed() / 10)).await;
    }
    Ok(())
}

/// Queues new pictures, in the transaction that adds them.
pub async fn add(tx: &mut Tx, pictures: &[NewPicture<'_>]) -> Result<()> {
    let ids = Vec::from_iter(pictures.iter().map(|picture| picture.id));
    // The others' texts are indexed when they come onto the wall.
    let placed = pictures.iter().filter(|picture| picture.place.is_some());
    queue::add(tx, Recipe::Search, &Vec::from_iter(placed.map(|picture| picture.id))).await?;
    queue::add(tx, Recipe::Likeness, &ids).await?;
    content::queue::add(tx, &ids).await
}

/// Lets searches find locked pictures that have come onto the wall.
pub async fn show(tx: &mut Tx, pictures: &[PictureId]) -> Result<()> {
    for pictures in pictures.chunks(BATCH) {
        search::show(tx, pictures).await?;
        content::vectors::touch(tx, pictures).await?;
    }
    Ok(())
}

/// The opposite, for those that have left it. It comes before their erasure.
pub async fn hide(tx: &mut Tx, pictures: &[PictureId]) -> Result<()> {
    for pictures in pictures.chunks(BATCH) {
        search::hide(tx, pictures).await?;
        content::vectors::touch(tx, pictures).await?;
    }
    Ok(())
}

/// For pictures that return to the review queue: they may have been passed over while they were away.
pub async fn compare_again(tx: &mut Tx, pictures: &[PictureId]) -> Result<()> {
    likeness::remove(tx, pictures).await?;
    queue::add(tx, Recipe::Likeness, pictures).await
}

/// Replaces a locked picture's text, and destroys the old with its terms.
pub async fn replace_text(tx: &mut Tx, locked: &Locked, new: &Text) -> Result<()> {
    let picture = locked.id;
    if locked.state.status == Status::Placed {
        search::hide(tx, &[picture]).await?;
    }
    text::destroy(tx, picture).await?;
    if !new.is_empty() {
        text::attach(tx, picture, new).await?;
        queue::add(tx, Recipe::Search, &[picture]).await?;
    }
    Ok(())
}

/// Destroys hidden and locked pictures' text, and all that was derived from them.
pub async fn erase(tx: &mut Tx, pictures: &[PictureId]) -> Result<()> {
    for &picture in pictures {
        text::destroy(tx, picture).await?;
    }
    content::vectors::destroy(tx, pictures).await?;
    likeness::remove(tx, pictures).await
}
