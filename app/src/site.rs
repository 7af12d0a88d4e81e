//! What the operator has set. It is loaded before any page is shown.

use std::sync::OnceLock;

use gloo::utils::{body, document};
use tilewall_shared::api::Site;

use crate::api::{self, ApiError};

static SITE: OnceLock<Site> = OnceLock::new();

/// The settings as they were when the app started.
pub fn site() -> &'static Site {
    SITE.get().expect("pages are shown only once the settings are loaded")
}

pub(crate) async fn load() -> Result<(), ApiError> {
    let site = api::get(if is_static() { "site.json" } else { "/api/site" }).json().await?;
    SITE.get_or_init(|| site);
    Ok(())
}

/// Whether this is an export: plain files with no tilewall behind them.
pub fn is_static() -> bool {
    body().has_attribute("data-static")
}

/// Names the browser's tab after the page and the wall.
pub fn set_page_title(page: Option<&str>) {
    let wall = &site().title;
    document().set_title(&page.map_or_else(|| wall.clone(), |page| format!("{page} · {wall}")));
}
