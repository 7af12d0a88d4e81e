use serde_json::json;
use tilewall_shared::{
    api::{
        PictureId,
        moderation::{Flag, Sheet},
    },
    status::Status,
};

use super::{index, model::coloured_picture, switch, until_indexed};
use crate::{
    moderation::User,
    support::{Server, Wall, eventually},
};

async fn upload(server: &Server, colours: &[&str], first_seed: u64) -> Vec<PictureId> {
    let mut ids = Vec::new();
    for (seed, colour) in (first_seed..).zip(colours) {
        ids.push(server.upload(&coloured_picture(colour, seed), &[]).await.id);
    }
    ids
}

async fn sheet(server: &Server) -> Sheet {
    let request = server.post("/api/moderation/sheets").bearer_auth(&server.token);
    request.json(&json!({ "take": 100 })).send().await.unwrap().json().await.unwrap()
}

fn groups(sheet: &Sheet) -> Vec<Vec<PictureId>> {
    let ids = |group: &Vec<tilewall_shared::api::Picture>| {
        let mut ids: Vec<_> = group.iter().map(|picture| picture.id).collect();
        ids.sort();
        ids
    };
    sheet.groups.iter().map(ids).collect()
}

fn flagged(sheet: &Sheet, flag: Flag) -> Vec<PictureId> {
    sheet.groups.iter().flatten().filter(|it| it.has_flag(flag)).map(|it| it.id).collect()
}

#[tokio::test]
async fn a_sheet_is_grouped_by_content_and_what_is_watched_for_comes_first() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let ids = upload(&server, &["red", "blue", "red", "blue"], 0).await;
    let (reds, blues) = (vec![ids[0], ids[2]], vec![ids[1], ids[3]]);
    assert_eq!(groups(&sheet(&server).await).len(), 4);
    index(&wall).await;
    assert_eq!(groups(&sheet(&server).await), [reds.clone(), blues.clone()]);

    let request = server.client.patch(format!("{}/api/admin/settings", server.url));
    let request =
        request.bearer_auth(&server.token).json(&json!({ "watch_for": ["green", "Blue"] }));
    request.send().await.unwrap().error_for_status().unwrap();
    let watched = async || Some(sheet(&server).await).filter(|sheet| !sheet.watched.is_empty());
    let marked = eventually("the phrases have been read", watched).await;
    assert_eq!(groups(&marked), [blues.clone(), reds]);
    assert_eq!(flagged(&marked, Flag::Watched), blues);
    assert!(marked.watched.iter().all(|watched| watched.phrase == "Blue"));

    // A picture that the model cannot see is on the sheet all the same.
    std::fs::remove_dir_all(wall.path("tiny")).unwrap();
    switch(&server, false).await;
    server.kill().await;
    let server = wall.serve(&[]).await;
    switch(&server, true).await;
    server.decide(&ids, "approve").await;
    let unseen = upload(&server, &["blue"], 9).await;
    assert_eq!(groups(&sheet(&server).await), [unseen]);
}

#[tokio::test]
async fn what_moderators_reject_is_learnt_and_an_undoing_is_forgotten() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    index(&wall).await;
    let greens = upload(&server, &["green"; 5], 0).await;
    let others = upload(&server, &["red", "blue"].repeat(5), 10).await;
    server.decide(&greens, "reject").await;
    server.decide(&others, "approve").await;
    server.until_tiles(10).await;
    let later = upload(&server, &["red", "green", "blue", "green"], 30).await;
    until_indexed(&server).await;
    let marked = sheet(&server).await;
    assert_eq!(flagged(&marked, Flag::LikeRejected), [later[1], later[3]]);
    assert_eq!(groups(&marked)[0], [later[1], later[3]]);
    server.decide(&greens, "undo").await;
    assert_eq!(flagged(&sheet(&server).await, Flag::LikeRejected), []);
}

#[tokio::test]
async fn with_review_afterwards_a_picture_that_is_watched_for_is_never_placed() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    index(&wall).await;
    let settings = json!({ "access": "link", "review": "after", "watch_for": ["blue"] });
    User::admin(&server).ok::<serde_json::Value>("PATCH /api/admin/settings", settings).await;
    let ids = upload(&server, &["blue", "red"], 0).await;
    server.until_placed(ids[1]).await;
    let held =
        async || Some(server.picture(ids[0]).await).filter(|it| it.status == Status::Pending);
    assert_eq!(eventually("it is held back", held).await.placed_at, None);
}
