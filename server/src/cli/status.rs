//! `status`.

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub async fn run(self) -> Result<()> {
        match self {}
    }
}
