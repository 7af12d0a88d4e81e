//! The moderators' routes. A handler says who may call it by taking `Staff` or `Admin`.

mod admin;
mod decisions;
mod oversight;
mod people;
mod proxies;
mod session;

use serde::Deserialize;
use tilewall_shared::api::Picture;

use self::proxies::Proxies;
use super::{App, Reply, Routes};
use crate::{
    core::Core,
    moderation::{blocks::Blocklist, flags, gate},
};

/// What these routes keep between requests.
pub struct Shared {
    blocklist: Blocklist,
    pub(super) proxies: Proxies,
}

impl Shared {
    pub fn new(core: &Core) -> Self {
        Self {
            blocklist: Blocklist::default(),
            proxies: Proxies::new(core.settings.guards.trusted_proxy.clone()),
        }
    }
}

pub fn routes() -> Routes {
    let areas = [
        session::routes(),
        decisions::routes(),
        oversight::routes(),
        people::routes(),
        admin::routes(),
    ];
    areas.into_iter().fold(Routes::new(), Routes::merge)
}

pub(super) async fn with_flags(app: &App, mut picture: Picture) -> Reply<Picture> {
    flags::fill(&app.core, &app.moderation.blocklist, std::slice::from_mut(&mut picture)).await?;
    Ok(picture)
}

pub(super) async fn pause_message(app: &App) -> Reply<Option<String>> {
    Ok(gate::paused(&app.core.db).await?)
}

/// Lists come newest first, a hundred rows at a time.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    /// The id of the last row of the page before.
    #[serde(default = "newest")]
    #[param(required = false)]
    before: i64,
}

fn newest() -> i64 {
    i64::MAX
}
