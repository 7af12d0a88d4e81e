//! The moderators' routes.

use axum::Json;
use serde::Deserialize;
use tilewall_shared::{
    api::{Picture, PictureId},
    status::{Action, Status},
};
use utoipa_axum::routes;

use super::{App, Reply, Routes, State, auth::Caller};
use crate::{core::Core, lifecycle, refusal::Refusal};

/// What these routes keep between requests.
pub struct Shared;

impl Shared {
    pub fn new(_core: &Core) -> Self {
        Self
    }
}

pub fn routes() -> Routes {
    Routes::new().routes(routes!(decide))
}

pub(super) async fn with_flags(_app: &App, picture: Picture) -> Reply<Picture> {
    Ok(Picture { flags: Some(Vec::new()), ..picture })
}

pub(super) async fn pause_message(_app: &App) -> Reply<Option<String>> {
    Ok(None)
}

#[derive(Deserialize, utoipa::ToSchema)]
struct Decision {
    ids: Vec<PictureId>,
    action: Action,
    reason: Option<String>,
}

#[utoipa::path(post, path = "/api/moderation/decisions", request_body = Decision, responses((status = 200)))]
async fn decide(app: State, caller: Caller, Json(decision): Json<Decision>) -> Reply<Json<usize>> {
    let staff =
        caller.staff().ok_or_else(|| Refusal::new(401, "sign_in", "This needs a moderator."))?;
    let allowed =
        |status| staff.admin || status != Status::Quarantined && decision.action != Action::Erase;
    let mut tx = app.core.db.write().await?;
    let outcomes = lifecycle::transition(
        &app.core,
        &mut tx,
        &decision.ids,
        decision.action,
        decision.reason.as_deref(),
        &allowed,
    )
    .await?;
    tx.commit().await?;
    Ok(Json(outcomes.len()))
}
