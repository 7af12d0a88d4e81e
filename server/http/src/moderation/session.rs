//! Routes for signing in and out, changing or resetting a password, and accepting an invitation.

use axum::{
    Json,
    http::{HeaderMap, StatusCode},
};
use tilewall_moderation::{
    Staff,
    accounts::{invitations, resets, sessions},
    sender::Sender,
};
use tilewall_shared::{
    api::{
        ErrorBody,
        moderation::{
            Join, PasswordChange, PasswordChanged, PasswordReset, ResetAccount, ResetCheck,
            Session, SignIn,
        },
    },
    refusal::Refusal,
};
use utoipa_axum::routes;

use crate::{
    App, AppState, Reply, Routes,
    auth::{Caller, SESSION_COOKIE},
    client::{self, SetCookie},
};

pub(crate) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(session, sign_in, sign_out))
        .routes(routes!(change_password))
        .routes(routes!(join))
        .routes(routes!(check_reset_link))
        .routes(routes!(reset_password))
}

fn session_json(staff: Option<&Staff>) -> Json<Session> {
    let session = staff.map(|staff| Session { name: Some(staff.name.clone()), admin: staff.admin });
    Json(session.unwrap_or_default())
}

async fn session_response(
    app: &App,
    request: &HeaderMap,
    session: String,
) -> Reply<(SetCookie, Json<Session>)> {
    let cookie =
        client::set_cookie(app, request, SESSION_COOKIE, &session, sessions::LIFETIME_SECONDS);
    Ok((cookie, session_json(sessions::find(app.wall.db(), &session).await?.as_ref())))
}

/// Returns who the caller is signed in as, if anyone.
#[utoipa::path(get, path = "/api/session", responses((status = 200, body = Session)))]
async fn session(caller: Caller) -> Json<Session> {
    session_json(caller.staff())
}

/// Signs in, and sets a session cookie that lasts 14 days. Failed attempts are rate-limited.
#[utoipa::path(post, path = "/api/session", request_body = SignIn,
    responses((status = 200, body = Session), (status = "4XX", body = ErrorBody)))]
async fn sign_in(
    app: AppState,
    sender: Sender,
    request: HeaderMap,
    Json(body): Json<SignIn>,
) -> Reply<(SetCookie, Json<Session>)> {
    let session = sessions::sign_in(&app.wall, sender, &body.name, &body.password).await?;
    session_response(&app, &request, session).await
}

/// Ends the caller's session.
#[utoipa::path(delete, path = "/api/session", responses((status = 204)))]
async fn sign_out(app: AppState, request: HeaderMap) -> Reply<(SetCookie, StatusCode)> {
    if let Some(session) = client::cookie(&request, SESSION_COOKIE) {
        sessions::end(app.wall.db(), &session).await?;
    }
    Ok((client::set_cookie(&app, &request, SESSION_COOKIE, "", 0), StatusCode::NO_CONTENT))
}

/// Changes the caller's password, ends their other sessions, and withdraws their open invitations.
#[utoipa::path(put, path = "/api/session/password", request_body = PasswordChange,
    responses((status = 200, body = PasswordChanged), (status = "4XX", body = ErrorBody)))]
async fn change_password(
    app: AppState,
    staff: Staff,
    sender: Sender,
    request: HeaderMap,
    Json(body): Json<PasswordChange>,
) -> Reply<(SetCookie, Json<PasswordChanged>)> {
    if staff.by_token {
        return Err(Refusal::TokenHasNoPassword.into());
    }
    let (session, withdrawn_invitations) =
        sessions::change_password(&app.wall, sender, &staff.name, &body.current, &body.password)
            .await?;
    let (cookie, Json(session)) = session_response(&app, &request, session).await?;
    Ok((cookie, Json(PasswordChanged { session, withdrawn_invitations })))
}

/// Creates an account from an invitation, and signs in to it.
#[utoipa::path(post, path = "/api/accounts", request_body = Join,
    responses((status = 200, body = Session), (status = "4XX", body = ErrorBody)))]
async fn join(
    app: AppState,
    request: HeaderMap,
    Json(body): Json<Join>,
) -> Reply<(SetCookie, Json<Session>)> {
    session_response(&app, &request, invitations::accept(app.wall.db(), body).await?).await
}

/// Returns the account that a password reset link is for, if the link still works. Nothing changes.
#[utoipa::path(post, path = "/api/password-reset/check", request_body = ResetCheck,
    responses((status = 200, body = ResetAccount), (status = "4XX", body = ErrorBody)))]
async fn check_reset_link(
    app: AppState,
    Json(body): Json<ResetCheck>,
) -> Reply<Json<ResetAccount>> {
    Ok(Json(ResetAccount { name: resets::check(app.wall.db(), &body.secret).await? }))
}

/// Sets a password with a reset link, ends all of the account's sessions, and signs in to it.
#[utoipa::path(post, path = "/api/password-reset", request_body = PasswordReset,
    responses((status = 200, body = Session), (status = "4XX", body = ErrorBody)))]
async fn reset_password(
    app: AppState,
    request: HeaderMap,
    Json(body): Json<PasswordReset>,
) -> Reply<(SetCookie, Json<Session>)> {
    session_response(&app, &request, resets::redeem(app.wall.db(), body).await?).await
}
