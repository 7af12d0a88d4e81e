//! The link and the QR code with which people reach the wall.

use tilewall_shared::{api::AccessLink, settings::Access};

use crate::{
    api::{self, ApiError},
    router,
    site::{is_static_export, site},
};

const TIMEOUT_MS: u32 = 15_000;

/// Returns whether the wall's URLs open only for people who have opened its access link.
pub fn is_private() -> bool {
    site().access == Access::Link && !is_static_export()
}

/// Returns the URL that opens the wall for anyone. For a private wall, that is the access link.
pub async fn link() -> Result<String, ApiError> {
    if !is_private() {
        return Ok(router::shareable_url("/"));
    }
    Ok(api::get("/api/access").revalidate().timeout(TIMEOUT_MS).json::<AccessLink>().await?.link)
}

/// Fetches the QR code that leads to the upload page, through the access link if there is one.
/// Returns a `data:` URL, which needs no network and cannot be confused with an earlier code.
pub async fn qr_code() -> Result<String, ApiError> {
    let svg = api::get("/qr.svg").revalidate().timeout(TIMEOUT_MS).text().await?;
    Ok(format!("data:image/svg+xml,{}", api::encode(&svg)))
}
