//! Reads the timing of an animated GIF, PNG or WebP from its container, without decoding a frame.
//! The cropper uses it to warn of a cut, and the server to make the same cut.

use super::FileFormat;
use crate::limits::{MAX_ANIMATION_FRAMES, MAX_ANIMATION_MS};

/// The part of an animation that a wall keeps.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    /// How long each kept frame is shown, in milliseconds.
    pub delays: Vec<u32>,
    /// Whether the file goes on past the limits.
    pub is_cut: bool,
}

impl Timeline {
    /// Returns `None` unless the file has at least two frames.
    pub fn of(file: &[u8]) -> Option<Self> {
        let mut delays: Box<dyn Iterator<Item = u32>> = match FileFormat::detect(file)? {
            FileFormat::Gif => Box::new(gif_delays(file)),
            FileFormat::Png => Box::new(png_delays(file)),
            FileFormat::WebP => Box::new(webp_delays(file)),
            _ => return None,
        };
        let (mut timeline, mut left) =
            (Self { delays: Vec::new(), is_cut: false }, MAX_ANIMATION_MS);
        while left > 0
            && timeline.delays.len() < MAX_ANIMATION_FRAMES
            && let Some(delay) = delays.next()
        {
            // Browsers slow down frames of 10 ms or less to this, so authors expect it.
            let delay = if delay <= 10 { 100 } else { delay };
            timeline.is_cut = delay > left;
            timeline.delays.push(delay.min(left));
            left = left.saturating_sub(delay);
        }
        timeline.is_cut |= delays.next().is_some();
        (timeline.delays.len() > 1).then_some(timeline)
    }

    pub fn duration_ms(&self) -> u32 {
        self.delays.iter().sum()
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn gif_delays(file: &[u8]) -> impl Iterator<Item = u32> {
    let palette_bytes = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    let skip_blocks = |rest: &mut &[u8]| {
        while let [length @ 1..=u8::MAX] = take(rest)? {
            rest.split_off(..usize::from(length))?;
        }
        Some(())
    };
    let mut rest =
        file.get(10).and_then(|&flags| file.get(13 + palette_bytes(flags)..)).unwrap_or_default();
    std::iter::from_fn(move || {
        let mut delay = 0;
        loop {
            match take(&mut rest)? {
                [b'!'] => {
                    if let [0xf9, 4, _, low, high, ..] = *rest {
                        delay = 10 * u32::from(u16::from_le_bytes([low, high]));
                    }
                    take::<1>(&mut rest)?;
                    skip_blocks(&mut rest)?;
                }
                [b','] => {
                    let [.., flags] = take::<9>(&mut rest)?;
                    rest.split_off(..palette_bytes(flags) + 1)?;
                    return skip_blocks(&mut rest).map(|()| delay);
                }
                _ => return None,
            }
        }
    })
}

fn png_delays(file: &[u8]) -> impl Iterator<Item = u32> {
    let mut rest = file.get(8..).unwrap_or_default();
    let chunks = std::iter::from_fn(move || {
        let (length, name) = (u32::from_be_bytes(take(&mut rest)?), take::<4>(&mut rest)?);
        Some((name, rest.split_off(..(length as usize).checked_add(4)?)?))
    });
    let chunks = chunks.take_while(|(name, _)| name != b"IEND");
    chunks.filter(|(name, _)| name == b"fcTL").map_while(|(_, chunk)| {
        let mut fraction = chunk.get(20..)?;
        let numerator = u32::from(u16::from_be_bytes(take(&mut fraction)?));
        let denominator = u32::from(u16::from_be_bytes(take(&mut fraction)?));
        Some(1000 * numerator / if denominator == 0 { 100 } else { denominator })
    })
}

fn webp_delays(file: &[u8]) -> impl Iterator<Item = u32> {
    let mut rest = file.get(12..).unwrap_or_default();
    let chunks = std::iter::from_fn(move || {
        let (name, length) = (take::<4>(&mut rest)?, u32::from_le_bytes(take(&mut rest)?));
        Some((name, rest.split_off(..length.checked_next_multiple_of(2)? as usize)?))
    });
    chunks.filter(|(name, _)| name == b"ANMF").map_while(|(_, chunk)| {
        let [low, middle, high] = take(&mut chunk.get(12..)?)?;
        Some(u32::from_le_bytes([low, middle, high, 0]))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns a GIF of one-pixel frames, whose delays are in hundredths of a second.
    fn gif(delays: impl IntoIterator<Item = u16>) -> Vec<u8> {
        let mut file = b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff".to_vec();
        for delay in delays {
            let [low, high] = delay.to_le_bytes();
            file.extend([b'!', 0xf9, 4, 0, low, high, 0, 0]);
            file.extend(b",\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0");
        }
        [file, b";".to_vec()].concat()
    }

    #[test]
    fn an_animation_is_cut_at_15_seconds_or_300_frames() {
        let kept = |file: Vec<u8>| {
            Timeline::of(&file).map(|it| (it.delays.len(), it.duration_ms(), it.is_cut))
        };
        assert_eq!(kept(gif([50])), None);
        assert_eq!(kept(gif([0, 7])), Some((2, 170, false)));
        assert_eq!(kept(gif([5; 300])), Some((300, 15_000, false)));
        assert_eq!(kept(gif([2; 301])), Some((300, 6000, true)));
        assert_eq!(kept(gif([1000, 1000])), Some((2, 15_000, true)));
    }

    #[test]
    fn a_file_that_is_cut_off_has_only_its_whole_frames() {
        let file = gif([5; 3]);
        for length in 0..file.len() - 1 {
            assert!(Timeline::of(&file[..length]).is_none_or(|it| it.delays == [50, 50]));
        }
    }
}
