//! Link cards, and the metadata that names them.

use reqwest::{
    Method,
    multipart::{Form, Part},
};
use serde_json::json;
use tilewall_pixels::Raster;
use tilewall_shared::{api::Uploaded, colour::Colour};

use crate::{
    owner::{answer, as_admin, set, status},
    support::{Server, Wall, eventually, picture, pixels},
};

const RED: Colour = Colour([200, 30, 40]);
const PURPLE: Colour = Colour([0x7a, 0x1f, 0xa2]);

pub(super) async fn text(server: &Server, path: &str) -> String {
    server.get(path).send().await.unwrap().text().await.unwrap()
}

/// Returns the value of the attribute that follows `marker` in a page.
pub(super) fn attribute(html: &str, marker: &str) -> Option<String> {
    let value = html.split_once(&format!("{marker}\" "))?.1.split('"').nth(1)?;
    Some(value.replace("&#38;", "&"))
}

/// Returns the path of a page's card.
async fn card_path(server: &Server, page: &str) -> String {
    attribute(&text(server, page).await, "og:image").unwrap().replace(&server.url, "")
}

fn is_close(pixel: [u8; 4], Colour(colour): Colour) -> bool {
    colour.iter().zip(pixel).all(|(one, other)| one.abs_diff(other) < 12)
}

fn count(image: &Raster, colour: Colour) -> usize {
    image.view().pixels.iter().filter(|pixel| is_close(**pixel, colour)).count()
}

#[tokio::test]
async fn a_card_shows_the_whole_picture_large_in_the_walls_look() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--keep-pixels", "1024"]).await;
    // Its one tile shows only the middle of this picture, so the red is in the full picture alone.
    let mut wide = Raster::filled((900, 300), RED);
    wide.paste(&picture(1, 5, 5), 290, 0);
    let upload = server.form(wide.to_png(), &[("width", "1"), ("height", "1")]);
    let Uploaded { id, .. } = answer(upload).await;
    server.decide(&[id], "approve").await;
    server.until_placed(id).await;
    let page = format!("/p/{id}");
    let plain_path = card_path(&server, &page).await;
    let plain = server.pixels(&plain_path).await;
    assert!(is_close(plain.pixel(60, 315), RED) && is_close(plain.pixel(660, 315), RED));

    set(&server, json!({ "accent": PURPLE, "title": "Стена <&> Τοίχος" })).await;
    let path = card_path(&server, &page).await;
    assert_ne!(path, plain_path);
    let card = server.pixels(&path).await;
    let button = |card: &Raster| count(&card.crop(720, 500, 480, 90), Colour::WHITE);
    assert!(is_close(card.pixel(1190, 10), PURPLE) && button(&card) > 10_000);

    // An emoji is left out instead of being drawn as a box.
    set(&server, json!({ "title": "Стена 🎉 <&> Τοίχος 👩‍👩‍👧" })).await;
    assert_eq!(server.pixels(&path).await, card);
    set(&server, json!({ "title": "Стена" })).await;
    assert_ne!(server.pixels(&path).await, card);
    for title in ["W".repeat(200), "wall ".repeat(39) + "wall", "墙".repeat(200)] {
        set(&server, json!({ "title": title })).await;
        let margin = server.pixels(&path).await.crop(1164, 0, 36, 630);
        assert_eq!(count(&margin, PURPLE), 36 * 630, "{title}");
    }
    set(&server, json!({ "closed": true })).await;
    assert_eq!(button(&server.pixels(&path).await), 0);

    // A white drawing does not vanish on a white wall.
    let mut drawing = Raster::transparent(64, 64);
    drawing.paste(&Raster::filled((32, 32), Colour::WHITE), 16, 16);
    set(&server, json!({ "closed": false })).await;
    let id = server.place(&drawing, &[]).await.id;
    let card = server.pixels(&format!("/p/{id}/preview.jpg")).await;
    assert!(is_close(card.pixel(360, 315), Colour::WHITE) && card.pixel(120, 315)[0] < 80);
}

