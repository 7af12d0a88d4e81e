//! Tokens that can only upload.

use serde_json::{Value, json};

use crate::{
    moderation::{
        User, refusal,
        rules::{described_routes, filled},
    },
    support::Wall,
};

#[tokio::test]
async fn an_upload_only_token_uploads_and_otherwise_gets_no_more_than_a_visitor() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let conflict = wall.fail(&["token", "add", "bot", "--upload-only", "--admin"]).await;
    assert!(conflict.contains("cannot be used with"));
    let bot = User::bearer(&server, &wall.run(&["token", "add", "bot", "--upload-only"]).await);
    assert!(wall.run(&["token", "list"]).await.contains("bot\tupload-only"));
    let (admin, visitor) = (User::admin(&server), User::anonymous(&server));
    // Only a token can upload during a pause.
    admin.ok::<()>("PUT /api/moderation/pause", json!({ "message": "Back soon" })).await;

    for (seed, access) in [(1, "public"), (2, "link")] {
        admin.ok::<Value>("PATCH /api/admin/settings", json!({ "access": access })).await;
        let keyed = bot.clone().with("idempotency-key", format!("a key for the {access} wall"));
        let sent = keyed.upload(seed).await;
        assert_eq!(keyed.upload(seed).await, sent);

        let mut refused = 0;
        let routes = described_routes(&server).await;
        for route in routes.into_iter().filter(|route| route != "POST /api/pictures") {
            let request = filled(&route, &sent.id.to_string());
            let reply = bot.call(&request, Value::Null).await;
            match visitor.status(&request, Value::Null).await {
                401 => {
                    let cause = refusal(reply, 403).await;
                    let needs_receipt = route == "DELETE /api/pictures/{id}";
                    assert!(needs_receipt || cause.contains("only upload"), "{route}: {cause}");
                    refused += 1;
                }
                status => assert_eq!(reply.status(), status, "{route} on a {access} wall"),
            }
        }
        assert!(refused > 50, "the staff's routes were tried");
    }
    assert_eq!(bot.get::<Value>("/api/site").await["locked"], true);
}
