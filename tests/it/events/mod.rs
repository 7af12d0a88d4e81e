//! Events: kinds of wall, private walls, review afterwards, cells and downloads.

mod cells;
mod downloads;
mod kinds;
mod private;
mod review;

use reqwest::{Client, redirect::Policy};
use serde_json::{Value, json};
use tilewall_shared::api::AccessLink;

use crate::{
    moderation::User,
    support::{Server, Wall},
};

const CHANGE_SETTINGS: &str = "PATCH /api/admin/settings";

/// Serves an event's wall, with some more settings. The server's client follows no redirects.
async fn event(wall: &Wall, mut settings: Value) -> Server {
    let mut server = wall.serve(&[]).await;
    server.client = Client::builder().no_proxy().redirect(Policy::none()).build().unwrap();
    settings["kind"] = json!("event");
    configure(&server, settings).await;
    server
}

/// Changes settings, and returns all of them.
async fn configure(server: &Server, settings: Value) -> Value {
    User::admin(server).ok(CHANGE_SETTINGS, settings).await
}

async fn access_link(server: &Server) -> String {
    User::admin(server).get::<AccessLink>("/api/admin/access").await.link
}

/// Returns a visitor who has opened the access link.
async fn guest(server: &Server) -> User<'_> {
    let opened = server.client.get(access_link(server).await).send().await.unwrap();
    User::keeping_cookie(server, &opened)
}
