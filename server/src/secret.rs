//! Random secrets, and the hashes that are stored in their place.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

/// 192 random bits, as text that is safe in a URL.
pub fn generate() -> String {
    encode(&rand::random::<[u8; 24]>())
}

pub fn encode(bytes: &[u8]) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

/// For random secrets only, which need no salt. Half of SHA-256 keeps rows short.
pub fn hash(secret: &str) -> Vec<u8> {
    Sha256::digest(secret)[..16].to_vec()
}

/// A hash that only the holder of `key` can make. Different purposes never share a value.
pub fn keyed(key: &[u8], purpose: &str, value: &[u8]) -> Vec<u8> {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.update(purpose.as_bytes());
    mac.update(&[0]);
    mac.update(value);
    mac.finalize().into_bytes()[..24].to_vec()
}
