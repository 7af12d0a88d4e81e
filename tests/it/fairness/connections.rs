//! Connections, and the memory and places that they hold.

use std::process::Command;

use serde_json::json;

use super::{GREEDY, Line, VISITOR, first_status, metric, noise, send_from, until_metric};
use crate::support::{Server, Wall, eventually, picture};

const EVICTIONS: &str = r#"evictions_total{room="connections"}"#;
/// The server's own deadlines end nothing in a test with these flags.
const LITTLE_MEMORY: [&str; 4] = ["--connection-mb", "4", "--stall-seconds", "600"];

/// A sign-in with that much white space, but for its last byte.
fn unfinished_body(padding: usize, headers: &str) -> String {
    let body = format!(r#"{}{{"name": "a", "password": "b""#, " ".repeat(padding));
    format!(
        "POST /api/session HTTP/1.1\r\nHost: wall\r\nContent-Type: application/json\r\n\
         {headers}Content-Length: {}\r\n\r\n{body}",
        body.len() + 1
    )
}

#[tokio::test]
async fn unfinished_requests_push_out_only_their_senders_own() {
    let headers = format!("GET / HTTP/1.1\r\nCookie: {}", "a".repeat(100_000));
    for unfinished in [headers, unfinished_body(600_000, "")] {
        let wall = Wall::new().await;
        let server = wall.serve(&LITTLE_MEMORY).await;
        let mut visitor = Line::open(&server, VISITOR, unfinished_body(0, "")).await;
        let mut flood = Vec::new();
        for _ in 0..40 {
            flood.push(Line::open(&server, GREEDY, &unfinished).await);
        }
        until_metric(&server, EVICTIONS, |evictions| evictions >= 30.0).await;
        assert!(matches!(first_status(&mut flood).await, None | Some(503)));
        visitor.send("}").await;
        assert_eq!(visitor.status().await, Some(401));
        // Someone else at the flood's address gets in too.
        assert_eq!(send_from(GREEDY, server.get("/api/site")).await.status(), 200);
    }
}

#[tokio::test]
async fn behind_a_trusted_proxy_each_visitor_has_a_share() {
    let wall = Wall::new().await;
    let flags = [&LITTLE_MEMORY[..], &["--trusted-proxy", "127.0.0.2"]].concat();
    let server = wall.serve(&flags).await;
    let request =
        |padding, of: &str| unfinished_body(padding, &format!("X-Forwarded-For: {of}\r\n"));
    let mut visitor = Line::open(&server, GREEDY, request(0, "2001:db8:0:1::1")).await;
    let mut flood = Vec::new();
    for host in 1..=4 {
        let start = request(600_000, &format!("2001:db8:0:2::{host}"));
        flood.push(Line::open(&server, GREEDY, start).await);
    }
    // Four such requests fit the whole, but not the half that one network may have.
    assert!(matches!(first_status(&mut flood).await, None | Some(503)));
    visitor.send("}").await;
    assert_eq!(visitor.status().await, Some(401));
}

#[tokio::test]
async fn a_form_that_is_never_parsed_counts_as_its_senders_memory() {
    let wall = Wall::new().await;
    let server = wall.serve(&LITTLE_MEMORY).await;
    // No boundary comes, so the parser keeps everything.
    let unparsed = format!(
        "POST /api/pictures HTTP/1.1\r\nHost: wall\r\nContent-Length: 900000\r\n\
         Content-Type: multipart/form-data; boundary=edge\r\n\r\n{}",
        "a".repeat(400_000)
    );
    let mut flood = Vec::new();
    for _ in 0..6 {
        flood.push(Line::open(&server, GREEDY, &unparsed).await);
    }
    until_metric(&server, EVICTIONS, |evictions| evictions > 0.0).await;
}

#[tokio::test]
async fn a_body_that_stands_still_is_refused() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--stall-seconds", "1"]).await;
    let reply = Line::open(&server, VISITOR, unfinished_body(0, "")).await.rest().await;
    let reply = String::from_utf8(reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 408") && reply.contains("for 1 s,"), "{reply}");
}

async fn large_picture(server: &Server) -> String {
    let id = server.place(&noise(17, 16), &[]).await.id;
    format!("/api/pictures/{id}/image.png")
}

#[tokio::test]
async fn a_download_that_stands_still_is_ended() {
    let wall = Wall::new().await;
    let path = large_picture(&wall.serve(&[]).await).await;
    let server = wall.serve(&["--stall-seconds", "1"]).await;
    let mut download = Line::get(&server, GREEDY, &path).await;
    assert_eq!(download.status().await, Some(200));
    eventually("the server hangs up", async || (!download.send("\r\n").await).then_some(())).await;
    assert!(!download.rest().await.ends_with(b"\r\n0\r\n\r\n"));
}

#[tokio::test]
async fn stalled_downloads_count_as_their_clients_memory() {
    let wall = Wall::new().await;
    let server = wall.serve(&LITTLE_MEMORY).await;
    let (path, mut flood) = (large_picture(&server).await, Vec::new());
    // The connections alone are a third of what one client may hold.
    for _ in 0..28 {
        flood.push(Line::get(&server, GREEDY, &path).await);
    }
    until_metric(&server, EVICTIONS, |evictions| evictions > 0.0).await;
    assert!(server.pixels(&path).await == noise(17, 16));
}

#[tokio::test]
async fn connections_and_listeners_stay_within_the_limit_on_open_files() {
    let wall = Wall::new().await;
    let token = wall.run(&["token", "add", "moderator", "--admin"]).await;
    let serve = wall.command(&["serve", "--listen", "127.0.0.1:0"]);
    let mut limited = Command::new("/bin/sh");
    limited.args(["-c", r#"ulimit -n 128 && exec "$0" "$@""#]).arg(serve.get_program());
    limited.args(serve.get_args()).env_clear();
    limited.envs(serve.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let server = Server::start(limited, token).await;
    let id = server.place(&picture(1, 1, 1), &[]).await.id;

    let (mut flood, mut listeners) = (Vec::new(), 0);
    for _ in 0..200 {
        let mut line = Line::get(&server, GREEDY, "/api/events").await;
        listeners += usize::from(line.status().await == Some(200));
        flood.push(line);
    }
    assert!(listeners >= 25 && metric(&server, "listeners").await <= 25.0);
    for path in ["/healthz", "/api/events", "/api/pictures/newest", "/tiles/0/0.webp"] {
        assert_eq!(send_from(VISITOR, server.get(path)).await.status(), 200, "{path}");
    }
    let takedown = server.post("/api/moderation/decisions").bearer_auth(&server.token);
    let takedown = takedown.json(&json!({ "ids": [id], "action": "remove" }));
    assert_eq!(send_from(GREEDY, takedown).await.status(), 200);
}

#[tokio::test]
async fn one_address_may_have_every_listeners_place_until_another_wants_one() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--max-listeners", "4"]).await;
    let (mut lines, mut statuses) = (Vec::new(), Vec::new());
    for from in [[GREEDY; 5].as_slice(), &[VISITOR; 3]].concat() {
        let mut line = Line::get(&server, from, "/api/events").await;
        statuses.push(line.status().await.unwrap());
        lines.push(line);
    }
    assert_eq!(statuses, [200, 200, 200, 200, 503, 200, 200, 503]);
    lines[0].rest().await;
    lines[1].rest().await;
    assert_eq!(metric(&server, "listeners").await, 4.0);
}
