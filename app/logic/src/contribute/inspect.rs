//! Checks an image file for damage and for features that browsers silently decode wrongly.

use tilewall_shared::crop::{FileFormat, RotateFlip, keep_largest_icon};

#[derive(Debug, PartialEq)]
pub enum Inspection {
    BrowserSafe,
    /// The file is incomplete. Some browsers would decode it anyway and fill the rest with grey.
    Truncated,
    /// The server must decode the file. Either its end is missing, so pixels may be missing too, or
    /// it uses a feature that some browser renders wrongly.
    NeedsServer,
    /// The file is a WebP whose Exif orientation the caller must apply. Only some browsers honour
    /// that tag, so it has been reset in the file's bytes.
    Orientation(RotateFlip),
}

/// Decides how a file should be decoded. May modify `file`, so that all browsers decode it alike.
pub fn inspect(format: FileFormat, file: &mut [u8]) -> Inspection {
    match format {
        FileFormat::Jpeg => inspect_jpeg(file).unwrap_or(Inspection::Truncated),
        FileFormat::Png if !contains(file, b"IEND") || has_non_srgb_transfer(file) => {
            Inspection::NeedsServer
        }
        // Safari opens TIFFs, but for a camera raw file it shows only the embedded thumbnail.
        FileFormat::Tiff => Inspection::NeedsServer,
        FileFormat::WebP if is_shorter_than(file, 4, 8) => Inspection::Truncated,
        FileFormat::Bmp if is_shorter_than(file, 2, 0) => Inspection::NeedsServer,
        FileFormat::Gif if !file.ends_with(b"\0;") => Inspection::NeedsServer,
        FileFormat::Heif if file.get(8..12) == Some(b"avis") => Inspection::NeedsServer,
        // `prem` marks colours that are premultiplied by alpha.
        FileFormat::Heif if contains(&file[..file.len().min(FileFormat::HEAD_BYTES)], b"prem") => {
            Inspection::NeedsServer
        }
        FileFormat::WebP => {
            take_webp_orientation(file).map_or(Inspection::BrowserSafe, Inspection::Orientation)
        }
        FileFormat::Ico if !keep_largest_icon(file) => Inspection::Truncated,
        _ => Inspection::BrowserSafe,
    }
}

/// Recognises the containers of common videos: MP4, QuickTime, WebM and AVI.
pub fn is_video(head: &[u8]) -> bool {
    let has = |at: usize, magic: &[u8]| head.get(at..at + magic.len()) == Some(magic);
    let is_container = has(4, b"ftyp") || has(0, b"\x1a\x45\xdf\xa3") || has(8, b"AVI ");
    is_container && FileFormat::detect(head).is_none()
}

/// Searches backwards, because end markers are found soonest that way.
fn contains(file: &[u8], needle: &[u8]) -> bool {
    file.windows(needle.len()).rev().any(|part| part == needle)
}

/// Whether a PNG declares a transfer function other than sRGB's, as HDR images do. Browsers
/// disagree on how to render such files.
fn has_non_srgb_transfer(file: &[u8]) -> bool {
    const SRGB_TRANSFER: u8 = 13;
    const SRGB_GAMMA: std::ops::RangeInclusive<u32> = 45_000..=46_000;
    let mut rest = file.get(8..).unwrap_or_default();
    while let ([length, name, value, ..], _) = rest.as_chunks::<4>() {
        // A chunk's length, type and checksum add 12 bytes to its data.
        let next = (u32::from_be_bytes(*length) as usize).saturating_add(12);
        match name {
            b"cICP" if value[1] != SRGB_TRANSFER => return true,
            b"gAMA" if !SRGB_GAMMA.contains(&u32::from_be_bytes(*value)) => return true,
            b"IDAT" => break,
            _ => rest = rest.get(next..).unwrap_or_default(),
        }
    }
    false
}

/// Whether the file is shorter than the little-endian length at `offset`, plus `extra` bytes.
fn is_shorter_than(file: &[u8], offset: usize, extra: u64) -> bool {
    let stated =
        file.get(offset..).and_then(|rest| rest.first_chunk()).copied().map(u32::from_le_bytes);
    stated.is_none_or(|stated| (file.len() as u64) < u64::from(stated) + extra)
}

/// Walks a JPEG's segments. Returns `None` if the file ends before its first scan.
fn inspect_jpeg(mut rest: &[u8]) -> Option<Inspection> {
    let mut inspection = Inspection::BrowserSafe;
    loop {
        match *rest {
            // Start of scan. From here on, the bytes FF D9 can only be the end-of-image marker.
            [0xff, 0xda, ..] => {
                return Some(if contains(rest, &[0xff, 0xd9]) {
                    inspection
                } else {
                    Inspection::NeedsServer
                });
            }
            [0xff, marker @ (0xc0..=0xcf | 0xdb..=0xfe), high, low, ..] => {
                // A frame header with four components means CMYK or YCCK.
                if marker <= 0xc2 && rest.get(9) == Some(&4) {
                    inspection = Inspection::NeedsServer;
                }
                rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..)?;
            }
            _ => rest = rest.get(1..)?,
        }
    }
}

