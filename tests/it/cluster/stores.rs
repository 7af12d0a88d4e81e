//! One suite, and the whole journey, on each kind of store.

use std::collections::BTreeSet;

use bytes::Bytes;
use futures::{StreamExt, stream};
use tilewall_base::store::{MARKER, PackId, Store, pack_file};

use super::{
    relay::{Link, Relay},
    services::{in_hdfs, in_s3, service, set_variable},
};
use crate::{
    full::life::photos_and_a_gif_go_from_upload_to_backup_export_and_erasure,
    support::{Wall, picture},
};

macro_rules! on_each_store {
    ($($test:ident),*) => {$(
        mod $test {
            use super::*;

            #[tokio::test]
            async fn on_disk() {
                $test(Wall::new().await).await;
            }

            #[tokio::test]
            #[ignore = "needs S3"]
            async fn in_a_bucket() {
                let bucket = service("S3");
                $test(in_s3(Wall::new().await, &bucket)).await;
            }

            #[tokio::test]
            #[ignore = "needs HDFS"]
            async fn in_hadoop() {
                let folder = service("HDFS");
                $test(in_hdfs(Wall::new().await, &folder)).await;
            }
        }
    )*};
}

on_each_store!(
    files_are_written_read_in_ranges_and_deleted,
    a_listing_is_whole_however_many_pages_it_takes,
    a_store_that_is_gone_is_failing_and_not_empty,
    a_picture_goes_from_upload_to_pack_to_erasure,
    photos_and_a_gif_go_from_upload_to_backup_export_and_erasure
);

async fn files_are_written_read_in_ranges_and_deleted(wall: Wall) {
    let store = Store::open(&wall.location).unwrap();
    assert_eq!(store.list().await.unwrap(), [""; 0]);
    assert_eq!(store.get("a").await.unwrap(), None);
    assert_eq!(store.length("a").await.unwrap(), None);
    assert_eq!(store.read("a", 0..10).await.unwrap(), "");

    let length = 9_000_001;
    let bytes = Bytes::from_iter((0..length).map(|index| (index % 251) as u8));
    store.put("a", "an earlier try".into()).await.unwrap();
    store.put("a", bytes.clone()).await.unwrap();
    assert!(store.get("a").await.unwrap() == Some(bytes.clone()));
    assert_eq!(store.length("a").await.unwrap(), Some(length));
    let inside = [0..1, 4_000_000..6_000_001];
    let past_the_end = [length - 5..length + 5, length..length + 1, length + 7..length + 9];
    for range in inside.into_iter().chain(past_the_end) {
        let there = range.start.min(length) as usize..range.end.min(length) as usize;
        assert!(store.read("a", range.clone()).await.unwrap() == bytes.slice(there), "{range:?}");
    }
    assert_eq!(store.list().await.unwrap(), ["a"]);

    store.delete("a").await.unwrap();
    store.delete("a").await.unwrap();
    assert_eq!(store.get("a").await.unwrap(), None);
    assert_eq!(store.list().await.unwrap(), [""; 0]);
}

async fn a_listing_is_whole_however_many_pages_it_takes(wall: Wall) {
    let store = Store::open(&wall.location).unwrap();
    // A page of S3's has 1,000 names, and one of this NameNode's has 10.
    let count = if store.name().starts_with("s3:") { 1010 } else { 25 };
    let names: BTreeSet<_> = (1..=count).map(PackId).map(pack_file).collect();
    let put = async |name: &String| store.put(name, "x".into()).await.unwrap();
    stream::iter(&names).for_each_concurrent(8, put).await;
    let mut listed = store.list().await.unwrap();
    listed.sort();
    assert_eq!(listed, Vec::from_iter(names));
}

