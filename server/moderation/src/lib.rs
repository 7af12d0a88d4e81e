//! What people do to a wall: uploads, review, decisions and undo, reports, bans, rate limits,
//! accounts, and the site's settings.

pub mod accounts;
pub mod admission;
pub mod bans;
pub mod blocklist_review;
pub mod clearances;
pub mod corrections;
pub mod decisions;
pub mod flags;
pub mod gallery;
pub mod housekeeping;
pub mod intake;
pub mod liking;
pub mod limiter;
pub mod operations;
pub mod overview;
pub mod reporting;
pub mod sender;
mod sheet_order;
pub mod sheets;
pub mod site;
pub mod undo;

use std::sync::Arc;

use anyhow::Result;
use tilewall_base::db::{self, Db, Tx, sql};
use tilewall_shared::{
    api::{PictureId, moderation::MAX_NOTE_CHARS},
    refusal::{Field, Refusal},
    status::Status,
};
use tilewall_wall::{
    OpenWall, blocklist::BlocklistRow, landmarks, pictures::text, pyramid::changes,
};

pub fn start_jobs(wall: &Arc<OpenWall>) {
    wall.jobs().start(housekeeping::Housekeeper, wall.clone());
    wall.jobs().start(operations::OperationRunner, wall.clone());
}

/// A moderator or admin, authenticated by a session or an API token.
#[derive(Clone, Debug)]
pub struct Staff {
    /// The actor's name in the audit log. A token's name has the prefix `token:`.
    pub name: String,
    pub admin: bool,
    pub by_token: bool,
    pub reviewer: ReviewerId,
}

/// Identifies one session or token, so that each gets its own contact sheets.
#[derive(Clone, Copy, Debug)]
pub struct ReviewerId(pub i64);
db::ids!(ReviewerId);

impl Staff {
    pub fn command_line() -> Self {
        let name = tilewall_wall::audit::COMMAND_LINE.into();
        Self { name, admin: true, by_token: false, reviewer: ReviewerId(0) }
    }

    pub(crate) fn may_see(&self, status: Status) -> bool {
        self.admin || status != Status::Quarantined
    }

    fn may_lift(&self, block: &BlocklistRow) -> bool {
        self.admin || block.actor == self.name
    }
}

/// Takes the moderation lock until `tx` ends. Take it before any other lock.
pub async fn take_moderation_lock(tx: &mut Tx) -> Result<()> {
    sql("SELECT id FROM moderation FOR UPDATE").run(tx).await.map(drop)
}

/// Starts a write transaction that holds the moderation lock.
async fn begin_moderation(db: &Db) -> Result<Tx> {
    let mut tx = db.write().await?;
    take_moderation_lock(&mut tx).await?;
    Ok(tx)
}

pub async fn set_landmark(
    wall: &OpenWall,
    staff: &Staff,
    id: PictureId,
    featured: bool,
) -> Result<()> {
    let mut tx = begin_moderation(wall.db()).await?;
    if let Some(place) = landmarks::set_featured(&mut tx, &staff.name, id, featured).await? {
        changes::announce(wall, &mut tx, place).await?;
    }
    tx.commit().await
}

fn validate_note(name: Field, text: Option<String>) -> Result<Option<String>, Refusal> {
    text::validate_field(name, text, MAX_NOTE_CHARS)
}
