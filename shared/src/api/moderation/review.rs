use serde::{Deserialize, Serialize};

use crate::api::{Picture, PictureId};

/// The most pictures on a review sheet, so that two digits can select any of them.
pub const SHEET_SIZE: usize = 100;

/// A warning to moderators about a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Flag {
    /// The picture resembles a blocked one, so approving it needs `despite_flags`.
    ResemblesBlocked,
    /// The picture's exact pixels are blocked, so it cannot be approved. `resembles_blocked` is
    /// always set as well.
    Blocked,
    /// An exact duplicate of the picture is already on the wall.
    CopyOnWall,
    /// The picture seems to match a phrase in the `watch_for` setting. Only set on review sheets.
    Watched,
    /// The picture is similar to ones that moderators have rejected. Only set on review sheets.
    LikeRejected,
    /// The caption, author or link contains an entry of the `flag_words` setting. Only set on review
    /// sheets, in the audit log and in a picture's details.
    FlaggedWord,
}

impl Flag {
    /// The flags that blur a picture until a moderator chooses to see it.
    pub const BLURRED: [Self; 4] =
        [Self::ResemblesBlocked, Self::Watched, Self::LikeRejected, Self::FlaggedWord];
}

/// The `watch_for` phrase that a picture flagged `watched` seems to match.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Watched {
    pub picture: PictureId,
    pub phrase: String,
}

/// Renews the caller's review leases on the listed pictures, releases the rest, and leases more.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct SheetRequest {
    /// The pictures on screen. The last ones may be reassigned to a reviewer who has too few.
    pub shown: Vec<PictureId>,
    /// The pictures in `shown` that the caller has marked. They stay reserved for up to an hour
    /// after the caller's last request.
    pub marked: Vec<PictureId>,
    /// Prefetched pictures. They are released if other reviewers would have too few.
    pub ahead: Vec<PictureId>,
    /// Pictures to leave to other reviewers for an hour.
    pub skip: Vec<PictureId>,
    /// The number of additional pictures to lease, at most 100.
    pub take: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Sheet {
    /// The newly leased pictures. Similar pictures share a group. Likely rejections are grouped by
    /// cause and come first.
    pub groups: Vec<Vec<Picture>>,
    /// The pictures in `shown` and `ahead` that are no longer leased to the caller.
    pub lost: Vec<PictureId>,
    /// The pictures in `lost` that are still pending and were released to other reviewers.
    pub handed_over: Vec<PictureId>,
    /// The pictures in both `marked` and `lost` that are still pending, approved or placed.
    pub overtaken: Vec<Picture>,
    /// The pictures in `shown` and `ahead` that are still leased, with current text and flags.
    pub held: Vec<Picture>,
    pub watched: Vec<Watched>,
    /// Whether the server learns from rejections what to flag, which reorders later sheets.
    pub learns: bool,
    /// The number of pictures in the whole review queue.
    pub pending: u64,
    /// The number of moderators who are reviewing now.
    pub reviewers: u64,
}
