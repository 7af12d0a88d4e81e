use std::fs;

use tilewall_base::db::sql;
use tilewall_shared::{
    api::{
        ModelState, PictureId,
        moderation::{LogEntry, LogKind},
    },
    status::Action,
};
use tilewall_wall::{
    derived::content::{self, indexer, model::LoadedModel, setup},
    pictures::{PreparedPicture, text::PictureText},
};

use super::{
    index, listed,
    model::{coloured_picture, write_model},
    pages, report, showing, switch, until_indexed,
};
use crate::{
    steps,
    support::{Server, Wall, eventually},
};

async fn place(server: &Server, colour: &str, seed: u64) -> PictureId {
    server.place(&coloured_picture(colour, seed), &[]).await.id
}

#[tokio::test]
async fn pictures_are_found_by_what_they_show_once_it_is_turned_on() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let (red, blue) = (place(&server, "red", 1).await, place(&server, "blue", 2).await);
    assert_eq!(server.status("/api/search?by=content&q=red").await, 409);
    assert_eq!(server.status("/api/search?by=smell&q=red").await, 400);
    assert!(index(&wall).await.contains("Search by content is on"));
    assert_eq!(showing(&server, "RED").await, [red]);
    assert_eq!(showing(&server, "something+blue").await, [blue]);
    for nothing in ["green", "qzxv", "", "%3F"] {
        assert_eq!(showing(&server, nothing).await, [], "{nothing}");
    }

    let second = place(&server, "red", 3).await;
    until_indexed(&server).await;
    assert_eq!(showing(&server, "red").await, [red, second]);
    let similar = pages(&server, &format!("/api/pictures/{red}/similar?limit=1")).await;
    assert_eq!(similar, [[second], [blue]]);

    switch(&server, false).await;
    switch(&server, false).await;
    assert_eq!(server.status(&format!("/api/pictures/{red}/similar")).await, 409);
    let third = place(&server, "red", 4).await;
    switch(&server, true).await;
    until_indexed(&server).await;
    assert_eq!(showing(&server, "red").await, [red, second, third]);
    assert_eq!(report(&server).await.indexed, 4, "none was indexed twice");

    switch(&server, true).await;
    let log = server.get("/api/moderation/log").bearer_auth(&server.token).send().await.unwrap();
    let mut log: Vec<LogEntry> = log.json().await.unwrap();
    log.retain(|entry| entry.kind != LogKind::Approve);
    let (on, off) = (LogKind::ContentSearchOn, LogKind::ContentSearchOff);
    let switches = Vec::from_iter(log.iter().map(|it| (it.kind, it.actor.starts_with("token:"))));
    assert_eq!(switches[..3], [(on, true), (off, true), (on, false)], "a repeat is not logged");
}

#[tokio::test]
async fn a_picture_too_large_to_hold_is_found_by_all_that_it_shows() {
    let wall = Wall::new().await;
    let mut mostly_blue = coloured_picture("blue", 1);
    mostly_blue.paste(&coloured_picture("red", 2), 0, -56);
    fs::write(wall.path("large.png"), mostly_blue.to_png()).unwrap();
    wall.run(&["import", "large.png", "--size", "33x32"]).await;
    index(&wall).await;
    assert_eq!(showing(&wall.serve(&[]).await, "blue").await, [PictureId(1)]);
}

#[tokio::test]
async fn the_model_sees_the_full_picture_and_not_only_its_tiles() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--keep-pixels", "1024"]).await;
    let mut mostly_blue = coloured_picture("blue", 1);
    mostly_blue.paste(&coloured_picture("red", 2), 0, -56);
    let id = server.place(&mostly_blue, &[("window", "0,0,0.1,0.1")]).await.id;
    index(&wall).await;
    assert_eq!((showing(&server, "blue").await, showing(&server, "red").await), (vec![id], vec![]));
}

#[tokio::test]
async fn only_placed_pictures_are_found_and_erasure_destroys_a_vector() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let (kept, taken) = (place(&server, "blue", 1).await, place(&server, "red", 2).await);
    let pending = server.upload(&coloured_picture("red", 3), &[]).await.id;
    index(&wall).await;
    let like_kept = format!("/api/pictures/{kept}/similar");
    assert_eq!(showing(&server, "red").await, [taken]);
    assert_eq!(server.status(&format!("/api/pictures/{pending}/similar")).await, 404);
    server.decide(&[taken], "remove").await;
    assert_eq!(
        (showing(&server, "red").await, listed(&server, &like_kept).await),
        (vec![], vec![])
    );
    server.decide(&[taken], "undo").await;
    server.until_placed(taken).await;
    assert_eq!(listed(&server, &like_kept).await, [taken]);

    let db = wall.database().await;
    let vector = sql(
        "SELECT id, bytes FROM vectors WHERE id IN (SELECT vector FROM embeddings WHERE picture = ?)",
    );
    let (id, bytes): (i64, Vec<u8>) = vector.bind(taken).one(&db).await.unwrap();
    let signs = || {
        let file = fs::read(wall.location.data.join("content-signs")).unwrap();
        file[32_768 + 4 * 8 * 8 + 32 * taken.0 as usize..][..8].to_vec()
    };
    assert!(bytes != [0; 32] && signs() != [0; 8]);
    server.kill().await;
    steps::decide(&*wall.open(&[]).await, &[taken], Action::Erase).await;
    wall.run(&["compact"]).await;
    let left = sql("SELECT bytes FROM vectors WHERE id = ?").bind(id).one::<Vec<u8>>(&db).await;
    assert_eq!((left.unwrap(), signs()), (vec![0; 32], vec![0; 8]));
}

