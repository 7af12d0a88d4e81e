use serde::{Deserialize, Serialize};

/// A picture's likes, as one browser sees them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Likes {
    pub likes: u64,
    /// Whether this browser likes the picture.
    pub liked: bool,
}

/// The time over which likes are counted. Each period contains the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Period {
    /// The last 24 hours.
    Today,
    /// The last 7 days.
    Week,
    Ever,
}

impl Period {
    pub const ALL: [Self; 3] = [Self::Today, Self::Week, Self::Ever];

    /// Returns the period's name in the API.
    pub fn name(self) -> &'static str {
        match self {
            Self::Today => "today",
            Self::Week => "week",
            Self::Ever => "ever",
        }
    }
}
