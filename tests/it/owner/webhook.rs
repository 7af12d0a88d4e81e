use std::sync::{Arc, Mutex};

use axum::{
    Json, Router,
    http::{HeaderMap, StatusCode},
};
use reqwest::Method;
use serde_json::{Value, json};
use tilewall_base::{db::sql, jobs::task};
use tilewall_wall::notices::{self, NoticeTopic};
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use super::{as_admin, refusal, set, status};
use crate::support::{Server, Wall, eventually, picture};

/// Stands in for a chat service.
pub struct Receiver {
    pub url: String,
    state: Arc<Mutex<State>>,
    _serving: AbortOnDropHandle<()>,
}

#[derive(Default)]
struct State {
    /// The status that it answers with, if not 200.
    refusing: Option<StatusCode>,
    /// The body of its replies, and their `Retry-After`.
    reply: Option<&'static str>,
    retry_after: u32,
    tries: usize,
    taken: Vec<(HeaderMap, Value)>,
}

impl Receiver {
    pub async fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let take = async move |headers: HeaderMap, Json(body): Json<Value>| {
            let mut state = shared.lock().unwrap();
            state.tries += 1;
            if state.refusing.is_none() {
                state.taken.push((headers, body));
            }
            let headers =
                [("location", "/elsewhere".into()), ("retry-after", state.retry_after.to_string())];
            (state.refusing.unwrap_or_default(), headers, state.reply.unwrap_or("an inner secret"))
        };
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let serve = async { axum::serve(listener, Router::new().fallback(take)).await.unwrap() };
        Self { url, state, _serving: task::spawn_attached(serve) }
    }

    fn refuse(&self, status: Option<StatusCode>) {
        self.state.lock().unwrap().refusing = status;
    }

    fn bodies(&self, event: &str) -> Vec<Value> {
        let taken = &self.state.lock().unwrap().taken;
        taken.iter().map(|(_, body)| body.clone()).filter(|body| body["event"] == event).collect()
    }

    /// The counts of that event's messages, once there are that many.
    pub async fn until(&self, event: &str, messages: usize) -> Vec<u64> {
        let enough = async || Some(self.bodies(event)).filter(|bodies| bodies.len() >= messages);
        let bodies = eventually(&format!("{event} is told"), enough).await;
        bodies.iter().map(|body| body["count"].as_u64().unwrap()).collect()
    }
}

async fn report(server: &Server, id: impl std::fmt::Display) {
    let body = json!({ "reason": "other", "details": "unreviewed details" });
    assert_eq!(status(server.post(&format!("/api/pictures/{id}/reports")).json(&body)).await, 204);
}

#[tokio::test]
async fn the_first_picture_is_told_at_once_and_the_rest_together_by_one_node() {
    let (wall, receiver) = (Wall::new().await, Receiver::start().await);
    let flags = ["--public-url", "https://wall.test"];
    let (server, _other) = (wall.serve(&flags).await, wall.serve(&flags).await);
    let placed = server.place(&picture(0, 1, 1), &[]).await.id;
    set(&server, json!({ "webhook_url": receiver.url, "title": "<!channel> & co" })).await;
    let text = [("caption", "unreviewed caption"), ("author", "unreviewed author")];
    let first = server.upload(&picture(1, 1, 1), &text).await.id;
    assert_eq!(receiver.until("waiting", 1).await, [1]);
    for seed in 2..5 {
        server.upload(&picture(seed, 1, 1), &text).await;
    }
    // These two are sent after anything that was raised before them and is due.
    report(&server, placed).await;
    assert_eq!(receiver.until("reports", 1).await, [1]);
    server.decide(&[first], "quarantine").await;
    assert_eq!(receiver.until("quarantine", 1).await, [1]);
    assert_eq!(receiver.bodies("waiting").len(), 1);
    wall.advance_clock(0.01).await;
    assert_eq!(receiver.until("waiting", 2).await, [1, 3]);

    let taken = &receiver.state.lock().unwrap().taken;
    assert!(!format!("{taken:?}").contains("unreviewed"));
    let (headers, body) = &taken[0];
    let plain =
        "<!channel> & co: 1 picture is waiting for review. https://wall.test/moderate/review";
    assert_eq!((&body["content"], &body["message"]), (&json!(plain), &json!(plain)));
    assert!(body["text"].as_str().unwrap().starts_with("&lt;!channel&gt; &amp; co: "));
    assert_eq!(body["allowed_mentions"], json!({ "parse": [] }));
    assert_eq!([&headers["x-template"], &headers["x-message"]], ["yes", "{{.message}}"]);
}

#[tokio::test]
async fn a_notice_that_is_refused_is_kept_through_a_restart_and_sent_again() {
    let (wall, receiver) = (Wall::new().await, Receiver::start().await);
    let server = wall.serve(&["--webhook-url", &receiver.url]).await;
    receiver.refuse(Some(StatusCode::BAD_GATEWAY));
    server.upload(&picture(1, 1, 1), &[]).await;
    let error = eventually("it fails", async || server.report().await.webhook_error).await;
    assert!(error.contains("502") && !error.contains("secret"), "{error}");
    server.kill().await;

    receiver.refuse(None);
    let server = wall.serve(&["--webhook-url", &receiver.url]).await;
    assert_eq!(receiver.until("waiting", 1).await, [1]);
    eventually("all is well", async || server.report().await.webhook_error.is_none().then_some(()))
        .await;
}

