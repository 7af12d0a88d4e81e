//! Admin routes for managing accounts, invitations and password reset links.

use axum::{
    Json,
    extract::{Path, Query},
    http::StatusCode,
};
use tilewall_moderation::accounts::{self, invitations, resets};
use tilewall_shared::api::{
    AccountId, ErrorBody, InvitationId,
    moderation::{Account, Grant, Invitation, OpenInvitation, ResetLink},
};
use utoipa_axum::routes;

use super::Paging;
use crate::{AppState, Reply, Routes, auth::Admin};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_accounts))
        .routes(routes!(remove_account))
        .routes(routes!(set_role))
        .routes(routes!(make_reset_link))
        .routes(routes!(list_invitations, invite))
        .routes(routes!(withdraw_invitation))
}

/// Lists the staff accounts.
#[utoipa::path(get, path = "/api/admin/accounts", params(Paging),
    responses((status = 200, body = Vec<Account>), (status = "4XX", body = ErrorBody)))]
async fn list_accounts(app: AppState, _: Admin, page: Query<Paging>) -> Reply<Json<Vec<Account>>> {
    Ok(Json(accounts::list(app.wall.db(), page.before).await?))
}

/// Removes an account, with its sessions and its open invitations.
#[utoipa::path(delete, path = "/api/admin/accounts/{id}", params(("id" = i64, Path)),
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn remove_account(
    app: AppState,
    Admin(admin): Admin,
    Path(id): Path<AccountId>,
) -> Reply<StatusCode> {
    accounts::remove(app.wall.db(), &admin.name, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Makes an account an admin or a moderator.
#[utoipa::path(put, path = "/api/admin/accounts/{id}/role", params(("id" = i64, Path)), request_body = Grant,
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn set_role(
    app: AppState,
    Admin(admin): Admin,
    Path(id): Path<AccountId>,
    Json(grant): Json<Grant>,
) -> Reply<StatusCode> {
    accounts::set_role(app.wall.db(), &admin.name, id, grant.admin).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Makes a link with which a moderator can choose a new password, once and within 24 hours. It
/// replaces the account's earlier link. An admin's account is refused.
#[utoipa::path(post, path = "/api/admin/accounts/{id}/password-reset", params(("id" = i64, Path)),
    responses((status = 200, body = ResetLink), (status = "4XX", body = ErrorBody)))]
async fn make_reset_link(
    app: AppState,
    Admin(admin): Admin,
    Path(id): Path<AccountId>,
) -> Reply<Json<ResetLink>> {
    Ok(Json(resets::issue(app.wall.db(), &admin, id).await?))
}

/// Lists the open invitations.
#[utoipa::path(get, path = "/api/admin/invitations", params(Paging),
    responses((status = 200, body = Vec<OpenInvitation>), (status = "4XX", body = ErrorBody)))]
async fn list_invitations(
    app: AppState,
    _: Admin,
    page: Query<Paging>,
) -> Reply<Json<Vec<OpenInvitation>>> {
    Ok(Json(invitations::list(app.wall.db(), page.before).await?))
}

/// Creates an invitation link, which can be used to create one account within 7 days.
#[utoipa::path(post, path = "/api/admin/invitations", request_body = Grant,
    responses((status = 200, body = Invitation), (status = "4XX", body = ErrorBody)))]
async fn invite(
    app: AppState,
    Admin(admin): Admin,
    Json(grant): Json<Grant>,
) -> Reply<Json<Invitation>> {
    let link = invitations::invite(app.wall.db(), &admin.name, grant.admin).await?;
    Ok(Json(Invitation { link }))
}

/// Withdraws an invitation.
#[utoipa::path(delete, path = "/api/admin/invitations/{id}", params(("id" = i64, Path)),
    responses((status = 204), (status = "4XX", body = ErrorBody)))]
async fn withdraw_invitation(
    app: AppState,
    _: Admin,
    Path(id): Path<InvitationId>,
) -> Reply<StatusCode> {
    invitations::withdraw(app.wall.db(), id).await?;
    Ok(StatusCode::NO_CONTENT)
}
