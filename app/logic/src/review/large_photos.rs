//! Guesses, before an import reads its files, whether reducing them to tiles would lose detail.

use tilewall_shared::grid::TILE_PX;

const PHOTO_EXTENSIONS: [&str; 9] =
    ["jpg", "jpeg", "heic", "heif", "avif", "webp", "tif", "tiff", "dng"];
/// A compressed photo of about two megapixels.
const MIN_BYTES: u64 = 400_000;
/// Tiles with this many pixels on their long side keep most of a camera's detail.
const SHARP_ENOUGH_SIDE: u32 = 2048;

pub fn looks_like_large_photo(path: &str, bytes: u64) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    bytes >= MIN_BYTES && PHOTO_EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(extension))
}

/// Returns the long side, in pixels, of tiles of a size such as `4` or `4x3`. Returns `None` if the
/// size is invalid, or large enough to keep a photo's detail.
pub fn reduced_side(size: &str) -> Option<u32> {
    let sides = size.split(['x', 'X', '×']).map(|side| side.trim().parse::<u8>().ok());
    let tiles = sides.collect::<Option<Vec<_>>>()?.into_iter().max()?;
    Some(u32::from(tiles) * TILE_PX).filter(|side| (1..SHARP_ENOUGH_SIDE).contains(side))
}

#[test]
fn a_large_photo_is_recognised_by_its_extension_and_length() {
    assert!(looks_like_large_photo("Party/IMG_0001.JPG", 3_000_000));
    assert!(!looks_like_large_photo("avatar.jpg", 20_000));
    assert!(!looks_like_large_photo("dance.gif", 3_000_000));
}

#[test]
fn only_a_valid_small_size_reduces_photos() {
    let sides = ["1", " 2 × 3 ", "32", "", "4x", "0"].map(reduced_side);
    assert_eq!(sides, [Some(64), Some(192), None, None, None, None]);
}
