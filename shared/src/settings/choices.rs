//! The values of the settings that are a choice between a few words.

use serde::{Deserialize, Serialize, de::IntoDeserializer};

/// What a wall is for. It picks the wording, and a preset of other settings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum WallKind {
    #[default]
    Archive,
    Event,
    Collection,
}

impl std::str::FromStr for WallKind {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}

/// Who may see the wall. The stricter value sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// Only staff, and people who have opened the access link.
    Link,
    Public,
}

/// Whether a moderator sees a picture before or after it is placed. The stricter value sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum ReviewTime {
    Before,
    After,
}

/// What visitors may download. The stricter value sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Downloads {
    None,
    /// One picture at a time.
    Single,
    /// Also every picture in one ZIP file.
    All,
}

/// How a picture of another shape is fitted to a square cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum CellFit {
    /// The footprint's image is cropped. The full picture is not.
    Fill,
    /// The footprint has margins.
    Fit,
}
