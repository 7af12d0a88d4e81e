//! Accounts, review and takedowns.

mod accounts;
mod blocks;
mod copies;
mod corrections;
mod expiries;
mod floods;
mod log;
mod model;
mod operations;
mod reports;
pub mod rules;
mod sheets;
mod sweeps;
mod takedowns;
mod undoing;

use reqwest::{Method, RequestBuilder, Response, header};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tilewall_shared::{
    api::{EntryId, ErrorBody, PictureId, Uploaded, moderation::Decided},
    status::Status,
};

use crate::support::{Server, Wall, picture};

/// Someone who uses the API, with the headers that say who they are.
#[derive(Clone)]
pub struct User<'a> {
    server: &'a Server,
    headers: Vec<(&'static str, String)>,
}

impl<'a> User<'a> {
    pub fn anonymous(server: &'a Server) -> Self {
        Self { server, headers: Vec::new() }
    }

    pub fn bearer(server: &'a Server, secret: &str) -> Self {
        Self::anonymous(server).with("authorization", format!("Bearer {secret}"))
    }

    pub fn admin(server: &'a Server) -> Self {
        Self::bearer(server, &server.token)
    }

    /// The log calls it `token:` and the name.
    pub async fn moderator(wall: &Wall, server: &'a Server, name: &str) -> Self {
        Self::bearer(server, &wall.run(&["token", "add", name]).await)
    }

    /// A visitor who has been to the site, and has its cookie.
    pub async fn browser(server: &'a Server) -> Self {
        Self::keeping_cookie(server, &server.get("/api/site").send().await.unwrap())
    }

    pub fn keeping_cookie(server: &'a Server, response: &Response) -> Self {
        let cookie = response.headers()[header::SET_COOKIE].to_str().unwrap();
        Self::anonymous(server).with("cookie", cookie.split(';').next().unwrap().into())
    }

    pub fn with(mut self, name: &'static str, value: String) -> Self {
        self.headers.push((name, value));
        self
    }

    /// As a proxy in front of the server would pass it on.
    pub fn at(self, address: &str) -> Self {
        self.with("x-forwarded-for", address.into())
    }

    pub async fn send(&self, request: RequestBuilder) -> Response {
        let request = self
            .headers
            .iter()
            .fold(request, |request, (name, value)| request.header(*name, value));
        request.send().await.unwrap()
    }

    /// `route` is a method and a path. A body of `null` is no body.
    pub async fn call(&self, route: &str, body: Value) -> Response {
        let (method, path) = route.split_once(' ').unwrap();
        let request = self
            .server
            .client
            .request(method.parse::<Method>().unwrap(), format!("{}{path}", self.server.url));
        self.send(if body.is_null() { request } else { request.json(&body) }).await
    }

    pub async fn ok<T: DeserializeOwned>(&self, route: &str, body: Value) -> T {
        let response = self.call(route, body).await;
        let (status, text) = (response.status(), response.text().await.unwrap());
        assert!(status.is_success(), "{route} answered {status}: {text}");
        serde_json::from_str(if text.is_empty() { "null" } else { &text }).unwrap()
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> T {
        self.ok(&format!("GET {path}"), Value::Null).await
    }

    pub async fn status(&self, route: &str, body: Value) -> u16 {
        self.call(route, body).await.status().as_u16()
    }

    pub async fn decide(&self, ids: &[PictureId], action: &str) -> Decided {
        self.ok("POST /api/moderation/decisions", json!({ "ids": ids, "action": action })).await
    }

    pub async fn revert(&self, entry: Option<EntryId>) -> Decided {
        self.ok("POST /api/moderation/reverts", json!({ "entries": [entry] })).await
    }

    pub async fn try_upload(&self, seed: u64) -> Response {
        self.send(self.server.form(picture(seed, 1, 1).to_png(), &[])).await
    }

    pub async fn upload(&self, seed: u64) -> Uploaded {
        let response = self.try_upload(seed).await;
        assert_eq!(response.status(), 201);
        response.json().await.unwrap()
    }

    async fn upload_all(&self, seeds: std::ops::Range<u64>) -> Vec<PictureId> {
        let mut ids = Vec::new();
        for seed in seeds {
            ids.push(self.upload(seed).await.id);
        }
        ids
    }
}

/// The message of a refusal that has this status.
pub async fn refusal(response: Response, status: u16) -> String {
    assert_eq!(response.status(), status);
    response.json::<ErrorBody>().await.unwrap().message
}

async fn statuses(server: &Server, ids: &[PictureId]) -> Vec<Status> {
    let mut statuses = Vec::new();
    for &id in ids {
        statuses.push(server.picture(id).await.status);
    }
    statuses
}

/// Runs a statement on the wall's database, as a way to make time pass.
async fn alter(wall: &Wall, statement: &'static str) {
    let opened = wall.open(&[]).await;
    tilewall_base::db::sql(statement).run(opened.db().writer()).await.unwrap();
    opened.backend.close().await;
}
