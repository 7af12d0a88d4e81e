//! Copies the full pictures and their stored renditions into an export.

use anyhow::Result;
use tilewall_base::{db::Db, progress::Progress};
use tilewall_shared::{
    api::PictureId,
    export::{FULL_FOLDER, full_path},
    full::{FullFile, FullPicture},
    refusal::Refusal,
    settings::Downloads,
};
use tilewall_wall::{OpenWall, packs::full::StoredFile, pictures::full};

use super::{ExportFolder, selection::PictureSelection};
use crate::archive::{DamagedPictures, folder};

/// The full pictures that have been copied.
pub(crate) struct FullPictures {
    copied: Vec<(PictureId, FullPicture)>,
    downloads: Downloads,
    pub damaged: DamagedPictures,
}

/// Returns the files that visitors may have.
fn public_files(full: FullPicture, downloads: Downloads) -> Vec<FullFile> {
    let stills = full.stills().map(|(file, _)| file);
    match full.reduced_for_visitors(downloads) {
        Some((largest, _)) => stills.skip_while(|file| *file != largest).collect(),
        None => stills.chain(full.animated.then_some(FullFile::Animation)).collect(),
    }
}

async fn selected(db: &Db, selection: &PictureSelection) -> Result<Vec<(PictureId, FullPicture)>> {
    let (mut found, mut after) = (Vec::new(), PictureId(0));
    loop {
        let page = full::page(db, after).await?;
        let Some(last) = page.last() else { return Ok(found) };
        after = last.0;
        found.extend(page.into_iter().filter(|(id, _)| selection.ids.contains(*id)));
    }
}

impl FullPictures {
    pub(crate) async fn copy(
        wall: &OpenWall,
        selection: &PictureSelection,
        downloads: Downloads,
        output: &ExportFolder,
        progress: &dyn Progress,
    ) -> Result<Self> {
        output.reset_folder(FULL_FOLDER)?;
        let (copied, mut damaged) = (selected(wall.db(), selection).await?, DamagedPictures::new());
        progress.stage("Full pictures", copied.len() as u64);
        for &(id, full) in &copied {
            for file in public_files(full, downloads) {
                let read = async { StoredFile::find(wall.db(), id, file).await?.read(wall).await };
                match read.await {
                    Ok(bytes) => output.write(&full_path(id, &full, file), &bytes)?,
                    Err(error) => match error.downcast_ref() {
                        Some(Refusal::DamagedTile) => _ = damaged.insert(id),
                        Some(Refusal::Erased) => break,
                        _ => return Err(error),
                    },
                }
            }
            progress.advance(1);
        }
        Ok(Self { copied, downloads, damaged })
    }

    /// Deletes the files of the pictures that have left `selection` since they were copied.
    pub(crate) fn remove_unselected(
        &self,
        selection: &PictureSelection,
        output: &ExportFolder,
    ) -> Result<()> {
        for &(id, full) in self.copied.iter().filter(|(id, _)| !selection.ids.contains(*id)) {
            for file in public_files(full, self.downloads) {
                folder::remove(&output.path.join(full_path(id, &full, file)))?;
            }
        }
        Ok(())
    }
}
