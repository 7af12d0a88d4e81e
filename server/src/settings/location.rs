use std::path::PathBuf;

use clap::Args;

/// Where a wall's truth is kept. Not `Debug`, since the URLs may hold passwords.
#[derive(Clone, Args)]
#[command(next_help_heading = "Where the wall is kept")]
pub struct Location {
    /// The data folder
    #[arg(long, env = "TILEWALL_DATA", value_name = "DIR", default_value = "./tilewall-data")]
    pub data: PathBuf,
    /// postgres://… [default: SQLite in the data folder]
    #[arg(long, env = "TILEWALL_DATABASE", value_name = "URL", hide_env_values = true)]
    pub database: Option<String>,
    /// s3://bucket/prefix, webhdfs://host:port/path or file:///path [default: the data folder]
    #[arg(long, env = "TILEWALL_STORE", value_name = "URL", hide_env_values = true)]
    pub store: Option<String>,
}

impl Location {
    /// A wall that is all in one folder.
    pub fn folder(data: impl Into<PathBuf>) -> Self {
        Self { data: data.into(), database: None, store: None }
    }

    pub fn sqlite_file(&self) -> PathBuf {
        self.data.join("wall.sqlite")
    }
}
