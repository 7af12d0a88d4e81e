use serde::{Deserialize, Serialize};

use crate::api::{EntryId, Picture, PictureId};

/// The most thumbnails that come with one audit log entry.
pub const LOG_THUMBNAILS: usize = 4;

/// The kind of action that an audit log entry records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum LogKind {
    Approve,
    Reject,
    RejectBlock,
    Remove,
    RemoveBlock,
    Quarantine,
    Erase,
    Undo,
    /// An earlier entry was reverted.
    Revert,
    /// One moderator's work was rolled back for these pictures. `note` names the moderator.
    RollBack,
    /// The server returned approved pictures to review because they resemble a blocked picture.
    HoldBack,
    /// The server returned approved pictures to review because the wall's shape has no room for
    /// their size.
    NoPlace,
    Pin,
    /// A picture was made a landmark.
    Feature,
    Unfeature,
    /// A placed picture that resembles a blocked one was left on the wall.
    Keep,
    /// Text was erased from a picture. `note` names the fields.
    Strip,
    /// A picture's text was corrected. `note` names the fields.
    Correct,
    /// A picture's reports were dismissed.
    Dismiss,
    LiftBlock,
    BanBrowser,
    BanAddress,
    LiftBan,
    Pause,
    Resume,
    Exempt,
    EndExemption,
    InviteAdmin,
    InviteModerator,
    AddAdmin,
    AddModerator,
    /// An upload-only token was created. `note` names it.
    AddUploadToken,
    ChangeRole,
    RemoveAccount,
    Password,
    /// An admin made a link that resets a password. `note` names the account.
    MakeResetLink,
    /// An account's password was set with such a link.
    UseResetLink,
    /// Settings were changed. `note` names them.
    Settings,
    /// Search by content was turned on, or given another model.
    ContentSearchOn,
    ContentSearchOff,
    /// An import was started. `note` is its name.
    Import,
    /// All the pictures of one import were erased. `note` is its name.
    RemoveImport,
}

/// An audit log entry: who did what to which pictures, when and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LogEntry {
    pub id: EntryId,
    pub at: i64,
    pub kind: LogKind,
    #[serde(rename = "name")]
    pub actor: String,
    /// A decision's reason, or other details that depend on `kind`.
    pub note: Option<String>,
    pub pictures: Vec<PictureId>,
    /// The entry that this entry reverts.
    pub reverts: Option<RevertedEntry>,
    /// With `?thumbnails=true`: a few of the pictures, in their current state. Only admins get
    /// quarantined ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub thumbnails: Vec<Picture>,
}

impl LogEntry {
    /// Whether a [`Revert`] request can undo this entry.
    pub fn can_be_reverted(&self) -> bool {
        use LogKind::*;
        match self.kind {
            Approve | Reject | RejectBlock | Remove | RemoveBlock | Quarantine | Undo | Dismiss => {
                true
            }
            Revert => self.reverts.as_ref().is_some_and(|reverted| reverted.kind != Dismiss),
            RollBack => !self.pictures.is_empty(),
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RevertedEntry {
    pub id: EntryId,
    pub at: i64,
    pub kind: LogKind,
    pub actor: String,
}

/// Selects the audit log entries that match every filter that is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct LogFilter {
    /// Who acted, exactly as an entry's `name` spells it.
    pub person: Option<String>,
    /// What was done, as in an entry's `kind`.
    pub action: Option<LogKind>,
    /// The id of a picture that the entry refers to.
    pub picture: Option<PictureId>,
}

/// What the audit log can be filtered by.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LogFilterOptions {
    /// The name of everyone who has an entry.
    pub people: Vec<String>,
    /// Whether older entries are still being indexed after an upgrade or a restore. Until that is
    /// done, a filter can miss them.
    pub indexing: bool,
}

/// Reverts audit log entries. Each picture with no later decision gets back exactly the status,
/// reason and blocklist entries that it had. Repeating the request changes nothing. The revert is
/// logged as an entry of its own, which can be reverted in turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Revert {
    pub entries: Vec<EntryId>,
}

/// Reverts everything that one moderator has done since a given time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Rollback {
    /// The moderator's name as it appears in the audit log, ignoring case.
    pub moderator: String,
    pub since: i64,
    /// Dry run: report how many pictures would change, and change nothing.
    #[serde(default)]
    pub preview: bool,
    /// Respond at once with 202 and the operation, without waiting for it to finish.
    #[serde(default)]
    pub background: bool,
}

/// Someone who has entries in the audit log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Actor {
    pub name: String,
    /// The time of the actor's latest entry.
    pub last_at: i64,
}
