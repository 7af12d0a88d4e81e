//! `account` and `token`.

use anyhow::Result;
use clap::Subcommand;

use super::with_wall;
use crate::{
    accounts::tokens,
    core::IfMissing,
    settings::{Location, Settings},
};

#[derive(Subcommand)]
pub enum Command {
    /// Manage API tokens
    #[command(subcommand)]
    Token(Token),
}

#[derive(Subcommand)]
pub enum Token {
    /// Make a token, and print it
    Add {
        name: String,
        /// Let it do what only admins may
        #[arg(long, env = "TILEWALL_ADMIN")]
        admin: bool,
        #[command(flatten)]
        location: Location,
    },
}

impl Command {
    pub async fn run(self) -> Result<()> {
        let Self::Token(Token::Add { name, admin, location }) = self;
        let token = with_wall(location, Settings::from_env(), IfMissing::Create, async |core| {
            tokens::add(&core.db, &name, admin).await
        });
        println!("{}", token.await?);
        Ok(())
    }
}
