//! The dashboard's daily totals, and the usual wait.

use tilewall_shared::api::{UsualWait, moderation::DailyStatistics};

use crate::{
    moderation::User,
    support::{Wall, picture},
};

const DAY: u64 = 24 * 3600;

#[tokio::test]
async fn visits_contributions_and_waiting_times_are_counted_by_day() {
    let wall = Wall::new().await;
    let server = wall.serve(&[]).await;
    let (visitor, admin) = (User::anonymous(&server), User::admin(&server));
    assert_eq!(server.json::<UsualWait>("/api/wait").await.seconds, None);
    for (path, header, value) in [
        ("/", "user-agent", "Mozilla/5.0"),
        ("/add", "referer", "https://forum.example/thread"),
        // None of these is a visit.
        ("/add", "referer", &format!("{}/", server.url)),
        ("/", "user-agent", "Mozilla/5.0 (compatible; Googlebot/2.1)"),
        ("/", "user-agent", "WhatsApp/2.23"),
        ("/embed", "user-agent", "Mozilla/5.0"),
        ("/moderate", "user-agent", "Mozilla/5.0"),
        ("/preview.jpg", "user-agent", "Mozilla/5.0"),
    ] {
        assert_eq!(server.get(path).header(header, value).send().await.unwrap().status(), 200);
    }
    let early = [visitor.upload(1).await.id, visitor.upload(2).await.id];
    admin.get::<Vec<DailyStatistics>>("/api/moderation/statistics").await;
    wall.advance_clock(3).await;
    let late = visitor.upload(3).await.id;
    server.decide(&[early[0], early[1], late], "approve").await;
    server.until_placed(late).await;
    // Neither a takedown nor a token's upload is somebody's wait.
    server.decide(&[late], "remove").await;
    server.place(&picture(4, 1, 1), &[]).await;

    let days: Vec<DailyStatistics> = admin.get("/api/moderation/statistics").await;
    assert_eq!(days.len(), 90);
    assert!(days.windows(2).all(|pair| pair[1].day - pair[0].day == DAY as i64));
    // Midnight may pass during the test, so a total may be split between two days.
    let totals = |days: &[DailyStatistics]| {
        days.iter().fold([0; 3], |[visits, contributions, reviews], day| {
            [visits + day.visits, contributions + day.contributions, reviews + day.reviews]
        })
    };
    assert_eq!((totals(&days[..88]), totals(&days[88..])), ([2, 2, 0], [0, 2, 3]));
    assert_eq!(days.iter().find_map(|day| day.mean_wait).unwrap() / DAY, 2);
    assert_eq!(server.json::<UsualWait>("/api/wait").await.seconds.unwrap() / DAY, 3);
}
