//! Single-use links that create an account. The secret is in the URL fragment, so it never reaches
//! a server's access log.

use anyhow::{Result, ensure};
use tilewall_base::{
    db::{Db, Tx, sql},
    secret,
};
use tilewall_shared::{
    api::{
        InvitationId,
        moderation::{Join, LogKind, OpenInvitation},
    },
    refusal::{Refusal, Sought},
};
use tilewall_wall::{OpenWall, audit};

use super::{password, sessions, validate_name};

const LIFETIME_SECONDS: u32 = 7 * 24 * 3600;

/// Returns the path of a new link that creates the first admin, or `None` if an admin exists. All
/// such links are revoked once an admin is created.
pub async fn first_admin_link(wall: &OpenWall) -> Result<Option<String>> {
    let mut tx = crate::begin_moderation(wall.db()).await?;
    if super::has_admin(&mut tx).await? {
        return Ok(None);
    }
    let link = insert(&mut tx, None, true).await?;
    tx.commit().await?;
    Ok(Some(link))
}

/// Creates an invitation and returns its link's path.
pub async fn invite(db: &Db, inviter: &str, admin: bool) -> Result<String> {
    let mut tx = db.write().await?;
    let link = insert(&mut tx, Some(inviter), admin).await?;
    let kind = if admin { LogKind::InviteAdmin } else { LogKind::InviteModerator };
    audit::write(&mut tx, inviter, kind, None, &[]).await?;
    tx.commit().await?;
    Ok(link)
}

async fn insert(tx: &mut Tx, inviter: Option<&str>, admin: bool) -> Result<String> {
    let invitation = secret::generate();
    let query = sql("INSERT INTO invitations (hash, admin, inviter, created_at, expires_at)
        VALUES (?, ?, ?, NOW_MS / 1000, NOW_MS / 1000 + ?)");
    let query = query.bind(secret::hash(&invitation));
    query.bind(admin).bind(inviter).bind(LIFETIME_SECONDS).run(tx).await?;
    Ok(format!("/moderate/join#{invitation}"))
}

/// Creates the invited account, and returns the secret of its first session.
pub async fn accept(db: &Db, join: Join) -> Result<String> {
    let valid = |start| {
        sql(start)
            .push("invitations WHERE hash = ? AND expires_at > NOW_MS / 1000")
            .bind(secret::hash(&join.invitation))
    };
    // Check the invitation first, so that strangers cannot make the server hash passwords.
    valid("SELECT id FROM").first::<i64>(db).await?.ok_or(Refusal::BadInvitation)?;
    let name = validate_name(&join.name)?;
    let hash = password::hash(&join.password).await?;
    let mut tx = crate::begin_moderation(db).await?;
    let used = valid("DELETE FROM").push("RETURNING admin, inviter").first(&mut tx).await?;
    let (admin, inviter): (bool, Option<String>) = used.ok_or(Refusal::BadInvitation)?;
    let account =
        super::add(&mut tx, inviter.as_deref().unwrap_or(name), name, hash.clone(), admin).await?;
    tx.commit().await?;
    sessions::start(db, account, &hash).await
}

pub async fn list(db: &Db, before: i64) -> Result<Vec<OpenInvitation>> {
    let query = sql("SELECT id, created_at,
            CASE admin WHEN 1 THEN 'invite_admin' ELSE 'invite_moderator' END, inviter, expires_at
        FROM invitations WHERE expires_at > NOW_MS / 1000 AND");
    let from_row = |(id, at, kind, inviter, until)| OpenInvitation { id, at, kind, inviter, until };
    Ok(query.page("id", before).all(db).await?.into_iter().map(from_row).collect())
}

pub async fn withdraw(db: &Db, id: InvitationId) -> Result<()> {
    let deleted = sql("DELETE FROM invitations WHERE id = ?").bind(id).run(db.writer()).await?;
    ensure!(deleted > 0, Refusal::NoSuch { thing: Sought::Invitation });
    Ok(())
}

/// Revokes an inviter's open invitations, and returns how many there were.
pub(super) async fn withdraw_all(tx: &mut Tx, inviter: &str) -> Result<u64> {
    let open = sql("DELETE FROM invitations WHERE inviter = ? AND expires_at > NOW_MS / 1000");
    open.bind(inviter).run(tx).await
}

pub(super) async fn withdraw_first_admin_links(tx: &mut Tx) -> Result<()> {
    sql("DELETE FROM invitations WHERE inviter IS NULL").run(tx).await.map(drop)
}

pub(super) async fn expire(db: &Db) -> Result<()> {
    let query = sql("DELETE FROM invitations WHERE expires_at <= CERTAIN_MS / 1000");
    query.run(db.writer()).await.map(drop)
}
