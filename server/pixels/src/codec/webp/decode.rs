//! Reads tiles. One that is damaged, or uses more of the format, gives `None`.

use tilewall_shared::grid::TILE_PX;

use super::{
    ONLY_LEFT, RUNS, SYMBOLS, header,
    prefix::{Bits, Code, RARE},
};

/// Each symbol of a tile waits for the one before, but a core can work on this many tiles at once.
pub const TOGETHER: usize = 3;

const SIDE: usize = TILE_PX as usize;
const PIXELS: usize = SIDE * SIDE;
const HEADER: [u8; 10] = header(TILE_PX, TILE_PX);

/// The RGBA of each tile.
pub fn decode(webps: &[&[u8]]) -> impl Iterator<Item = Option<Vec<u8>>> {
    // Each is tens of kilobytes, and is used again for the next few.
    let mut tiles = Vec::from_iter(webps.iter().take(TOGETHER).map(|_| Box::new(Tile::UNREAD)));
    webps.chunks(TOGETHER).flat_map(move |webps| {
        tiles.iter_mut().zip(webps).for_each(|(tile, webp)| tile.begin(webp));
        let mut begun = Vec::from_iter(tiles[..webps.len()].iter_mut().map(Box::as_mut));
        begun.as_chunks_mut::<TOGETHER>().0.iter_mut().for_each(until_one_ends);
        begun.iter_mut().for_each(|tile| until_one_ends(&mut [tile]));
        Vec::from_iter(begun.iter().map(|tile| tile.finish()))
    })
}

fn until_one_ends<const N: usize>(tiles: &mut [&mut Tile; N]) {
    if tiles.iter().all(|tile| tile.codes[3].only() == Some(0)) {
        read_channels::<N, 3>(tiles)
    } else {
        read_channels::<N, 4>(tiles)
    }
}

/// With three channels, alpha must never change.
fn read_channels<const N: usize, const CHANNELS: usize>(tiles: &mut [&mut Tile; N]) {
    // Copies, which can stay in registers.
    let mut progress = tiles.each_ref().map(|tile| tile.progress);
    'pixels: loop {
        for (tile, progress) in tiles.iter_mut().zip(&mut progress) {
            if progress.pixels >= PIXELS {
                break 'pixels;
            }
            let common = tile.common_pixel::<CHANNELS>(*progress);
            *progress = common.unwrap_or_else(|| tile.any_step(*progress));
        }
    }
    tiles.iter_mut().zip(progress).for_each(|(tile, progress)| tile.progress = progress);
}

struct Tile<'a> {
    bytes: &'a [u8],
    /// Green, red, blue and alpha.
    codes: [Code; 4],
    pixels: [[u8; 4]; PIXELS],
    progress: Progress,
}

#[derive(Clone, Copy)]
struct Progress {
    bits: usize,
    /// More than fit, if the tile is damaged.
    pixels: usize,
}

impl Progress {
    const FAILED: Self = Self { bits: 0, pixels: usize::MAX };
}

impl<'a> Tile<'a> {
    const UNREAD: Self = Self {
        bytes: &[],
        codes: [Code::UNREAD; _],
        pixels: [[0; 4]; _],
        progress: Progress::FAILED,
    };

    fn begin(&mut self, webp: &'a [u8]) {
        self.pixels.fill([0; 4]);
        self.progress = self.read_codes(webp).unwrap_or(Progress::FAILED);
    }

    fn read_codes(&mut self, webp: &'a [u8]) -> Option<Progress> {
        let stream = webp.strip_prefix(b"RIFF")?.get(4..)?.strip_prefix(b"WEBPVP8L")?.get(4..)?;
        self.bytes = stream.strip_prefix(&HEADER)?;
        let mut bits = Bits { bytes: self.bytes, read: 0 };
        for (code, symbols) in self.codes.iter_mut().zip(SYMBOLS) {
            code.read(&mut bits, symbols)?;
        }
        (bits.take(4) == ONLY_LEFT).then_some(Progress { bits: bits.read, pixels: 0 })
    }

    /// Reads the next pixel if it is one of most: not a run, and with short codes.
    #[inline(always)]
    fn common_pixel<const CHANNELS: usize>(&mut self, at: Progress) -> Option<Progress> {
        let (mut next, mut length) = (Bits { bytes: self.bytes, read: at.bits }.peek_within()?, 0);
        for (code, channel) in self.codes[..CHANNELS].iter().zip([1, 0, 2, 3]) {
            let entry = code.look_up(next);
            self.pixels[at.pixels][channel] = entry.symbol;
            next = next.wrapping_shr(entry.length.into());
            length += usize::from(entry.length);
        }
        (length < RARE.into()).then_some(Progress { bits: at.bits + length, pixels: at.pixels + 1 })
    }

    /// Reads the next pixel or run.
    #[cold]
    fn any_step(&mut self, at: Progress) -> Progress {
        let mut bits = Bits { bytes: self.bytes, read: at.bits };
        let green = bits.symbol(&self.codes[0]);
        let (pixel, count) = if green < RUNS {
            let mut next = |channel: usize| bits.symbol(&self.codes[channel]) as u8;
            ([next(1), green as u8, next(2), next(3)], 1)
        } else if at.pixels > 0 {
            (self.pixels[at.pixels - 1], run(green - RUNS, &mut bits))
        } else {
            return Progress::FAILED;
        };
        self.pixels[at.pixels..PIXELS.min(at.pixels + count)].fill(pixel);
        Progress { bits: bits.read, pixels: at.pixels + count }
    }

    fn finish(&self) -> Option<Vec<u8>> {
        (self.progress.pixels == PIXELS && self.progress.bits <= 8 * self.bytes.len()).then(|| {
            let mut rgba = self.pixels.as_flattened().to_vec();
            undo_transforms(&mut rgba);
            rgba
        })
    }
}

fn run(symbol: usize, bits: &mut Bits) -> usize {
    if symbol < 4 {
        return symbol + 1;
    }
    let extra = (symbol - 2) / 2;
    ((2 + symbol % 2) << extra) + bits.take(extra) + 1
}

fn undo_transforms(rgba: &mut [u8]) {
    // The first pixel is predicted by opaque black, and the rest of its row from the left.
    rgba[3] = rgba[3].wrapping_add(u8::MAX);
    for index in 4..SIDE * 4 {
        rgba[index] = rgba[index].wrapping_add(rgba[index - 4]);
    }
    let mut above = [0u8; SIDE * 4];
    for row in rgba.as_chunks_mut::<{ SIDE * 4 }>().0 {
        above.iter_mut().zip(&*row).for_each(|(sum, change)| *sum = sum.wrapping_add(*change));
        for (pixel, sums) in row.as_chunks_mut::<4>().0.iter_mut().zip(above.as_chunks::<4>().0) {
            const RED_AND_BLUE: u32 = 0x00ff_00ff;
            let sums = u32::from_le_bytes(*sums);
            let green = sums >> 8 & 0xff;
            let others = (sums & RED_AND_BLUE) + (green | green << 16);
            *pixel = (sums & !RED_AND_BLUE | others & RED_AND_BLUE).to_le_bytes();
        }
    }
}
