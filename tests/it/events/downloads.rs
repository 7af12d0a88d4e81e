//! Taking the pictures home, and walls that offer no downloads.

use std::io::{Cursor, Read};

use serde_json::{Value, json};
use tilewall_shared::api::{PictureId, Uploaded};
use zip::ZipArchive;

use super::{configure, event, guest};
use crate::{
    full::photo,
    moderation::User,
    support::{Server, Wall, picture, pixels},
};

/// Returns a JPEG whose Exif says when it was taken.
fn photo_taken_at(time: &str) -> Vec<u8> {
    let exif = b"\xff\xe1\0\x48Exif\0\0MM\0*\0\0\0\x08\
        \0\x01\x87\x69\0\x04\0\0\0\x01\0\0\0\x1a\0\0\0\0\
        \0\x01\x90\x03\0\x02\0\0\0\x14\0\0\0\x2c\0\0\0\0";
    let jpeg = photo(1, 640, 480);
    [&jpeg[..2], exif, time.as_bytes(), b"\0", &jpeg[2..]].concat()
}

async fn place(
    server: &Server,
    user: &User<'_>,
    file: Vec<u8>,
    fields: &[(&str, &str)],
) -> PictureId {
    let sent: Uploaded = user.send(server.form(file, fields)).await.json().await.unwrap();
    server.decide(&[sent.id], "approve").await;
    server.until_placed(sent.id).await.id
}

async fn download(user: &User<'_>, path: &str) -> Vec<u8> {
    let reply = user.call(&format!("GET {path}"), Value::Null).await;
    reply.error_for_status().unwrap().bytes().await.unwrap().into()
}

#[tokio::test]
async fn the_zip_has_each_placed_picture_by_the_time_it_was_taken_and_a_safe_manifest() {
    let wall = Wall::new().await;
    let server = event(&wall, json!({})).await;
    let guest = guest(&server).await;
    let evening = place(&server, &guest, photo_taken_at("2026:06:12 21:00:00"), &[]).await;
    let fields = [("taken_at", "2026-06-12T09:30:05"), ("caption", "=1+1"), ("author", "奶奶")];
    place(&server, &guest, photo(2, 1600, 1200), &fields).await;
    let only_tiles = picture(3, 4, 4);
    place(&server, &guest, only_tiles.to_png(), &[]).await;
    let removed = place(&server, &guest, photo(4, 300, 200), &[("caption", "Unwanted")]).await;
    server.decide(&[removed], "remove").await;
    let bad_time = guest.send(server.form(photo(5, 90, 90), &[("taken_at", "noon")])).await;
    assert_eq!(bad_time.status(), 422);

    let mut archive =
        ZipArchive::new(Cursor::new(download(&guest, "/pictures.zip").await)).unwrap();
    let mut files = Vec::from_iter((0..archive.len()).map(|index| {
        let (mut file, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut bytes).unwrap();
        (String::from_utf8(file.name_raw().into()).unwrap(), bytes)
    }));
    files.sort();
    let [morning, night, undated, manifest] = &files[..] else { panic!("{} files", files.len()) };
    assert_eq!(morning.0, "2026-06-12_09-30-05_00000002.jpg");
    assert_eq!(pixels(&morning.1).width(), 1600);
    assert_eq!(night.0, "2026-06-12_21-00-00_00000001.jpg");
    assert_eq!(night.1, download(&guest, &format!("/api/pictures/{evening}/image")).await);
    assert!(!night.1.windows(4).any(|bytes| bytes == b"Exif"));
    assert!(undated.0.ends_with(".png") && pixels(&undated.1) == only_tiles);
    assert_eq!(manifest.0, "manifest.csv");
    let rows = Vec::from_iter(csv::Reader::from_reader(&manifest.1[..]).into_records().flatten());
    assert_eq!(rows.len(), 3);
    let row = [0, 2, 4, 5].map(|column| &rows[1][column]);
    assert_eq!(row, [&morning.0, "2026-06-12T09:30:05", "'=1+1", "奶奶"]);

    configure(&server, json!({ "downloads": "single" })).await;
    assert_eq!(guest.status("GET /pictures.zip", Value::Null).await, 403);
    assert_eq!(User::admin(&server).status("GET /pictures.zip", Value::Null).await, 200);
}

#[tokio::test]
async fn without_downloads_visitors_and_exports_get_at_most_2048_pixels() {
    let wall = Wall::new().await;
    let server = event(&wall, json!({ "access": "public", "downloads": "none" })).await;
    let (visitor, admin) = (User::anonymous(&server), User::admin(&server));
    let id = place(&server, &visitor, photo(1, 4000, 200), &[]).await;
    for (user, query, width) in [
        (&visitor, "", 2000),
        (&visitor, "?side=2048", 2000),
        (&visitor, "?side=8000", 2000),
        (&visitor, "?side=256", 256),
        (&admin, "", 4000),
    ] {
        let image = download(user, &format!("/api/pictures/{id}/image{query}")).await;
        assert_eq!(pixels(&image).width(), width, "{query}");
    }
    wall.run(&["export", "out"]).await;
    let files = walkdir::WalkDir::new(wall.path("out/full")).into_iter().flatten();
    let images = files.filter_map(|file| std::fs::read(file.path()).ok());
    assert_eq!(images.map(|image| pixels(&image).width()).max(), Some(2000));
}
