//! The settings that an admin can change. Nearly all can also be given as a command-line flag or an
//! environment variable, which overrides the stored value.

use crate::{
    api::Wall,
    grid::{Rect, Size},
    limits::{Limits, MB},
    refusal::Refusal,
};

/// The kind of value that a setting accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingRule {
    /// Non-empty text of at most this many characters.
    RequiredText(usize),
    /// Text of at most this many characters. Empty text unsets the setting.
    Text(usize),
    Markdown,
    Colour,
    /// An integer between the minimum and the maximum, inclusive.
    Number(u64, u64),
    Switch,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// One of these integers.
    NumberChoice(&'static [u64]),
    Languages,
    /// A list of at most this many short texts.
    Phrases(usize),
    /// An http or https URL.
    Url,
    Shape,
}

/// A set of settings that a command accepts as flags, either all or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingGroup {
    Site,
    /// Settings that are never flags. Every process must place pictures by the same rule, and a
    /// forgotten flag must not open a private wall.
    Stored,
    Pictures,
    Limits,
    Floods,
    Moderation,
}

/// Declares [`Settings`] and [`Key`] from lines of the form `Key field: Type = default, rule;`.
/// Each line's doc comment must be a single line, and becomes the flag's help text.
macro_rules! settings {
    ($($group:ident { $(
        #[doc = $help:literal]
        $key:ident $field:ident: $type:ty = $default:expr, $rule:expr;
    )* })*) => {
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(default)]
        pub struct Settings { $($(#[doc = $help] pub $field: $type,)*)* }

        impl Default for Settings {
            fn default() -> Self {
                Self { $($($field: $default,)*)* }
            }
        }

        /// The name of a setting.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = SettingKey))]
        #[serde(rename_all = "snake_case")]
        pub enum Key { $($($key,)*)* }

        impl Key {
            pub const ALL: &[Self] = &[$($(Self::$key,)*)*];

            /// Returns the setting's name in the API and the database.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$key => stringify!($field),)*)* }
            }

            pub fn help(self) -> &'static str {
                match self { $($(Self::$key => $help.trim(),)*)* }
            }

            pub fn rule(self) -> super::SettingRule {
                match self { $($(Self::$key => $rule,)*)* }
            }

            pub fn group(self) -> super::SettingGroup {
                match self { $($(Self::$key => super::SettingGroup::$group,)*)* }
            }
        }
    };
}

mod catalogue;
mod choices;
mod presets;

pub use catalogue::{Key, Settings};
pub use choices::{Access, CellFit, Downloads, ReviewTime, WallKind};

impl Key {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|key| key.name() == name)
    }

    pub fn flag(self) -> String {
        self.name().replace('_', "-")
    }

    pub fn env_var(self) -> String {
        format!("TILEWALL_{}", self.name().to_ascii_uppercase())
    }
}

impl Settings {
    /// Returns the most tiles that the wall can hold, given its capacity and any fixed shape.
    pub fn max_tiles(&self) -> u64 {
        self.shape.map_or(self.capacity, |shape| self.capacity.min(shape.0.tiles()))
    }

    /// Returns the smallest size, in tiles, that covers the placed pictures and the `shape` setting.
    pub fn full_size(&self, wall: Wall) -> Size {
        wall.extent().max(self.shape.map_or(Size::default(), |shape| shape.0))
    }

    /// Returns the footprint that every picture gets, unless contributors choose their own.
    pub fn cell_size(&self) -> Option<Size> {
        (self.cell > 0).then(|| Size::new(self.cell, self.cell))
    }

    /// Refuses an area that would leave part of a cell free, since no picture could fill that part.
    pub fn ensure_whole_cells(&self, Rect { x, y, width, height }: Rect) -> Result<(), Refusal> {
        let is_whole = [x, y, width, height].iter().all(|it| it.is_multiple_of(self.cell.max(1)));
        if is_whole { Ok(()) } else { Err(Refusal::NotWholeCells { cell: self.cell }) }
    }

    pub fn is_private(&self) -> bool {
        self.access == Access::Link
    }

    pub fn max_queue_bytes(&self) -> u64 {
        self.max_queue_mb * MB
    }

    pub fn limits(&self) -> Limits {
        Limits {
            side: self.max_side,
            file_bytes: self.max_file_mb * MB,
            megapixels: self.max_megapixels,
            caption: self.max_caption.into(),
            author: self.max_author.into(),
            link: self.max_link.into(),
        }
    }
}
