//! Moderators' accounts, and the sessions, invitations, reset links and API tokens that go with them.

pub mod invitations;
pub mod password;
pub mod resets;
pub mod sessions;
pub mod tokens;

use anyhow::{Result, ensure};
use tilewall_base::db::{Db, Tx, sql};
use tilewall_shared::{
    api::{
        AccountId,
        moderation::{Account, LogKind, Role},
    },
    refusal::{Refusal, Sought},
};
use tilewall_wall::audit;
use unicode_normalization::UnicodeNormalization;

use crate::ReviewerId;

pub use invitations::first_admin_link;

const NAME_MAX: usize = 64;

fn creation_log_kind(admin: bool) -> LogKind {
    if admin { LogKind::AddAdmin } else { LogKind::AddModerator }
}

/// Trims and validates a name. Colons are refused because they mark tokens and commands in the
/// audit log.
pub fn validate_name(name: &str) -> Result<&str, Refusal> {
    let name = name.trim();
    if !(1..=NAME_MAX).contains(&name.chars().count())
        || name.chars().any(|c| c == ':' || c.is_control())
    {
        return Err(Refusal::BadName { most: NAME_MAX });
    }
    Ok(name)
}

/// Normalises a name for case-insensitive comparison, since phones capitalise typed text.
fn fold_name(name: &str) -> String {
    name.trim().nfkc().flat_map(char::to_lowercase).filter(|c| *c != '\0').collect()
}