fn take_webp_orientation(file: &mut [u8]) -> Option<RotateFlip> {
    let mut chunk = file.get_mut(12..)?;
    while !chunk.starts_with(b"EXIF") {
        let length = u32::from_le_bytes(*chunk.get(4..)?.first_chunk()?) as usize;
        chunk = chunk.get_mut(length.checked_add(8 + length % 2)?..)?;
    }
    let start = if chunk.get(8..)?.starts_with(b"Exif\0\0") { 14 } else { 8 };
    let exif = &mut chunk[start..];
    let little_endian = exif.starts_with(b"II");
    let number = |at: usize, length: usize| {
        let digits = exif.get(at..)?.get(..length)?.iter();
        let append = |number: usize, byte: &u8| number << 8 | usize::from(*byte);
        Some(if little_endian { digits.rfold(0, append) } else { digits.fold(0, append) })
    };
    let directory = number(4, 4)?;
    let mut entries = (0..number(directory, 2)?).map(|index| directory + 2 + 12 * index);
    let entry = entries.find(|&entry| number(entry, 2) == Some(0x0112))?;
    let value = exif.get_mut(entry + 8 + usize::from(!little_endian))?;
    Some(RotateFlip::from_exif(std::mem::replace(value, 1)))
        .filter(|turn| *turn != RotateFlip::NONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Builds a JPEG with a thumbnail's end marker in its metadata and a video appended to it.
    fn photo(channels: u8) -> Vec<u8> {
        let frame = [0xff, 0xc0, 0, 8, 8, 0, 1, 0, 1, channels];
        [b"\xff\xd8\xff\xe1\0\x04\xff\xd9", &frame[..], b"\xff\xda\0\x02scan\xff\xd9video"].concat()
    }

    #[test]
    fn a_jpeg_is_not_trusted_to_the_browser_until_its_own_end_marker() {
        let mut file = photo(3);
        for length in 0..file.len() - "video".len() {
            let has_scan = file[..length].windows(2).any(|marker| marker == [0xff, 0xda]);
            let expected = if has_scan { Inspection::NeedsServer } else { Inspection::Truncated };
            assert_eq!(inspect(FileFormat::Jpeg, &mut file[..length]), expected);
        }
        assert_eq!(inspect(FileFormat::Jpeg, &mut file), Inspection::BrowserSafe);
        assert_eq!(inspect(FileFormat::Jpeg, &mut photo(4)), Inspection::NeedsServer);
    }

    #[test]
    fn a_png_with_a_non_srgb_transfer_function_needs_the_server() {
        let inspected = |chunk: &[u8]| {
            let start = b"\x89PNG\r\n\x1a\n\0\0\0\x01IHDR.....\0\0\0\x04";
            inspect(FileFormat::Png, &mut [start, chunk, b"....\0\0\0\0IEND...."].concat())
        };
        assert_eq!(inspected(b"cICP\x0c\x0d\0\x01"), Inspection::BrowserSafe);
        assert_eq!(inspected(b"cICP\x09\x10\0\x01"), Inspection::NeedsServer);
        assert_eq!(inspected(b"gAMA\0\0\xb1\x8f"), Inspection::BrowserSafe);
        assert_eq!(inspected(b"gAMA\0\x01\x86\xa0"), Inspection::NeedsServer);
    }

    #[test]
    fn a_video_is_told_from_a_photograph_in_the_same_container() {
        assert!(is_video(b"\0\0\0\x14ftypqt  \0\0\0\0qt  "));
        assert!(!is_video(b"\0\0\0\x14ftypheic\0\0\0\0mif1"));
        assert!(!is_video(b"Dear diary"));
    }

    #[test]
    fn an_icon_file_is_left_with_its_largest_entry() {
        let mut file = [&[0, 0, 1, 0, 3, 0][..], &[16; 16], &[0; 16], &[48; 16]].concat();
        assert_eq!(inspect(FileFormat::Ico, &mut file[..50]), Inspection::Truncated);
        assert_eq!(inspect(FileFormat::Ico, &mut file), Inspection::BrowserSafe);
        assert_eq!((file[4], &file[6..22]), (1, &[0; 16][..]));
    }

    #[test]
    fn a_webps_orientation_is_taken_out_in_either_byte_order() {
        let big = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0";
        let little = b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0";
        for exif in [&big[..], little] {
            let mut file = [b"RIFF\0\0\0\0WEBPVP8L\x01\0\0\0.\0EXIF....", exif].concat();
            assert_eq!(
                inspect(FileFormat::WebP, &mut file),
                Inspection::Orientation(RotateFlip::CLOCKWISE)
            );
            for length in 8..=file.len() {
                assert_eq!(inspect(FileFormat::WebP, &mut file[..length]), Inspection::BrowserSafe);
            }
        }
    }
}
