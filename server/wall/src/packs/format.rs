//! The pack file format: a header, one record per tile (a checksum followed by the WebP), a table
//! of contents and a footer.

use bytes::{Buf, BufMut, Bytes};
use tilewall_shared::{api::PictureId, grid::TilePos};

use super::TileId;

const MAGIC: &[u8; 8] = b"TILEPACK";
pub(crate) const VERSION: u32 = 1;
const HEADER_LEN: usize = 12;
pub const CHECKSUM_LEN: usize = 4;
const ENTRY_LEN: usize = 22;
const FOOTER_LEN: usize = 8;

/// An entry in a pack's table of contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackEntry {
    pub tile: TileId,
    pub at: TilePos,
    /// The byte offset of the tile's record in the pack file.
    pub start: u32,
    pub length: u32,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MalformedPack {
    #[error("it does not start like a pack")]
    Header,
    #[error("it has the unknown format {0}")]
    Version(u32),
    #[error("its table of contents is damaged or cut off")]
    Contents,
}

pub struct PackBuilder {
    bytes: Vec<u8>,
    entries: Vec<PackEntry>,
}

/// Returns the bytes that a WebP of length `webp` takes in a pack, with its checksum and entry.
pub fn cost(webp: usize) -> u64 {
    (CHECKSUM_LEN + webp + ENTRY_LEN) as u64
}

/// Whether tiles whose [`cost`]s add up to `total` fit in a pack of at most `limit` bytes.
pub fn fits(total: u64, limit: u64) -> bool {
    total + (HEADER_LEN + FOOTER_LEN) as u64 <= limit
}

impl PackBuilder {
    /// Starts a pack. `capacity` is the sum of the [`cost`]s of the tiles that will be added.
    pub fn new(capacity: u64) -> Self {
        let mut bytes = Vec::with_capacity(capacity as usize + HEADER_LEN + FOOTER_LEN);
        bytes.put_slice(MAGIC);
        bytes.put_u32_le(VERSION);
        Self { bytes, entries: Vec::new() }
    }

    pub fn add(&mut self, tile: TileId, at: TilePos, webp: &[u8]) {
        self.append(tile, at, &checksum(tile, webp).to_le_bytes(), webp);
    }

    /// Copies a record from another pack with its old checksum, so that damage stays detectable.
    pub fn copy(&mut self, tile: TileId, at: TilePos, record: &[u8]) {
        self.append(tile, at, &[], record);
    }

    fn append(&mut self, tile: TileId, at: TilePos, head: &[u8], rest: &[u8]) {
        let (start, length) = (self.bytes.len() as u32, (head.len() + rest.len()) as u32);
        self.entries.push(PackEntry { tile, at, start, length });
        self.bytes.put_slice(head);
        self.bytes.put_slice(rest);
    }

    pub fn finish(mut self) -> (Bytes, Vec<PackEntry>) {
        let contents = self.bytes.len();
        for entry in &self.entries {
            self.bytes.put_i64_le(entry.tile.picture.0);
            self.bytes.put_u16_le(entry.tile.part);
            self.bytes.put_u32_le(entry.at.x);
            self.bytes.put_u32_le(entry.at.y);
            self.bytes.put_u32_le(entry.length);
        }
        self.bytes.put_u32_le(self.entries.len() as u32);
        self.bytes.put_u32_le(crc32fast::hash(&self.bytes[contents..]));
        (self.bytes.into(), self.entries)
    }
}

/// Computes a record's CRC-32. The tile's id is included, so that a wrong offset in the index
/// cannot serve another picture's pixels.
fn checksum(tile: TileId, webp: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&tile.picture.0.to_le_bytes());
    hasher.update(&tile.part.to_le_bytes());
    hasher.update(webp);
    hasher.finalize()
}

/// Returns the WebP in `record`, or `None` if the record is damaged or belongs to another tile.
pub fn verify_record(tile: TileId, record: &Bytes) -> Option<Bytes> {
    let (stored_crc, webp) = record.split_first_chunk::<CHECKSUM_LEN>()?;
    (u32::from_le_bytes(*stored_crc) == checksum(tile, webp)).then(|| record.slice(CHECKSUM_LEN..))
}

/// Calls [`verify_record`] on a byte range of `pack`. Returns `None` if the pack is too short.
pub fn verify_record_at(pack: &Bytes, tile: TileId, start: u32, length: u32) -> Option<Bytes> {
    let range = start as usize..start as usize + length as usize;
    verify_record(tile, &(range.end <= pack.len()).then(|| pack.slice(range))?)
}

/// Parses a pack's table of contents. Every returned entry lies within the file.
pub fn read_contents(pack: &[u8]) -> Result<Vec<PackEntry>, MalformedPack> {
    let mut body = pack.strip_prefix(MAGIC).ok_or(MalformedPack::Header)?;
    match body.try_get_u32_le().map_err(|_too_short| MalformedPack::Header)? {
        VERSION => parse_contents(body).ok_or(MalformedPack::Contents),
        other => Err(MalformedPack::Version(other)),
    }
}

fn parse_contents(body: &[u8]) -> Option<Vec<PackEntry>> {
    let (checked, stored_crc) = body.split_last_chunk::<4>()?;
    let (rest, count) = checked.split_last_chunk::<4>()?;
    let records =
        rest.len().checked_sub((u32::from_le_bytes(*count) as usize).checked_mul(ENTRY_LEN)?)?;
    if crc32fast::hash(&checked[records..]) != u32::from_le_bytes(*stored_crc) {
        return None;
    }
    let mut end = HEADER_LEN as u32;
    let read = |mut encoded: &[u8]| {
        let tile = TileId { picture: PictureId(encoded.get_i64_le()), part: encoded.get_u16_le() };
        let at = TilePos { x: encoded.get_u32_le(), y: encoded.get_u32_le() };
        let entry = PackEntry { tile, at, start: end, length: encoded.get_u32_le() };
        end = end.checked_add(entry.length)?;
        Some(entry)
    };
    let entries = rest[records..].chunks_exact(ENTRY_LEN).map(read).collect::<Option<_>>()?;
    (end as usize == HEADER_LEN + records).then_some(entries)
}
