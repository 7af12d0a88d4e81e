//! What pages on other sites may read.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    moderation::User,
    support::{Wall, picture},
};

#[tokio::test]
async fn other_sites_may_read_a_public_walls_json_and_nothing_else() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let id = server.place(&picture(1, 1, 1), &[]).await.id;
    let admin = User::admin(&server).with("origin", "https://blog.example".into());
    let allows = async |route: &str| {
        let response = admin.call(route, Value::Null).await;
        assert!(!response.headers().contains_key("access-control-allow-credentials"));
        response.headers().get("access-control-allow-origin").is_some_and(|origin| origin == "*")
    };
    let details = format!("GET /api/pictures/{id}");
    let public =
        ["GET /api/wall", "GET /api/site", "GET /api/search?q=a", "GET /api/pictures/99", &details];
    for route in public {
        assert!(allows(route).await, "{route}");
    }
    for route in [
        "GET /api/session",
        "GET /api/moderation/log",
        "GET /api/admin/settings",
        "POST /api/pictures",
    ] {
        assert!(!allows(route).await, "{route}");
    }
    let list = server.get("/api/pictures").send().await.unwrap();
    let exposed = list.headers()["access-control-expose-headers"].to_str().unwrap();
    assert!(exposed.contains("link") && exposed.contains("x-total-count"));
    for (method, is_allowed) in [("GET", true), ("POST", false)] {
        let preflight =
            server.client.request(Method::OPTIONS, format!("{}/api/pictures", server.url));
        let reply = preflight.header("access-control-request-method", method).send().await.unwrap();
        assert_eq!(reply.headers().contains_key("access-control-allow-origin"), is_allowed);
    }

    User::admin(&server)
        .ok::<Value>("PATCH /api/admin/settings", json!({ "access": "link" }))
        .await;
    for route in public {
        assert!(!allows(route).await, "{route}");
    }
}
