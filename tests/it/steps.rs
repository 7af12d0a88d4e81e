//! The pipeline's stages, taken one at a time in the test's own process.

use std::sync::Arc;

use futures::{StreamExt, future::try_join_all, stream};
use tilewall_base::{db::sql, jobs::Job};
use tilewall_moderation::intake::{Intake, Uploader};
use tilewall_pixels::Raster;
use tilewall_shared::{api::PictureId, status::Action};
use tilewall_wall::{
    OpenWall,
    derived::{self, Recipe},
    lifecycle::{self, StatusChange},
    packs,
    pictures::{PreparedPicture, states, text::PictureText},
    placement::wishes::Wish,
    pyramid,
};

/// Uploads pictures, which are then pending.
pub async fn upload(opened: &Arc<OpenWall>, pictures: Vec<PreparedPicture>) -> Vec<PictureId> {
    let intake = Intake::new(opened.clone());
    let uploads = pictures
        .into_iter()
        .map(|picture| intake.accept(picture, Wish::default(), Uploader::Token, None));
    // As many at once as share a commit. Hundreds would wait too long for PostgreSQL's pool.
    let uploaded: Vec<_> = stream::iter(uploads).buffered(64).collect().await;
    uploaded.into_iter().map(|uploaded| uploaded.unwrap().id).collect()
}

pub async fn decide(opened: &OpenWall, ids: &[PictureId], action: Action) {
    let mut tx = opened.db().write().await.unwrap();
    let moves = states::lock(&mut tx, ids).await.unwrap().into_iter().filter_map(|picture| {
        let status = picture.state.status.after(action)?;
        Some(StatusChange::to(picture, status, None))
    });
    lifecycle::apply(opened, &mut tx, moves.collect(), None).await.unwrap();
    tx.commit().await.unwrap();
}

/// Runs that many placement workers until nothing is approved.
pub async fn place_all(opened: &OpenWall, workers: usize) {
    let worker = async || {
        while sql("SELECT EXISTS (SELECT 1 FROM pictures WHERE status = 'approved')")
            .one(opened.db())
            .await?
        {
            lifecycle::placing::Placer.run(opened).await?;
        }
        anyhow::Ok(())
    };
    try_join_all((0..workers).map(|_| worker())).await.unwrap();
}

/// Uploads, approves and places pictures. Their tiles are then staged.
pub async fn place(opened: &Arc<OpenWall>, pictures: &[Raster]) -> Vec<PictureId> {
    // One at a time, so that ids and places follow their order.
    let mut ids = Vec::new();
    for pixels in pictures {
        ids.extend(
            upload(opened, vec![PreparedPicture::new(pixels, PictureText::default())]).await,
        );
    }
    decide(opened, &ids, Action::Approve).await;
    place_all(opened, 1).await;
    ids
}

/// Makes all that is derived from pictures, and compares them with every block.
pub async fn derive(opened: &OpenWall) {
    for recipe in Recipe::ALL {
        while derived::process_batch(opened, recipe).await.unwrap() {}
    }
}

pub async fn draw(opened: &OpenWall) {
    pyramid::writer::catch_up(opened, &Default::default()).await.unwrap();
}

pub async fn pixels(opened: &OpenWall, id: PictureId) -> Option<Raster> {
    packs::read::read_picture(opened, id).await.unwrap().map(|parts| parts.decode().unwrap())
}

/// As if every worker had been dead or frozen for longer than a lease lasts.
pub async fn end_leases(opened: &OpenWall) {
    sql("UPDATE leases SET until_ms = 0").run(opened.db().writer()).await.unwrap();
}
