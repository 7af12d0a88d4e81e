//! The settings that each kind of wall starts with.

use super::{Access, CellFit, Downloads, Key, ReviewTime, Settings, WallKind};
use crate::colour::Colour;

/// The long side of a full picture on the kinds of wall that keep them.
const PHOTO_PIXELS: u32 = 4096;

impl WallKind {
    /// The settings that choosing a kind writes.
    pub const PRESET_KEYS: &[Key] = &[
        Key::Kind,
        Key::KeepPixels,
        Key::Animations,
        Key::Cell,
        Key::CellFit,
        Key::Access,
        Key::Review,
        Key::Downloads,
        Key::Likes,
        Key::Licence,
        Key::AskLink,
        Key::Background,
        Key::CoverStrength,
        Key::MaxQueueMb,
        Key::BrowserBurst,
        Key::BrowserHourly,
        Key::AddressBurst,
        Key::AddressHourly,
    ];

    /// Returns the preset for a wall that has pictures and the settings `now`. Such a wall keeps its
    /// cell, and a change of kind never loosens its access, review or downloads.
    pub fn preset_after(self, now: &Settings) -> Settings {
        let preset = self.preset();
        Settings {
            cell: now.cell,
            access: preset.access.min(now.access),
            review: preset.review.min(now.review),
            downloads: preset.downloads.min(now.downloads),
            ..preset
        }
    }

    /// Returns the default settings of this kind of wall.
    pub fn preset(self) -> Settings {
        let archive = Settings::default();
        match self {
            Self::Archive => archive,
            Self::Event => Settings {
                kind: self,
                keep_pixels: PHOTO_PIXELS,
                cell: 4,
                access: Access::Link,
                review: ReviewTime::After,
                downloads: Downloads::All,
                licence: None,
                ask_link: false,
                // A stronger tint makes the faces in the photos hard to recognise.
                cover_strength: 55,
                // White would glare on a projector.
                background: Colour([0x14, 0x14, 0x13]),
                // A venue is one address, and may send 10,000 photos of a few megabytes each.
                max_queue_mb: 100_000,
                browser_burst: 500,
                browser_hourly: 500,
                address_burst: 10_000,
                address_hourly: 5000,
                ..archive
            },
            Self::Collection => Settings {
                kind: self,
                keep_pixels: PHOTO_PIXELS,
                cell: 2,
                cell_fit: CellFit::Fit,
                downloads: Downloads::None,
                likes: false,
                licence: None,
                ..archive
            },
        }
    }
}
