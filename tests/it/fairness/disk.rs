//! The disk that uploads take while they arrive.

use super::{
    FORM_END, GREEDY, Line, VISITOR, first_status, metric, padded, send_from, until_metric,
};
use crate::support::Wall;

#[tokio::test]
async fn uploads_in_progress_give_way_to_another_clients() {
    let wall = Wall::new().await;
    // The spool then has 80 MB.
    let flags = ["--max-file-mb", "1", "--browser-burst", "99", "--stall-seconds", "600"];
    let server = wall.serve(&flags).await;
    let (file, mut flood) = (padded(1, 1_000_000), Vec::new());
    for _ in 0..80 {
        flood.push(Line::unfinished_upload(&server, GREEDY, &file).await);
    }
    until_metric(&server, "spool_bytes", |bytes| bytes > 79_900_000.0).await;
    assert_eq!(send_from(GREEDY, server.form(file.clone(), &[])).await.status(), 503);
    assert_eq!(send_from(VISITOR, server.form(file, &[])).await.status(), 201);
    assert_eq!(metric(&server, r#"evictions_total{room="spool"}"#).await, 1.0);
    let mut last = flood.pop().unwrap();
    last.send(FORM_END).await;
    assert_eq!(last.status().await, Some(201));
    drop(flood);
    until_metric(&server, "spool_bytes", |bytes| bytes == 0.0).await;
}

/// The wall is in shared memory, since other tests keep changing what the disk has free.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn uploads_in_progress_leave_the_reserve_and_room_for_others() {
    let folder = tempfile::tempdir_in("/dev/shm").unwrap();
    let free_mb = || {
        let disk = rustix::fs::statvfs(folder.path()).unwrap();
        disk.f_bavail * disk.f_frsize / 1_000_000
    };
    let (mut wall, reserve) = (Wall::on_sqlite(), free_mb() - 40);
    wall.location.data = folder.path().join("data");
    let flags = ["--disk-reserve-mb", &reserve.to_string(), "--stall-seconds", "600"];
    let server = wall.serve(&flags).await;
    let too_large = send_from(VISITOR, server.form(padded(1, 30_000_000), &[])).await;
    assert!(too_large.text().await.unwrap().contains("disk_full"));

    let (file, mut flood) = (padded(1, 6_000_000), Vec::new());
    for _ in 0..10 {
        flood.push(Line::unfinished_upload(&server, GREEDY, &file).await);
    }
    assert_eq!(first_status(&mut flood).await, Some(503));
    assert!(free_mb() > reserve);
    assert_eq!(send_from(VISITOR, server.form(file, &[])).await.status(), 201);
}
