//! A picture's way from upload to the wall and off it again, over HTTP.

use serde_json::json;
use tilewall_shared::{
    api::{Picture, Wall as Totals},
    status::{Action, Status},
};

use crate::support::{Wall, eventually, picture, pixels};

#[tokio::test]
async fn an_approved_picture_is_shown_exactly() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    assert_eq!(server.json::<Totals>("/api/wall").await, Totals { levels: 1, ..Totals::default() });
    let sent = picture(1, 3, 2);
    let placed = server
        .place(
            &sent,
            &[("caption", "Sunset"), ("author", "Ana"), ("link", "https://example.org/a")],
        )
        .await;
    assert_eq!(
        (placed.x, placed.y, placed.licence.as_deref()),
        (Some(0), Some(0), Some("CC BY 4.0"))
    );
    let totals = server.until_tiles(6).await;
    assert_eq!((totals.width, totals.height, totals.pictures, totals.levels), (3, 2, 1, 1));
    assert_eq!(server.pixels(&format!("/api/pictures/{}/image.png", placed.id)).await, sent);
    assert_eq!(server.pixels("/tiles/2/1.webp").await, sent.crop(128, 64, 64, 64));
    assert_eq!(server.pixels("/chunks/0/0/0.webp").await, sent.crop(0, 0, 512, 512));
    assert_eq!(server.pixels("/chunks/0/0/0.jpg").await.pixel(500, 500), [255; 4]);
    assert_eq!(server.json::<Picture>("/api/tiles/2/1").await.caption.as_deref(), Some("Sunset"));
    for outside in [
        "/api/tiles/3/0",
        "/api/tiles/-1/0",
        "/tiles/3/0.webp",
        "/chunks/0/1/0.jpg",
        "/chunks/1/0/0.jpg",
        "/chunks/200/0/0.jpg",
    ] {
        assert_eq!(server.status(outside).await, 404, "{outside}");
    }
    wall.run(&["verify"]).await;
}

#[tokio::test]
async fn nothing_unreviewed_is_public() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let sent = server.upload(&picture(1, 1, 1), &[("caption", "hidden words")]).await;
    let id = sent.id;
    for path in [
        format!("/api/pictures/{id}"),
        format!("/api/pictures/{id}/image.png"),
        format!("/api/pictures/{id}/image"),
        format!("/api/pictures/{id}/image?side=32"),
        format!("/p/{id}"),
        format!("/p/{id}/preview.jpg"),
    ] {
        let response = server.get(&path).bearer_auth("not its receipt").send().await.unwrap();
        assert_eq!(response.status(), 404, "{path}");
        assert!(!response.text().await.unwrap().contains("hidden words"));
    }
    for list in [
        "/api/pictures",
        "/api/search?q=hidden",
        "/api/pictures/newest",
        "/api/region?x=0&y=0&width=8&height=8",
    ] {
        assert_eq!(server.json::<Vec<Picture>>(list).await, [], "{list}");
    }
    assert_eq!(server.status("/api/pictures/random").await, 404);
    let own = server
        .get(&format!("/api/pictures/{id}/image.png"))
        .bearer_auth(&sent.receipt)
        .send()
        .await
        .unwrap();
    assert_eq!(own.headers()["cache-control"], "private, no-store");
    assert_eq!(pixels(&own.bytes().await.unwrap()), picture(1, 1, 1));
}

#[tokio::test]
async fn a_receipt_shows_the_reason_and_withdraws() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let sent = server.upload(&picture(1, 1, 1), &[("caption", "mine")]).await;
    let path = format!("/api/pictures/{}", sent.id);
    let decision = json!({ "ids": [sent.id], "action": "reject", "reason": "Too blurry" });
    server
        .post("/api/moderation/decisions")
        .bearer_auth(&server.token)
        .json(&decision)
        .send()
        .await
        .unwrap();
    let seen: Picture =
        server.get(&path).bearer_auth(&sent.receipt).send().await.unwrap().json().await.unwrap();
    assert_eq!((seen.status, seen.reason.as_deref()), (Status::Rejected, Some("Too blurry")));
    assert_eq!(
        server
            .get(&format!("{path}/image.png"))
            .bearer_auth(&sent.receipt)
            .send()
            .await
            .unwrap()
            .status(),
        404
    );

    let withdraw = async |receipt: &str| {
        server
            .client
            .delete(format!("{}{path}", server.url))
            .bearer_auth(receipt)
            .send()
            .await
            .unwrap()
            .status()
    };
    assert_eq!(withdraw("another receipt").await, 403);
    assert_eq!(withdraw(&sent.receipt).await, 204);
    let erased = server.picture(sent.id).await;
    assert_eq!((erased.status, erased.caption), (Status::Erased, None));
    assert_eq!(
        server
            .get(&format!("{path}/image.png"))
            .bearer_auth(&server.token)
            .send()
            .await
            .unwrap()
            .status(),
        410
    );
}

