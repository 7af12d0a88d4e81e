//! API tokens, which are stored hashed.

use anyhow::{Result, ensure};

use super::Staff;
use crate::{
    db::{Db, sql},
    secret,
};

/// Tells a token from a receipt without a query. No receipt has a dot.
pub const PREFIX: &str = "tw.";

pub async fn add(db: &Db, name: &str, admin: bool) -> Result<String> {
    let token = format!("{PREFIX}{}", secret::generate());
    let query = sql("INSERT INTO tokens VALUES (?, ?, ?, NOW_MS / 1000) ON CONFLICT DO NOTHING");
    let added = query.bind(name).bind(secret::hash(&token)).bind(admin).run(db).await?;
    ensure!(
        added == 1,
        "there is a token named {name} already; choose another name, or remove it first"
    );
    Ok(token)
}

pub async fn find(db: &Db, token: &str) -> Result<Option<Staff>> {
    let found = sql("SELECT name, admin FROM tokens WHERE hash = ?")
        .bind(secret::hash(token))
        .first(db)
        .await?;
    Ok(found.map(|(name, admin)| Staff { name, admin }))
}
