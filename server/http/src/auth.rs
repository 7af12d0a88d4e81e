//! Authentication: extractors that identify the caller by session cookie, API token or receipt.

use axum::{
    extract::FromRequestParts,
    http::{header, request::Parts},
};
use tilewall_base::{
    fair::{self, Client},
    secret,
};
use tilewall_moderation::{
    Staff,
    accounts::{
        sessions,
        tokens::{self, TokenHolder},
    },
    intake::Uploader,
    sender::Sender,
};
use tilewall_shared::refusal::Refusal;
use tilewall_wall::pictures::PictureRecord;

use super::{ApiError, App, Reply, SharedApp, client, headers};

pub(crate) const SESSION_COOKIE: &str = "tilewall_session";

pub(crate) enum Caller {
    Anonymous,
    /// The hash of a bearer token that may be a receipt. It has not been checked against a picture.
    Receipt(Vec<u8>),
    /// A token that can only upload. Elsewhere it has no more rights than a visitor.
    UploadToken,
    Staff(Staff),
}

impl Caller {
    pub(crate) fn is_anonymous(&self) -> bool {
        matches!(self, Self::Anonymous)
    }

    pub(crate) fn staff(&self) -> Option<&Staff> {
        if let Self::Staff(staff) = self { Some(staff) } else { None }
    }

    pub(crate) fn has_receipt(&self, record: &PictureRecord) -> bool {
        matches!(self, Self::Receipt(hash) if Some(hash) == record.receipt_hash.as_ref())
    }

    async fn authenticate(request: &Parts, app: &App) -> Reply<Self> {
        let authorization = headers::text(&request.headers, header::AUTHORIZATION);
        let credentials = authorization.and_then(|value| value.split_once(' '));
        let Some((_, bearer)) =
            credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        else {
            let Some(session) = client::cookie(&request.headers, SESSION_COOKIE) else {
                return Ok(Self::Anonymous);
            };
            let staff = sessions::find(app.wall.db(), &session).await?;
            return Ok(staff.map_or(Self::Anonymous, Self::Staff));
        };
        if !bearer.starts_with(tokens::PREFIX) {
            return Ok(Self::Receipt(secret::hash(bearer)));
        }
        Ok(match tokens::find(app.wall.db(), bearer).await?.ok_or(Refusal::UnknownToken)? {
            TokenHolder::Staff(staff) => Self::Staff(staff),
            TokenHolder::UploadOnly => Self::UploadToken,
        })
    }
}

impl FromRequestParts<SharedApp> for Caller {
    type Rejection = ApiError;

    /// Also switches staff to their own quota, so that a flood from their IP address cannot starve
    /// them.
    async fn from_request_parts(request: &mut Parts, app: &SharedApp) -> Reply<Self> {
        let caller = fair::with_priority(Self::authenticate(request, app)).await?;
        if let Some(staff) = caller.staff() {
            fair::set_client(Client::staff(&staff.name));
        }
        Ok(caller)
    }
}

/// Taking `Staff` as an argument restricts a handler to moderators and admins.
impl FromRequestParts<SharedApp> for Staff {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &SharedApp) -> Reply<Self> {
        match Caller::from_request_parts(request, app).await? {
            Caller::Staff(staff) => Ok(staff),
            Caller::UploadToken => Err(Refusal::UploadOnlyToken.into()),
            Caller::Anonymous | Caller::Receipt(_) => Err(Refusal::SignInNeeded.into()),
        }
    }
}

/// An extractor that restricts a handler to admins.
pub(crate) struct Admin(pub Staff);

impl FromRequestParts<SharedApp> for Admin {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &SharedApp) -> Reply<Self> {
        let staff = Staff::from_request_parts(request, app).await?;
        if !staff.admin {
            return Err(Refusal::AdminsOnly.into());
        }
        Ok(Self(staff))
    }
}

impl FromRequestParts<SharedApp> for Uploader {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &SharedApp) -> Reply<Self> {
        match Caller::from_request_parts(request, app).await? {
            Caller::Staff(Staff { by_token: true, .. }) => Ok(Self::Token),
            // It keeps its address's share of the server, so a faulty bot cannot starve visitors.
            Caller::UploadToken if request.uri.path() == "/api/pictures" => Ok(Self::Token),
            _ => Ok(Self::Public(Sender::from_request_parts(request, app).await?)),
        }
    }
}
