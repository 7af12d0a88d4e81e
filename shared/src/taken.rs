//! The time at which a photo was taken, which is the only metadata that a wall keeps.

use std::{fmt, str::FromStr};

use crate::refusal::Refusal;

/// A time by the camera's clock, with no time zone, as the decimal digits `YYYYMMDDhhmmss`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TakenAt(pub u64);

const EXIF_DIRECTORY: u16 = 0x8769;
const DATE_TIME_ORIGINAL: u16 = 0x9003;
/// The length of `1981:05:04 18:03:11`.
const TEXT_LENGTH: usize = 19;
/// Compressed pixels can look like a TIFF header, so the first few that a file has are tried.
const MAX_HEADERS: usize = 4;

impl TakenAt {
    /// Reads the time from a file's Exif, which every format stores as a TIFF structure.
    ///
    /// An Exif library would list all the directories, and overlapping ones make that take hundreds
    /// of megabytes for a small file. This follows two pointers and allocates nothing.
    pub fn from_file(file: &[u8]) -> Option<Self> {
        let is_header = |(_, bytes): &(usize, &[u8])| matches!(*bytes, b"II*\0" | b"MM\0*");
        let headers = file.windows(4).enumerate().filter(is_header).take(MAX_HEADERS);
        headers.map(|(start, _)| Tiff(&file[start..])).find_map(|tiff| {
            let exif = tiff.pointer(tiff.number(4, 4)?, EXIF_DIRECTORY)?;
            let text = tiff.0.get(tiff.pointer(exif, DATE_TIME_ORIGINAL)?..)?;
            str::from_utf8(text.get(..TEXT_LENGTH)?).ok()?.parse().ok()
        })
    }

    /// Returns the year, month, day, hour, minute and second.
    pub fn parts(self) -> [u16; 6] {
        let two_digits = |place: u32| (self.0 / 100_u64.pow(place) % 100) as u16;
        let [month, day, hour, minute, second] = [4, 3, 2, 1, 0].map(two_digits);
        [(self.0 / 100_u64.pow(5)) as u16, month, day, hour, minute, second]
    }
}

/// The bytes of a TIFF structure, from its header on.
struct Tiff<'a>(&'a [u8]);

impl Tiff<'_> {
    fn number(&self, at: usize, length: usize) -> Option<usize> {
        let bytes = self.0.get(at..)?.get(..length)?.iter();
        let append = |number, byte: &u8| number << 8 | usize::from(*byte);
        Some(if self.0[0] == b'M' { bytes.fold(0, append) } else { bytes.rev().fold(0, append) })
    }

    /// Returns the offset that a directory's entry for `tag` holds.
    fn pointer(&self, directory: usize, tag: u16) -> Option<usize> {
        let mut entries = (0..self.number(directory, 2)?).map(|index| directory + 2 + 12 * index);
        let entry = entries.find(|&entry| self.number(entry, 2) == Some(tag.into()))?;
        self.number(entry + 8, 4)
    }
}

impl FromStr for TakenAt {
    type Err = Refusal;

    /// Parses `1981-05-04T18:03:11`, or the same with Exif's separators.
    fn from_str(text: &str) -> Result<Self, Refusal> {
        let digits = text.replace(['-', ':', 'T', ' '], "");
        let time = digits.parse().ok().filter(|_| text.len() == TEXT_LENGTH && digits.len() == 14);
        let is_valid = |time: &Self| {
            matches!(time.parts(), [1800..=9999, 1..=12, 1..=31, 0..24, 0..60, 0..60])
        };
        time.map(Self).filter(is_valid).ok_or(Refusal::BadTakenAt)
    }
}

impl fmt::Display for TakenAt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [year, month, day, hour, minute, second] = self.parts();
        write!(f, "{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BIG_ENDIAN: &[u8] = b"..Exif\0\0MM\0*\0\0\0\x08\
        \0\x01\x87\x69\0\x04\0\0\0\x01\0\0\0\x16\
        \0\x01\x90\x03\0\x02\0\0\0\x14\0\0\0\x241981:05:04 18:03:11\0";
    const LITTLE_ENDIAN: &[u8] = b"II*\0junkII*\0\x08\0\0\0\
        \x01\0\x69\x87\x04\0\x01\0\0\0\x16\0\0\0\
        \x01\0\x03\x90\x02\0\x14\0\0\0\x24\0\0\x001981:05:04 18:03:11\0";

    #[test]
    fn the_time_is_read_in_either_byte_order_and_a_cut_file_has_none() {
        for file in [BIG_ENDIAN, LITTLE_ENDIAN] {
            assert_eq!(TakenAt::from_file(file).unwrap().to_string(), "1981-05-04T18:03:11");
            for length in 0..file.len() - 1 {
                assert_eq!(TakenAt::from_file(&file[..length]), None);
            }
        }
    }

    #[test]
    fn an_unset_or_malformed_time_is_refused() {
        for text in ["0000:00:00 00:00:00", "1981-13-04T18:03:11", "1981-05-04", "yesterday"] {
            assert_eq!(text.parse::<TakenAt>(), Err(Refusal::BadTakenAt));
        }
    }
}
