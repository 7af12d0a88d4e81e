//! Hundreds of guests who share one address and a slow uplink.

use std::{net::Ipv4Addr, time::Duration};

use futures::{StreamExt, TryStreamExt, stream};
use serde_json::json;
use tilewall_moderation::{
    admission::UploadPurpose,
    intake::{Intake, Uploader},
    sender::Sender,
};
use tokio::time::sleep;

use super::{FORM_END, Line, metric, padded, until_metric};
use crate::{owner::set, support::Wall};

const VENUE: Ipv4Addr = Ipv4Addr::new(127, 0, 0, 4);

#[tokio::test]
async fn five_hundred_browsers_stay_connected_while_three_hundred_upload() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--browser-burst", "300", "--stall-seconds", "600"]).await;
    let (mut uploads, mut others) = (Vec::new(), Vec::new());
    // Each browser has six connections, and one of them is its event stream.
    for _ in 0..500 {
        let mut events = Line::get(&server, VENUE, "/api/events").await;
        assert_eq!(events.status().await, Some(200));
        others.push(events);
    }
    for seed in 0..300 {
        uploads.push(Line::unfinished_upload(&server, VENUE, &padded(seed, 150_000)).await);
    }
    // The files add up to 45 MB, of which the spool keeps 32 MiB in memory.
    until_metric(&server, "spool_bytes", |bytes| bytes > 11e6).await;
    while others.len() + uploads.len() < 500 * 6 {
        let mut line = Line::get(&server, VENUE, "/icon.svg").await;
        assert!(line.status().await.is_some());
        others.push(line);
    }

    for upload in &mut uploads {
        upload.send(FORM_END).await;
    }
    for upload in &mut uploads {
        assert_eq!(upload.status().await, Some(201));
    }
    assert_eq!(metric(&server, r#"evictions_total{room="connections"}"#).await, 0.0);
    assert_eq!(metric(&server, "listeners").await, 500.0);
}

#[tokio::test]
async fn a_slow_upload_is_accepted_while_it_keeps_moving_and_a_trickle_is_not() {
    let wall = Wall::new().await;
    let server = wall.serve(&["--stall-seconds", "5"]).await;
    let file = padded(1, 30_000);
    let (start, rest) = file.split_at(3500);
    let mut slow = Line::start_upload(&server, VENUE, file.len()).await;
    let mut trickle = Line::start_upload(&server, VENUE, file.len()).await;
    // For seven seconds, one sends 500 bytes a second and the other 10.
    for part in start.chunks(50) {
        slow.send(part).await;
        trickle.send([0]).await;
        sleep(Duration::from_millis(100)).await;
    }
    slow.send([rest, FORM_END.as_bytes()].concat()).await;
    assert_eq!((slow.status().await, trickle.status().await), (Some(201), Some(408)));
}

#[tokio::test]
async fn an_events_limits_admit_ten_thousand_photos_from_one_address() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    set(&server, json!({ "kind": "event" })).await;
    server.kill().await;
    let opened = wall.open(&[]).await;
    let intake = Intake::new(opened.clone());
    // Fifty guests each send 200 photos, the most that one batch can have, all at once.
    let admissions = stream::iter(0..10_000).map(|photo| {
        let guest = Sender::new(&opened, VENUE.into(), Some(&(photo % 50).to_string()));
        intake.admit(Uploader::Public(guest), UploadPurpose::Upload)
    });
    admissions.buffer_unordered(128).try_collect::<()>().await.unwrap();
}
