//! All that a frozen wall holds, asked for as its users would.

use reqwest::Response;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tilewall_base::clock;
use tilewall_shared::{api::Picture, status::Status};

use super::frozen::Record;
use crate::support::{Server, Wall, eventually, picture};

pub async fn assert_whole(wall: &Wall, record: &Record) {
    wall.run(&["verify"]).await;
    // Bans end and rejected pictures expire, so it is the day on which the wall was made.
    let age = clock::now(&wall.database().await).await.unwrap() - record.made_at;
    wall.slip_clock(-(age as f64) / 86_400.0).await;
    let serve = wall.command(&["serve", "--listen", "127.0.0.1:0", "--trusted-proxy", "127.0.0.1"]);
    let server = Server::start(serve, record.admin_token.clone()).await;
    server.until_placed(record.id("approved")).await;
    server.until_tiles(6).await;
    pictures(&server, record).await;
    let mut site: Value = server.json("/api/site").await;
    // A wall offers every language by default, including any that were added since its release.
    site["languages"].as_array_mut().unwrap().retain(|code| code == "en" || code == "zh");
    record.site.iter().for_each(|(field, then)| assert_eq!(site[field], *then, "{field}"));
    // A wall that kept only tiles goes on doing so.
    assert_eq!((&site["keep_pixels"], &site["animations"]), (&json!(0), &json!(false)));
    assert_eq!(site["likes"], false);
    people(&server, record).await;
    defences(&server, record).await;
    decisions(&server, record).await;
    server.kill().await;
    wall.run(&["verify"]).await;
}

async fn get(server: &Server, path: &str, bearer: &str) -> Response {
    server.get(path).bearer_auth(bearer).send().await.unwrap()
}

async fn image(server: &Server, record: &Record, name: &str) -> Vec<u8> {
    let path = format!("/api/pictures/{}/image.png", record.id(name));
    get(server, &path, &server.token).await.bytes().await.unwrap().into()
}

async fn pictures(server: &Server, record: &Record) {
    for (name, picture) in &record.pictures {
        let (path, status) = (format!("/api/pictures/{}", picture.id), &picture.answer["status"]);
        let now: Value = get(server, &path, &server.token).await.json().await.unwrap();
        for (field, then) in picture.answer.iter().filter(|_| status != "approved") {
            // A list, such as its flags, may have grown.
            let kept = match now[field].as_array().zip(then.as_array()) {
                Some((now, then)) => then.iter().all(|item| now.contains(item)),
                None => now[field] == *then,
            };
            assert!(kept, "the {field} of “{name}” was {then}, and is {}", now[field]);
        }
        let followed: Value = get(server, &path, &picture.receipt).await.json().await.unwrap();
        assert_eq!(followed["status"], now["status"], "{name}");
        assert_eq!(server.status(&path).await == 200, now["status"] == "placed", "{name}");
        if status != "erased" {
            let pixels = image::load_from_memory(&image(server, record, name).await).unwrap();
            assert_eq!(hex::encode(Sha256::digest(&*pixels.into_rgba8())), picture.rgba, "{name}");
            let thumbnail = get(server, &format!("{path}/image?side=32"), &server.token).await;
            let thumbnail = image::load_from_memory(&thumbnail.bytes().await.unwrap()).unwrap();
            assert!((32..64).contains(&thumbnail.width().max(thumbnail.height())), "{name}");
        }
    }
    for word in ["kestrel", "红隼", "ann"] {
        let search =
            async || server.json::<Vec<Picture>>(&format!("/api/search?q={word}")).await.pop();
        assert_eq!(eventually("it is found", search).await.id, record.id("placed packed"));
    }
}

async fn people(server: &Server, record: &Record) {
    for (name, admin) in [("admin", true), ("moderator", false)] {
        let sign_in = json!({ "name": name, "password": record.password });
        let reply = server.post("/api/session").json(&sign_in).send().await.unwrap();
        assert_eq!(reply.json::<Value>().await.unwrap()["admin"], admin);
    }
    for (path, status) in [("/api/moderation/log", 200), ("/api/admin/bans", 403)] {
        assert_eq!(get(server, path, &record.moderator_token).await.status(), status);
    }
    let invitation = record.invitation.rsplit(['#', '/', '=']).next();
    let join = json!({ "invitation": invitation, "name": "new", "password": record.password });
    assert!(server.post("/api/accounts").json(&join).send().await.unwrap().status().is_success());
}

async fn defences(server: &Server, record: &Record) {
    for name in ["rejected blocked", "removed blocked quarantined", "quarantined"] {
        let again = server.form(image(server, record, name).await, &[]);
        assert_eq!(again.send().await.unwrap().status(), 422, "{name}");
    }
    for (address, status) in [(&*record.banned_address, 403), ("203.0.113.2", 201)] {
        let upload = server.form(picture(1, 1, 1).to_png(), &[]).header("x-forwarded-for", address);
        assert_eq!(upload.send().await.unwrap().status(), status);
    }
    for (list, words) in [
        ("/api/moderation/reports", "I drew this"),
        ("/api/moderation/log", "Too blurry"),
        ("/api/admin/bans", "Flooding"),
        ("/api/admin/blocks", "Spam"),
        ("/api/admin/exemptions", "The venue"),
    ] {
        assert!(
            get(server, list, &server.token).await.text().await.unwrap().contains(words),
            "{list}"
        );
    }
}

/// What the release had left open can be decided, and what it had decided can be taken back.
async fn decisions(server: &Server, record: &Record) {
    for (name, action) in [("removed", "undo"), ("pending with a place", "approve")] {
        server.decide(&[record.id(name)], action).await;
        let (now, then) =
            (server.until_placed(record.id(name)).await, &record.pictures[name].answer);
        assert_eq!([json!(now.x), json!(now.y)], [then["x"].clone(), then["y"].clone()], "{name}");
    }
    for name in ["rejected with a reason", "quarantined"] {
        server.decide(&[record.id(name)], "undo").await;
        assert_eq!(server.picture(record.id(name)).await.status, Status::Pending, "{name}");
    }
    let twice = record.id("removed blocked quarantined");
    server.decide(&[twice], "undo").await;
    assert_ne!(server.status(&format!("/api/pictures/{twice}")).await, 200);
    server.decide(&[record.id("pending")], "approve").await;
    server.until_tiles(9).await;
}
