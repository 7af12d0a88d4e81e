//! Copies of the wall for use elsewhere: backups, the static export, the ZIP file and Deep Zoom.
//! The formats are described in `docs/archiving.md`.
//!
//! Backups and exports use blocking file I/O, so a server runs them on a dedicated thread.

pub mod backup;
pub mod deep_zoom;
mod disk_reserve;
pub mod export;
mod folder;
pub mod pictures_zip;
mod spreadsheet;

/// The pictures that have a tile which fails its checksum or is missing.
pub type DamagedPictures = std::collections::BTreeSet<tilewall_shared::api::PictureId>;

/// Formats Unix seconds as an RFC 3339 timestamp in UTC.
pub fn format_timestamp(seconds: i64) -> String {
    jiff::Timestamp::from_second(seconds).unwrap_or_default().to_string()
}
