//! Stores and reads the files of full pictures.
//!
//! A file is cut into pieces, and each piece is stored exactly like a tile: as a checksummed record
//! in a pack, with a row in the tile index. Its key in the index lies beyond every position on the
//! wall. So compaction, backups and `verify` handle full pictures without knowing about them, and a
//! download holds one piece in memory at a time.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use bytes::Bytes;
use tilewall_base::db::Db;
use tilewall_shared::{api::PictureId, full::FullFile, grid::TilePos, refusal::Refusal};

use super::{
    TileId,
    index::{self, FIRST_PIECE_KEY, TileSlot},
    read::{self, TileData},
    staging::ID_STRIDE,
    write::{self, NewRecord, UploadedPack},
};
use crate::OpenWall;

const PIECE_BYTES: usize = 256 << 10;
/// The part numbers that are reserved for each file, which allow it a gigabyte.
const PARTS_PER_FILE: u16 = 4096;
/// The part numbers below this one are those of tiles.
const FIRST_PART: u16 = ID_STRIDE as u16;

fn first_part(file: FullFile) -> u16 {
    let index = match file {
        FullFile::Animation => 0,
        FullFile::Frames => 1,
        FullFile::Still(halvings) => 2 + u16::from(halvings),
    };
    FIRST_PART + index * PARTS_PER_FILE
}

fn key(picture: PictureId, part: u16) -> u64 {
    FIRST_PIECE_KEY | picture.0.cast_unsigned() << u16::BITS | u64::from(part)
}

/// Returns the index keys of all of a picture's pieces.
pub(crate) fn keys(picture: PictureId) -> Range<u64> {
    key(picture, FIRST_PART)..key(picture, u16::MAX) + 1
}

impl TileId {
    /// Whether this is a piece of a full picture, rather than a tile.
    pub fn is_piece(self) -> bool {
        self.part >= FIRST_PART
    }
}

/// Cuts a full picture's files into records.
pub fn records(
    picture: PictureId,
    files: &[(FullFile, Vec<u8>)],
) -> impl Iterator<Item = NewRecord<'_>> {
    files.iter().flat_map(move |(file, bytes)| {
        (first_part(*file)..).zip(bytes.chunks(PIECE_BYTES)).map(move |(part, bytes)| NewRecord {
            tile: TileId { picture, part },
            at: TilePos::from_z(key(picture, part)),
            bytes,
        })
    })
}

/// Writes one full picture to packs of its own, which the compactor later merges with others.
pub async fn write(
    wall: &OpenWall,
    picture: PictureId,
    files: &[(FullFile, Vec<u8>)],
) -> Result<Vec<UploadedPack>> {
    write::write_records(wall, records(picture, files).collect()).await
}

/// One file of a full picture, as the index listed it.
pub struct StoredFile(Vec<TileSlot>);

impl StoredFile {
    /// Looks the file up, whatever the picture's status. Refuses if the picture has been erased.
    pub async fn find(db: &Db, picture: PictureId, file: FullFile) -> Result<Self> {
        let first = key(picture, first_part(file));
        let pieces = index::in_range(db, first..first + u64::from(PARTS_PER_FILE)).await?;
        ensure!(!pieces.is_empty(), Refusal::Erased);
        Ok(Self(pieces))
    }

    pub fn length(&self) -> u64 {
        self.0.iter().map(TileSlot::content_length).sum()
    }

    pub fn piece_count(&self) -> usize {
        self.0.len()
    }

    pub async fn read_piece(&self, wall: &OpenWall, index: usize) -> Result<Bytes> {
        read_pieces(wall, &self.0[index..=index]).await
    }

    pub async fn read(&self, wall: &OpenWall) -> Result<Bytes> {
        read_pieces(wall, &self.0).await
    }
}

/// Returns a copy of the pieces' bytes, which does not keep any other record's bytes in memory.
async fn read_pieces(wall: &OpenWall, pieces: &[TileSlot]) -> Result<Bytes> {
    let mut bytes = Vec::with_capacity(pieces.iter().map(|piece| piece.length as usize).sum());
    for piece in read::read_tiles(wall, pieces).await? {
        match piece {
            TileData::Intact(piece) => bytes.extend_from_slice(&piece),
            TileData::Damaged => bail!(Refusal::DamagedTile),
            TileData::Erased => bail!(Refusal::Erased),
        }
    }
    Ok(bytes.into())
}
