use std::{fs, path::Path, process::Command, sync::Once};

use serde_json::Value;
use tilewall_base::progress::Progress;
use tilewall_pixels::Raster;
use tilewall_shared::{
    api::{self, PictureId},
    grid::TilePos,
    status::Action,
};
use tilewall_tasks::archive::export::export;

use super::{files, holds, text};
use crate::{
    steps,
    support::{Wall, picture, pixels},
};

fn manifest(site: &Path) -> Vec<Value> {
    let lines = fs::read_to_string(site.join("manifest.jsonl")).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn image(site: &Path, name: &str) -> Raster {
    pixels(&fs::read(site.join(name)).unwrap())
}

#[tokio::test]
async fn an_export_has_the_walls_own_chunks_and_checksums_of_every_file() {
    let wall = Wall::new().await;
    let site = wall.path("site");
    wall.run(&["demo", "--tiles", "1100"]).await;
    wall.run(&["export", text(&site)]).await;
    let server = wall.serve(&[]).await;
    let live: api::Wall = server.json("/api/wall").await;
    let all = live.extent().at(TilePos { x: 0, y: 0 });
    let chunks: Vec<_> = (0..live.levels).flat_map(|level| all.chunks(level)).collect();
    for name in chunks.iter().map(|chunk| format!("chunks/{chunk}.webp")) {
        assert_eq!(image(&site, &name), server.pixels(&format!("/{name}")).await, "{name}");
    }
    assert_eq!(files(&site.join("chunks")).len(), chunks.len());
    assert_eq!(manifest(&site).len() as u64, live.pictures);
    assert_eq!(image(&site, "overview.png").size(), live.extent());
    let check = Command::new("sha256sum")
        .args(["--check", "--quiet", "SHA256SUMS"])
        .current_dir(&site)
        .status();
    assert!(check.unwrap().success());
    let sums = fs::read_to_string(site.join("SHA256SUMS")).unwrap();
    assert_eq!(sums.lines().count() + 1, files(&site).len());
}

#[tokio::test]
async fn a_second_export_keeps_nothing_that_is_not_public_though_the_pyramid_lags() {
    let wall = Wall::new().await;
    let (server, site) = (wall.serve(&[]).await, wall.path("site"));
    server.place(&picture(1, 1, 1), &[]).await;
    let wide = server.place(&picture(2, 20, 1), &[("caption", "Soon removed")]).await;
    server.upload(&picture(3, 1, 1), &[("caption", "Never reviewed")]).await;
    server.until_tiles(21).await;
    server.kill().await;
    wall.run(&["export", text(&site)]).await;
    assert!(holds(&site.join("pictures"), b"Soon removed"));
    fs::write(site.join("CNAME"), "wall.example").unwrap();
    // Release 0.2.0 also exported this file.
    fs::write(site.join("newest.json"), "Soon removed").unwrap();
    let sums = fs::read_to_string(site.join("SHA256SUMS")).unwrap();
    fs::write(site.join("SHA256SUMS"), sums + "0  newest.json\n").unwrap();

    steps::decide(&*wall.open(&[]).await, &[wide.id], Action::Remove).await;
    wall.run(&["export", text(&site)]).await;
    fs::remove_dir_all(site.join("assets")).unwrap();
    assert!(!holds(&site, b"Soon removed") && !holds(&site, b"Never reviewed"));
    let mut only = Raster::transparent(512, 512);
    only.paste(&picture(1, 1, 1), 0, 0);
    assert_eq!(files(&site.join("chunks")).len(), 1);
    assert_eq!(image(&site, "chunks/0/0/0.webp"), only);
    assert!(site.join("CNAME").exists());
}

/// Does something once, when the first region has been drawn.
struct Meanwhile<F>(Once, F);

impl<F: Fn() + Sync> Progress for Meanwhile<F> {
    fn stage(&self, _: &'static str, _: u64) {}

    fn advance(&self, _: u64) {
        self.0.call_once(&self.1);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_picture_taken_down_after_it_was_drawn_is_drawn_out_again() {
    let wall = Wall::new().await;
    let site = wall.path("site");
    wall.run(&["demo", "--tiles", "1"]).await;
    let opened = wall.open(&[]).await;
    let remove = || {
        let removal = steps::decide(&opened, &[PictureId(1)], Action::Remove);
        tokio::task::block_in_place(|| tokio::runtime::Handle::current().block_on(removal));
    };
    let (settings, _) = tilewall_moderation::site::for_export(&opened).await.unwrap();
    export(&opened, &site, &settings, &[], &Meanwhile(Once::new(), remove)).await.unwrap();
    assert!(manifest(&site).is_empty());
    assert_eq!(image(&site, "chunks/0/0/0.webp"), Raster::transparent(512, 512));
}

#[tokio::test]
async fn text_stays_text_in_the_spreadsheet_and_the_page() {
    let wall = Wall::new().await;
    let (server, site) = (wall.serve(&[]).await, wall.path("site"));
    let caption = "=1+1, \"two\"\n二";
    server.place(&picture(1, 1, 1), &[("caption", caption), ("author", "Ann;=2")]).await;
    wall.run(&["export", text(&site), "--title", "<i>Ours</i>"]).await;
    assert_eq!(manifest(&site)[0]["caption"], caption);
    let sheet = fs::read_to_string(site.join("manifest.csv")).unwrap();
    assert!(sheet.starts_with("\u{feff}id,x,y,width,height,caption,author,link,licence,"));
    assert!(sheet.contains("\r\n1,0,0,1,1,\"'=1+1, \"\"two\"\"\n二\",\"Ann;=2\","), "{sheet}");
    assert!(!fs::read_to_string(site.join("about.html")).unwrap().contains("<i>"));
}

#[tokio::test]
async fn an_empty_wall_can_be_exported_backed_up_and_restored() {
    let wall = Wall::new().await;
    wall.run(&["token", "add", "a"]).await;
    assert!(wall.run(&["export", "site"]).await.contains("Exported 0 pictures"));
    wall.run(&["backup", "backup"]).await;
    let copy = Wall::new().await;
    copy.run(&["restore", text(&wall.path("backup"))]).await;
    copy.run(&["verify"]).await;
}

#[tokio::test]
async fn each_export_has_a_new_version_so_that_browsers_fetch_its_chunks_again() {
    let wall = Wall::new().await;
    wall.run(&["demo", "--tiles", "2"]).await;
    let export = async || {
        wall.run(&["export", "site"]).await;
        let totals = fs::read(wall.path("site/wall.json")).unwrap();
        serde_json::from_slice::<api::Wall>(&totals).unwrap().version
    };
    assert!(export().await < export().await);
}
