//! From coefficients to the bytes of a scan.

use super::transform::Blocks;
use crate::codec::huffman::{self, Code};

/// What a file calls the four tables: for a block's first coefficient and for the rest, of
/// brightness and then of colour.
const TABLE_IDS: [u8; 4] = [0x00, 0x10, 0x01, 0x11];
const END_OF_BLOCK: u32 = 0x00;
const SIXTEEN_ZEROS: u32 = 0xf0;

/// Is kept as symbols until it is whole, since the codes depend on all of them.
pub struct Scan {
    /// Each is a table, a symbol, and in the low half the bits of a value that follow the symbol.
    items: Vec<u32>,
    /// Each component's last first coefficient, from which the next is counted.
    levels: [i32; 3],
}

impl Scan {
    pub fn with_room(items: usize) -> Self {
        Self { items: Vec::with_capacity(items), levels: [0; 3] }
    }

    /// Adds one of the blocks.
    pub fn add(&mut self, component: usize, blocks: &Blocks, lane: usize) {
        let (firsts, rest) = if component == 0 { (0, 1 << 24) } else { (2 << 24, 3 << 24) };
        let level = blocks.values[0][lane];
        let change = level - std::mem::replace(&mut self.levels[component], level);
        self.items.push(firsts | item(0, change));
        let (mut present, mut next) = (blocks.present(lane) & !1, 1);
        while present != 0 {
            let at = present.trailing_zeros();
            while at - next >= 16 {
                self.items.push(rest | SIXTEEN_ZEROS << 16);
                next += 16;
            }
            self.items.push(rest | item(at - next, blocks.values[at as usize][lane]));
            (present, next) = (present & (present - 1), at + 1);
        }
        if next < 64 {
            self.items.push(rest | END_OF_BLOCK << 16);
        }
    }

    /// The description of the tables, and the data.
    pub fn finish(self) -> (Vec<u8>, Vec<u8>) {
        let index = |item: u32| (item >> 16) as usize % 1024;
        let mut counts = [0; 1024];
        self.items.iter().for_each(|item| counts[index(*item)] += 1);
        let (mut tables, mut words, mut bits) = (Vec::new(), [(0, 0); 1024], 0);
        for (table, id) in TABLE_IDS.into_iter().enumerate() {
            let counts = &counts[256 * table..][..256];
            let codes = codes(counts);
            describe(&mut tables, id, &codes);
            for (symbol, code) in codes.into_iter().enumerate().filter(|(_, it)| it.length > 0) {
                let length = code.length + symbol as u32 % 16;
                words[256 * table + symbol] = (code.bits >> (32 - length), length);
                bits += length as usize * counts[symbol] as usize;
            }
        }
        let words = self.items.into_iter().map(|item| {
            let (code, length) = words[index(item)];
            (code | item & 0xffff, length)
        });
        (tables, escaped(&packed(words, bits)))
    }
}

/// The symbol says how many zeros come first, and how many bits the value has.
fn item(zeros: u32, value: i32) -> u32 {
    /// For each value from -2,048 on, which is all that there can be.
    static ITEMS: [u32; 4096] = {
        let (mut items, mut value) = ([0; _], -2048_i32);
        while value < 2048 {
            let size = u32::BITS - value.unsigned_abs().leading_zeros();
            // A negative value is written less one.
            let bits = (value - (value < 0) as i32) as u32 % (1 << size);
            items[(value + 2048) as usize] = size << 16 | bits;
            value += 1;
        }
        items
    };
    zeros << 20 | ITEMS[(value + 2048) as usize % ITEMS.len()]
}

/// No code may be all ones, so the rarest symbol is one that does not exist.
fn codes(counts: &[u32]) -> Vec<Code> {
    let counts = Vec::from_iter(counts.iter().map(|count| 2 * count).chain([1]));
    let mut codes = huffman::codes(&counts, 16);
    codes.pop();
    codes
}

fn describe(tables: &mut Vec<u8>, id: u8, codes: &[Code]) {
    let mut used = Vec::from_iter((0..=u8::MAX).zip(codes).filter(|(_, code)| code.length > 0));
    used.sort_by_key(|(_, code)| code.bits);
    let with_length = |length| used.iter().filter(|(_, code)| code.length == length).count() as u8;
    tables.push(id);
    tables.extend((1..=16).map(with_length));
    tables.extend(used.iter().map(|(symbol, _)| symbol));
}

/// Words of so many bits in all, the highest bit first, and ones to fill the last byte.
fn packed(words: impl Iterator<Item = (u32, u32)>, bits: usize) -> Vec<u8> {
    let mut bytes = vec![0; bits / 8 + 9];
    let (mut whole, mut last, mut rest) = (0, 0u64, 0);
    for (word, length) in words.chain([(0x7f, 7)]) {
        (last, rest) = (last << length | u64::from(word), rest + length);
        bytes[whole..whole + 8].copy_from_slice(&last.rotate_right(rest).to_be_bytes());
        (whole, rest) = (whole + rest as usize / 8, rest % 8);
    }
    bytes.truncate(whole);
    bytes
}

/// A zero after each 0xff tells it from a marker.
fn escaped(bytes: &[u8]) -> Vec<u8> {
    Vec::from_iter(bytes.split(|byte| *byte == 0xff)).join(&[0xff, 0][..])
}
