//! A private wall shows nothing without its link.

use std::fs;

use reqwest::header;
use serde_json::{Value, json};
use tilewall_shared::api::AccessLink;

use super::{access_link, configure, event, guest};
use crate::{
    moderation::{
        User,
        rules::{described_routes, filled},
    },
    support::{Server, Wall, eventually},
};

/// The routes that the API's description omits, and a path that has no route.
const PAGES: &str = "/ /embed /embed/p/{id} /embed/t/0/0 /add /display /about /rules /unknown \
    /mine /r/{id} /moderate /moderate/reports /privacy /imprint";
const OPEN: [&str; 22] = [
    "DELETE /api/session",
    "GET /api/openapi.json",
    "GET /api/receipts",
    "GET /api/receipts/{id}",
    "GET /api/session",
    "GET /api/site",
    "GET /apple-touch-icon.png",
    "GET /assets/{name}",
    "GET /enter/{key}",
    "GET /favicon.ico",
    "GET /healthz",
    "GET /imprint",
    "GET /logo.png",
    "GET /mine",
    "GET /moderate",
    "GET /moderate/reports",
    "GET /privacy",
    "GET /r/{id}",
    "GET /robots.txt",
    "POST /api/accounts",
    "POST /api/password-reset",
    "POST /api/password-reset/check",
];

async fn until_drawn(server: &Server, pictures: u64) {
    let admin = User::admin(server);
    eventually("the wall shows the pictures", async || {
        (admin.get::<Value>("/api/wall").await["pictures"] == pictures).then_some(())
    })
    .await
}

#[tokio::test]
async fn a_private_wall_shows_nothing_without_its_link() {
    let wall = Wall::new().await;
    let texts = json!({ "description": "Secret", "about": "Secret", "rules": "Secret", "contact": "Secret", "imprint": "Ours" });
    let server = event(&wall, texts).await;
    let guest = guest(&server).await;
    let (id, other) = (guest.upload(1).await.id.to_string(), guest.upload(2).await);
    until_drawn(&server, 2).await;
    let mut routes = described_routes(&server).await;
    routes.extend(PAGES.split(' ').map(|page| format!("GET {page}")));

    let strangers = [
        User::anonymous(&server).with("accept", "text/html".into()),
        User::anonymous(&server).with("cookie", "tilewall_access=guessed".into()),
        User::bearer(&server, &other.receipt),
    ];
    for stranger in strangers {
        let mut open = Vec::new();
        for route in routes.iter().filter(|route| *route != "POST /api/session") {
            let reply = stranger.call(&filled(route, &id), Value::Null).await;
            open.extend((reply.status() != 401).then_some(route));
            assert_eq!(reply.headers()["x-robots-tag"], "noindex", "{route}");
            let body = reply.text().await.unwrap();
            assert!(!body.contains("Secret") && !body.contains("og:image"), "{route}");
        }
        assert_eq!(open, OPEN);
    }
    for route in
        routes.iter().filter(|route| route.starts_with("GET") && !OPEN.contains(&route.as_str()))
    {
        let reply = guest.call(&filled(route, &id), Value::Null).await;
        let caching = reply.headers()[header::CACHE_CONTROL].to_str().unwrap();
        assert!(caching.starts_with("private"), "{route}: {caching}");
    }
    let page = guest.call(&format!("GET /p/{id}"), Value::Null).await;
    assert_eq!(page.status(), 200);
    assert!(!page.text().await.unwrap().contains("og:"));
    assert_eq!(guest.status("GET /chunks/0/0/0.jpg", Value::Null).await, 200);
    assert_eq!(server.json::<Value>("/api/site").await["locked"], true);
    assert!(
        server
            .get("/robots.txt")
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap()
            .ends_with("Disallow: /\n")
    );

    let contributor = User::bearer(&server, &other.receipt);
    for (route, status) in [
        ("GET /api/receipts/{id}", 200),
        ("GET /api/pictures/{id}/image", 200),
        ("DELETE /api/pictures/{id}", 204),
    ] {
        let route = filled(route, &other.id.to_string());
        assert_eq!(contributor.status(&route, Value::Null).await, status, "{route}");
    }
    let large_upload = server.form(vec![0; 8 << 20], &[]).send().await.unwrap();
    assert_eq!(large_upload.json::<Value>().await.unwrap()["code"], "private");
}

