//! The digest by which exact duplicates are found. It is stored, so it must never change.

use sha2::{Digest, Sha256};

use crate::{EncodedFull, Raster};

/// Returns the first 64 bits of a picture's SHA-256. The full picture is included, or blocking a
/// picture for what is outside its tiles would take down innocent pictures with the same tiles.
pub fn digest(pixels: &Raster, full: Option<&EncodedFull>) -> i64 {
    let mut hasher =
        Sha256::new().chain_update(pixels.width().to_le_bytes()).chain_update(pixels.rgba());
    full.iter().flat_map(|full| &full.files).for_each(|(_, bytes)| hasher.update(bytes));
    let hash = hasher.finalize();
    i64::from_le_bytes(std::array::from_fn(|index| hash[index]))
}
