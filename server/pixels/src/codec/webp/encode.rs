//! Writes a tile or a chunk.

use tilewall_shared::grid::TILE_PX;

use super::{
    ONLY_LEFT, RUNS, SYMBOLS, TABLE_BITS, header,
    words::{Word, Words, Writer},
};
use crate::Raster;

/// A shorter run is slower to read than its pixels, and saves few bits except in pixel art.
const SHORTEST_RUN: usize = 3;
const LONGEST_RUN: usize = 4096;
/// The most extra bits of a run's length.
const RUN_BITS: usize = 10;
/// So that the four words of a pixel can be written together.
const LONGEST_WORD: usize = 14;

type Pixel = [u8; 4];

/// Pixels that are written one by one, and how many times the last is then repeated.
struct Stretch<'a> {
    pixels: &'a [Pixel],
    run: usize,
}

/// # Panics
/// If the image is empty, or a side is over 16,384 px.
pub fn encode(image: &Raster) -> Vec<u8> {
    let (width, height) = (image.width(), image.height());
    assert!(width.min(height) > 0 && width.max(height) <= 1 << 14, "{image:?} is no WebP");
    let changes = transformed(image);
    let stretches = stretches(changes.as_chunks().0);
    let counts = count(&stretches);
    // A tile loses no bytes by keeping to the decoder's table. A chunk would.
    let longest = if width * height <= TILE_PX * TILE_PX { TABLE_BITS } else { LONGEST_WORD };
    let words = [0, 1, 2, 3].map(|at| Words::new(&counts[at][..SYMBOLS[at]], longest));

    let cost = |(words, counts): (&Words, &[u32; _])| Words::DESCRIPTION_BITS + words.cost(counts);
    let room = words.iter().zip(&counts).map(cost).sum::<usize>() + RUN_BITS * stretches.len();
    let start = [&b"RIFF....WEBPVP8L...."[..], &header(width, height)].concat();
    let mut writer = Writer::after(start, room);
    words.iter().for_each(|words| words.describe(&mut writer));
    writer.put(ONLY_LEFT, 4);
    let [green, red, blue, alpha] = words.each_ref().map(|words| &words.of[..RUNS]);
    for Stretch { pixels, run } in stretches {
        writer.extend(pixels.iter().map(|pixel| {
            let [r, g, b, a] = pixel.map(usize::from);
            green[g].then(red[r]).then(blue[b].then(alpha[a]))
        }));
        if run > 0 {
            let (symbol, extra) = run_symbol(run);
            writer.extend([words[0].of[symbol].then(extra)]);
        }
    }
    with_sizes(writer.finish())
}

/// How each pixel differs from its prediction.
fn transformed(image: &Raster) -> Vec<u8> {
    let row = image.width() as usize * 4;
    let mut changes = image.rgba().to_vec();
    for (change, above) in changes[row..].iter_mut().zip(image.rgba()) {
        *change = change.wrapping_sub(*above);
    }
    // The first pixel is predicted by opaque black, and the rest of its row from the left.
    changes[3] = changes[3].wrapping_sub(u8::MAX);
    for (change, left) in changes[4..row].iter_mut().zip(image.rgba()) {
        *change = change.wrapping_sub(*left);
    }
    for pixel in changes.as_chunks_mut::<4>().0 {
        const RED_AND_BLUE: u32 = 0x00ff_00ff;
        let all = u32::from_le_bytes(*pixel);
        let green = all >> 8 & 0xff;
        let others = (all | !RED_AND_BLUE) - (green | green << 16);
        *pixel = (all & !RED_AND_BLUE | others & RED_AND_BLUE).to_le_bytes();
    }
    changes
}

fn stretches(mut rest: &[Pixel]) -> Vec<Stretch<'_>> {
    let mut stretches = Vec::new();
    while !rest.is_empty() {
        let starts_run = |it: &[Pixel; SHORTEST_RUN + 1]| it[..SHORTEST_RUN] == it[1..];
        let last = rest.array_windows().position(starts_run).unwrap_or(rest.len() - 1);
        let (pixels, after) = rest.split_at(last + 1);
        let run = after.iter().take(LONGEST_RUN).take_while(|it| **it == pixels[last]).count();
        stretches.push(Stretch { pixels, run });
        rest = &after[run..];
    }
    stretches
}

/// How often each symbol of green, red, blue and alpha occurs.
fn count(stretches: &[Stretch]) -> [[u32; SYMBOLS[0]]; 4] {
    let mut counts = [[0; _]; 4];
    for stretch in stretches {
        for &[red, green, blue, alpha] in stretch.pixels {
            for (counts, symbol) in counts.iter_mut().zip([green, red, blue, alpha]) {
                counts[usize::from(symbol)] += 1;
            }
        }
        if stretch.run > 0 {
            counts[0][run_symbol(stretch.run).0] += 1;
        }
    }
    counts
}

/// The symbol has the two highest bits of the length less one. The others follow it.
fn run_symbol(run: usize) -> (usize, Word) {
    let value = run - 1;
    let extra = value.ilog2() - 1;
    (RUNS + 2 * extra as usize + (value >> extra), Word::new(value % (1 << extra), extra))
}

fn with_sizes(mut file: Vec<u8>) -> Vec<u8> {
    let stream = file.len() - 20;
    file.resize(file.len().next_multiple_of(2), 0);
    for (at, size) in [(4, file.len() - 8), (16, stream)] {
        file[at..at + 4].copy_from_slice(&(size as u32).to_le_bytes());
    }
    file.shrink_to_fit();
    file
}
