use serde::{Deserialize, Serialize};

use crate::{
    api::PictureId,
    grid::Rect,
    status::{Action, Status},
};

/// The longest reason, report or message, in code points.
pub const NOTE_MAX: usize = 500;

/// The longest ban. A ban holds a hash of an address, and none is kept for longer.
pub const BAN_HOURS_MAX: u32 = 30 * 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Decision {
    /// Up to 1,000.
    pub ids: Vec<PictureId>,
    pub action: Action,
    /// Shown to the contributor of a rejected or removed picture.
    pub reason: Option<String>,
    /// With `reject` and `remove`: refuse these pictures from now on.
    #[serde(default)]
    pub block: bool,
    /// Leave alone any picture whose status is no longer this one.
    pub expect: Option<Status>,
}

/// What a decision did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Decided {
    /// Its entry in the log, if it changed anything.
    pub entry: Option<i64>,
    pub applied: Vec<PictureId>,
    /// Pictures that do not exist, or whose status did not allow it.
    pub skipped: Vec<PictureId>,
}

/// Takes back entries of the log, for each picture that has had no later decision.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Revert {
    pub entries: Vec<i64>,
}

/// Takes back all that one moderator did from a time on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Rollback {
    /// As the log names them.
    pub moderator: String,
    pub since: i64,
    /// Only count.
    #[serde(default)]
    pub preview: bool,
}

/// What tells one uploader from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Trace {
    Browser,
    Address,
}

impl Trace {
    pub fn name(self) -> &'static str {
        match self {
            Self::Browser => "browser",
            Self::Address => "address",
        }
    }
}

/// Bans the browser or the address that sent a picture.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Ban {
    pub picture: PictureId,
    pub by: Trace,
    /// From 1 to 720.
    pub hours: u32,
    pub reason: Option<String>,
    /// Also reject or remove all that it sent.
    #[serde(default)]
    pub take_down: bool,
    /// Only count.
    #[serde(default)]
    pub preview: bool,
}

/// Removes every picture that touches a rectangle of the wall.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Clearance {
    pub area: Rect,
    pub reason: Option<String>,
    /// Only count.
    #[serde(default)]
    pub preview: bool,
}

/// What a sweeping action touches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Impact {
    pub pictures: u64,
    /// For a ban: how many browsers sent them.
    pub browsers: u64,
}

/// Erases parts of a picture's text for good, and leaves the picture.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Strip {
    pub caption: bool,
    pub author: bool,
    pub link: bool,
}
