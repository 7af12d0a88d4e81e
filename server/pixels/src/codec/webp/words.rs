//! Writes bits and prefix codes.

use super::{LENGTH_BITS, LENGTHS_ORDER};
use crate::codec::huffman::{self, Code};

/// A stream whose lowest bits come first.
pub struct Writer {
    bytes: Vec<u8>,
    /// How many bytes are whole.
    whole: usize,
    /// The fewer than eight bits after them.
    rest: Word,
}

/// Some bits, the first of them lowest.
#[derive(Clone, Copy, Default)]
pub struct Word {
    bits: u64,
    length: u32,
}

impl Word {
    pub fn new(bits: usize, length: u32) -> Self {
        Self { bits: bits as u64, length }
    }

    #[inline]
    pub fn then(self, next: Self) -> Self {
        Self { bits: self.bits | next.bits << self.length, length: self.length + next.length }
    }
}

impl Writer {
    /// Goes on after `bytes`, with room for that many bits.
    pub fn after(mut bytes: Vec<u8>, room: usize) -> Self {
        let whole = bytes.len();
        bytes.resize(whole + room / 8 + 8, 0);
        Self { bytes, whole, rest: Word::default() }
    }

    pub fn put(&mut self, bits: usize, length: u32) {
        self.extend([Word::new(bits, length)]);
    }

    /// Each word has up to 56 bits.
    #[inline]
    pub fn extend(&mut self, words: impl IntoIterator<Item = Word>) {
        // Copies, which can stay in registers.
        let (bytes, mut whole, mut rest) = (&mut self.bytes[..], self.whole, self.rest);
        for word in words {
            let Word { bits, length } = rest.then(word);
            bytes[whole..whole + 8].copy_from_slice(&bits.to_le_bytes());
            whole += length as usize / 8;
            rest = Word { bits: bits >> (length & !7), length: length % 8 };
        }
        (self.whole, self.rest) = (whole, rest);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.whole + usize::from(self.rest.length > 0));
        self.bytes
    }
}

/// The word for each symbol.
pub struct Words {
    pub of: Vec<Word>,
    /// Set if just one symbol occurs. It then takes no bits.
    only: Option<usize>,
}

impl Words {
    /// The most that [`Self::describe`] writes.
    pub const DESCRIPTION_BITS: usize = 2048;

    /// For symbols that occur so many times, with no word longer than `longest`.
    pub fn new(counts: &[u32], longest: usize) -> Self {
        let mut used = (0..counts.len()).filter(|symbol| counts[*symbol] > 0);
        if let (only @ Some(_), None) = (used.next(), used.next()) {
            return Self { of: vec![Word::default(); counts.len()], only };
        }
        let word = |Code { bits, length }| Word { bits: bits.reverse_bits().into(), length };
        Self { of: huffman::codes(counts, longest).into_iter().map(word).collect(), only: None }
    }

    /// How many bits those symbols take.
    pub fn cost(&self, counts: &[u32]) -> usize {
        self.of.iter().zip(counts).map(|(word, count)| word.length as usize * *count as usize).sum()
    }

    /// Writes what a decoder needs to make the same words.
    pub fn describe(&self, writer: &mut Writer) {
        if let Some(only) = self.only {
            return writer.put(only << 3 | 0b101, 11);
        }
        let lengths = self.of.iter().map(|word| word.length as usize);
        // The lengths have words of their own. Counting one zero more makes sure of two.
        let mut counts = [0; LENGTHS_ORDER.len()];
        lengths.clone().chain([0]).for_each(|length| counts[length] += 1);
        let words = Self::new(&counts, LENGTH_BITS).of;
        writer.put((LENGTHS_ORDER.len() - 4) << 1, 5);
        writer.extend(LENGTHS_ORDER.map(|length| Word::new(words[length].length as usize, 3)));
        // Every symbol's length follows.
        writer.put(0, 1);
        writer.extend(lengths.map(|length| words[length]));
    }
}
