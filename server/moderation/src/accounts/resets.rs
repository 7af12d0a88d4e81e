//! Single-use links with which a moderator chooses a new password. The secret is in the URL
//! fragment, so it never reaches a server's access log.
//!
//! No link can be made for an admin. So a stolen session cannot replace its own account's password,
//! and taking over another admin's account needs a demotion, which the log shows.

use anyhow::{Result, ensure};
use tilewall_base::{
    db::{Db, Query, Tx, sql},
    secret,
};
use tilewall_shared::{
    api::{
        AccountId,
        moderation::{LogKind, PasswordReset, ResetLink},
    },
    refusal::Refusal,
};
use tilewall_wall::audit;

use super::{password, sessions, tokens};
use crate::{Staff, begin_moderation};

const LIFETIME_SECONDS: u32 = 24 * 3600;

/// Makes a link for a moderator's account, which replaces any earlier one.
pub async fn issue(db: &Db, issuer: &Staff, account: AccountId) -> Result<ResetLink> {
    let mut tx = begin_moderation(db).await?;
    // The issuer may have lost their rights since the request was authenticated.
    let is_still_admin = match issuer.by_token {
        true => tokens::is_admin(&mut tx, &issuer.name).await?,
        false => super::is_admin(&mut tx, &issuer.name).await?,
    };
    ensure!(is_still_admin, Refusal::AdminsOnly);
    let (name, is_admin) = super::name_and_role(&mut tx, account).await?;
    ensure!(!is_admin, Refusal::NoResetLinkForAdmin);
    let secret = secret::generate();
    let query = sql("INSERT INTO password_resets VALUES (?, ?, ?, NOW_MS / 1000 + ?)
        ON CONFLICT (account) DO UPDATE
        SET hash = excluded.hash, issuer = excluded.issuer, expires_at = excluded.expires_at
        RETURNING expires_at");
    let query = query.bind(account).bind(secret::hash(&secret)).bind(issuer.name.as_str());
    let until = query.bind(LIFETIME_SECONDS).one(&mut tx).await?;
    audit::write(&mut tx, &issuer.name, LogKind::MakeResetLink, Some(&name), &[]).await?;
    tx.commit().await?;
    Ok(ResetLink { link: format!("/moderate/reset#{secret}"), until })
}

/// Selects the id and name of the account that a link is for, if the link still works.
fn account_for(link_secret: &str) -> Query {
    sql("SELECT a.id, a.name FROM password_resets r JOIN accounts a ON a.id = r.account
        WHERE r.hash = ? AND r.expires_at > NOW_MS / 1000")
    .bind(secret::hash(link_secret))
}

/// Returns the name of the account that a link is for, without using the link up.
pub async fn check(db: &Db, link_secret: &str) -> Result<String> {
    let account: Option<(AccountId, String)> = account_for(link_secret).first(db).await?;
    Ok(account.ok_or(Refusal::BadResetLink)?.1)
}

/// Sets the new password, which ends the link and the account's sessions. Returns the secret of a
/// new session.
pub async fn redeem(db: &Db, reset: PasswordReset) -> Result<String> {
    // Check the link first, so that strangers cannot make the server hash passwords.
    check(db, &reset.secret).await?;
    let hash = password::hash(&reset.password).await?;
    let mut tx = begin_moderation(db).await?;
    let account = account_for(&reset.secret).first(&mut tx).await?;
    let (account, name): (AccountId, String) = account.ok_or(Refusal::BadResetLink)?;
    super::replace_password(&mut tx, account, hash.clone()).await?;
    audit::write(&mut tx, &name, LogKind::UseResetLink, None, &[]).await?;
    tx.commit().await?;
    sessions::start(db, account, &hash).await
}

pub(super) async fn withdraw_for(tx: &mut Tx, account: AccountId) -> Result<()> {
    sql("DELETE FROM password_resets WHERE account = ?").bind(account).run(tx).await.map(drop)
}

pub(super) async fn withdraw_issued_by(tx: &mut Tx, issuer: &str) -> Result<()> {
    sql("DELETE FROM password_resets WHERE issuer = ?").bind(issuer).run(tx).await.map(drop)
}

pub(super) async fn expire(db: &Db) -> Result<()> {
    let query = sql("DELETE FROM password_resets WHERE expires_at <= CERTAIN_MS / 1000");
    query.run(db.writer()).await.map(drop)
}
