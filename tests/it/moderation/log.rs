//! The audit log's filters and thumbnails.

use serde_json::Value;
use tilewall_base::db::sql;
use tilewall_shared::{
    api::moderation::{Flag, LogEntry, LogFilterOptions, LogKind},
    status::Status,
};

use crate::{
    moderation::User,
    support::{Wall, eventually},
};

async fn log(user: &User<'_>, query: &str) -> Vec<LogEntry> {
    user.get(&format!("/api/moderation/log?{query}")).await
}

/// Returns every page of the entries that match.
async fn whole_log(user: &User<'_>, query: &str) -> Vec<LogEntry> {
    let mut entries: Vec<LogEntry> = Vec::new();
    loop {
        let before = entries.last().map_or(i64::MAX, |entry| entry.id.0);
        let page = log(user, &format!("{query}&before={before}")).await;
        if page.is_empty() {
            return entries;
        }
        entries.extend(page);
    }
}

/// Checks each combination of three filters against the unfiltered log.
async fn assert_filters_agree(user: &User<'_>, person: &str, picture: i64) {
    let options = eventually("the log is indexed", async || {
        Some(user.get::<LogFilterOptions>("/api/moderation/log/filters").await)
            .filter(|options| !options.indexing)
    });
    assert!(options.await.people.iter().any(|name| name == person));
    let all = whole_log(user, "").await;
    let filters =
        [format!("person={person}&"), "action=reject&".into(), format!("picture={picture}&")];
    for combination in 1..8 {
        let chosen = || (0..3).filter(move |index| combination >> index & 1 == 1);
        let matches = |entry: &&LogEntry| {
            let has_picture = entry.pictures.iter().any(|id| id.0 == picture);
            let results = [entry.actor == person, entry.kind == LogKind::Reject, has_picture];
            chosen().all(|index| results[index])
        };
        let query: String = chosen().map(|index| filters[index].as_str()).collect();
        let expected: Vec<LogEntry> = all.iter().filter(matches).cloned().collect();
        assert!(!expected.is_empty(), "{query}");
        assert_eq!(whole_log(user, &query).await, expected, "{query}");
    }
}

#[tokio::test]
async fn filters_combine_and_find_new_entries_and_those_of_a_restored_backup() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let (admin, bob) = (User::admin(&server), User::moderator(&wall, &server, "bob").await);
    let ids = admin.upload_all(0..3).await;
    for user in [&admin, &bob] {
        for (ids, action) in [(&ids[..2], "reject"), (&ids[2..], "reject"), (&ids[..], "undo")] {
            user.decide(ids, action).await;
        }
    }
    assert_filters_agree(&bob, "token:bob", ids[0].0).await;
    assert_eq!(log(&bob, "person=%00").await, []);
    assert_eq!(bob.status("GET /api/moderation/log?action=dance", Value::Null).await, 400);

    // These entries are not indexed, like those of an older release. They fill several batches.
    let older = sql("WITH RECURSIVE numbers (n) AS
            (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 600)
        INSERT INTO audit_log (at, actor, kind, pictures)
        SELECT n, 'user' || (n % 2), CASE n % 3 WHEN 0 THEN 'reject' ELSE 'keep' END,
            '[' || (n % 5) || ', 9]' FROM numbers");
    older.run(wall.database().await.writer()).await.unwrap();
    let (backup, restored) = (wall.path("backup"), Wall::new().await);
    wall.run(&["backup", backup.to_str().unwrap()]).await;
    restored.run(&["restore", backup.to_str().unwrap()]).await;
    let server = restored.serve(&[]).await;
    assert_filters_agree(&User::admin(&server), "user1", 1).await;
}

#[tokio::test]
async fn thumbnails_show_each_picture_as_it_is_now_and_a_quarantined_one_only_to_admins() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let (admin, bob) = (User::admin(&server), User::moderator(&wall, &server, "bob").await);
    let ids = admin.upload_all(0..6).await;
    bob.decide(&ids, "reject").await;
    admin.decide(&ids[..1], "erase").await;
    admin.decide(&ids[1..2], "quarantine").await;
    let shown = async |user: &User<'_>, query: &str| {
        let query = format!("thumbnails=true&action=reject&{query}");
        log(user, &query).await.remove(0).thumbnails
    };

    let for_admin = shown(&admin, "").await;
    assert_eq!(
        Vec::from_iter(for_admin.iter().map(|picture| picture.status)),
        [Status::Erased, Status::Quarantined, Status::Rejected, Status::Rejected]
    );
    assert!(for_admin[1].has_flag(Flag::Blocked));
    for (query, expected) in [
        (String::new(), vec![ids[0], ids[2], ids[3]]),
        (format!("picture={}", ids[1]), vec![ids[0], ids[2], ids[3]]),
        (format!("picture={}", ids[5]), vec![ids[5], ids[0], ids[2]]),
    ] {
        let thumbnails = shown(&bob, &query).await;
        assert_eq!(Vec::from_iter(thumbnails.iter().map(|picture| picture.id)), expected);
    }
    assert_eq!(log(&bob, &format!("picture={}", ids[0])).await.len(), 2, "erasure keeps the log");
}
