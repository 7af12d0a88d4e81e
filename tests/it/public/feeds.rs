//! The Atom feed, oEmbed, the sitemap and `robots.txt`.

use serde_json::{Value, json};
use tilewall_shared::api::PictureId;
use url::form_urlencoded::byte_serialize;

use super::cards::{attribute, text};
use crate::{
    moderation::User,
    owner::set,
    support::{Server, Wall, picture},
};

/// Returns the text of each element with this name.
fn elements<'a>(xml: &'a str, name: &str) -> Vec<&'a str> {
    let start = format!("<{name}>");
    xml.split(&start).skip(1).filter_map(|rest| rest.split('<').next()).collect()
}

fn oembed(server: &Server, path: &str) -> String {
    let url = format!("{}{path}", server.url);
    format!("/oembed?url={}", String::from_iter(byte_serialize(url.as_bytes())))
}

#[tokio::test]
async fn the_feed_lists_placed_pictures_as_text_and_forgets_a_takedown() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    assert_eq!(elements(&text(&server, "/feed.atom").await, "updated").len(), 1);
    set(&server, json!({ "title": "Ours\u{ffff}" })).await;
    server.place(&picture(1, 1, 1), &[]).await;
    let id = server.place(&picture(2, 2, 1), &[("caption", "<b>&"), ("author", "Ann")]).await.id;
    server.upload(&picture(3, 1, 1), &[("caption", "Pending")]).await;

    let address = attribute(&text(&server, "/").await, "application/atom+xml").unwrap();
    let reply = server.client.get(address).send().await.unwrap();
    assert_eq!(reply.headers()["content-type"], "application/atom+xml; charset=utf-8");
    let tag = reply.headers()["etag"].clone();
    let feed = reply.text().await.unwrap();
    assert_eq!(elements(&feed, "title"), ["Ours", "&#60;b&#62;&#38;", "Picture 1"]);
    assert_eq!(elements(&feed, "name"), ["Ours", "Ann"]);
    assert!(feed.contains("&#60;img src=&#34;http") && feed.contains("alt=&#34;Picture 2&#34;"));
    let image = feed.split("thumbnail url=\"").nth(1).unwrap().split('"').next().unwrap();
    let image = server.pixels(&image.replace(&server.url, "").replace("&#38;", "&")).await;
    assert_eq!(image.view().size, (128, 64));

    let again = || server.get("/feed.atom").header("if-none-match", &tag).send();
    assert_eq!(again().await.unwrap().status(), 304);
    server.decide(&[id], "remove").await;
    let feed = again().await.unwrap().text().await.unwrap();
    assert_eq!(elements(&feed, "title"), ["Ours", "Picture 1"]);
}

#[tokio::test]
async fn oembed_describes_only_what_is_public_on_this_wall() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let id = server.place(&picture(1, 1, 1), &[("caption", "\"><i>"), ("author", "Ann")]).await.id;
    let pending = server.upload(&picture(2, 1, 1), &[]).await.id;
    let page = format!("/p/{id}");
    let discovered = attribute(&text(&server, &page).await, "application/json+oembed").unwrap();
    assert_eq!(discovered, server.url.clone() + &oembed(&server, &page));

    let embed: Value = server.json(&oembed(&server, &page)).await;
    let fields = ["version", "type", "title", "author_name"].map(|name| embed[name].clone());
    assert_eq!(fields, ["1.0", "rich", "\"><i>", "Ann"]);
    assert!(!embed["html"].as_str().unwrap().contains("<i>"));
    assert_eq!(embed["thumbnail_width"], 1200);
    for (path, framed) in [
        ("/p/1?full=1", "/embed/p/1"),
        ("/t/0/0", "/embed/t/0/0"),
        ("/#1,2,3.5,4", "/embed#1,2,3.5,4"),
        ("/embed#other", "/embed"),
    ] {
        let embed: Value = server.json(&(oembed(&server, path) + "&maxwidth=400&maxheight=")).await;
        let start = format!("<iframe src=\"{}{framed}\"", server.url);
        assert!(embed["html"].as_str().unwrap().starts_with(&start), "{embed}");
        assert!(
            embed["width"] == 400 && embed["height"] == 300 && embed["thumbnail_url"].is_null()
        );
    }
    let low: Value = server.json(&(oembed(&server, "/") + "&maxheight=100&format=json")).await;
    assert_eq!(low["height"], 100);

    server.decide(&[id], "remove").await;
    for (request, status) in [
        (oembed(&server, "/") + "&format=xml", 501),
        (oembed(&server, "/") + "&maxwidth=wide", 400),
        ("/oembed".into(), 400),
        ("/oembed?url=https://elsewhere.example/".into(), 404),
        (oembed(&server, "/moderate"), 404),
        (oembed(&server, &format!("/p/{pending}")), 404),
        (oembed(&server, &page), 404),
    ] {
        assert_eq!(server.status(&request).await, status, "{request}");
    }
}

#[tokio::test]
async fn an_impossible_host_is_not_repeated_in_the_sitemap() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    for host in ["a".repeat(2000), "\"".repeat(20)] {
        let reply = server.get("/sitemap.xml?page=1").header("host", host).send().await.unwrap();
        assert!(elements(&reply.text().await.unwrap(), "loc")[0].starts_with("http://127.0.0.1"));
    }
}

#[tokio::test]
async fn crawlers_are_led_to_every_placed_picture_and_to_nothing_private() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    server.place(&picture(1, 1, 1), &[]).await;
    server.place(&picture(2, 1, 1), &[]).await;
    server.decide(&[PictureId(2)], "remove").await;
    server.upload(&picture(3, 1, 1), &[]).await;
    let opened = wall.open(&[]).await;
    tilewall_wall::pictures::counters::reserve_picture_ids(opened.db().writer(), 4996)
        .await
        .unwrap();
    for seed in [4, 5] {
        server.place(&picture(seed, 1, 1), &[]).await;
    }

    let robots = text(&server, "/robots.txt").await;
    assert!(robots.ends_with(&format!("Sitemap: {}/sitemap.xml\n", server.url)), "{robots}");
    let mut listed = Vec::new();
    for page in elements(&text(&server, "/sitemap.xml").await, "loc") {
        let page = text(&server, &page.replace(&server.url, "")).await.replace(&server.url, "");
        listed.push(elements(&page, "loc").join(" "));
    }
    assert_eq!(listed, ["/ /privacy /p/1 /p/5000", "/p/5001"]);
    assert_eq!(server.status("/sitemap.xml?page=3").await, 404);

    let indexed = ["/", "/p/1", "/?list=newest"];
    for page in indexed.into_iter().chain(["/moderate", "/moderate/log", "/r/1", "/mine", "/?q=a"])
    {
        let reply = server.get(page).send().await.unwrap();
        let header = reply.headers().get("x-robots-tag").map(|it| it.to_str().unwrap().to_owned());
        let expected = (!indexed.contains(&page)).then(|| "noindex".to_owned());
        assert_eq!(header, expected, "{page}");
        assert_eq!(attribute(&reply.text().await.unwrap(), "name=\"robots"), expected, "{page}");
    }
    assert!(!robots.contains("/moderate"), "a crawler must be able to see noindex");

    set(&server, json!({ "access": "link" })).await;
    for path in ["/feed.atom", "/sitemap.xml", "/sitemap.xml?page=1", &oembed(&server, "/p/1")] {
        assert_eq!(server.status(path).await, 401, "{path}");
        assert_eq!(User::admin(&server).status(&format!("GET {path}"), Value::Null).await, 404);
    }
}
