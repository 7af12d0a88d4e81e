//! Floods of one advert, and the words that flag an upload.

use futures::future::join_all;
use serde_json::{Value, json};
use tilewall_shared::{
    api::{
        AccessLink, Picture, Uploaded,
        moderation::{Flag, Sheet},
    },
    status::Status,
};

use crate::{
    moderation::{User, refusal},
    support::{Wall, eventually, picture},
};

#[tokio::test]
async fn an_address_may_have_only_a_few_copies_of_one_picture_waiting() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--trusted-proxy", "127.0.0.1"]).await;
    let send =
        async |address, seed| User::browser(&server).await.at(address).try_upload(seed).await;
    let mut accepted = Vec::new();
    for response in join_all((0..20).map(|_| send("203.0.113.1", 1))).await {
        match response.status().is_success() {
            true => accepted.push(response.json::<Uploaded>().await.unwrap().id),
            false => assert!(refusal(response, 429).await.starts_with("5 copies of this picture")),
        }
    }
    assert_eq!(accepted.len(), 5);
    assert_eq!(send("203.0.113.1", 2).await.status(), 201, "another picture is welcome");
    assert_eq!(send("203.0.113.2", 1).await.status(), 201, "and so is another address");
    server.decide(&accepted[..1], "approve").await;
    assert_eq!(send("203.0.113.1", 1).await.status(), 201);
    assert_eq!(send("203.0.113.1", 1).await.status(), 429);

    let admin = User::admin(&server);
    admin.ok::<Value>("PATCH /api/admin/settings", json!({ "access": "link" })).await;
    let link: AccessLink = admin.get("/api/admin/access").await;
    let access = format!("tilewall_access={}", link.link.rsplit('/').next().unwrap());
    User::anonymous(&server).at("203.0.113.1").with("cookie", access).upload(1).await;
}

#[tokio::test]
async fn a_flagged_word_or_domain_is_shown_to_moderators_only() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--flag-words", "casino,spam.example"]).await;
    let texts =
        [("caption", "An occasion"), ("author", "CASINO"), ("link", "https://a.spam.example")];
    let mut ids = Vec::new();
    for (seed, text) in (0..).zip(texts) {
        ids.push(server.upload(&picture(seed, 1, 1), &[text]).await.id);
    }
    let request = json!({ "take": 10 });
    let sheet: Sheet = User::admin(&server).ok("POST /api/moderation/sheets", request).await;
    let mut shown = Vec::from_iter(sheet.groups.into_iter().flatten());
    shown.sort_by_key(|picture| picture.id);
    let flags = shown.iter().map(|it| (it.has_flag(Flag::FlaggedWord), it.flagged_word.as_deref()));
    let expected = [(false, None), (true, Some("casino")), (true, Some("spam.example"))];
    assert_eq!(Vec::from_iter(flags), expected);

    server.decide(&ids, "approve").await;
    server.until_placed(ids[1]).await;
    let public: Picture = server.json(&format!("/api/pictures/{}", ids[1])).await;
    assert_eq!((public.flags, public.flagged_word), (None, None));
    assert!(!server.json::<Value>("/api/site").await.to_string().contains("casino"));
}

#[tokio::test]
async fn a_flagged_word_keeps_an_upload_off_a_wall_that_reviews_afterwards() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--flag-words", "casino"]).await;
    let settings = json!({ "access": "link", "review": "after" });
    User::admin(&server).ok::<Value>("PATCH /api/admin/settings", settings).await;
    let flagged = server.upload(&picture(1, 1, 1), &[("caption", "Our casino")]).await.id;
    let clean = server.upload(&picture(2, 1, 1), &[("caption", "Our cake")]).await.id;
    server.until_placed(clean).await;
    let is_held =
        async || Some(server.picture(flagged).await).filter(|it| it.status == Status::Pending);
    assert_eq!(eventually("the flagged upload is held back", is_held).await.placed_at, None);
}
