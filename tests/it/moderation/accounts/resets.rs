//! Links that reset a moderator's password.

use serde_json::{Value, json};
use tilewall_shared::api::{
    AccountId,
    moderation::{Account, LogEntry, LogKind, ResetAccount, ResetLink},
};

use super::{PASSWORD, credentials, name_of, sign_in, with_password};
use crate::{
    moderation::{User, refusal},
    support::{Server, Wall},
};

const NEW_PASSWORD: &str = "a fresh password";

/// Serves a wall with the admin Ann and the moderator Bob, and returns their ids.
async fn with_ann_and_bob(wall: &Wall) -> (Server, AccountId, AccountId) {
    assert!(with_password(wall, &["account", "add", "ann", "--admin"], PASSWORD).await);
    assert!(with_password(wall, &["account", "add", "Bob"], PASSWORD).await);
    let server = wall.serve(&[]).await;
    let [bob, ann] = User::admin(&server).get::<[Account; 2]>("/api/admin/accounts").await;
    (server, ann.id, bob.id)
}

fn issuing(account: AccountId) -> String {
    format!("POST /api/admin/accounts/{account}/password-reset")
}

/// Makes a link, and returns its secret.
async fn issue(admin: &User<'_>, account: AccountId) -> String {
    let link: ResetLink = admin.ok(&issuing(account), Value::Null).await;
    link.link.strip_prefix("/moderate/reset#").unwrap().into()
}

async fn check(server: &Server, secret: &str) -> reqwest::Response {
    let body = json!({ "secret": secret });
    User::anonymous(server).call("POST /api/password-reset/check", body).await
}

async fn reset(server: &Server, secret: &str, password: &str) -> reqwest::Response {
    let body = json!({ "secret": secret, "password": password });
    User::anonymous(server).call("POST /api/password-reset", body).await
}

async fn assert_dead(server: &Server, secret: &str) {
    for reply in [check(server, secret).await, reset(server, secret, NEW_PASSWORD).await] {
        assert!(refusal(reply, 403).await.contains("expired or has been used"));
    }
}

#[tokio::test]
async fn a_reset_link_works_once_on_a_private_wall_and_signs_the_account_out_everywhere() {
    let wall = Wall::new().await;
    let (server, ann, bob) = with_ann_and_bob(&wall).await;
    let admin = sign_in(&server, "ann", PASSWORD).await;
    admin.ok::<Value>("PATCH /api/admin/settings", json!({ "access": "link" })).await;
    let phone = sign_in(&server, "bob", PASSWORD).await;
    assert_eq!(phone.status(&issuing(bob), Value::Null).await, 403);
    for user in [&admin, &User::admin(&server)] {
        assert!(refusal(user.call(&issuing(ann), Value::Null).await, 400).await.contains("admin"));
    }

    let secret = issue(&admin, bob).await;
    assert!(!wall.holds(&secret).await);
    assert_eq!(check(&server, &secret).await.json::<ResetAccount>().await.unwrap().name, "Bob");
    assert_eq!(reset(&server, &secret, "short").await.status(), 422);
    assert!(name_of(&phone).await.is_some(), "nothing changes until the link is used");

    let mut replies: [reqwest::Response; 2] =
        tokio::join!(reset(&server, &secret, NEW_PASSWORD), reset(&server, &secret, NEW_PASSWORD))
            .into();
    replies.sort_by_key(reqwest::Response::status);
    assert_eq!(replies.each_ref().map(|reply| reply.status().as_u16()), [200, 403]);
    let laptop = User::keeping_cookie(&server, &replies[0]);
    assert_eq!((name_of(&phone).await, name_of(&laptop).await), (None, Some("Bob".into())));
    assert_dead(&server, &secret).await;
    for (password, status) in [(PASSWORD, 401), (NEW_PASSWORD, 200)] {
        let body = credentials("bob", password);
        assert_eq!(User::anonymous(&server).status("POST /api/session", body).await, status);
    }
    let log: Vec<LogEntry> = admin.get("/api/moderation/log").await;
    assert_eq!(
        [&log[0], &log[1]].map(|entry| (entry.kind, &*entry.actor, entry.note.as_deref())),
        [(LogKind::UseResetLink, "Bob", None), (LogKind::MakeResetLink, "ann", Some("Bob"))]
    );
}

#[tokio::test]
async fn a_reset_link_ends_with_time_a_newer_link_or_a_change_to_either_account() {
    let wall = Wall::new().await;
    let (server, ann, bob) = with_ann_and_bob(&wall).await;
    let (token, admin) = (User::admin(&server), sign_in(&server, "ann", PASSWORD).await);
    let set_admin = async |account: AccountId, admin: bool| {
        let route = format!("PUT /api/admin/accounts/{account}/role");
        token.ok::<()>(&route, json!({ "admin": admin })).await
    };

    let (older, newer) = (issue(&admin, bob).await, issue(&token, bob).await);
    assert_dead(&server, &older).await;
    assert_eq!(check(&server, &newer).await.status(), 200);
    wall.advance_clock(1.1).await;
    assert_dead(&server, &newer).await;

    // First the moderator is promoted, and then the link's maker is demoted.
    for (account, is_admin) in [(bob, true), (ann, false)] {
        let secret = issue(&admin, bob).await;
        set_admin(account, is_admin).await;
        set_admin(account, !is_admin).await;
        assert_dead(&server, &secret).await;
    }
    for name in ["bob", "ann"] {
        let secret = issue(&admin, bob).await;
        assert!(with_password(&wall, &["account", "password", name], PASSWORD).await);
        assert_dead(&server, &secret).await;
    }
    let script = User::bearer(&server, &wall.run(&["token", "add", "script", "--admin"]).await);
    let admin = sign_in(&server, "ann", PASSWORD).await;
    for (maker, removal) in [
        (&script, ["token", "remove", "script"]),
        (&admin, ["account", "remove", "ann"]),
        (&token, ["account", "remove", "bob"]),
    ] {
        let secret = issue(maker, bob).await;
        wall.run(&removal).await;
        assert_dead(&server, &secret).await;
    }
    assert_eq!(token.status(&issuing(bob), Value::Null).await, 404);
}