#[tokio::test]
async fn a_removed_picture_leaves_every_level_and_comes_back_to_its_place() {
    let wall = Wall::new().await;
    wall.run(&["demo", "--tiles", "1200"]).await;
    let server = wall.serve(&[]).await;
    let placed = server.place(&picture(1, 2, 2), &[]).await;
    let (id, corner) = (placed.id, placed.rect().unwrap().origin());
    let levels = server.until_tiles(1204).await.levels;
    let alphas = async || {
        let mut alphas = Vec::new();
        for level in 0..levels {
            let px = |tiles: u32| ((tiles * 64) >> level) % 512;
            let response =
                server.get(&format!("/chunks/{}.webp", corner.chunk(level))).send().await.unwrap();
            alphas.push(if response.status() == 404 {
                0
            } else {
                pixels(&response.bytes().await.unwrap()).pixel(px(corner.x), px(corner.y))[3]
            });
        }
        alphas
    };
    let tile = format!("/tiles/{}/{}.webp", corner.x, corner.y);
    assert_eq!((alphas().await, server.status(&tile).await), (vec![255; 4], 200));

    server.decide(&[id], "remove").await;
    assert_eq!(server.status(&tile).await, 404);
    for path in [
        format!("/api/pictures/{id}"),
        format!("/api/pictures/{id}/image.png"),
        format!("/api/pictures/{id}/image"),
        format!("/api/pictures/{id}/image?side=32"),
        format!("/p/{id}"),
        format!("/p/{id}/preview.jpg"),
    ] {
        assert_eq!(server.status(&path).await, 410, "{path}");
    }
    eventually("it has left every level", async || (alphas().await == [0; 4]).then_some(())).await;
    let newcomer = server.place(&picture(2, 2, 2), &[]).await;
    assert_eq!(newcomer.rect().unwrap().intersection(placed.rect().unwrap()), None);

    server.decide(&[id], "undo").await;
    assert_eq!(server.picture(id).await.rect(), placed.rect());
    eventually("it is back at every level", async || (alphas().await == [255; 4]).then_some(()))
        .await;
}

#[tokio::test]
async fn after_a_restart_all_is_there_and_what_was_approved_gets_placed() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let first = server.place(&picture(1, 1, 1), &[]).await;
    let second = server.upload(&picture(2, 2, 1), &[]).await.id;
    server.kill().await;
    crate::steps::decide(&*wall.open(&[]).await, &[second], Action::Approve).await;

    let server = wall.serve(&[]).await;
    server.until_placed(second).await;
    assert_eq!(server.picture(first.id).await, first);
    assert_eq!(server.pixels(&format!("/api/pictures/{second}/image.png")).await, picture(2, 2, 1));
    server.until_tiles(3).await;
}

#[tokio::test]
async fn share_links_carry_escaped_text_and_an_absolute_preview() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--public-url", "https://wall.example/"]).await;
    let id = server.place(&picture(1, 1, 1), &[("caption", "\"><script>x</script> 猫")]).await.id;
    for path in [format!("/p/{id}"), "/t/0/0".into()] {
        let html = server.get(&path).send().await.unwrap().text().await.unwrap();
        assert!(html.contains("猫") && !html.contains("<script>x"), "{html}");
        assert!(
            html.contains(&format!("og:image\" content=\"https://wall.example/p/{id}/preview.jpg")),
            "{html}"
        );
    }
    let preview = server.pixels(&format!("/p/{id}/preview.jpg")).await;
    assert_eq!((preview.width(), preview.height()), (1200, 630));
    // The picture is 554 px a side, in the middle of the left 720 px.
    let (shown, sent) = (preview.pixel(360 + 17, 315 + 17), picture(1, 1, 1).pixel(34, 34));
    assert!(
        shown.iter().zip(sent).all(|(shown, sent)| shown.abs_diff(sent) < 12),
        "{shown:?} is not {sent:?}"
    );
}

#[tokio::test]
async fn a_full_wall_and_an_oversized_picture_are_refused_by_name() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--capacity", "2"]).await;
    let refusal = async |width: &str| {
        let response = server
            .form(picture(1, 1, 1).to_png(), &[("width", width)])
            .bearer_auth(&server.token)
            .send()
            .await
            .unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    };
    let (status, message) = refusal("101").await;
    assert!(status == 422 && message.contains("100×100"), "{message}");
    let taken = server.upload(&picture(1, 2, 1), &[]).await.id;
    let (status, message) = refusal("1").await;
    assert!(status == 409 && message.contains("wall is full"), "{message}");
    server.decide(&[taken], "reject").await;
    assert_eq!(refusal("1").await.0, 201);
}
