//! The wall's public settings.

use serde::{Deserialize, Serialize};

use crate::{
    grid::Size,
    language::Language,
    limits::Limits,
    messages::{Text, common},
    settings::{Access, CellFit, Downloads, ReviewTime, WallKind},
};

/// The settings that visitors can see.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Site {
    pub kind: WallKind,
    pub access: Access,
    /// Whether the wall is private and the caller has not opened its access link. The other fields
    /// then give only the wall's name and look.
    pub locked: bool,
    pub review: ReviewTime,
    pub downloads: Downloads,
    /// The side, in tiles, of the square that every picture gets. It is 0 if contributors choose.
    pub cell: u32,
    pub cell_fit: CellFit,
    pub title: String,
    pub description: Option<String>,
    /// The rules for contributors, in Markdown.
    pub rules: Option<String>,
    /// `rules` rendered as HTML that is safe to insert in a page.
    pub rules_html: Option<String>,
    /// The wall's text pages, such as About and Privacy.
    pub documents: Vec<DocumentLink>,
    /// The licence that contributors grant, if the wall asks for one.
    pub licence: Option<String>,
    pub contact: Option<String>,
    /// The URL of the logo, a PNG. The URL changes whenever the logo does.
    pub logo: Option<String>,
    pub accent: Option<Accent>,
    /// The wall's background, as `#rrggbb`.
    pub background: String,
    /// The wall's fixed width and height in tiles, or null if the wall grows.
    pub shape: Option<Size>,
    /// The URL of the cover, a JPEG. The URL changes whenever the cover does.
    pub cover: Option<String>,
    /// How strongly the cover tints the pictures, in percent.
    pub cover_strength: u8,
    /// A number that changes whenever the list of landmarks does. It is 0 if there are none.
    pub landmarks: u32,
    /// The languages offered to visitors. There is at least one.
    pub languages: Vec<Language>,
    /// The most tiles that the wall can hold.
    pub capacity: u64,
    pub limits: Limits,
    /// The size that the cropper starts with, in tiles on the long side.
    pub default_side: u32,
    /// The long side, in pixels, up to which full pictures are kept. It is 0 if only tiles are.
    pub keep_pixels: u32,
    /// Whether animated files stay animated.
    pub animations: bool,
    /// Whether the wall keeps full pictures, or has any full picture or animation.
    pub has_full_pictures: bool,
    /// Whether visitors can like pictures.
    pub likes: bool,
    pub asks: Asks,
    pub uploads: Uploads,
    /// While uploads are paused, the message that says why.
    pub paused: Option<String>,
    /// Whether pictures can be searched by what they show.
    pub content_search: bool,
    /// The wall's public URL, if the operator has set one.
    pub public_url: Option<String>,
}

/// The secret URL that opens a private wall.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AccessLink {
    pub link: String,
}

/// Whether the public can add pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Uploads {
    Open,
    /// A moderator has paused uploads temporarily.
    Paused,
    /// The wall is finished.
    Closed,
    /// Every tile is taken.
    Full,
}

impl Uploads {
    /// Returns a one-word label, or `None` if uploads are open.
    pub fn label(self) -> Option<Text> {
        match self {
            Self::Open => None,
            Self::Paused => Some(common::UPLOADS_PAUSED),
            Self::Closed => Some(common::UPLOADS_CLOSED),
            Self::Full => Some(common::UPLOADS_FULL),
        }
    }
}

/// The text fields that contributors are asked to fill in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Asks {
    pub caption: bool,
    pub author: bool,
    pub link: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Document {
    About,
    Rules,
    Privacy,
    Imprint,
}

impl Document {
    pub const ALL: [Self; 4] = [Self::About, Self::Rules, Self::Privacy, Self::Imprint];

    /// Returns the name used in the page's URL.
    pub fn name(self) -> &'static str {
        match self {
            Self::About => "about",
            Self::Rules => "rules",
            Self::Privacy => "privacy",
            Self::Imprint => "imprint",
        }
    }

    pub fn title(self) -> Text {
        match self {
            Self::About => common::DOCUMENT_ABOUT,
            Self::Rules => common::DOCUMENT_RULES,
            Self::Privacy => common::DOCUMENT_PRIVACY,
            Self::Imprint => common::DOCUMENT_IMPRINT,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DocumentLink {
    pub document: Document,
    /// The page's URL. The page is a separate document, not a route of the app.
    pub url: String,
}

/// The operator's accent colour, with variants that are legible in the light and dark themes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Accent {
    /// The accent colour itself, for buttons. All colours here are written as `#rrggbb`.
    pub fill: String,
    /// The colour of text on `fill`.
    pub on_fill: String,
    pub light: Shades,
    pub dark: Shades,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Shades {
    /// The colour of links and focus rings, legible on the theme's surfaces and on `soft`.
    pub text: String,
    /// A tint for use as a text background.
    pub soft: String,
}