#[tokio::test]
async fn the_walls_card_follows_its_growth_and_its_icons_follow_its_logo() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let empty = card_path(&server, "/").await;
    assert!(count(&server.pixels(&empty).await, Colour::WHITE) < 1200 * 630 / 2);

    let red = server.place(&Raster::filled((64, 64), RED), &[]).await.id;
    server.until_tiles(1).await;
    let one = card_path(&server, "/").await;
    assert_ne!(one, empty);
    assert!(is_close(server.pixels(&one).await.pixel(160, 160), RED));
    server.decide(&[red], "remove").await;
    server.until_tiles(0).await;
    assert!(![&empty, &one].contains(&&card_path(&server, "/").await));
    let is_gone = async || (count(&server.pixels(&one).await, RED) == 0).then_some(());
    eventually("the picture has left the card", is_gone).await;

    let icon = server.get("/favicon.ico").send().await.unwrap().bytes().await.unwrap();
    assert_eq!(pixels(&icon).view().size, (48, 48));
    let touch_icon = server.pixels("/apple-touch-icon.png").await;
    assert!(touch_icon.view().size == (180, 180) && touch_icon.view().is_opaque());
    let before = card_path(&server, "/").await;
    let logo = Part::bytes(Raster::filled((200, 100), PURPLE).to_png()).file_name("logo");
    let upload = as_admin(&server, Method::PUT, "/api/admin/logo");
    assert_eq!(status(upload.multipart(Form::new().part("file", logo))).await, 204);
    assert_ne!(card_path(&server, "/").await, before);
    assert!(count(&server.pixels("/preview.jpg").await, PURPLE) > 4000);
    for page in ["/", "/privacy"] {
        for link in ["alternate icon", "apple-touch-icon"] {
            let icon = server.pixels(&attribute(&text(&server, page).await, link).unwrap()).await;
            assert!(is_close(icon.pixel(icon.width() / 2, icon.height() / 2), PURPLE), "{link}");
        }
    }
}

#[tokio::test]
async fn a_link_shared_before_approval_reveals_nothing() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let pending = server.upload(&picture(1, 1, 1), &[("caption", "Secret")]).await.id;
    let rejected = server.upload(&picture(2, 2, 1), &[]).await.id;
    server.decide(&[rejected], "reject").await;
    for (agent, expected) in [("Mozilla/5.0", 404), ("Slackbot-LinkExpanding 1.0", 200)] {
        let mut pages = Vec::new();
        for id in [pending.0, rejected.0, 99] {
            let path = format!("/p/{id}");
            let reply = server.get(&path).header("user-agent", agent).send().await.unwrap();
            assert_eq!(reply.status(), expected);
            assert_eq!(reply.headers()["x-robots-tag"], "noindex");
            pages.push(reply.text().await.unwrap().replace(&path, "/p/ID"));
        }
        assert!(pages.iter().all(|page| *page == pages[0]), "{pages:#?}");
        assert_eq!(
            attribute(&pages[0], "og:title").unwrap(),
            "A picture is on its way to tilewall"
        );
    }
    let page = format!("/p/{pending}");
    let card = card_path(&server, &page).await;
    assert!(card.starts_with("/pending.jpg?v="), "{card}");
    assert_eq!(server.pixels(&card).await.view().size, (1200, 630));

    server.decide(&[pending], "approve").await;
    server.until_placed(pending).await;
    assert!(card_path(&server, &page).await.starts_with(&format!("{page}/preview.jpg?v=")));
    server.decide(&[pending], "remove").await;
    let reply = server.get(&page).header("user-agent", "Twitterbot/1.0").send().await.unwrap();
    assert_eq!(reply.status(), 410);
    let html = reply.text().await.unwrap();
    assert_eq!(attribute(&html, "og:title").unwrap(), "This picture was taken down");
    assert!(!html.contains("Secret"));
}

#[tokio::test]
async fn a_shared_view_has_its_own_address_and_title() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--public-url", "https://wall.example"]).await;
    server.place(&picture(1, 1, 1), &[("caption", "Dawn")]).await;
    let same = None;
    for (page, shared, canonical, title) in [
        ("/?utm_source=x&view=wall&at=soon", "/", same, "tilewall"),
        ("/?view=wall&q=red+%20cats", "/?q=red%20cats&view=wall", same, "A search on tilewall"),
        ("/?q=%22%3E%2B%00", "/?q=%22%3E%2B", same, "A search on tilewall"),
        ("/?list=popular-week", "/?list=popular-week", same, "Popular this week on tilewall"),
        ("/?at=1798761600-7", "/?at=1798761600-7", same, "tilewall as it was on 2027-01-01"),
        ("/p/01?full=1&list=newest", "/p/1?list=newest&full=1", Some("/p/1"), "Dawn"),
        ("/embed/t/0/0", "/t/0/0", Some("/p/1"), "Dawn"),
        ("/add?near=3%2C4&x=1", "/add?near=3,4", Some("/add"), "tilewall"),
    ] {
        let html = text(&server, page).await;
        let found = ["og:url", "canonical", "og:title"].map(|it| attribute(&html, it).unwrap());
        let absolute = |path: &str| format!("https://wall.example{path}");
        assert_eq!(found, [absolute(shared), absolute(canonical.unwrap_or(shared)), title.into()]);
    }
}
