//! Reads bits and prefix codes.

use super::{LENGTH_BITS, LENGTHS_ORDER, RUNS, SYMBOLS, TABLE_BITS};

/// A place in a stream, whose lowest bits come first. Past its end it is all zeros.
#[derive(Clone, Copy)]
pub struct Bits<'a> {
    pub bytes: &'a [u8],
    pub read: usize,
}

impl Bits<'_> {
    /// The next 57 bits or more, unless the end is near.
    #[inline]
    pub fn peek_within(self) -> Option<u64> {
        let word = self.bytes.get(self.read / 8..self.read / 8 + 8)?.try_into().ok()?;
        Some(u64::from_le_bytes(word) >> (self.read % 8))
    }

    #[inline]
    fn peek(self) -> u64 {
        self.peek_within().unwrap_or_else(|| {
            let rest = self.bytes.iter().skip(self.read / 8);
            rest.rfold(0, |word, byte| word << 8 | u64::from(*byte)) >> (self.read % 8)
        })
    }

    pub fn take(&mut self, count: usize) -> usize {
        let value = self.peek() as usize & ((1 << count) - 1);
        self.read += count;
        value
    }

    #[inline]
    pub fn symbol(&mut self, code: &Code) -> usize {
        let next = self.peek();
        let entry = match code.look_up(next) {
            Entry::LONG => code.find_long(next),
            entry => entry,
        };
        self.read += usize::from(entry.length % RUN);
        usize::from(entry.symbol) + if entry.length < RUN { 0 } else { RUNS }
    }
}

/// The lengths of a pixel's four entries add up to less, unless one is of a run or of a long code.
pub const RARE: u8 = 48;
/// Is added to the length of a run's entry.
const RUN: u8 = 64;

/// A symbol, and the length of its code.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C, align(2))]
pub struct Entry {
    pub length: u8,
    pub symbol: u8,
}

impl Entry {
    /// Stands in the table for the codes that do not fit.
    const LONG: Self = Self { length: RARE, symbol: 0 };

    fn new(symbol: u16, length: usize) -> Self {
        let run = if usize::from(symbol) < RUNS { 0 } else { RUN };
        Self { length: length as u8 + run, symbol: symbol as u8 }
    }
}

pub struct Code {
    table: [Entry; 1 << TABLE_BITS],
    /// The codes that do not fit in the table, in order, each as a fraction of 2³².
    long: Vec<(u32, Entry)>,
}

impl Code {
    pub const UNREAD: Self = Self { table: [Entry::LONG; _], long: Vec::new() };

    /// Its symbol, if it has only one.
    pub fn only(&self) -> Option<u8> {
        (self.table[0].length == 0).then_some(self.table[0].symbol)
    }

    /// `None` if it is damaged, or written in a way that tiles are not.
    pub fn read(&mut self, bits: &mut Bits, symbols: usize) -> Option<()> {
        if bits.take(1) == 1 {
            let (is_one, width) = (bits.take(1) == 0, [1, 8][bits.take(1)]);
            // A code of one symbol takes no bits.
            self.table.fill(Entry::new(bits.take(width) as u16, 0));
            return is_one.then_some(());
        }
        let mut lengths = [0; LENGTHS_ORDER.len()];
        for &symbol in &LENGTHS_ORDER[..4 + bits.take(4)] {
            lengths[symbol] = bits.take(3) as u8;
        }
        // The lengths have a code of their own, whose symbols from 16 on stand for repeats.
        self.build(&lengths, LENGTH_BITS).filter(|()| lengths[16..] == [0; 3])?;
        if bits.take(1) == 1 {
            let width = 2 + 2 * bits.take(3);
            (2 + bits.take(width) == symbols).then_some(())?;
        }
        let lengths = &mut [0; SYMBOLS[0]][..symbols];
        for eight in lengths.chunks_mut(8) {
            let mut next = bits.peek();
            for length in eight {
                let entry = self.look_up(next % (1 << LENGTH_BITS));
                (*length, next) = (entry.symbol, next >> entry.length);
                bits.read += usize::from(entry.length);
            }
        }
        self.build(lengths, TABLE_BITS)
    }

    /// Fills the part of the table that `table_bits` index. `None` unless the lengths make a whole code.
    fn build(&mut self, lengths: &[u8], table_bits: usize) -> Option<()> {
        // The symbols of each length, as a chain from the lowest up.
        let (mut first, mut after) = ([u16::MAX; 16], [0; SYMBOLS[0]]);
        for (symbol, length) in lengths.iter().enumerate().rev() {
            after[symbol] = std::mem::replace(&mut first[usize::from(length % 16)], symbol as u16);
        }
        // Each code follows the one before, from the shortest on.
        let mut taken = 0u64;
        self.table[0] = Entry::LONG;
        self.long.clear();
        for (length, mut symbol) in first.into_iter().enumerate().skip(1) {
            if length <= table_bits {
                // A shorter code is the same whatever bit follows it.
                self.table.copy_within(..1 << (length - 1), 1 << (length - 1));
            }
            while let Some(next) = after.get(usize::from(symbol)) {
                let entry = Entry::new(std::mem::replace(&mut symbol, *next), length);
                if length <= table_bits {
                    self.table[(taken as u32).reverse_bits() as usize] = entry;
                } else {
                    self.long.push((taken as u32, entry));
                }
                taken += 1 << (32 - length);
            }
        }
        (taken == 1 << 32).then_some(())
    }

    /// The entry for the next bits of a stream. That of a long code has no real symbol.
    #[inline]
    pub fn look_up(&self, next: u64) -> Entry {
        self.table[next as usize % self.table.len()]
    }

    fn find_long(&self, next: u64) -> Entry {
        let fraction = (next as u32).reverse_bits();
        self.long[self.long.partition_point(|(start, _)| *start <= fraction) - 1].1
    }
}
