//! The `account` and `token` commands.

use std::io::{IsTerminal, stdin};

use anyhow::{Context, Result, ensure};
use clap::{Args, Subcommand};
use jiff::Timestamp;
use tilewall_base::{
    backend::OpenMode,
    db::Db,
    settings::{Flags, Location},
};
use tilewall_moderation::accounts::{
    self, password,
    tokens::{self, TokenRights},
};
use tilewall_shared::api::{
    AccountId,
    moderation::{LIST_PAGE_SIZE, Role},
};
use tilewall_wall::audit::COMMAND_LINE;

use super::{progress::format_count, with_wall};

#[derive(Subcommand)]
pub enum Account {
    /// Create an account, reading its password from a prompt or standard input
    Add(AddArgs),
    /// List the accounts
    List(Location),
    /// Remove an account, and end its sessions
    Remove(NameArgs),
    /// Set a new password, from a prompt or standard input, and end the account's sessions
    Password(NameArgs),
}

#[derive(Subcommand)]
pub enum Token {
    /// Create an API token, and print it
    Add(AddTokenArgs),
    /// List the tokens' names and rights
    List(Location),
    /// Remove a token
    Remove(NameArgs),
}

#[derive(Args)]
pub(crate) struct AddArgs {
    /// The name, as it will appear in the audit log
    name: String,
    /// Grant admin rights
    #[arg(long, env = "TILEWALL_ADMIN", value_parser = clap::builder::BoolishValueParser::new())]
    admin: bool,
    #[command(flatten)]
    location: Location,
}

#[derive(Args)]
pub(crate) struct AddTokenArgs {
    #[command(flatten)]
    common: AddArgs,
    /// Let the token upload pictures, and do nothing else
    #[arg(long, env = "TILEWALL_UPLOAD_ONLY", value_parser = clap::builder::BoolishValueParser::new())]
    upload_only: bool,
}

#[derive(Args)]
pub(crate) struct NameArgs {
    /// The name, as shown by `list`
    name: String,
    #[command(flatten)]
    location: Location,
}

impl Account {
    pub(crate) async fn run(self) -> Result<()> {
        match self {
            Self::Add(AddArgs { name, admin, location }) => {
                accounts::validate_name(&name)?;
                let password = read_password().await?;
                with_db(location, OpenMode::Create, async |db| {
                    let mut tx = db.write().await?;
                    accounts::add(&mut tx, COMMAND_LINE, &name, password, admin).await?;
                    tx.commit().await
                })
                .await?;
                println!(
                    "Added the {} {name}, who can sign in at /moderate.",
                    Role::from_is_admin(admin).name()
                );
            }
            Self::List(location) => with_db(location, OpenMode::Existing, list_accounts).await?,
            Self::Remove(NameArgs { name, location }) => {
                with_db(location, OpenMode::Existing, async |db| {
                    accounts::remove(db, COMMAND_LINE, find(db, &name).await?).await
                })
                .await?;
                println!("Removed {name}, and ended their sessions.");
            }
            Self::Password(NameArgs { name, location }) => {
                let withdrawn = with_db(location, OpenMode::Existing, async |db| {
                    let account = find(db, &name).await?;
                    accounts::set_password(db, COMMAND_LINE, account, read_password().await?).await
                })
                .await?;
                println!("Changed the password of {name}, and ended their sessions.");
                if withdrawn > 0 {
                    println!(
                        "That also withdrew their {}.",
                        format_count(withdrawn, "open invitation")
                    );
                }
            }
        }
        Ok(())
    }
}

impl Token {
    pub(crate) async fn run(self) -> Result<()> {
        match self {
            Self::Add(AddTokenArgs { common: AddArgs { name, admin, location }, upload_only }) => {
                accounts::validate_name(&name)?;
                // Clap's own check for conflicts would also refuse a variable that is set to false.
                ensure!(
                    !(admin && upload_only),
                    "--upload-only cannot be used with --admin; choose one of them"
                );
                let rights = match upload_only {
                    true => TokenRights::UploadOnly,
                    false => TokenRights::Staff(Role::from_is_admin(admin)),
                };
                let token = with_db(location, OpenMode::Create, async |db| {
                    tokens::add(db, &name, rights).await
                })
                .await?;
                println!("{token}");
            }
            Self::List(location) => {
                for token in with_db(location, OpenMode::Existing, tokens::list).await? {
                    print_row(&token.name, token.rights.name(), token.created_at)?;
                }
            }
            Self::Remove(NameArgs { name, location }) => {
                with_db(location, OpenMode::Existing, async |db| tokens::remove(db, &name).await)
                    .await?;
                println!("Removed the token {name}.");
            }
        }
        Ok(())
    }
}

async fn with_db<T>(
    location: Location,
    mode: OpenMode,
    work: impl AsyncFnOnce(&Db) -> Result<T>,
) -> Result<T> {
    with_wall(location, Flags::from_env(), mode, async |wall| work(wall.db()).await).await
}

async fn find(db: &Db, name: &str) -> Result<AccountId> {
    accounts::find(db, name)
        .await?
        .with_context(|| format!("there is no account named “{name}”; see `tilewall account list`"))
}

async fn list_accounts(db: &Db) -> Result<()> {
    let mut before = Some(i64::MAX);
    while let Some(id) = before {
        let page = accounts::list(db, id).await?;
        before = page.get(LIST_PAGE_SIZE - 1).map(|account| account.id.0);
        for account in page {
            print_row(&account.name, account.role.name(), account.at)?;
        }
    }
    Ok(())
}

fn print_row(name: &str, rights: &str, created_at: i64) -> Result<()> {
    println!("{name}\t{rights}\t{}", Timestamp::from_second(created_at)?);
    Ok(())
}

async fn read_password() -> Result<password::PasswordHash> {
    let password = if stdin().is_terminal() {
        let password = rpassword::prompt_password("Password: ")?;
        ensure!(
            password == rpassword::prompt_password("The same again: ")?,
            "the two passwords differ; try again"
        );
        password
    } else {
        let line = stdin().lines().next().context(
            "no password was given; send one on standard input, or run this in a terminal",
        )?;
        line.context("the password on standard input cannot be read")?
    };
    password::hash(&password).await
}
