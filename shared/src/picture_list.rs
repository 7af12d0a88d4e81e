//! The lists of pictures that a URL's query can name. The app opens them, and the server describes
//! them in a page's metadata.

use crate::api::{Period, PictureId};

#[derive(Clone, PartialEq)]
pub enum PictureList {
    InView,
    Newest,
    Popular(Period),
    Search(String),
    Similar(PictureId),
    SameAuthor(PictureId),
}

impl PictureList {
    /// Reads a query parameter, whose value must already be decoded.
    pub fn from_parameter(name: &str, value: &str) -> Option<Self> {
        match (name, value) {
            ("list", "view") => Some(Self::InView),
            ("list", "newest") => Some(Self::Newest),
            ("list", other) => {
                let name = other.strip_prefix("popular-")?;
                Period::ALL.into_iter().find(|period| period.name() == name).map(Self::Popular)
            }
            ("q", words) if !words.is_empty() => Some(Self::Search(words.into())),
            ("like", id) => Some(Self::Similar(PictureId(id.parse().ok()?))),
            ("by", id) => Some(Self::SameAuthor(PictureId(id.parse().ok()?))),
            _ => None,
        }
    }

    /// Returns the query parameter as `name=value`. `encode` percent-encodes a search's words.
    pub fn parameter(&self, encode: impl Fn(&str) -> String) -> String {
        match self {
            Self::InView => "list=view".into(),
            Self::Newest => "list=newest".into(),
            Self::Popular(period) => format!("list=popular-{}", period.name()),
            Self::Search(words) => format!("q={}", encode(words)),
            Self::Similar(id) => format!("like={id}"),
            Self::SameAuthor(id) => format!("by={id}"),
        }
    }
}
