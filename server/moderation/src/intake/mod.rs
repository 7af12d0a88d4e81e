//! Accepts uploads: turns a file into a durably stored pending picture and a receipt.

mod commit;
mod copies;
pub mod decoding;
mod keys;

use std::sync::Arc;

use anyhow::Result;
use tilewall_base::{jobs::Batcher, secret};
use tilewall_shared::{
    api::{PictureId, Uploaded},
    grid::{BLOCK_TILES, Size, TilePos},
    refusal::{Field, Refusal},
};
use tilewall_wall::{
    OpenWall,
    packs::{self, write::UploadedPack},
    pictures::{
        PreparedPicture,
        counters::{self, PictureCounts},
        text::PictureText,
    },
    placement::{shape, wishes::Wish},
};

use self::commit::Upload;
use crate::{
    admission::{Admission, UploadPurpose},
    sender::{self, Sender},
};

pub use keys::delete_expired_keys;

#[derive(Clone, Copy, Debug)]
pub enum Uploader {
    Public(Sender),
    /// An API token, which is exempt from the limits on public uploads.
    Token,
}

impl Uploader {
    fn sender(self) -> Option<Sender> {
        if let Self::Public(sender) = self { Some(sender) } else { None }
    }

    fn is_public(self) -> bool {
        self.sender().is_some()
    }
}

/// A stored upload with the same idempotency key as the current request.
pub struct PreviousUpload {
    pub response: Uploaded,
    /// The digest of the picture's pixels, or `None` once the picture is erased.
    digest: Option<i64>,
}

impl PreviousUpload {
    /// Returns the original response, or refuses if the key was reused for a different picture.
    pub fn repeat(self, prepared: &PreparedPicture) -> Result<Uploaded, Refusal> {
        ensure_same_picture(self.digest, prepared).map(|()| self.response)
    }
}

fn ensure_same_picture(digest: Option<i64>, prepared: &PreparedPicture) -> Result<(), Refusal> {
    if digest.is_none_or(|digest| digest == prepared.digest) {
        Ok(())
    } else {
        Err(Refusal::KeyReused)
    }
}

pub struct Intake {
    wall: Arc<OpenWall>,
    admission: Admission,
    commits: Batcher<commit::UploadCommitter>,
}

impl Intake {
    pub fn new(wall: Arc<OpenWall>) -> Self {
        Self {
            admission: Admission::new(wall.clone()),
            commits: Batcher::start(wall.jobs(), commit::UploadCommitter(wall.clone())),
            wall,
        }
    }

    /// Runs the admission checks. Call it before reading the file, so that a refusal is cheap.
    pub async fn admit(&self, uploader: Uploader, purpose: UploadPurpose) -> Result<()> {
        match uploader {
            Uploader::Public(sender) => self.admission.admit(sender, purpose).await,
            Uploader::Token => Ok(()),
        }
    }

    pub fn check_size(&self, size: Size, uploader: &Uploader) -> Result<(), Refusal> {
        let settings = self.wall.settings();
        let side =
            if uploader.is_public() { settings.max_side.max(settings.cell) } else { BLOCK_TILES };
        if size.tiles() == 0 || size.width.max(size.height) > side {
            return Err(Refusal::BadSize { side, size });
        }
        Ok(())
    }

    /// Refuses a public upload that fills in a text field which the wall has turned off.
    pub fn check_text_fields(
        &self,
        text: &PictureText,
        uploader: &Uploader,
    ) -> Result<(), Refusal> {
        let settings = self.wall.settings();
        for (field, given, is_asked_for) in [
            (Field::Caption, &text.caption, settings.ask_caption),
            (Field::Author, &text.author, settings.ask_author),
            (Field::Link, &text.link, settings.ask_link),
        ] {
            if given.is_some() && !is_asked_for && uploader.is_public() {
                return Err(Refusal::NotAskedFor { field });
            }
        }
        Ok(())
    }

    /// Returns the wish of an upload with these fields. `batch` is a secret that the client chose,
    /// and only its hash is stored. The hash covers `near`, so all of a batch goes near one tile.
    pub fn wish(&self, near: Option<TilePos>, batch: Option<&str>) -> Wish {
        let tile = near.map(|tile| tile.to_string()).unwrap_or_default();
        let hash =
            |batch| sender::keyed_hash(&self.wall, "batch", format!("{tile} {batch}").as_bytes());
        Wish { near, batch: batch.map(hash) }
    }

    /// Stores a picture, and returns once it is durable. A retry with the same idempotency `key`
    /// adds nothing and gets the same response.
    pub async fn accept(
        &self,
        mut prepared: PreparedPicture,
        wish: Wish,
        uploader: Uploader,
        key: Option<&str>,
    ) -> Result<Uploaded> {
        self.check_size(prepared.size, &uploader)?;
        shape::ensure_fits(&self.wall, prepared.size).await?;
        let receipt = key.map_or_else(secret::generate, |key| self.derive_receipt(key));
        let upload = Upload {
            stored_full: self.store_full(&mut prepared, uploader).await?,
            prepared,
            wish,
            uploader,
            receipt_hash: secret::hash(&receipt),
            has_key: key.is_some(),
        };
        let (id, status) = self.commits.submit(upload).await??;
        Ok(Uploaded { id, status, receipt })
    }

    /// Moves the full picture's files to the store, which is done outside the shared commit so that
    /// a slow store does not delay other uploads.
    async fn store_full(
        &self,
        prepared: &mut PreparedPicture,
        uploader: Uploader,
    ) -> Result<Option<(PictureId, Vec<UploadedPack>)>> {
        if prepared.full.is_none() {
            return Ok(None);
        }
        let wall = &*self.wall;
        // The commit checks both again. These checks save writing a file that would be refused.
        wall.backend.ensure_disk_space()?;
        PictureCounts::read(wall.db()).await?.ensure_room(
            &wall.settings(),
            prepared.cost(),
            uploader.is_public(),
        )?;
        let id = PictureId(counters::reserve_picture_ids(wall.db().writer(), 1).await?);
        Ok(Some((
            id,
            packs::full::write(wall, id, &std::mem::take(&mut prepared.full_files)).await?,
        )))
    }

    pub async fn find_previous(&self, key: Option<&str>) -> Result<Option<PreviousUpload>> {
        let Some(receipt) = key.map(|key| self.derive_receipt(key)) else { return Ok(None) };
        let known = keys::find(self.wall.db(), vec![secret::hash(&receipt)]).await?;
        let earlier = |(id, status, digest)| PreviousUpload {
            response: Uploaded { id, status, receipt },
            digest,
        };
        Ok(known.into_values().next().map(earlier))
    }

    /// Derives a receipt from an idempotency key. Only a receipt's hash is stored, so a retry must
    /// be able to recompute the receipt.
    fn derive_receipt(&self, key: &str) -> String {
        let wall_secret = &self.wall.backend.identity.secret;
        secret::encode(&secret::keyed(wall_secret, "receipt", key.as_bytes()))
    }
}
