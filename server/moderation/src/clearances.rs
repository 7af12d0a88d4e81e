//! Clearances: operations that remove every picture in a rectangle of the wall.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use tilewall_base::db::Tx;
use tilewall_shared::{
    api::{
        PictureId,
        moderation::{Clearance, ClearedArea, Operation, Subject},
    },
    grid::{CHUNK_TILES, ChunkId, MAX_LEVEL, Rect, Size, TilePos},
    refusal::{Field, Refusal},
};
use tilewall_wall::{OpenWall, pictures::scans};

use super::{
    Staff, begin_moderation, decisions,
    operations::{self, BatchProgress, OperationBatch, OperationRequest, OperationTask},
    validate_note,
};

/// The maximum width and height of a clearance, in tiles.
const MAX_SIDE: u32 = 1000;
/// A clearance proceeds in cells of 8×8 tiles, which are the chunks of this pyramid level.
const CELL_LEVEL: u8 = 0;
/// When sizing a batch, a large picture counts as one picture per this many tiles.
const TILES_PER_PICTURE: u64 = 16;

#[derive(Serialize, Deserialize)]
pub(crate) struct ClearanceTask {
    rect: Rect,
    reason: Option<String>,
}

pub async fn start(wall: &OpenWall, staff: &Staff, clearance: Clearance) -> Result<Operation> {
    let Clearance { area, reason, preview, .. } = clearance;
    let is_valid = [area.width, area.height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    ensure!(is_valid, Refusal::BadRectangle { side: MAX_SIDE });
    let task = ClearanceTask { rect: area, reason: validate_note(Field::Reason, reason)? };
    let request = OperationRequest {
        subject: Subject::Clearance(ClearedArea { area }),
        total: task.cells().count() as u64,
        task: OperationTask::Clearance(task),
        preview,
    };
    operations::start(wall, begin_moderation(wall.db()).await?, staff, request).await
}

impl ClearanceTask {
    fn cells(&self) -> impl Iterator<Item = ChunkId> + use<> {
        let side = CHUNK_TILES << MAX_LEVEL;
        let on_grid = self.rect.intersection(Rect { x: 0, y: 0, width: side, height: side });
        on_grid.into_iter().flat_map(|rect| rect.chunks(CELL_LEVEL))
    }

    /// Clears the next cells. The position is the number of cells that have been cleared.
    pub(crate) async fn run(
        &self,
        wall: &OpenWall,
        tx: &mut Tx,
        batch: &OperationBatch,
    ) -> Result<BatchProgress> {
        let mut cells = self.cells().skip(batch.position as usize).peekable();
        let (mut pictures, mut position, mut cost) = (Vec::new(), batch.position, 0);
        while cost < batch.max_pictures() as u64
            && let Some(cell) = cells.next()
        {
            (position, cost) = (position + 1, cost + 1);
            for (id, size) in self.pictures_in_cell(tx, cell).await? {
                cost += size.tiles().div_ceil(TILES_PER_PICTURE);
                pictures.push(id);
            }
        }
        let changed = if batch.preview {
            pictures.len() as u64
        } else {
            decisions::take_down(wall, tx, &batch.staff, pictures, self.reason.clone()).await?
        };
        let is_last = cells.peek().is_none();
        Ok(BatchProgress { position, done: position, changed, left_alone: 0, is_last })
    }

    /// Returns the placed pictures whose first tile inside the rectangle lies in `cell`. A picture
    /// that spans several cells is thus counted once.
    async fn pictures_in_cell(&self, tx: &mut Tx, cell: ChunkId) -> Result<Vec<(PictureId, Size)>> {
        let found = scans::overlapping(tx, cell).await?;
        let belonging = found.into_iter().filter_map(|(id, x, y, size)| {
            let within = size.at(TilePos { x, y }).intersection(self.rect)?;
            cell.rect().contains(within.origin()).then_some((id, size))
        });
        Ok(belonging.collect())
    }
}