async fn a_store_that_is_gone_is_failing_and_not_empty(wall: Wall) {
    let opened = wall.open(&[]).await;
    let store = opened.store();
    assert_eq!(store.read("lost", 0..10).await.unwrap(), "");
    store.delete(MARKER).await.unwrap();
    let errors = [
        store.read("lost", 0..10).await.err(),
        store.get("lost").await.err(),
        store.length("lost").await.err(),
        store.delete("lost").await.err(),
        store.put("new", "x".into()).await.err(),
    ];
    for error in errors {
        assert!(format!("{:#}", error.unwrap()).contains("is gone"));
    }
    assert!(wall.fail(&["status"]).await.contains("unexpectedly empty"));
}

async fn a_picture_goes_from_upload_to_pack_to_erasure(wall: Wall) {
    wall.run(&["demo", "--tiles", "40"]).await;
    let server = wall.serve(&["--cache-mb", "0"]).await;
    let (kept, erased) = (picture(1, 2, 2), picture(2, 1, 1));
    let (first, second) = (server.place(&kept, &[]).await, server.place(&erased, &[]).await);
    wall.run(&["compact"]).await;
    assert_eq!(server.pixels(&format!("/api/pictures/{}/image.png", first.id)).await, kept);
    let tile = format!("/tiles/{}/{}.webp", second.x.unwrap(), second.y.unwrap());
    let webp = server.get(&tile).send().await.unwrap().bytes().await.unwrap();
    let store = Store::open(&wall.location).unwrap();
    let copies = async || {
        let mut copies = 0;
        for name in store.list().await.unwrap() {
            let file = store.get(&name).await.unwrap().unwrap();
            copies += file.windows(webp.len()).filter(|bytes| *bytes == webp).count();
        }
        copies
    };
    assert_eq!(copies().await, 1);

    server.decide(&[second.id], "erase").await;
    wall.run(&["compact"]).await;
    assert_eq!((copies().await, server.status(&tile).await), (0, 404));
    assert_eq!(server.pixels(&format!("/api/pictures/{}/image.png", first.id)).await, kept);
    server.until_tiles(44).await;
    wall.run(&["verify"]).await;
}

#[tokio::test]
async fn a_store_that_cannot_be_meant_is_refused_with_the_remedy() {
    for (store, remedy) in [
        ("ftp://127.0.0.1/wall", "s3://bucket/prefix"),
        ("s3:///prefix", "lacks a bucket"),
        ("s3://key:hunter2@bucket/prefix", "AWS_SECRET_ACCESS_KEY"),
        ("s3://bucket/prefix", "--s3-machine-role"),
        ("webhdfs://127.0.0.1/wall", "host:port"),
        ("webhdfs://127.0.0.1:1/wall?password=hunter2", "?delegation="),
    ] {
        let printed = Wall::on_sqlite().fail(&["demo", "--tiles", "1", "--store", store]).await;
        assert!(printed.contains(remedy) && !printed.contains("hunter2"), "{store}: {printed}");
    }
}

#[tokio::test]
#[ignore = "needs S3"]
async fn a_wrong_key_is_named_as_the_cause_and_not_printed() {
    let bucket = service("S3");
    let mut wall = in_s3(Wall::on_sqlite(), &bucket);
    set_variable(&mut wall, "AWS_SECRET_ACCESS_KEY", "hunter2");
    let printed = wall.fail(&["demo", "--tiles", "1", "--log", "debug"]).await;
    assert!(printed.contains("SignatureDoesNotMatch") && !printed.contains("hunter2"), "{printed}");
}

#[tokio::test]
async fn an_unreachable_service_is_named_without_its_secret() {
    let relay = Relay::to("webhdfs://127.0.0.1:1/wall?delegation=hunter2").await;
    relay.set(Link::Cut);
    let database = relay.url.replace("webhdfs://", "postgres://wall:hunter2@");
    for (flag, url, cause) in [
        ("--store", &*relay.url, "cannot list the store webhdfs://127.0.0.1"),
        ("--database", database.split('?').next().unwrap(), "cannot connect to PostgreSQL"),
    ] {
        let printed =
            Wall::on_sqlite().fail(&["serve", "--listen", "127.0.0.1:0", flag, url]).await;
        assert!(printed.contains(cause) && !printed.contains("hunter2"), "{printed}");
    }
}
