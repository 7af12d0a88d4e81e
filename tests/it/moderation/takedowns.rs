use serde_json::{Value, json};
use tilewall_pixels::Raster;
use tilewall_shared::api::Picture;

use super::User;
use crate::support::{Server, Wall, eventually, picture};

async fn found(server: &Server, word: &str) -> usize {
    server.json::<Vec<Picture>>(&format!("/api/search?q={word}")).await.len()
}

/// The chunks at the wall's corner at every level in both formats, and the wall's card.
async fn images(server: &Server, levels: u8) -> Vec<Raster> {
    let chunks = (0..levels)
        .flat_map(|level| ["webp", "jpg"].map(|kind| format!("/chunks/{level}/0/0.{kind}")));
    let mut images = Vec::new();
    for path in chunks.chain(["/preview.jpg".into()]).collect::<Vec<_>>() {
        images.push(server.pixels(&path).await);
    }
    images
}

#[tokio::test]
async fn removal_and_withdrawal_leave_every_address_as_it_was_before_and_spare_a_twin() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let twin = server.place(&picture(1, 1, 1), &[]).await;
    server.place(&picture(2, 1, 40), &[]).await;
    let levels = server.until_tiles(41).await.levels;
    let before = images(&server, levels).await;

    for withdraw in [true, false] {
        let sent = server.upload(&picture(1, 1, 1), &[("caption", "quokka")]).await;
        server.decide(&[sent.id], "approve").await;
        let Picture { id, x: Some(x), y: Some(y), .. } = server.until_placed(sent.id).await else {
            panic!()
        };
        server.until_tiles(42).await;
        let shown = images(&server, levels).await;
        assert!(shown.iter().zip(&before).all(|(shown, before)| shown != before));
        let addresses = [
            format!("/api/pictures/{id}"),
            format!("/api/pictures/{id}/image.png"),
            format!("/p/{id}/preview.jpg"),
            format!("/api/tiles/{x}/{y}"),
            format!("/tiles/{x}/{y}.webp"),
        ];
        for address in &addresses {
            assert_eq!(server.status(address).await, 200, "{address}");
        }
        assert_eq!(found(&server, "quokka").await, 1);

        if withdraw {
            User::bearer(&server, &sent.receipt)
                .ok::<()>(&format!("DELETE /api/pictures/{id}"), Value::Null)
                .await;
        } else {
            server.decide(&[id], "remove").await;
        }
        for address in &addresses {
            assert!(matches!(server.status(address).await, 404 | 410), "{address}");
        }
        for page in [format!("/p/{id}"), format!("/t/{x}/{y}")] {
            assert!(
                !server.get(&page).send().await.unwrap().text().await.unwrap().contains("quokka")
            );
        }
        assert_eq!(found(&server, "quokka").await, 0);
        eventually("every image is as it was", async || {
            (images(&server, levels).await == before).then_some(())
        })
        .await;
    }
    assert_eq!(
        server.pixels(&format!("/api/pictures/{}/image.png", twin.id)).await,
        picture(1, 1, 1)
    );
}

#[tokio::test]
async fn stripped_text_is_gone_for_good_and_the_picture_stays() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let id = server
        .place(
            &picture(1, 1, 1),
            &[("caption", "quokka"), ("author", "Ann"), ("link", "https://pills.test/")],
        )
        .await
        .id;
    let strip = async |parts| {
        User::admin(&server)
            .ok::<()>(&format!("POST /api/moderation/pictures/{id}/strip"), parts)
            .await
    };
    strip(json!({ "link": true })).await;
    assert_eq!(found(&server, "quokka").await, 1);
    strip(json!({ "caption": true })).await;
    let picture: Picture = server.json(&format!("/api/pictures/{id}")).await;
    assert_eq!((picture.caption, picture.author, picture.link), (None, Some("Ann".into()), None));
    assert_eq!([found(&server, "quokka").await, found(&server, "ann").await], [0, 1]);
    wall.run(&["compact"]).await;
    assert!(!wall.holds("pills.test").await && !wall.holds("quokka").await);
}
