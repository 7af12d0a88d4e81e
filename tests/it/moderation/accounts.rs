mod resets;
mod upload_tokens;

use std::process::Stdio;

use serde_json::{Value, json};
use tilewall_shared::api::moderation::{Account, Invitation, Session};
use tokio::io::AsyncWriteExt;

use super::{User, alter, refusal};
use crate::support::{Server, Wall};

const PASSWORD: &str = "correct horse 电池";

async fn with_password(wall: &Wall, arguments: &[&str], password: &str) -> bool {
    let mut command = tokio::process::Command::from(wall.command(arguments));
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(format!("{password}\n").as_bytes()).await.unwrap();
    child.wait().await.unwrap().success()
}

fn credentials(name: &str, password: &str) -> Value {
    json!({ "name": name, "password": password })
}

async fn sign_in<'a>(server: &'a Server, name: &str, password: &str) -> User<'a> {
    User::keeping_cookie(
        server,
        &User::anonymous(server).call("POST /api/session", credentials(name, password)).await,
    )
}

async fn join(server: &Server, link: &str, name: &str) -> reqwest::Response {
    let body = json!({ "invitation": link.split_once('#').unwrap().1, "name": name, "password": PASSWORD });
    User::anonymous(server).call("POST /api/accounts", body).await
}

async fn name_of(user: &User<'_>) -> Option<String> {
    user.get::<Session>("/api/session").await.name
}

async fn printed_link(server: &mut Server) -> String {
    loop {
        let line = server.stdout.next_line().await.unwrap().unwrap();
        if line.contains("/moderate/join#") {
            return line;
        }
    }
}

#[tokio::test]
async fn the_printed_link_makes_one_admin_and_ends_every_other_such_link() {
    let wall = Wall::new().await;
    let (mut server, mut other) = (wall.serve(&[]).await, wall.serve(&[]).await);
    let (link, spare) = (printed_link(&mut server).await, printed_link(&mut other).await);

    assert!(refusal(join(&server, &link, "a:b").await, 422).await.contains("colon"));
    let ann = User::keeping_cookie(&server, &join(&server, &link, "Ann").await);
    assert_eq!(
        ann.get::<Session>("/api/session").await,
        Session { name: Some("Ann".into()), admin: true }
    );
    for link in [link, spare] {
        assert_eq!(join(&server, &link, "Bob").await.status(), 403);
    }
    let opened = wall.open(&[]).await;
    assert_eq!(tilewall_moderation::accounts::first_admin_link(&opened).await.unwrap(), None);
}

#[tokio::test]
async fn an_invitation_gives_its_role_once_and_ends_with_its_maker() {
    let wall = Wall::new().await;
    assert!(with_password(&wall, &["account", "add", "ann", "--admin"], PASSWORD).await);
    let server = wall.serve(&[]).await;
    let ann = sign_in(&server, "ann", PASSWORD).await;
    let invite = async |admin| {
        ann.ok::<Invitation>("POST /api/admin/invitations", json!({ "admin": admin })).await.link
    };

    let link = invite(false).await;
    assert_eq!(join(&server, &link, "ANN").await.status(), 409);
    assert!(!join(&server, &link, "bob").await.json::<Session>().await.unwrap().admin);
    assert_eq!(join(&server, &link, "eve").await.status(), 403);

    let stale = invite(false).await;
    alter(&wall, "UPDATE invitations SET expires_at = 1").await;
    assert_eq!(join(&server, &stale, "eve").await.status(), 403);

    let stolen = invite(true).await;
    assert!(with_password(&wall, &["account", "password", "ann"], PASSWORD).await);
    assert_eq!(join(&server, &stolen, "eve").await.status(), 403);

    let ann = sign_in(&server, "ann", PASSWORD).await;
    let orphan =
        ann.ok::<Invitation>("POST /api/admin/invitations", json!({ "admin": true })).await.link;
    wall.run(&["account", "remove", "ann"]).await;
    assert_eq!(join(&server, &orphan, "eve").await.status(), 403);
}

#[tokio::test]
async fn a_role_changes_at_once_and_the_last_admin_stays() {
    let wall = Wall::new().await;
    assert!(with_password(&wall, &["account", "add", "ann", "--admin"], PASSWORD).await);
    assert!(with_password(&wall, &["account", "add", "bob"], PASSWORD).await);
    let server = wall.serve(&[]).await;
    let (ann, bob) =
        (sign_in(&server, "ann", PASSWORD).await, sign_in(&server, "bob", PASSWORD).await);
    let [bobs, anns] = ann
        .get::<[Account; 2]>("/api/admin/accounts")
        .await
        .map(|account| format!("/api/admin/accounts/{}", account.id));

    assert_eq!(ann.status(&format!("DELETE {anns}"), Value::Null).await, 409);
    assert_eq!(ann.status(&format!("PUT {anns}/role"), json!({ "admin": false })).await, 409);
    ann.ok::<()>(&format!("PUT {bobs}/role"), json!({ "admin": true })).await;
    bob.ok::<()>(&format!("DELETE {anns}"), Value::Null).await;
    assert_eq!(name_of(&ann).await, None);
}

