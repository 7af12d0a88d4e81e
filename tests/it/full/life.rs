//! A full picture has the guarantees that tiles have, from upload to erasure.

use std::fs;

use tilewall_base::store::{Store, pack_file, parse_pack_id};
use tilewall_shared::api::PictureId;

use super::{KEEP, fetch, gif, photo, publish, scene, send};
use crate::{
    archive::holds,
    support::{Server, Wall},
};

const IMAGES: [&str; 3] = ["image", "image?side=100", "image?side=2000"];

async fn public_statuses(server: &Server, id: PictureId) -> Vec<u16> {
    let mut statuses = Vec::new();
    for image in IMAGES {
        statuses.push(server.status(&format!("/api/pictures/{id}/{image}")).await);
    }
    statuses
}

async fn packs(wall: &Wall) -> Vec<Vec<u8>> {
    let (store, mut packs) = (Store::open(&wall.location).unwrap(), Vec::new());
    for id in store.list().await.unwrap().iter().filter_map(|name| parse_pack_id(name)) {
        packs.push(store.get(&pack_file(id)).await.unwrap().unwrap().into());
    }
    packs
}

/// Returns a run of a file's bytes that no other file has.
fn trace(file: &[u8]) -> &[u8] {
    &file[file.len() - 100..][..32]
}

/// `cluster::stores` runs this on each kind of store.
pub async fn photos_and_a_gif_go_from_upload_to_backup_export_and_erasure(wall: Wall) {
    let server = wall.serve(&KEEP).await;
    let files = [
        photo(1, 3000, 2000),
        photo(2, 700, 900),
        gif((3..6).map(|seed| scene(seed, 120, 90)), 80),
    ];
    let (mut ids, mut kept) = (Vec::new(), Vec::new());
    for file in files {
        let id = send(&server, file, &[]).await.id;
        kept.push(fetch(&server, id, "image").await.1);
        ids.push(id);
    }
    assert!(kept[0].len() > 1 << 20, "the first is long enough to be streamed");
    server.kill().await;

    let server = wall.serve(&[]).await;
    assert_eq!(public_statuses(&server, ids[0]).await, [404; 3]);
    assert_eq!(server.status(&format!("/api/pictures/{}/frames", ids[2])).await, 404);
    server.decide(&ids, "approve").await;
    server.until_tiles(3).await;
    let pending = fetch(
        &server,
        send(&server, gif([scene(8, 99, 99), scene(9, 99, 99)], 50), &[]).await.id,
        "image",
    )
    .await
    .1;
    assert_eq!(public_statuses(&server, ids[0]).await, [200; 3]);

    wall.run(&["compact"]).await;
    assert_eq!(packs(&wall).await.len(), 1);
    wall.run(&["verify"]).await;
    let (backup, export) = (wall.path("backup"), wall.path("export"));
    wall.run(&["backup", "backup"]).await;
    wall.run(&["export", "export"]).await;
    for (name, bytes) in ["1.jpg", "2.jpg", "3.webp"].iter().zip(&kept) {
        assert!(fs::read(export.join("full/0").join(name)).unwrap() == *bytes, "{name}");
    }
    assert!(holds(&backup, trace(&pending)) && !holds(&export, trace(&pending)));

    let restored = Wall::new().await;
    restored.run(&["restore", backup.to_str().unwrap()]).await;
    restored.run(&["verify"]).await;
    let copy = restored.serve(&[]).await;
    for (&id, bytes) in ids.iter().zip(&kept) {
        assert_eq!(copy.picture(id).await.full, server.picture(id).await.full);
        assert!(fetch(&copy, id, "image").await.1 == *bytes);
    }

    let thumbnail = fetch(&server, ids[0], "image?side=375").await.1;
    server.decide(&ids[..1], "remove").await;
    assert_eq!(public_statuses(&server, ids[0]).await, [410; 3]);
    server.decide(&ids[..1], "erase").await;
    wall.run(&["compact"]).await;
    wall.run(&["backup", "backup"]).await;
    wall.run(&["export", "export"]).await;
    let packs = packs(&wall).await.concat();
    for (file, is_kept) in [(&kept[0], false), (&thumbnail, false), (&kept[1], true)] {
        assert_eq!(packs.windows(32).any(|bytes| bytes == trace(file)), is_kept);
        assert_eq!((holds(&backup, trace(file)), holds(&export, trace(file))), (is_kept, is_kept));
    }
    assert!(!wall.holds(trace(&kept[0])).await);
    wall.run(&["verify"]).await;
}

#[tokio::test]
async fn an_import_keeps_full_pictures_in_shared_packs_whether_it_places_or_queues_them() {
    for destination in [&[][..], &["--pending"]] {
        let wall = Wall::new().await;
        fs::create_dir(wall.path("files")).unwrap();
        for seed in 0..5 {
            fs::write(wall.path(format!("files/{seed}.jpg")), photo(seed, 800, 600)).unwrap();
        }
        wall.run(&[&["import", "files"], &KEEP[..], destination].concat()).await;
        assert_eq!(packs(&wall).await.len(), 1);
        wall.run(&["verify"]).await;
        let server = wall.serve(&[]).await;
        assert_eq!(
            super::fetch_pixels(&server, PictureId(5), "image").await.view().size,
            (800, 600)
        );
    }
}

#[tokio::test]
async fn packs_of_single_photos_are_merged_even_when_each_is_not_small() {
    let mut wall = Wall::new().await;
    wall.env.push(("TILEWALL_PACK_MIB".into(), "1".into()));
    let server = wall.serve(&KEEP).await;
    for seed in 0..8 {
        send(&server, photo(seed, 900, 600), &[]).await;
    }
    assert!(packs(&wall).await.iter().all(|pack| pack.len() > (1 << 20) / 16));
    wall.run(&["compact"]).await;
    assert!(packs(&wall).await.len() <= 3);
    wall.run(&["verify"]).await;
}

#[tokio::test]
async fn a_damaged_full_picture_is_named_by_verify_and_never_served() {
    let wall = Wall::new().await;
    let server = wall.serve(&KEEP).await;
    let id = publish(&server, photo(1, 800, 600), &[]).await.id;
    let file = wall.location.data.join("packs/0000000001.pack");
    let mut pack = fs::read(&file).unwrap();
    pack[5000] ^= 1;
    fs::write(&file, pack).unwrap();
    assert_eq!(server.status(&format!("/api/pictures/{id}/image")).await, 500);
    assert!(wall.fail(&["verify"]).await.contains(&format!("picture {id} is damaged")));
}
