//! The review queue, and the wall's capacity.

use std::net::Ipv4Addr;

use serde_json::{Value, json};

use super::{GREEDY, VISITOR, send_from};
use crate::support::{Server, Wall, picture};

async fn upload(server: &Server, from: Ipv4Addr, side: &str) -> Value {
    let form = server.form(picture(1, 1, 1).to_png(), &[("width", side), ("height", side)]);
    send_from(from, form).await.json().await.unwrap()
}

fn message(reply: &Value) -> &str {
    reply["message"].as_str().unwrap_or_default()
}

#[tokio::test]
async fn one_address_gets_half_of_the_queues_bytes() {
    let wall = Wall::new().await;
    // Each of these tiles takes one page of 4,096 bytes, so the queue holds 244 of them.
    let server = wall.serve(&["--max-queue-mb", "1", "--max-side", "10"]).await;
    let first = upload(&server, GREEDY, "8").await;
    assert_eq!(upload(&server, GREEDY, "8").await["status"], "pending");
    assert!(message(&upload(&server, GREEDY, "1").await).contains("from your address"));
    assert_eq!(upload(&server, VISITOR, "10").await["status"], "pending");
    let refused = upload(&server, VISITOR, "5").await;
    assert!(refused["code"] == "queue_full" && message(&refused).contains("1 MB"), "{refused}");

    server.decide(&[serde_json::from_value(first["id"].clone()).unwrap()], "reject").await;
    assert_eq!(upload(&server, GREEDY, "8").await["status"], "pending");
    wall.run(&["verify"]).await;
}

#[tokio::test]
async fn one_address_gets_half_of_the_queues_places() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--max-queue", "4", "--address-burst", "2"]).await;
    for _ in 0..2 {
        assert_eq!(upload(&server, GREEDY, "1").await["status"], "pending");
    }
    assert_eq!(upload(&server, GREEDY, "1").await["code"], "queue_full");
    assert_eq!(upload(&server, VISITOR, "1").await["status"], "pending");
}

#[tokio::test]
async fn pending_junk_does_not_fill_a_wall_and_approvals_stop_at_its_capacity() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--capacity", "5"]).await;
    let mut ids = Vec::new();
    for (from, side) in [(GREEDY, "2"), (GREEDY, "2"), (VISITOR, "1")] {
        let uploaded = upload(&server, from, side).await;
        assert_eq!(uploaded["status"], "pending", "{uploaded}");
        ids.push(uploaded["id"].clone());
    }
    let approval = server.post("/api/moderation/decisions").bearer_auth(&server.token);
    let approval = approval.json(&json!({ "ids": ids, "action": "approve" }));
    let decided: Value = approval.send().await.unwrap().json().await.unwrap();
    assert_eq!(decided["applied"], json!([ids[0], ids[2]]));
    assert_eq!(decided["causes"], json!(["wall_full"]));
    assert_eq!(upload(&server, VISITOR, "1").await["code"], "wall_full");
    server.until_tiles(5).await;
    wall.run(&["verify"]).await;
}
