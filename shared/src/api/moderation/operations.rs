use serde::{Deserialize, Serialize};

use super::Trace;
use crate::{
    api::{OperationId, PictureId},
    grid::Rect,
};

/// A clearance, a rollback or a ban's takedown, which the server runs in the background.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Operation {
    pub id: OperationId,
    /// Who started the operation.
    pub actor: String,
    pub subject: Subject,
    /// Whether the operation is a dry run, which only counts what would change.
    pub preview: bool,
    pub state: OperationState,
    /// The work done so far. `done / total` is the fraction completed.
    pub done: u64,
    pub total: u64,
    /// What the operation has changed so far.
    pub impact: Impact,
}

/// What an operation works on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Clearance(ClearedArea),
    Ban(BannedSender),
    Rollback(RolledBackWork),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ClearedArea {
    pub area: Rect,
}

/// All pictures from the browser or the address that sent `picture`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BannedSender {
    pub picture: PictureId,
    pub by: Trace,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RolledBackWork {
    pub moderator: String,
    pub since: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum OperationState {
    Running,
    Done,
    /// Someone stopped the operation. Changes made before then remain.
    Stopped,
    /// The operation failed, and the error is in the server's log. Start it again to finish it.
    Failed,
}

/// How many pictures an operation changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Impact {
    pub pictures: u64,
    /// The number of browsers that sent the pictures. Only bans set this.
    pub browsers: u64,
    /// The number of pictures that a rollback skipped because of someone else's later decision or
    /// blocklist entry.
    pub left_alone: u64,
}
