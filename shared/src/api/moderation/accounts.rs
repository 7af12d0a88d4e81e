use serde::{Deserialize, Serialize};

use crate::api::{AccountId, InvitationId};

/// The shortest password, in code points.
pub const MIN_PASSWORD_LENGTH: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Session {
    /// The name of the signed-in account, or null if nobody is signed in.
    pub name: Option<String>,
    pub admin: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SignIn {
    pub name: String,
    pub password: String,
}

/// Creates an account with the role that the invitation grants.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Join {
    /// The invitation's secret, which follows the `#` in its link.
    pub invitation: String,
    pub name: String,
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PasswordChange {
    pub current: String,
    pub password: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Grant {
    pub admin: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Invitation {
    /// The path and fragment of a link that can create one account.
    pub link: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Moderator,
    Admin,
}

impl Role {
    pub fn from_is_admin(admin: bool) -> Self {
        if admin { Self::Admin } else { Self::Moderator }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Moderator => "moderator",
            Self::Admin => "admin",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Account {
    pub id: AccountId,
    /// When the account was created.
    pub at: i64,
    #[serde(rename = "kind")]
    pub role: Role,
    pub name: String,
}

/// An invitation that has not been used yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OpenInvitation {
    pub id: InvitationId,
    pub at: i64,
    /// `invite_admin` or `invite_moderator`.
    pub kind: super::LogKind,
    /// Who created the invitation. Null for the link that creates the first admin.
    #[serde(rename = "name")]
    pub inviter: Option<String>,
    pub until: i64,
}

/// The response to a password change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PasswordChanged {
    #[serde(flatten)]
    pub session: Session,
    /// The number of the caller's open invitations that the password change revoked.
    pub withdrawn_invitations: u64,
}

/// A link with which a moderator can choose a new password, once.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ResetLink {
    /// The link's path and fragment.
    pub link: String,
    /// When the link expires.
    pub until: i64,
}

/// Asks whether a password reset link still works.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ResetCheck {
    /// The link's secret, which follows its `#`.
    pub secret: String,
}

/// The account whose password a link resets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ResetAccount {
    pub name: String,
}

/// Sets a new password with a password reset link.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PasswordReset {
    /// The link's secret, which follows its `#`.
    pub secret: String,
    pub password: String,
}
