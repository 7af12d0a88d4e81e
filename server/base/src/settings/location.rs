use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use clap::{Args, value_parser};
use tilewall_shared::settings::WallKind;

/// Where a wall's database and store are. This type is not `Debug`, because the URLs may contain
/// passwords.
#[derive(Clone, Args)]
#[command(next_help_heading = "Where the wall is kept")]
pub struct Location {
    /// The data folder
    #[arg(long, env = "TILEWALL_DATA", value_name = "DIR", default_value = "./tilewall-data")]
    pub data: PathBuf,
    /// What the wall is for, if this command creates it. An event's wall is private [default: archive]
    #[arg(long, env = "TILEWALL_KIND", value_name = "archive|event|collection")]
    pub kind: Option<WallKind>,
    /// postgres://… [default: SQLite in the data folder]
    #[arg(long, env = "TILEWALL_DATABASE", value_name = "URL", hide_env_values = true)]
    pub database: Option<String>,
    /// The most connections that this process opens to PostgreSQL
    #[arg(long, env = "TILEWALL_DATABASE_CONNECTIONS", value_name = "N", default_value_t = DATABASE_CONNECTIONS, value_parser = value_parser!(u32).range(4..=1000))]
    pub database_connections: u32,
    /// s3://bucket/prefix, webhdfs://host:port/path or file:///path [default: the data folder]
    #[arg(long, env = "TILEWALL_STORE", value_name = "URL", hide_env_values = true)]
    pub store: Option<String>,
    /// Disk in the data folder for tiles from an S3 or HDFS store; 0 turns that cache off
    #[arg(long, env = "TILEWALL_DISK_CACHE_MB", value_name = "MB", default_value_t = DISK_CACHE_MB, value_parser = value_parser!(u64).range(..=1_000_000_000))]
    pub disk_cache_mb: u64,
    /// Without S3 keys, take this machine's role from the cloud's metadata address
    #[arg(long, env = "TILEWALL_S3_MACHINE_ROLE", value_parser = clap::builder::BoolishValueParser::new())]
    pub s3_machine_role: bool,
    /// Put the bucket in the host name, for an S3 service that takes no other form
    #[arg(long, env = "TILEWALL_S3_VIRTUAL_HOST", value_parser = clap::builder::BoolishValueParser::new())]
    pub s3_virtual_host: bool,
    /// The `AWS_*` variables.
    #[arg(skip = aws_variables())]
    pub aws: HashMap<String, String>,
}

const DATABASE_CONNECTIONS: u32 = 16;
/// The default size of the disk cache, which holds about 400,000 tiles.
const DISK_CACHE_MB: u64 = 2000;

/// The database's file in the data folder. The names of SQLite's log files start with this name.
const SQLITE_FILE: &str = "wall.sqlite";
const PACKS_FOLDER: &str = "packs";
const CACHE_FOLDER: &str = "cache";

fn aws_variables() -> HashMap<String, String> {
    std::env::vars_os()
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
        .filter(|(name, value)| name.starts_with("AWS_") && !value.is_empty())
        .collect()
}

impl Location {
    /// Returns the location of a wall whose SQLite database and store are both in `data`.
    pub fn folder(data: impl Into<PathBuf>) -> Self {
        Self {
            data: data.into(),
            kind: None,
            database: None,
            database_connections: DATABASE_CONNECTIONS,
            store: None,
            disk_cache_mb: DISK_CACHE_MB,
            s3_machine_role: false,
            s3_virtual_host: false,
            aws: HashMap::new(),
        }
    }

    pub fn sqlite_file(&self) -> PathBuf {
        self.data.join(SQLITE_FILE)
    }

    pub fn packs_folder(&self) -> PathBuf {
        self.data.join(PACKS_FOLDER)
    }

    pub fn cache_folder(&self) -> PathBuf {
        self.data.join(CACHE_FOLDER)
    }

    /// Creates an unnamed temporary file, which disappears when it is dropped or the process dies.
    pub fn scratch_file(&self) -> std::io::Result<std::fs::File> {
        // The system's temporary folder is often in memory, so the data folder is tried first.
        tempfile::tempfile_in(&self.data).or_else(|_| tempfile::tempfile())
    }

    /// Returns whether `path` is one of the wall's own files or folders in the data folder.
    pub fn is_wall_file(&self, path: &Path) -> bool {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let folder = || Some(path.canonicalize().ok()?.parent()?.to_owned());
        (name.starts_with(SQLITE_FILE) || [PACKS_FOLDER, CACHE_FOLDER].contains(&name))
            && self.data.canonicalize().is_ok_and(|data| Some(data) == folder())
    }
}
