//! Reads a picture's image in parts, so that a download holds little memory however long it is.

use std::sync::Arc;

use anyhow::Result;
use bytes::Bytes;
use futures::{Stream, StreamExt, TryStreamExt, stream};
use tilewall_pixels::PngStream;
use tilewall_shared::{api::Picture, grid::TILE_PX};

use super::images::ImageCache;
use crate::packs::full::StoredFile;

/// The tiles in each band of a PNG. A band always has at least one full row of tiles.
const BAND_TILES: u32 = 64;

/// The caller of these must have checked that the client may see the picture.
impl ImageCache {
    /// Returns the pieces of a stored file.
    pub fn file_parts(self: Arc<Self>, file: StoredFile) -> impl Stream<Item = Result<Bytes>> {
        let file = Arc::new(file);
        stream::iter(0..file.piece_count()).then(move |index| {
            let (images, file) = (self.clone(), file.clone());
            async move { images.read_piece(&file, index).await }
        })
    }

    /// Returns a picture's tiles as a PNG, one band of rows at a time.
    pub fn png_parts(
        self: Arc<Self>,
        &Picture { id, width, height, .. }: &Picture,
    ) -> Result<impl Stream<Item = Result<Bytes>> + use<>> {
        let png = PngStream::new(width * TILE_PX, height * TILE_PX)?;
        let bands = stream::try_unfold((self, png, 0), move |(images, png, row)| async move {
            if row == height {
                return Ok(None);
            }
            let end = height.min(row + (BAND_TILES / width).max(1));
            let (band, png) = images.encode_rows(id, row..end, png).await?;
            Ok(Some((band, (images, png, end))))
        });
        Ok(bands.map_ok(Bytes::from))
    }
}