#[tokio::test]
async fn sessions_end_with_a_new_password_a_sign_out_or_time() {
    let wall = Wall::new().await;
    assert!(!with_password(&wall, &["account", "add", "ann"], "short").await);
    assert!(with_password(&wall, &["account", "add", "ann"], PASSWORD).await);
    assert!(wall.run(&["account", "list"]).await.starts_with("ann\tmoderator"));
    let server = wall.serve(&[]).await;
    let (phone, laptop) =
        (sign_in(&server, "Ann ", PASSWORD).await, sign_in(&server, "ann", PASSWORD).await);

    let change = async |current| {
        laptop
            .call(
                "PUT /api/session/password",
                json!({ "current": current, "password": "the second one" }),
            )
            .await
    };
    assert_eq!(change("a wrong guess").await.status(), 401);
    let renewed = User::keeping_cookie(&server, &change(PASSWORD).await);
    assert_eq!((name_of(&phone).await, name_of(&renewed).await), (None, Some("ann".into())));

    assert!(with_password(&wall, &["account", "password", "ann"], "the third one").await);
    assert_eq!(name_of(&renewed).await, None);

    let (leaving, idle) = (
        sign_in(&server, "ann", "the third one").await,
        sign_in(&server, "ann", "the third one").await,
    );
    leaving.ok::<()>("DELETE /api/session", Value::Null).await;
    assert_eq!((name_of(&leaving).await, name_of(&idle).await), (None, Some("ann".into())));
    alter(&wall, "UPDATE sessions SET expires_at = 1").await;
    assert_eq!(name_of(&idle).await, None);
}

#[tokio::test]
async fn wrong_passwords_are_throttled_without_locking_the_owner_out() {
    let wall = Wall::new().await;
    assert!(with_password(&wall, &["account", "add", "ann"], PASSWORD).await);
    let server = wall.serve(&["--trusted-proxy", "127.0.0.1"]).await;
    let [forgetful, owner] =
        ["192.0.2.1", "192.0.2.2"].map(|address| User::anonymous(&server).at(address));
    for _ in 0..10 {
        assert_eq!(
            forgetful.status("POST /api/session", credentials("ann", "not this one")).await,
            401
        );
    }
    assert_eq!(forgetful.status("POST /api/session", credentials("ann", PASSWORD)).await, 429);
    for _ in 0..12 {
        assert_eq!(owner.status("POST /api/session", credentials("ann", PASSWORD)).await, 200);
    }
    let laptop = User::browser(&server).await.at("192.0.2.3");
    let signs_in = async |user: &User<'_>| {
        user.status("POST /api/session", credentials("ann", PASSWORD)).await
    };
    assert_eq!(signs_in(&laptop).await, 200);
    // As if a crowd had used up the whole allowance of the account.
    alter(&wall, "UPDATE rate_limits SET whole_at_ms = NOW_MS + 36000000").await;
    assert_eq!(signs_in(&User::browser(&server).await.at("192.0.2.4")).await, 429);
    assert_eq!(signs_in(&laptop).await, 200);
}

#[tokio::test]
async fn the_cookie_suits_its_scheme_and_other_sites_cannot_use_it() {
    let wall = Wall::new().await;
    assert!(with_password(&wall, &["account", "add", "ann"], PASSWORD).await);
    let server = wall.serve(&["--public-url", "https://wall.test"]).await;
    for (origin, secure) in [(server.url.as_str(), false), ("https://wall.test", true)] {
        let browser = User::anonymous(&server).with("origin", origin.into());
        let response = browser.call("POST /api/session", credentials("ann", PASSWORD)).await;
        let cookie = response.headers()["set-cookie"].to_str().unwrap();
        assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"), "{cookie}");
        assert_eq!(cookie.contains("Secure"), secure, "{cookie}");
    }
    let elsewhere =
        sign_in(&server, "ann", PASSWORD).await.with("origin", "https://elsewhere.test".into());
    assert_eq!(
        elsewhere.status("PUT /api/moderation/pause", json!({ "message": "Hello" })).await,
        403
    );
}

#[tokio::test]
async fn a_removed_token_stops_working() {
    let wall = Wall::new().await;
    assert!(wall.fail(&["token", "list"]).await.contains("no wall"));
    let server = wall.serve(&[]).await;
    let bot = User::moderator(&wall, &server, "bot").await;
    assert!(wall.fail(&["token", "add", "bot"]).await.contains("already"));
    assert!(wall.run(&["token", "list"]).await.contains("bot\tmoderator"));
    assert_eq!(name_of(&bot).await.unwrap(), "token:bot");
    wall.run(&["token", "remove", "bot"]).await;
    assert_eq!(bot.try_upload(1).await.status(), 401);
    assert!(wall.fail(&["token", "remove", "bot"]).await.contains("no token named"));
}

#[tokio::test]
async fn no_secret_and_no_address_is_stored() {
    let wall = Wall::on_sqlite();
    assert!(with_password(&wall, &["account", "add", "ann"], PASSWORD).await);
    let server = wall.serve(&["--trusted-proxy", "127.0.0.1"]).await;
    let session =
        sign_in(&server, "ann", PASSWORD).await.headers[0].1.split_once('=').unwrap().1.to_owned();
    let receipt = User::anonymous(&server).at("198.51.100.77").upload(1).await.receipt;
    assert!(wall.holds("$argon2id$").await);
    for secret in [PASSWORD, &session, &receipt, &server.token, "198.51.100.77"] {
        assert!(!wall.holds(secret).await, "{secret}");
    }
}
