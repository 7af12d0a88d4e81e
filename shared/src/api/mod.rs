//! The bodies of the HTTP API's requests and responses. Times are Unix seconds.

mod content;
mod ids;
mod likes;
pub mod moderation;
mod picture;
mod site;
pub mod status;
mod wall;

pub use content::*;
pub use ids::*;
pub use likes::*;
pub use picture::*;
use serde::{Deserialize, Serialize};
pub use site::*;
pub use wall::*;

/// The body of every error response.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ErrorBody {
    /// A machine-readable error code.
    pub code: String,
    /// A human-readable message that names the cause.
    pub message: String,
    /// The field of the request body that was refused, for requests with several fields.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
}
