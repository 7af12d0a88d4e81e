use serde::{Deserialize, Serialize};

use super::Report;
use crate::api::{BlocklistId, EntryId, Picture, PictureId};

/// The most rows in one page of a list. Request the next page with `?before=` and the last id.
pub const LIST_PAGE_SIZE: usize = 100;

/// The figures on the moderators' dashboard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Overview {
    pub pending: u64,
    /// How long the oldest pending picture has waited, in seconds.
    pub waited: u64,
    /// The number of pictures with open reports, capped at 1,000.
    pub reported: u64,
    /// The number of placed pictures that resemble a blocked one, capped at 1,000.
    pub lookalikes: u64,
    /// The number of quarantined pictures. Reported only to admins.
    pub quarantined: u64,
    /// The number of failing backups, certificates and webhooks. Reported only to admins.
    pub troubles: u64,
    /// The number of placed tiles.
    pub tiles: u64,
    /// The number of approvals, less those undone, in each of the last 48 hours, oldest first.
    pub approved: Vec<u64>,
    /// The number of pictures rejected, removed or quarantined, by hour as in `approved`.
    pub refused: Vec<u64>,
    /// While uploads are paused, the message that says why.
    pub paused: Option<String>,
    /// An address that keeps sending forwarded-for headers but is not a `--trusted-proxy`.
    pub untrusted_proxy: Option<String>,
    /// A private address that many browsers share, which suggests that a proxy hides their own.
    pub shared_address: Option<String>,
}

/// One day's totals. They are aggregate counts, and nothing is stored about who visited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DailyStatistics {
    /// The start of the day, in UTC.
    pub day: i64,
    /// How often the site was opened.
    pub visits: u64,
    /// The number of uploads. Imports are not counted.
    pub contributions: u64,
    /// The number of uploads from the public that were reviewed.
    pub reviews: u64,
    /// How long those uploads had waited on average, in seconds. Null if there were none.
    pub mean_wait: Option<u64>,
}

/// A blocklist entry. The API never returns the blocked picture's digest or fingerprint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct BlocklistEntry {
    pub id: BlocklistId,
    pub at: i64,
    #[serde(rename = "name")]
    pub moderator: String,
    #[serde(rename = "note")]
    pub reason: Option<String>,
    /// A list with one item: the id of `picture`.
    pub pictures: Vec<PictureId>,
    /// The blocked picture in its current state. It may have been erased.
    pub picture: Picture,
}

/// A quarantined picture, with the decision and the reports that led to its quarantine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Quarantined {
    #[serde(flatten)]
    pub picture: Picture,
    /// The audit log entry. Reverting it restores the status of the picture and its duplicates.
    pub entry: Option<EntryId>,
    pub quarantined_at: i64,
    pub moderator: Option<String>,
    /// The moderator's note.
    pub note: Option<String>,
    /// Up to twenty of the picture's reports that were not dismissed.
    pub reports: Vec<Report>,
    pub report_count: u64,
}
