//! The pipeline's stages, taken one at a time in the test's own process.

use tilewall::{core::Core, lifecycle};
use tilewall_shared::{api::PictureId, status::Action};

pub async fn decide(core: &Core, ids: &[PictureId], action: Action) {
    let mut tx = core.db.write().await.unwrap();
    lifecycle::transition(core, &mut tx, ids, action, None, &|_| true).await.unwrap();
    tx.commit().await.unwrap();
}
