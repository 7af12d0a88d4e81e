use serde::{Deserialize, Serialize};

use crate::api::PictureId;

/// The most rows in one page of a list. The next page is asked for with `?before=` the last id.
pub const PAGE: usize = 100;

/// A row of one of the panel's lists. Each route says what the fields hold.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Record {
    pub id: i64,
    pub at: i64,
    pub kind: String,
    /// Whose it is, or who made it.
    pub name: Option<String>,
    pub note: Option<String>,
    /// When it ends by itself.
    pub until: Option<i64>,
    pub pictures: Vec<PictureId>,
}

/// The figures of the dashboard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Overview {
    pub pending: u64,
    /// For how many seconds the oldest pending picture has waited.
    pub waited: u64,
    /// Pictures with open reports, counted up to 1,000.
    pub reported: u64,
    /// Told to admins alone.
    pub quarantined: u64,
    /// Placed tiles.
    pub tiles: u64,
    /// Pictures approved in each of the last 48 hours, ending with this one.
    pub approved: Vec<u64>,
    /// The same for pictures rejected, removed and quarantined.
    pub refused: Vec<u64>,
    /// While uploads are paused, the message that says why.
    pub paused: Option<String>,
    /// An address that keeps sending forwarded-for headers and is no `--trusted-proxy`.
    pub untrusted_proxy: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Pause {
    /// What visitors are told. Without one, uploads go on.
    pub message: Option<String>,
}

/// Frees an address, such as a venue's, from the limit on uploads from one address.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Exemption {
    /// By default, the caller's own.
    pub address: Option<String>,
    /// What to call it, since the address itself is not kept.
    pub label: String,
}
