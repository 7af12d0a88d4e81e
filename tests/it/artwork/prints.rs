use reqwest::Method;
use serde_json::{Value, json};
use tilewall_shared::api::moderation::{Print, PrintState};

use crate::{
    owner::{answer, as_admin, refusal, status},
    support::{Server, Wall, eventually, picture, pixels},
};

pub const PRINTS: &str = "/api/admin/prints";

async fn listed(server: &Server) -> Vec<Print> {
    answer(as_admin(server, Method::GET, PRINTS)).await
}

/// Orders one, waits for it, and returns its address.
pub async fn made(server: &Server, order: Value) -> String {
    let Print { id, .. } = answer(as_admin(server, Method::POST, PRINTS).json(&order)).await;
    let ended = async || {
        let print = listed(server).await.into_iter().find(|print| print.id == id)?;
        (!matches!(print.state, PrintState::Waiting | PrintState::Making)).then_some(print)
    };
    let print = eventually("it is made", ended).await;
    assert_eq!(print.state, PrintState::Done, "{print:?}");
    format!("{PRINTS}/{id}")
}

pub async fn fetch(server: &Server, path: String) -> Vec<u8> {
    let reply = as_admin(server, Method::GET, &path).send().await.unwrap();
    reply.error_for_status().unwrap().bytes().await.unwrap().into()
}

fn has_files(wall: &Wall) -> bool {
    let mut files = std::fs::read_dir(wall.location.packs_folder()).unwrap().flatten();
    files.any(|file| file.file_name().to_string_lossy().starts_with("print-"))
}

#[tokio::test]
async fn a_print_is_made_in_the_background_and_does_not_outlive_a_takedown_of_what_it_shows() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let order =
        json!({ "poster": { "region": { "x": 0, "y": 0, "width": 2, "height": 2 }, "dpi": 300 } });
    assert_eq!(refusal(as_admin(&server, Method::POST, PRINTS).json(&order)).await.0, 404);
    let inside = server.place(&picture(1, 2, 2), &[("author", "An unusual name")]).await.id;
    let outside = server.place(&picture(2, 1, 1), &[]).await.id;
    server.until_tiles(5).await;

    let poster = made(&server, order.clone()).await;
    let film = made(&server, json!({ "film": { "format": "gif", "seconds": 1 } })).await;
    assert!(fetch(&server, format!("{film}/file")).await.starts_with(b"GIF89a"));
    assert_eq!(server.status(&format!("{poster}/file")).await, 401);
    assert!(!wall.run(&["verify"]).await.contains("print-"));
    let is_gone = async |print: &str| {
        status(as_admin(&server, Method::GET, &format!("{print}/file"))).await == 410
    };
    server.decide(&[outside], "remove").await;
    assert!(is_gone(&film).await);
    assert_eq!(pixels(&fetch(&server, format!("{poster}/file")).await), picture(1, 2, 2));
    let credits = fetch(&server, format!("{poster}/credits")).await;
    assert!(String::from_utf8(credits).unwrap().contains("An unusual name"));

    let correction = as_admin(&server, Method::PATCH, &format!("/api/pictures/{inside}"));
    answer::<Value>(correction.json(&json!({ "author": "Ann" }))).await;
    assert!(is_gone(&poster).await);
    eventually("the files are deleted", async || (!has_files(&wall)).then_some(())).await;
    let again = made(&server, order).await;
    assert_eq!(listed(&server).await.len(), 2, "it takes the place of the last");
    assert_eq!(status(as_admin(&server, Method::DELETE, &again)).await, 204);
    assert!(is_gone(&again).await);
    server.kill().await;
    wall.run(&["compact"]).await;
    assert!(!has_files(&wall));
}

#[tokio::test]
async fn a_print_whose_maker_dies_is_made_by_the_next_but_not_for_ever() {
    let wall = Wall::new().await;
    wall.run(&["demo", "--tiles", "20"]).await;
    let opened = wall.open(&[]).await;
    let order = serde_json::from_value(json!({ "poster": { "dpi": 72 } })).unwrap();
    let print = tilewall_wall::prints::order(opened.db(), order).await.unwrap();
    assert_eq!(tilewall_wall::prints::order(opened.db(), order).await.unwrap().id, print.id);
    let region = tilewall_tasks::artwork::PrintPlan::plan(&opened, order).await.unwrap().region();
    tilewall_wall::prints::begin(opened.db(), print.id, region).await.unwrap();
    let film =
        serde_json::from_value(json!({ "film": { "format": "gif", "seconds": 1 } })).unwrap();
    let fatal = tilewall_wall::prints::order(opened.db(), film).await.unwrap().id;
    for _ in 0..3 {
        tilewall_wall::prints::begin(opened.db(), fatal, region).await.unwrap();
    }
    opened.backend.close().await;

    let server = wall.serve(&[]).await;
    let error = eventually("both have ended", async || listed(&server).await.pop()?.error).await;
    assert!(error.contains("stopped 3 times"), "{error}");
    let poster = pixels(&fetch(&server, format!("{PRINTS}/{}/file", print.id)).await);
    assert_eq!(poster.size(), region.size());
}

#[tokio::test]
async fn a_finished_print_outlasts_later_pictures_and_stays_until_its_successor_is_made() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    for seed in 0..3 {
        server.place(&picture(seed, 1, 1), &[]).await;
    }
    let waiting = server.upload(&picture(3, 1, 1), &[]).await.id;
    server.until_tiles(3).await;
    let poster = made(&server, json!({ "poster": { "dpi": 300 } })).await;
    let file = fetch(&server, format!("{poster}/file")).await;

    // Each of these takes the free corner of the poster's square, and then leaves it.
    server.decide(&[waiting], "approve").await;
    assert_eq!(server.until_placed(waiting).await.x, Some(1));
    server.decide(&[waiting], "erase").await;
    let later = server.place(&picture(4, 1, 1), &[]).await;
    assert_eq!((later.x, later.y), (Some(1), Some(1)));
    server.decide(&[later.id], "remove").await;
    assert_eq!(fetch(&server, format!("{poster}/file")).await, file);

    server.kill().await;
    let (opened, order) = (wall.open(&[]).await, json!({ "poster": { "dpi": 72 } }));
    tilewall_wall::prints::order(opened.db(), serde_json::from_value(order.clone()).unwrap())
        .await
        .unwrap();
    let prints = tilewall_wall::prints::list(opened.db()).await.unwrap();
    assert_eq!(
        Vec::from_iter(prints.iter().map(|it| it.state)),
        [PrintState::Done, PrintState::Waiting]
    );
    let server = wall.serve(&[]).await;
    made(&server, order).await;
    assert_eq!(listed(&server).await.len(), 1);
}