pub async fn add(
    tx: &mut Tx,
    actor: &str,
    name: &str,
    password: password::PasswordHash,
    admin: bool,
) -> Result<AccountId> {
    let name = validate_name(name)?;
    let id = sql("INSERT INTO accounts (name, folded, password_hash, admin, created_at) VALUES (?, ?, ?, ?, NOW_MS / 1000)
        ON CONFLICT (folded) DO NOTHING RETURNING id");
    let id =
        id.bind(name).bind(fold_name(name)).bind(password.0).bind(admin).first(&mut *tx).await?;
    let id = id.ok_or_else(|| Refusal::NameTaken { name: name.into() })?;
    if admin {
        invitations::withdraw_first_admin_links(tx).await?;
    }
    audit::write(tx, actor, creation_log_kind(admin), Some(name), &[]).await?;
    Ok(id)
}

pub async fn find(db: &Db, name: &str) -> Result<Option<AccountId>> {
    sql("SELECT id FROM accounts WHERE folded = ?").bind(fold_name(name)).first(db).await
}

pub async fn list(db: &Db, before: i64) -> Result<Vec<Account>> {
    let query = sql("SELECT id, created_at, admin, name FROM accounts WHERE").page("id", before);
    let from_row =
        |(id, at, admin, name)| Account { id, at, role: Role::from_is_admin(admin), name };
    Ok(query.all(db).await?.into_iter().map(from_row).collect())
}

/// Deletes expired sessions, links and records of browsers that have signed in.
pub async fn delete_expired(db: &Db) -> Result<()> {
    sessions::expire(db).await?;
    resets::expire(db).await?;
    invitations::expire(db).await
}

/// Deletes an account, ends its sessions, revokes its links and stops its operations.
pub async fn remove(db: &Db, actor: &str, id: AccountId) -> Result<()> {
    let mut tx = crate::begin_moderation(db).await?;
    let query = sql("DELETE FROM accounts WHERE id = ? RETURNING name").bind(id);
    let name: String = query.first(&mut tx).await?.ok_or_else(not_found)?;
    sessions::end_all(&mut tx, id).await?;
    resets::withdraw_for(&mut tx, id).await?;
    withdraw_links_made_by(&mut tx, &name).await?;
    crate::operations::stop_started_by(&mut tx, &name).await?;
    audit::write(&mut tx, actor, LogKind::RemoveAccount, Some(&name), &[]).await?;
    commit_if_admin_remains(tx, actor).await
}

pub async fn set_role(db: &Db, actor: &str, id: AccountId, admin: bool) -> Result<()> {
    let mut tx = crate::begin_moderation(db).await?;
    let name =
        sql("UPDATE accounts SET admin = ? WHERE id = ? RETURNING name").bind(admin).bind(id);
    let name: String = name.first(&mut tx).await?.ok_or_else(not_found)?;
    if admin {
        // A link that was sent to a moderator must not come to open an admin's account.
        resets::withdraw_for(&mut tx, id).await?;
    } else {
        withdraw_links_made_by(&mut tx, &name).await?;
    }
    let note = format!("{name}: {}", Role::from_is_admin(admin).name());
    audit::write(&mut tx, actor, LogKind::ChangeRole, Some(&note), &[]).await?;
    commit_if_admin_remains(tx, actor).await
}

/// Commits, unless `actor` is an account and no admin would remain. Commands and tokens may remove
/// the last admin, since they can create another.
async fn commit_if_admin_remains(mut tx: Tx, actor: &str) -> Result<()> {
    let by_account = validate_name(actor).is_ok();
    ensure!(!by_account || has_admin(&mut tx).await?, Refusal::LastAdmin);
    tx.commit().await
}

/// Sets a password, and logs that. Returns the number of revoked invitations.
pub async fn set_password(
    db: &Db,
    actor: &str,
    id: AccountId,
    password: password::PasswordHash,
) -> Result<u64> {
    let mut tx = crate::begin_moderation(db).await?;
    let (name, withdrawn) = replace_password(&mut tx, id, password).await?;
    audit::write(&mut tx, actor, LogKind::Password, Some(&name), &[]).await?;
    tx.commit().await.map(|()| withdrawn)
}

/// Stores a password and ends the account's reset link. Also ends its sessions and revokes the links
/// that it has made, since an intruder may have created them. Returns the account's name and the
/// number of revoked invitations.
async fn replace_password(
    tx: &mut Tx,
    id: AccountId,
    password: password::PasswordHash,
) -> Result<(String, u64)> {
    let name = sql("UPDATE accounts SET password_hash = ? WHERE id = ? RETURNING name")
        .bind(password.0)
        .bind(id);
    let name: String = name.first(&mut *tx).await?.ok_or_else(not_found)?;
    sessions::end_all(tx, id).await?;
    resets::withdraw_for(tx, id).await?;
    let withdrawn = withdraw_links_made_by(tx, &name).await?;
    Ok((name, withdrawn))
}

/// Revokes the invitations and reset links that an admin has made, so that they cannot regain access
/// through one. Returns the number of revoked invitations.
async fn withdraw_links_made_by(tx: &mut Tx, admin: &str) -> Result<u64> {
    resets::withdraw_issued_by(tx, admin).await?;
    invitations::withdraw_all(tx, admin).await
}

/// Returns an account's name, and whether it is an admin.
async fn name_and_role(tx: &mut Tx, id: AccountId) -> Result<(String, bool)> {
    let query = sql("SELECT name, admin FROM accounts WHERE id = ?").bind(id);
    Ok(query.first(tx).await?.ok_or_else(not_found)?)
}

async fn is_admin(tx: &mut Tx, name: &str) -> Result<bool> {
    let query = sql("SELECT EXISTS (SELECT 1 FROM accounts WHERE folded = ? AND admin = 1)");
    query.bind(fold_name(name)).one(tx).await
}

async fn has_admin(tx: &mut Tx) -> Result<bool> {
    sql("SELECT EXISTS (SELECT 1 FROM accounts WHERE admin = 1)").one(tx).await
}

async fn password_hash(db: &Db, folded_name: String) -> Result<Option<(AccountId, String)>> {
    sql("SELECT id, password_hash FROM accounts WHERE folded = ?").bind(folded_name).first(db).await
}

/// Locks the account, and returns whether it still has this password.
async fn lock_with_password(
    tx: &mut Tx,
    id: AccountId,
    hash: &password::PasswordHash,
) -> Result<bool> {
    let query = sql("SELECT id FROM accounts WHERE id = ? AND password_hash = ? FOR UPDATE");
    Ok(query.bind(id).bind(hash.0.as_str()).first::<i64>(tx).await?.is_some())
}

fn not_found() -> Refusal {
    Refusal::NoSuch { thing: Sought::Account }
}

/// Derives a reviewer id from the hash of a session secret or token.
fn reviewer_id(hash: &[u8]) -> ReviewerId {
    ReviewerId(i64::from_be_bytes(*hash.first_chunk().expect("a hash is longer than an id")))
}