#[tokio::test]
async fn workers_take_the_review_queue_first_and_a_backup_keeps_what_they_did() {
    let wall = Wall::new().await;
    wall.run(&["demo", "--tiles", "1300", "--seed", "1"]).await;
    let opened = wall.open(&[]).await;
    let red = |seed| PreparedPicture::new(&coloured_picture("red", seed), PictureText::default());
    let pending = steps::upload(&opened, vec![red(1)]).await[0];
    write_model(&wall.path("tiny"), 1.0);
    let folder = wall.path("tiny").display().to_string();
    let model = LoadedModel::obtain(&opened, Some(&folder)).await.unwrap();
    let choice = setup::ModelChoice { folder: Some(folder), model: model.checksum.clone() };
    setup::turn_on(opened.db(), "test", Some(choice)).await.unwrap();
    let seen =
        async || sql("SELECT picture FROM embeddings").all::<PictureId>(opened.db()).await.unwrap();
    assert!(indexer::index_next_slice(&opened, &model).await.unwrap());
    assert_eq!(seen().await, [pending]);

    let held = opened.leases().take("content/0").await.unwrap();
    assert!(indexer::index_next_slice(&opened, &model).await.unwrap());
    assert!(seen().await.iter().all(|id| id.0 >= 16), "it passes over another worker's slice");
    held.release().await.unwrap();
    let before = content::status(&opened).await.unwrap();
    assert_eq!((before.indexed, before.waiting), (17, pending.0 as u64 - 17));

    wall.run(&["backup", "copy"]).await;
    let restored = Wall::new().await;
    restored.run(&["restore", wall.path("copy").to_str().unwrap()]).await;
    assert_eq!(content::status(&*restored.open(&[]).await).await.unwrap(), before);
    let (one, other) = (restored.serve(&[]).await, restored.serve(&[]).await);
    restored.run(&["index"]).await;
    assert_eq!(report(&one).await.indexed, pending.0 as u64, "each was indexed once");
    let red = showing(&one, "red").await;
    assert!(red.len() > 3 && !red.contains(&pending));
    assert_eq!(showing(&other, "red").await, red);
}

#[tokio::test]
async fn a_broken_model_is_explained_and_all_else_works() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let red = place(&server, "red", 1).await;
    assert!(wall.fail(&["index", "--model", "absent"]).await.contains("absent"));
    write_model(&wall.path("cut"), 1.0);
    let weights = fs::read(wall.path("cut/model.safetensors")).unwrap();
    fs::write(wall.path("cut/model.safetensors"), &weights[..weights.len() - 1]).unwrap();
    assert!(wall.fail(&["index", "--model", "cut"]).await.contains("safetensors: it is cut short"));
    assert!(!report(&server).await.enabled);

    index(&wall).await;
    server.kill().await;
    write_model(&wall.path("tiny"), 2.0);
    let server = wall.serve(&[]).await;
    let broken = async || match report(&server).await.model {
        ModelState::Broken { cause } => Some(cause),
        _ => None,
    };
    assert!(eventually("it is broken", broken).await.contains("not those that indexed this wall"));
    assert_eq!(server.status("/api/search?by=content&q=red").await, 503);
    let second = server.place(&coloured_picture("red", 2), &[("caption", "still here")]).await.id;
    assert_eq!(listed(&server, "/api/search?q=still").await, [second]);
    assert_eq!(server.status("/healthz").await, 200);
    let status = wall.run(&["status"]).await;
    assert!(
        status.lines().any(|it| it.contains("content") && it.ends_with(" 1 picture")),
        "{status}"
    );

    wall.run(&["index"]).await;
    assert_eq!(showing(&server, "red").await, [red, second]);
}

#[tokio::test]
async fn new_searches_are_rationed_and_repeats_are_free() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let red = place(&server, "red", 1).await;
    index(&wall).await;
    assert_eq!(showing(&server, "red").await, [red]);
    let use_up = sql("UPDATE rate_limits SET whole_at_ms = whole_at_ms + 86400000");
    assert_eq!(use_up.run(wall.database().await.writer()).await.unwrap(), 2);
    assert_eq!(server.status("/api/search?by=content&q=blue").await, 429);
    assert_eq!(showing(&server, "+Red").await, [red]);
    assert_eq!(server.status("/api/search?q=blue").await, 200);
}
