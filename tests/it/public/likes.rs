//! Likes, and the lists of popular pictures.

use futures::future::join_all;
use serde_json::{Value, json};
use tilewall_shared::api::{AccessLink, Likes, Picture, PictureId};

use crate::{
    moderation::{User, refusal},
    support::{Server, Wall, eventually, picture},
};

const BEHIND_PROXY: [&str; 2] = ["--trusted-proxy", "127.0.0.1"];

async fn set_like(user: &User<'_>, method: &str, id: PictureId) -> (u64, bool) {
    let Likes { likes, liked } =
        user.ok(&format!("{method} /api/pictures/{id}/like"), Value::Null).await;
    (likes, liked)
}

/// Likes a picture from that many new browsers.
async fn add_likes(server: &Server, id: PictureId, count: usize) {
    for _ in 0..count {
        set_like(&User::browser(server).await, "PUT", id).await;
    }
}

/// Follows a list's `Link` headers to its end, and returns its pictures and its total.
async fn whole_list(server: &Server, query: &str) -> (Vec<PictureId>, usize) {
    let (mut ids, mut path) = (Vec::new(), format!("/api/pictures?order=popular&{query}"));
    loop {
        let response = server.get(&path).send().await.unwrap();
        let header = |name| Some(response.headers().get(name)?.to_str().unwrap().to_owned());
        let (link, total) = (header("link"), header("x-total-count").unwrap());
        ids.extend(response.json::<Vec<Picture>>().await.unwrap().iter().map(|it| it.id));
        match link {
            Some(link) => path = link[1..link.find('>').unwrap()].into(),
            None => return (ids, total.parse().unwrap()),
        }
    }
}

async fn popular(server: &Server, period: &str) -> Vec<PictureId> {
    let (ids, total) = whole_list(server, &format!("period={period}&limit=2")).await;
    assert_eq!(total, ids.len());
    ids
}

#[tokio::test]
async fn a_browser_likes_a_picture_once_and_an_address_only_a_few_times() {
    let wall = Wall::new().await;
    let server = wall.serve(&BEHIND_PROXY).await;
    let id = server.place(&picture(1, 1, 1), &[]).await.id;
    let like = format!("PUT /api/pictures/{id}/like");
    assert!(server.json::<Value>(&format!("/api/pictures/{id}")).await.get("likes").is_none());

    let ann = User::browser(&server).await.at("203.0.113.1");
    let repeated = join_all((0..4).map(|_| set_like(&ann, "PUT", id))).await;
    assert_eq!(repeated, [(1, true); 4]);
    assert_eq!(set_like(&User::browser(&server).await, "GET", id).await, (1, false));
    for _ in 0..2 {
        assert_eq!(set_like(&ann, "DELETE", id).await, (0, false));
    }

    let fresh_cookie =
        async |_| User::browser(&server).await.at("203.0.113.2").status(&like, Value::Null).await;
    let mut statuses = join_all((0..12).map(fresh_cookie)).await;
    statuses.sort_unstable();
    assert_eq!(statuses, [[200; 5].as_slice(), &[429; 7]].concat());
    assert_eq!(set_like(&ann, "PUT", id).await, (6, true));
    assert_eq!(server.json::<Picture>(&format!("/api/pictures/{id}")).await.likes, 6);

    let pending = server.upload(&picture(2, 1, 1), &[]).await.id;
    assert_eq!(ann.status(&format!("PUT /api/pictures/{pending}/like"), Value::Null).await, 404);
    let admin = User::admin(&server);
    admin.ok::<Value>("PATCH /api/admin/settings", json!({ "likes": false })).await;
    assert!(refusal(ann.call(&like, Value::Null).await, 403).await.contains("does not have likes"));
}

#[tokio::test]
async fn guests_who_share_a_venues_address_can_all_like_one_photo() {
    let wall = Wall::new().await;
    let mut server = wall.serve(&[]).await;
    let id = server.place(&picture(1, 1, 1), &[]).await.id;
    let no_redirects = reqwest::redirect::Policy::none();
    server.client = reqwest::Client::builder().no_proxy().redirect(no_redirects).build().unwrap();
    let admin = User::admin(&server);
    admin.ok::<Value>("PATCH /api/admin/settings", json!({ "access": "link" })).await;
    let AccessLink { link } = admin.get("/api/admin/access").await;
    let access = format!("tilewall_access={}", link.rsplit('/').next().unwrap());
    for count in 1..=8 {
        let read = server.get(&format!("/api/pictures/{id}/like")).header("cookie", &access);
        let guest = User::keeping_cookie(&server, &read.send().await.unwrap());
        assert_eq!(set_like(&guest.with("cookie", access.clone()), "PUT", id).await, (count, true));
    }
}

#[tokio::test]
async fn popular_lists_follow_takedowns_their_undoing_and_the_passing_of_time() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let mut ids = Vec::new();
    for seed in 0..6 {
        ids.push(server.place(&picture(seed, 1, 1), &[]).await.id);
    }
    let [a, b, c, d, e, f] = ids[..] else { unreachable!() };
    let early = User::browser(&server).await;
    set_like(&early, "PUT", b).await;
    add_likes(&server, b, 2).await;
    add_likes(&server, e, 2).await;
    assert_eq!(popular(&server, "today").await, [b, e]);

    // A process ages likes when it starts, and then once a minute.
    wall.advance_clock(2).await;
    let _other = wall.serve(&[]).await;
    let is_empty = async |period| whole_list(&server, period).await.0.is_empty().then_some(());
    eventually("the likes are no longer today's", async || is_empty("period=today").await).await;
    add_likes(&server, a, 1).await;
    add_likes(&server, e, 2).await;
    assert_eq!(popular(&server, "today").await, [e, a]);
    assert_eq!(popular(&server, "week").await, [e, b, a]);
    for limit in 1..=7 {
        let all = whole_list(&server, &format!("limit={limit}")).await;
        assert_eq!(all, (vec![e, b, a, f, d, c], 6), "in pages of {limit}");
    }

    server.decide(&[e], "remove").await;
    for period in ["today", "week", "ever"] {
        assert!(!popular(&server, period).await.contains(&e));
    }
    server.decide(&[e], "undo").await;
    assert_eq!(server.until_placed(e).await.likes, 4);
    assert_eq!(popular(&server, "today").await, [e, a]);

    assert_eq!(set_like(&early, "DELETE", b).await, (2, false));
    wall.advance_clock(6).await;
    let _third = wall.serve(&[]).await;
    let has_aged = async || (whole_list(&server, "period=week").await.0 == [e, a]).then_some(());
    eventually("the first likes are over a week old", has_aged).await;
    assert_eq!(popular(&server, "ever").await, [e, b, a]);
}