#[tokio::test]
async fn the_test_follows_no_redirect_and_shows_nothing_of_the_reply() {
    let (wall, receiver) = (Wall::new().await, Receiver::start().await);
    let server = wall.serve(&[]).await;
    let test = || as_admin(&server, Method::POST, "/api/admin/webhook/test");
    assert_eq!(refusal(test()).await.1.code, "no_webhook");
    set(&server, json!({ "webhook_url": receiver.url })).await;
    for (answer, words) in
        [(StatusCode::TEMPORARY_REDIRECT, "redirect"), (StatusCode::FORBIDDEN, "403")]
    {
        receiver.refuse(Some(answer));
        let message = refusal(test()).await.1.message;
        assert!(message.contains(words) && !message.contains("secret"), "{message}");
    }
    assert_eq!(receiver.state.lock().unwrap().tries, 2);
    receiver.refuse(None);
    assert_eq!(status(test()).await, 204);
    assert_eq!(receiver.bodies("test").len(), 1);
}

#[tokio::test]
async fn a_disk_that_nears_its_reserve_is_told_before_uploads_stop() {
    let (wall, receiver) = (Wall::new().await, Receiver::start().await);
    let disk = rustix::fs::statvfs(wall.path("")).unwrap();
    let half = (disk.f_bavail * disk.f_frsize / 2_000_000).to_string();
    let server = wall.serve(&["--webhook-url", &receiver.url, "--disk-reserve-mb", &half]).await;
    receiver.until("low_disk", 1).await;
    server.upload(&picture(1, 1, 1), &[]).await;
}

#[tokio::test]
async fn the_alarm_about_a_low_disk_is_not_repeated_once_there_is_room() {
    let (wall, receiver) = (Wall::new().await, Receiver::start().await);
    let disk = rustix::fs::statvfs(wall.path("")).unwrap();
    let half = (disk.f_bavail * disk.f_frsize / 2_000_000).to_string();
    let server = wall.serve(&["--webhook-url", &receiver.url, "--disk-reserve-mb", &half]).await;
    receiver.until("low_disk", 1).await;
    notices::raise(wall.database().await.writer(), NoticeTopic::LowDisk).await.unwrap();
    server.kill().await;

    let server = wall.serve(&["--webhook-url", &receiver.url]).await;
    eventually("one node is left", async || (server.report().await.nodes.len() == 1).then_some(()))
        .await;
    wall.advance_clock(0.6).await;
    // This is sent after anything that was raised before it and is due.
    server.upload(&picture(1, 1, 1), &[]).await;
    receiver.until("waiting", 1).await;
    assert_eq!(receiver.bodies("low_disk").len(), 1);
}

#[tokio::test]
async fn each_service_gets_its_own_body_and_an_error_in_a_200_is_a_failure() {
    let (wall, receiver) = (Wall::new().await, Receiver::start().await);
    let server = wall.serve(&[]).await;
    let test = || as_admin(&server, Method::POST, "/api/admin/webhook/test");
    for (path, text, accepted, refused) in [
        ("open-apis/bot/v2/hook/a", "/content/text", r#"{"code":0}"#, Some(r#"{"code":19024}"#)),
        ("robot/send?a", "/text/content", r#"{"errcode":0}"#, Some(r#"{"errcode":19024}"#)),
        (
            "workflows/a/triggers/manual/paths/invoke",
            "/attachments/0/content/body/0/text",
            "",
            None,
        ),
    ] {
        set(&server, json!({ "webhook_url": receiver.url.replace("hook", path) })).await;
        receiver.state.lock().unwrap().reply = Some(accepted);
        assert_eq!(status(test()).await, 204);
        let (_, body) = receiver.state.lock().unwrap().taken.pop().unwrap();
        assert!(body.pointer(text).is_some_and(Value::is_string), "{path}: {body}");
        if refused.is_some() {
            receiver.state.lock().unwrap().reply = refused;
            assert!(refusal(test()).await.1.message.contains("error 19024"));
        }
    }
}

#[tokio::test]
async fn a_service_that_asks_for_a_pause_gets_it() {
    let (wall, receiver) = (Wall::new().await, Receiver::start().await);
    let server = wall.serve(&["--webhook-url", &receiver.url]).await;
    receiver.refuse(Some(StatusCode::TOO_MANY_REQUESTS));
    receiver.state.lock().unwrap().retry_after = 7200;
    server.upload(&picture(1, 1, 1), &[]).await;
    let db = wall.database().await;
    let pause = async || {
        let seconds = sql("SELECT due_at - NOW_MS / 1000 FROM notices WHERE topic = 'waiting'");
        Some(seconds.one::<i64>(&db).await.unwrap()).filter(|seconds| *seconds > 7000)
    };
    eventually("the next try is two hours away", pause).await;
    receiver.refuse(None);
    wall.advance_clock(0.1).await;
    receiver.until("waiting", 1).await;
    assert_eq!(receiver.state.lock().unwrap().tries, 2);
}
