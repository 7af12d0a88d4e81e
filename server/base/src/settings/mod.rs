//! The command-line flags that several commands share. Each flag is also a `TILEWALL_*` variable,
//! and the doc comments on the fields are the `--help` text.

mod location;
mod overrides;
mod stored;
mod validate;

use clap::{Args, Parser, value_parser};
pub use location::Location;
pub use overrides::{AllGroups, ImportGroups, Overrides, SettingGroups, SettingValues, SiteGroup};
pub use stored::{preset_values, store};
pub use tilewall_shared::{limits::MB, settings::Settings};
pub use validate::validate;

#[derive(Clone, Debug, Parser)]
pub struct Flags {
    #[command(flatten)]
    pub overrides: Overrides<AllGroups>,
    #[command(flatten)]
    pub tuning: Tuning,
}

impl Flags {
    /// Reads the settings from the environment alone, for commands that have no flags for them.
    pub fn from_env() -> Self {
        Self::parse_from(["tilewall"])
    }

    pub fn with(mut self, given: Overrides<impl SettingGroups>) -> Self {
        self.overrides.0.extend(given.0);
        self
    }
}

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Tuning")]
pub struct Tuning {
    /// Placement workers in this process
    #[arg(long, env = "TILEWALL_WORKERS", value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(1..=64))]
    pub workers: u8,
    /// Memory for cached chunks and tiles
    #[arg(long, env = "TILEWALL_CACHE_MB", value_name = "MB", default_value_t = 128, value_parser = value_parser!(u64).range(..=1_000_000))]
    pub cache_mb: u64,
    /// Memory for all the files that are being decoded at once
    #[arg(long, env = "TILEWALL_DECODE_MB", value_name = "MB", default_value_t = 670, value_parser = value_parser!(u64).range(50..=1_000_000))]
    pub decode_mb: u64,
    /// The size at which a pack is sealed
    #[arg(long, env = "TILEWALL_PACK_MIB", value_name = "MIB", default_value_t = 64, value_parser = value_parser!(u64).range(1..=64))]
    pub pack_mib: u64,
    /// How long a placed tile waits for a pack to fill
    #[arg(long, env = "TILEWALL_PACK_SECONDS", value_name = "SECONDS", default_value_t = 3600)]
    pub pack_seconds: u32,
    /// Free disk below which nothing is added, so that moderators and compaction can make room
    #[arg(long, env = "TILEWALL_DISK_RESERVE_MB", value_name = "MB", default_value_t = 500, value_parser = value_parser!(u64).range(..=1_000_000_000))]
    pub disk_reserve_mb: u64,
}

impl Tuning {
    pub fn pack_bytes(&self) -> u64 {
        self.pack_mib << 20
    }
}
