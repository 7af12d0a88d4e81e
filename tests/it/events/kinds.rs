//! Choosing what a wall is for.

use serde_json::{Value, json};

use super::{CHANGE_SETTINGS, configure, event, guest};
use crate::{
    moderation::{User, refusal},
    support::{Wall, picture},
};

fn column(settings: &Value) -> Value {
    let keys = ["keep_pixels", "cell", "cell_fit", "access", "review", "downloads", "licence"];
    keys.iter().map(|key| settings[key].clone()).collect()
}

#[tokio::test]
async fn a_kind_writes_its_preset_once_and_other_keys_win() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    for (request, expected) in [
        (json!({}), json!([0, 0, "fill", "public", "before", "single", "CC BY 4.0"])),
        (
            json!({ "kind": "collection" }),
            json!([4096, 2, "fit", "public", "before", "none", null]),
        ),
        (
            json!({ "kind": "event", "cell": 5 }),
            json!([4096, 5, "fill", "link", "after", "all", null]),
        ),
        (
            json!({ "kind": "event", "licence": "CC0" }),
            json!([4096, 5, "fill", "link", "after", "all", "CC0"]),
        ),
        // A null is the default of the wall's kind, so it cannot open an event's wall.
        (
            json!({ "access": null, "cell": null, "licence": null }),
            json!([4096, 4, "fill", "link", "after", "all", null]),
        ),
        (
            json!({ "kind": "archive", "licence": "" }),
            json!([0, 0, "fill", "public", "before", "single", null]),
        ),
        (
            json!({ "kind": "event", "access": "public" }),
            json!([4096, 4, "fill", "public", "before", "all", null]),
        ),
    ] {
        assert_eq!(column(&configure(&server, request.clone()).await), expected, "{request}");
    }
    let admin = User::admin(&server);
    for (request, cause) in [
        (json!({ "review": "after" }), "only on a private wall"),
        (json!({ "cell": 3 }), "0, 1, 2, 4, 5, 10"),
        (json!({ "kind": "wedding" }), "archive, event, collection"),
    ] {
        let message = refusal(admin.call(CHANGE_SETTINGS, request).await, 422).await;
        assert!(message.contains(cause), "{message}");
    }
}

#[tokio::test]
async fn a_change_of_kind_loosens_nothing_once_the_wall_has_pictures() {
    let wall = Wall::new().await;
    let server = event(&wall, json!({ "review": "before", "downloads": "none" })).await;
    let id = guest(&server).await.upload(1).await.id;
    assert_eq!(server.picture(id).await.licence, None);
    let archive = configure(&server, json!({ "kind": "archive" })).await;
    assert_eq!(column(&archive), json!([0, 4, "fill", "link", "before", "none", "CC BY 4.0"]));
    let event = configure(&server, json!({ "kind": "event" })).await;
    assert_eq!(column(&event), json!([4096, 4, "fill", "link", "before", "none", null]));
    let refused = User::admin(&server).call(CHANGE_SETTINGS, json!({ "cell": 2 })).await;
    assert!(refusal(refused, 422).await.contains("cannot change"));
}

#[tokio::test]
async fn the_flag_applies_only_to_a_new_wall_and_a_restored_wall_is_still_private() {
    let wall = Wall::new().await;
    std::fs::write(wall.path("a.png"), picture(1, 1, 1).to_png()).unwrap();
    wall.run(&["import", "a.png", "--kind", "event"]).await;
    let backup = wall.path("backup");
    wall.run(&["backup", backup.to_str().unwrap()]).await;
    let restored = Wall::new().await;
    restored.run(&["restore", backup.to_str().unwrap()]).await;
    let server = restored.serve(&["--kind", "archive"]).await;
    assert_eq!(server.status("/api/pictures/1").await, 401);
    assert_eq!(User::admin(&server).get::<Value>("/api/pictures/1").await["width"], 4);
}
