//! API tokens. Each acts as a moderator or an admin, or can only upload.

use anyhow::{Result, ensure};
use tilewall_base::{
    db::{self, Db, FromRow, Row, Tx, sql},
    secret,
};
use tilewall_shared::api::moderation::{LogKind, Role};
use tilewall_wall::audit::{self, COMMAND_LINE};

use super::{creation_log_kind, reviewer_id, validate_name, withdraw_links_made_by};
use crate::{Staff, begin_moderation, operations};

/// The prefix that distinguishes a token from a receipt without a query. Receipts contain no dot.
pub const PREFIX: &str = "tw.";

const ACTOR_PREFIX: &str = "token:";

/// What a token may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenRights {
    UploadOnly,
    Staff(Role),
}

impl TokenRights {
    pub fn name(self) -> &'static str {
        match self {
            Self::UploadOnly => "upload-only",
            Self::Staff(role) => role.name(),
        }
    }
}

/// Rights are read from the columns `upload_only` and `admin`.
impl FromRow for TokenRights {
    fn from_row(row: &mut Row) -> Result<Self> {
        let (upload_only, admin): (bool, bool) = (row.take()?, row.take()?);
        Ok(if upload_only { Self::UploadOnly } else { Self::Staff(Role::from_is_admin(admin)) })
    }
}

/// Whom a token authenticates. An upload-only token is never a [`Staff`], so no route that asks for
/// one can admit it.
pub enum TokenHolder {
    Staff(Staff),
    UploadOnly,
}

fn actor_name(name: &str) -> String {
    format!("{ACTOR_PREFIX}{name}")
}

/// Creates a token and returns it. Only its hash is stored.
pub async fn add(db: &Db, name: &str, rights: TokenRights) -> Result<String> {
    let (upload_only, admin) =
        (rights == TokenRights::UploadOnly, rights == TokenRights::Staff(Role::Admin));
    let (name, token) = (validate_name(name)?, format!("{PREFIX}{}", secret::generate()));
    let mut tx = db.write().await?;
    let row = sql("INSERT INTO tokens (name, hash, upload_only, admin, created_at)
        VALUES (?, ?, ?, ?, NOW_MS / 1000) ON CONFLICT (name) DO NOTHING");
    let row = row.bind(name).bind(secret::hash(&token));
    let rows = row.bind(upload_only).bind(admin).run(&mut tx).await?;
    ensure!(
        rows == 1,
        "there is already a token named “{name}”; choose another name, or remove it with `tilewall token remove`"
    );
    let kind = if upload_only { LogKind::AddUploadToken } else { creation_log_kind(admin) };
    audit::write(&mut tx, COMMAND_LINE, kind, Some(&actor_name(name)), &[]).await?;
    tx.commit().await?;
    Ok(token)
}

pub async fn find(db: &Db, token: &str) -> Result<Option<TokenHolder>> {
    let hash = secret::hash(token);
    let query = sql("SELECT name, upload_only, admin FROM tokens WHERE hash = ?");
    let found: Option<(String, TokenRights)> = query.bind(hash.as_slice()).first(db).await?;
    let Some((name, rights)) = found else { return Ok(None) };
    let name = actor_name(&name);
    Ok(Some(match rights {
        TokenRights::UploadOnly => TokenHolder::UploadOnly,
        TokenRights::Staff(role) => TokenHolder::Staff(Staff {
            name,
            admin: role == Role::Admin,
            by_token: true,
            reviewer: reviewer_id(&hash),
        }),
    }))
}

/// Returns whether the token that the audit log calls `actor` exists and has admin rights.
pub(super) async fn is_admin(tx: &mut Tx, actor: &str) -> Result<bool> {
    let query = sql("SELECT EXISTS (SELECT 1 FROM tokens WHERE name = ? AND admin = 1)");
    query.bind(actor.strip_prefix(ACTOR_PREFIX)).one(tx).await
}

db::rows! {
    pub struct TokenInfo {
        pub name: String,
        pub rights: TokenRights,
        pub created_at: i64,
    }
}

pub async fn list(db: &Db) -> Result<Vec<TokenInfo>> {
    let query = sql("SELECT name, upload_only, admin, created_at FROM tokens");
    query.push("ORDER BY created_at, name").all(db).await
}

pub async fn remove(db: &Db, name: &str) -> Result<()> {
    let mut tx = begin_moderation(db).await?;
    let removed = sql("DELETE FROM tokens WHERE name = ?").bind(name).run(&mut tx).await?;
    ensure!(removed == 1, "there is no token named “{name}”; see `tilewall token list`");
    let actor = actor_name(name);
    withdraw_links_made_by(&mut tx, &actor).await?;
    operations::stop_started_by(&mut tx, &actor).await?;
    audit::write(&mut tx, COMMAND_LINE, LogKind::RemoveAccount, Some(&actor), &[]).await?;
    tx.commit().await
}
