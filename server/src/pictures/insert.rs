//! New pictures, from an upload or in bulk.

use anyhow::Result;
use sha2::{Digest, Sha256};
use tilewall_pixels::{Raster, Sketch, Thumbnail};
use tilewall_shared::{
    api::PictureId,
    grid::{Size, TilePos},
    status::Status,
};

use super::{
    counters::Counts,
    text::{self, Text},
};
use crate::db::{self, Db, Tx, sql};

/// Larger pictures take too much memory to be read back at their full size.
pub const LARGEST_READ_TILES: u64 = 1024;

/// A picture that is ready to be stored.
pub struct Prepared {
    pub size: Size,
    pub digest: i64,
    pub sketch: Option<Sketch>,
    /// Lossless WebP, row by row.
    pub tiles: Vec<Vec<u8>>,
    pub text: Text,
}

impl Prepared {
    pub fn new(pixels: &Raster, text: Text) -> Self {
        let tiles = pixels.tiles().map(|tile| tile.to_webp()).collect();
        Self { size: pixels.size(), digest: digest(pixels), sketch: sketch(pixels), tiles, text }
    }

    pub fn bytes(&self) -> usize {
        self.tiles.iter().map(Vec::len).sum()
    }
}

/// The same for two pictures exactly when their pixels are, as far as 64 bits of SHA-256 can tell.
pub fn digest(pixels: &Raster) -> i64 {
    let hash = Sha256::new()
        .chain_update(pixels.width().to_le_bytes())
        .chain_update(pixels.rgba())
        .finalize();
    i64::from_le_bytes(std::array::from_fn(|index| hash[index]))
}

/// `None` for a picture that is flat, or too large to be compared.
pub fn sketch(pixels: &Raster) -> Option<Sketch> {
    (pixels.size().tiles() <= LARGEST_READ_TILES)
        .then(|| Thumbnail::of(pixels))?
        .map(|it| it.sketch())
}

pub struct NewPicture<'a> {
    pub id: PictureId,
    pub prepared: &'a Prepared,
    /// With a place it is `placed`; without, `pending`.
    pub place: Option<TilePos>,
    pub licence: Option<i64>,
    pub public: bool,
    pub receipt_hash: Option<Vec<u8>>,
}

/// Adds the pictures' rows and text. Storing their tiles is the caller's part of the transaction.
pub async fn insert(tx: &mut Tx, pictures: &[NewPicture<'_>], now: i64) -> Result<()> {
    let texts: Vec<_> =
        pictures.iter().map(|picture| (picture.id, &picture.prepared.text)).collect();
    let text_ids = text::append(tx, &texts).await?;
    let mut counts = Counts::default();
    let mut rows = Vec::with_capacity(pictures.len());
    for (picture, text) in pictures.iter().zip(text_ids) {
        let (size, place) = (picture.prepared.size, picture.place);
        let status = if place.is_some() { Status::Placed } else { Status::Pending };
        counts.count(1, status, place.is_some(), size.tiles(), picture.public);
        rows.push([
            picture.id.into(),
            status.into(),
            size.width.into(),
            size.height.into(),
            place.map(|place| place.x).into(),
            place.map(|place| place.y).into(),
            picture.prepared.digest.into(),
            text.into(),
            picture.licence.into(),
            picture.public.into(),
            picture.receipt_hash.clone().into(),
            now.into(),
            place.map(|_| now).into(),
        ]);
    }
    counts.add(tx).await?;
    let into = "INSERT INTO pictures (id, status, width, height, x, y, digest, text, licence,
        public, receipt_hash, created_at, placed_at)";
    db::insert(tx, into, rows).await
}

/// The id under which a licence's text is stored.
pub async fn licence_id(db: &Db, licence: &str) -> Result<i64> {
    let find = || sql("SELECT id FROM licences WHERE text = ?").bind(licence);
    if let Some(id) = find().first(db).await? {
        return Ok(id);
    }
    sql("INSERT INTO licences (text) VALUES (?) ON CONFLICT DO NOTHING")
        .bind(licence)
        .run(db.writer())
        .await?;
    find().one(db).await
}
