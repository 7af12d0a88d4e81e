//! The small part of lossless WebP in which tiles and chunks are stored. Any decoder reads it, but
//! coders of the whole format take about twice as long, and an upload or a cold view is mostly this.
//!
//! In that part green is subtracted from red and blue, each pixel is predicted by the one above,
//! there is one set of prefix codes, and the only copies are runs.

mod decode;
mod encode;
mod prefix;
mod words;

pub use self::{decode::decode, encode::encode};

/// Green's symbols from here on are lengths of runs.
const RUNS: usize = 256;
/// How many symbols green, red, blue and alpha have.
const SYMBOLS: [usize; 4] = [RUNS + 24, 256, 256, 256];
/// The code for distances, in four bits: its one symbol is the pixel on the left.
const ONLY_LEFT: usize = 0b1001;
/// The order in which a code for lengths gives its own lengths.
const LENGTHS_ORDER: [usize; 19] =
    [17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
/// The longest word of that code.
const LENGTH_BITS: usize = 7;
/// The longest code that is decoded by one look in a table. Larger tables would not stay in the nearest cache.
const TABLE_BITS: usize = 10;

/// The signature, the size, that there is alpha, the two transforms, no colour cache and one set of codes.
const fn header(width: u32, height: u32) -> [u8; 10] {
    let [a, b, c, d] = ((width - 1) | (height - 1) << 14 | 1 << 28).to_le_bytes();
    [0x2f, a, b, c, d, 0xcd, 0x55, 0x20, 0x22, 0x02]
}

#[cfg(test)]
mod tests;
