//! Inserts new pictures, from an upload or a bulk import.

use std::collections::HashSet;

use anyhow::Result;
use tilewall_base::db::{self, Db, Tx, sql};
use tilewall_pixels::digest;
use tilewall_pixels::{EncodedFull, Fingerprints, Raster, ReviewImages, Sketches};
use tilewall_shared::{
    api::PictureId,
    full::FullFile,
    grid::{Size, TilePos},
    status::Status,
};

use super::{
    counters::{PictureCost, PictureCounts},
    full::{self, FullSummary},
    text::{self, PictureText},
};
use crate::packs::staging;

/// The largest picture, in tiles, that is decoded whole. Larger ones would take too much memory.
pub const MAX_DECODED_TILES: u64 = 1024;

/// A picture that has been hashed and encoded, and is ready to be stored.
pub struct PreparedPicture {
    pub size: Size,
    pub digest: i64,
    /// The digests that its file has on a wall that keeps only tiles, with its own crop and with the
    /// centred one. A file that was blocked there stays blocked when more of it is kept.
    pub tile_digests: Vec<i64>,
    /// The small signatures that preselect near-duplicate candidates, unless it is featureless.
    pub sketches: Option<Sketches>,
    /// Each tile as lossless WebP, in row-major order.
    pub tiles: Vec<Vec<u8>>,
    pub full: Option<FullSummary>,
    /// The files of the full picture. They may be dropped once they are in a pack.
    pub full_files: Vec<(FullFile, Vec<u8>)>,
    pub text: PictureText,
}

impl PreparedPicture {
    /// Prepares a picture that is only its tiles.
    pub fn new(pixels: &Raster, text: PictureText) -> Self {
        Self::with_full(pixels, None, None, text).0
    }

    /// Prepares a decoded file. Also returns the images by which the picture is compared with the blocklist.
    pub fn with_full(
        pixels: &Raster,
        full: Option<EncodedFull>,
        centred_digest: Option<i64>,
        text: PictureText,
    ) -> (Self, ReviewImages) {
        let images = ReviewImages {
            footprint: (pixels.size().tiles() <= MAX_DECODED_TILES).then(|| pixels.clone()),
            full: full
                .iter()
                .flat_map(|full| full.for_review().expect("it was just encoded"))
                .collect(),
        };
        let prepared = Self {
            size: pixels.size(),
            digest: digest(pixels, full.as_ref()),
            tile_digests: full
                .as_ref()
                .map(|_| digest(pixels, None))
                .into_iter()
                .chain(centred_digest)
                .collect(),
            sketches: Fingerprints::of(&images).map(|it| it.sketches()),
            tiles: pixels.tiles().map(|tile| tile.to_webp()).collect(),
            full: full.as_ref().map(FullSummary::from),
            full_files: full.map(|full| full.files).unwrap_or_default(),
            text,
        };
        (prepared, images)
    }

    /// Returns the digests for which a blocklist entry refuses the picture.
    pub fn digests(&self) -> impl Iterator<Item = i64> {
        self.tile_digests.iter().copied().chain([self.digest])
    }

    pub fn is_among(&self, blocked: &HashSet<i64>) -> bool {
        self.digests().any(|digest| blocked.contains(&digest))
    }

    pub fn cost(&self) -> PictureCost {
        let staged: u64 = self.tiles.iter().map(|webp| staging::disk_bytes(webp)).sum();
        PictureCost {
            tiles: self.size.tiles(),
            queued_bytes: staged + self.full.map_or(0, |full| full.bytes),
        }
    }
}

/// Where a new picture goes first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    /// To the review queue.
    Pending,
    /// To the placement queue, and to the review queue for a later look.
    Unreviewed,
    /// Onto the wall, with its top-left tile here.
    Placed(TilePos),
}

impl Arrival {
    /// Returns the picture's first status, and whether it counts as reviewed.
    pub fn state(self) -> (Status, bool) {
        match self {
            Self::Pending => (Status::Pending, true),
            Self::Unreviewed => (Status::Approved, false),
            Self::Placed(_) => (Status::Placed, true),
        }
    }

    pub fn place(self) -> Option<TilePos> {
        if let Self::Placed(place) = self { Some(place) } else { None }
    }
}

pub struct NewPicture<'a> {
    pub id: PictureId,
    pub prepared: &'a PreparedPicture,
    pub arrival: Arrival,
    pub licence: Option<i64>,
    pub public: bool,
    pub receipt_hash: Option<Vec<u8>>,
}

/// Inserts the pictures' rows and text. The caller must store their tiles and index their full
/// pictures' pieces in the same transaction.
pub async fn insert(tx: &mut Tx, pictures: &[NewPicture<'_>], now: i64) -> Result<()> {
    let texts: Vec<_> =
        pictures.iter().map(|picture| (picture.id, &picture.prepared.text)).collect();
    let text_ids = text::append(tx, &texts).await?;
    let mut counts = PictureCounts::default();
    let mut rows = Vec::with_capacity(pictures.len());
    for (picture, text) in pictures.iter().zip(text_ids) {
        let (size, place) = (picture.prepared.size, picture.arrival.place());
        let (status, reviewed) = picture.arrival.state();
        let cost = picture.prepared.cost();
        counts.tally(1, (status, reviewed), place.is_some(), cost, picture.public);
        rows.push([
            picture.id.into(),
            status.into(),
            reviewed.into(),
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
            if place.is_some() { 0 } else { cost.queued_bytes }.into(),
        ]);
    }
    counts.add(tx).await?;
    let into = "INSERT INTO pictures (id, status, reviewed, width, height, x, y, digest, text,
        licence, public, receipt_hash, created_at, placed_at, queued_bytes)";
    db::insert(tx, into, rows).await?;
    full::insert(
        tx,
        Vec::from_iter(pictures.iter().filter_map(|it| Some((it.id, it.prepared.full?)))),
    )
    .await
}

/// Returns the id of a licence text, inserting the text if it is new.
pub async fn licence_id(db: &Db, licence: &str) -> Result<i64> {
    let find = || sql("SELECT id FROM licences WHERE text = ?").bind(licence);
    if let Some(id) = find().first(db).await? {
        return Ok(id);
    }
    let query = sql("INSERT INTO licences (text) VALUES (?) ON CONFLICT DO NOTHING").bind(licence);
    query.run(db.writer()).await?;
    find().one(db).await
}