#[tokio::test]
async fn replacing_the_link_locks_out_everyone_on_every_node_and_the_key_is_in_no_log() {
    let wall = Wall::new().await;
    let first = event(&wall, json!({ "access": "public" })).await;
    let mut command = wall.command(&["serve", "--listen", "127.0.0.1:0"]);
    command.env("TILEWALL_LOG", "debug").stderr(fs::File::create(wall.path("log")).unwrap());
    let mut second = Server::start(command, first.token.clone()).await;
    second.client = first.client.clone();

    let stream = second.get("/api/events").send().await.unwrap();
    configure(&first, json!({ "access": "link" })).await;
    stream.text().await.expect("a stream that began on the public wall ends");

    let (old_link, old_guest) = (access_link(&second).await, guest(&second).await);
    assert_eq!(old_guest.get::<AccessLink>("/api/access").await.link, old_link);
    let stream = old_guest.call("GET /api/events", Value::Null).await;
    assert_eq!(stream.status(), 200);
    let replaced: AccessLink = User::admin(&first).ok("POST /api/admin/access", Value::Null).await;
    stream.text().await.expect("the old guest's stream ends");
    assert_eq!(old_guest.status("GET /api/wall", Value::Null).await, 401);
    let stale = second.client.get(&old_link).send().await.unwrap();
    assert_eq!(stale.headers()[header::LOCATION], "/");
    assert!(!stale.headers().contains_key(header::SET_COOKIE));
    let entered = first.client.get(replaced.link + "?to=add").send().await.unwrap();
    assert_eq!(entered.headers()[header::LOCATION], "/add");
    let new_guest = User::keeping_cookie(&second, &entered);
    assert_eq!(new_guest.status("GET /api/wall", Value::Null).await, 200);

    let audit_log = User::admin(&first).get::<Value>("/api/moderation/log").await.to_string();
    let logs = fs::read_to_string(wall.path("log")).unwrap() + &audit_log;
    assert!(logs.contains("/enter/{key}") && logs.contains("access link"));
    assert!(!logs.contains(old_link.rsplit('/').next().unwrap()));
}

#[tokio::test]
async fn an_export_needs_confirmation_and_leaves_out_what_is_unreviewed() {
    let wall = Wall::new().await;
    let server = event(&wall, json!({})).await;
    let guest = guest(&server).await;
    let (reviewed, _unreviewed) = (guest.upload(1).await.id, guest.upload(2).await);
    until_drawn(&server, 2).await;
    server.decide(&[reviewed], "approve").await;
    assert!(wall.fail(&["export", "out"]).await.contains("--even-if-private"));
    let printed = wall.run(&["export", "out", "--even-if-private"]).await;
    assert!(printed.contains("Exported 1 picture") && printed.contains("Left out 1"), "{printed}");
    let files = fs::read_dir(wall.path("out/pictures/0")).unwrap().flatten();
    let listed = files.map(|file| fs::read(file.path()).unwrap());
    let listed = listed.flat_map(|json| serde_json::from_slice::<Vec<Value>>(&json).unwrap());
    assert_eq!(Vec::from_iter(listed.map(|it| it["id"].clone())), [json!(reviewed)]);
    let site = fs::read_to_string(wall.path("out/site.json")).unwrap();
    assert!(!site.contains(access_link(&server).await.rsplit('/').next().unwrap()));
}

#[tokio::test]
async fn restoring_an_earlier_generation_keeps_the_wall_private_with_its_latest_link() {
    let wall = Wall::new().await;
    let folder = wall.path("backup");
    let folder = folder.to_str().unwrap();
    let first = event(&wall, json!({ "access": "public" })).await;
    wall.run(&["backup", folder]).await;
    configure(&first, json!({ "access": "link" })).await;
    let replaced: AccessLink = User::admin(&first).ok("POST /api/admin/access", Value::Null).await;
    let _watching = wall.serve(&["--backup-to", folder]).await;
    let note = wall.path("backup/takedowns/private");
    eventually("the folder has the note", async || note.exists().then_some(())).await;

    let restored = Wall::new().await;
    restored.run(&["restore", folder]).await;
    let server = restored.serve(&[]).await;
    assert_eq!(server.status("/api/wall").await, 401);
    assert_eq!(access_link(&server).await.rsplit('/').next(), replaced.link.rsplit('/').next());
}
