//! `import` and `demo`: pictures by the million. Every core prepares one batch while the one before is committed.

mod commit;
pub mod demo;
pub mod files;
pub mod import;
pub mod imports;
mod origin;

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use futures::{StreamExt, stream};
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::ImportId,
    grid::{Size, TilePos},
};
use tokio::sync::{Semaphore, mpsc};

use self::origin::Origin;
use crate::{
    core::{Core, blocking, cores},
    jobs::Lease,
    packs::format,
    pictures::{Prepared, text::Text},
    pyramid::{self, draw},
};

/// A batch is one pack. It ends at the pack's size, or at one of these.
const BATCH_TILES: u64 = 20_000;
const BATCH_TIME: Duration = Duration::from_secs(15);
/// The tiles that a thread prepares in one go.
const ERRAND_TILES: u64 = 32;
/// The tiles whose pixels may be in memory at once, 16 KB each, however many cores there are.
const DECODED_TILES: u64 = 10_000;

/// Something that becomes one picture.
pub trait Input: Send + 'static {
    /// The most tiles that its picture can have.
    fn most_tiles(&self) -> u64;

    /// Runs on a thread of its own. `None` leaves it out; saying why is up to the input.
    fn load(self) -> Option<Item>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Review,
    /// Wherever a worker would put them.
    Wall,
    /// For one picture, whose top-left tile this is.
    Pinned(TilePos),
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub import: ImportId,
    pub destination: Destination,
    pub licence: Option<i64>,
    /// A lease without which nothing may be committed.
    pub lease: Option<&'a Lease>,
}

#[derive(Debug, Default)]
pub struct Added {
    pub pictures: u64,
    pub tiles: u64,
    /// The files that were left out because their pictures are blocked.
    pub blocked: Vec<PathBuf>,
    /// Those for whose size the wall's shape has no place left.
    pub left_out: Vec<(PathBuf, Size)>,
}

pub struct Item {
    prepared: Prepared,
    /// Its tiles at the pyramid's base level, made while the pixels are at hand.
    reduced: Vec<Raster>,
    origin: Option<Origin>,
}

impl Item {
    fn new(pixels: &Raster, text: Text) -> Self {
        let reduced = pixels.tiles().map(|tile| draw::reduced(tile, pyramid::BASE)).collect();
        Self { prepared: Prepared::new(pixels, text), reduced, origin: None }
    }
}

/// Returns when the pictures are placed and visible at every level, or queued for review.
/// If the process is asked to stop, it commits what is prepared and returns early.
///
/// `sift` gets each batch and returns what to add of it. Its last call follows the last `load`.
pub async fn add<I: Input>(
    core: &Arc<Core>,
    inputs: impl Iterator<Item = I> + Send + 'static,
    mut sift: impl AsyncFnMut(Vec<Item>) -> Result<Vec<Item>>,
    options: Options<'_>,
) -> Result<Added> {
    core.check_disk()?;
    let (sender, mut batches) = mpsc::channel(1);
    let preparing = crate::jobs::task::beside(prepare(core.clone(), inputs, sender));
    let mut added = Added::default();
    while let Some(batch) = batches.recv().await {
        commit::batch(core, sift(batch).await?, options, &mut added).await?;
    }
    preparing.await??;
    if options.destination != Destination::Review {
        // An interrupted run may have left some undrawn.
        pyramid::writer::catch_up(core, &Default::default()).await?;
        // By then, any server beside this process has seen the last change.
        tokio::time::sleep(pyramid::feed::TRUSTED).await;
    }
    Ok(added)
}

async fn prepare<I: Input>(
    core: Arc<Core>,
    inputs: impl Iterator<Item = I> + Send,
    sender: mpsc::Sender<Vec<Item>>,
) -> Result<()> {
    let mut inputs = inputs.take_while(|_| !core.stop.is_cancelled()).fuse();
    let room = Arc::new(Semaphore::new(DECODED_TILES as usize));
    let errands = std::iter::from_fn(move || {
        let (mut errand, mut tiles) = (Vec::new(), 0);
        while tiles < ERRAND_TILES
            && let Some(input) = inputs.next()
        {
            tiles += input.most_tiles();
            errand.push(input);
        }
        let room = room.clone().acquire_many_owned(tiles.min(DECODED_TILES) as u32);
        let run = async move {
            let _room = room.await?;
            blocking(move || Vec::from_iter(errand.into_iter().filter_map(I::load))).await
        };
        (tiles > 0).then(|| crate::jobs::task::beside(run))
    });
    let mut done = stream::iter(errands).buffered(cores() + 1).boxed();
    let mut next = Vec::new().into_iter().peekable();
    loop {
        // Waiting for room first keeps at most two batches in memory.
        let room =
            sender.reserve().await.map_err(|_| anyhow::anyhow!("the commits have stopped"))?;
        let (mut batch, mut tiles, mut cost, began) = (Vec::new(), 0, 0, Instant::now());
        while batch.is_empty() || tiles < BATCH_TILES && began.elapsed() < BATCH_TIME {
            let Some(item): Option<&Item> = next.peek() else {
                let Some(items) = done.next().await else {
                    room.send(batch);
                    return Ok(());
                };
                next = items??.into_iter().peekable();
                continue;
            };
            tiles += item.prepared.size.tiles();
            cost += item.prepared.tiles.iter().map(|tile| format::cost(tile.len())).sum::<u64>();
            if !batch.is_empty() && !format::fits(cost, core.tuning.pack_bytes()) {
                break;
            }
            batch.extend(next.next());
        }
        room.send(batch);
    }
}
