//! Moderators and API tokens.

pub mod tokens;

use anyhow::Result;

use crate::core::Core;

/// Someone who may moderate.
#[derive(Clone, Debug)]
pub struct Staff {
    pub name: String,
    pub admin: bool,
}

/// While the wall has no admin, the path of a one-time link that makes the first.
pub async fn first_admin_link(_core: &Core) -> Result<Option<String>> {
    Ok(None)
}
