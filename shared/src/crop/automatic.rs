//! Chooses the part of a picture that its tiles show, when nobody has chosen one.
//!
//! A crop removes strips from two opposite sides. It must not cut into a drawing or a line of text,
//! and gives way to margins where it would. In a photograph, it moves towards the subject.

use std::ops::Range;

use super::{Area, Pixels};
use crate::appearance::RgbaView;

/// The long side to which a picture is reduced for [`choose_window`]. Captions are still legible.
pub const OVERVIEW_SIDE: u32 = 256;

/// The share of a drawing or a text that may be cut off, so that a speck does not decide the crop.
const NEGLIGIBLE_SHARE: f64 = 0.01;
/// A crop leaves its usual place in a photograph only for a place with this many times the interest.
const MIN_GAIN: f64 = 1.3;

/// Whether a centred crop to `shape` would remove enough of the picture to be worth examining.
pub fn needs_choice(picture: Pixels, shape: Pixels) -> bool {
    let kept = Area::centred(picture, shape);
    kept.width * kept.height < 0.98 * f64::from(picture.0) * f64::from(picture.1)
}

/// Returns the window to show, in the picture's pixels and with the aspect ratio of `shape`.
/// `overview` is the whole picture at up to [`OVERVIEW_SIDE`].
pub fn choose_window(overview: RgbaView, picture: Pixels, shape: Pixels) -> Area {
    let centred = Area::centred(picture, shape);
    let slides_sideways =
        centred.width / f64::from(picture.0) < centred.height / f64::from(picture.1);
    let (kept, whole) =
        if slides_sideways { (centred.width, picture.0) } else { (centred.height, picture.1) };
    let profile = |weights: Vec<f32>| {
        Profile::new(&weights, overview.size, slides_sideways, kept / f64::from(whole))
    };

    let position = if let Some(drawing) = drawn_pixels(overview) {
        profile(drawing).position_that_keeps_all()
    } else if let Some(text) = text_pixels(overview) {
        // Sliding towards the text would cut off what it is about.
        profile(text).position_that_keeps_all().filter(|position| *position == Profile::CENTRE)
    } else {
        // A narrow band of an upright photograph is more likely to hold a face if it is high up.
        let is_band = !slides_sideways && kept < 0.5 * f64::from(whole);
        Some(profile(interest(overview)).position_of_most(if is_band {
            0.3
        } else {
            Profile::CENTRE
        }))
    };
    let Some(position) = position else { return Area::around(picture, shape) };
    let start = (position * (f64::from(whole) - kept)).floor();
    if slides_sideways { Area { x: start, ..centred } } else { Area { y: start, ..centred } }
}

/// The pixels' weights, summed across the axis along which the crop can slide. A position of the
/// crop runs from 0 to 1.
struct Profile {
    /// The total weight before each line of pixels, and lastly that of all.
    before: Vec<f64>,
    /// The number of lines that the crop covers.
    covered: usize,
}

impl Profile {
    const CENTRE: f64 = 0.5;

    fn new(weights: &[f32], (width, height): Pixels, by_column: bool, kept_share: f64) -> Self {
        let lines = if by_column { width } else { height } as usize;
        let mut before = vec![0.0; lines + 1];
        for (y, row) in weights.chunks_exact(width as usize).enumerate() {
            for (x, weight) in row.iter().enumerate() {
                before[1 + if by_column { x } else { y }] += f64::from(*weight);
            }
        }
        (0..lines).for_each(|line| before[line + 1] += before[line]);
        Self { before, covered: ((kept_share * lines as f64).round() as usize).clamp(1, lines) }
    }

    /// The number of lines by which the crop can slide.
    fn travel(&self) -> usize {
        self.before.len() - 1 - self.covered
    }

    fn weight_from(&self, start: usize) -> f64 {
        self.before[start + self.covered] - self.before[start]
    }

    /// Returns `None` if every position cuts off some of the weight, or if there is none.
    fn position_that_keeps_all(&self) -> Option<f64> {
        let needed = (1.0 - NEGLIGIBLE_SHARE) * self.before[self.before.len() - 1];
        let keeps_all = |start: &usize| self.weight_from(*start) > needed;
        if keeps_all(&(self.travel() / 2)) {
            return Some(Self::CENTRE);
        }
        let mut starts = (0..=self.travel()).filter(keeps_all);
        let first = starts.next()?;
        Some((first + starts.next_back().unwrap_or(first)) as f64 / 2.0 / self.travel() as f64)
    }

    /// Returns the position that covers the most weight, unless `usual` is nearly as good.
    /// Weight in the middle half of the crop counts
    /// twice, which draws the subject towards the middle.
    fn position_of_most(&self, usual: f64) -> f64 {
        let margin = self.covered / 4;
        let score = |start: usize| {
            self.weight_from(start) + self.before[start + self.covered - margin]
                - self.before[start + margin]
        };
        let best = (0..=self.travel())
            .max_by(|one, other| score(*one).total_cmp(&score(*other)))
            .unwrap_or(0);
        if score(best) <= MIN_GAIN * score((usual * self.travel() as f64) as usize) {
            usual
        } else {
            best as f64 / self.travel() as f64
        }
    }
}

fn distance(one: [u8; 4], other: [u8; 4]) -> u8 {
    (0..3).map(|channel| one[channel].abs_diff(other[channel])).max().unwrap_or(0)
}

fn luma([red, green, blue, _]: [u8; 4]) -> u8 {
    ((u16::from(red) * 77 + u16::from(green) * 150 + u16::from(blue) * 29) >> 8) as u8
}

/// If the picture is a drawing, on transparency or in a few colours on a plain background, returns
/// 1 for each of the drawing's pixels and 0 for the others.
fn drawn_pixels(image: RgbaView) -> Option<Vec<f32>> {
    let mark = |is_drawn: &dyn Fn([u8; 4]) -> bool| {
        Vec::from_iter(image.pixels.iter().map(|&pixel| f32::from(is_drawn(pixel))))
    };
    let clear = image.pixels.iter().filter(|pixel| pixel[3] < 32).count();
    if 20 * clear >= image.pixels.len() {
        return Some(mark(&|pixel| pixel[3] >= 32));
    }

    let (width, background) = (image.size.0 as usize, image.pixels[0]);
    let is_drawn = |pixel| distance(pixel, background) > 24;
    let sides = image.rows().flat_map(|row| [&row[0], &row[width - 1]]);
    let ends = image.pixels[..width].iter().chain(&image.pixels[image.pixels.len() - width..]);
    let border = Vec::from_iter(sides.chain(ends));
    if 10 * border.iter().filter(|pixel| distance(***pixel, background) > 8).count() > border.len()
    {
        return None;
    }

    let mut colours = [0_usize; 512];
    for pixel in image.pixels.iter().filter(|pixel| is_drawn(**pixel)) {
        colours[pixel[..3].iter().fold(0, |key, value| key << 3 | usize::from(value >> 5))] += 1;
    }
    let total: usize = colours.iter().sum();
    let in_main_colours: usize = colours.iter().filter(|count| 25 * **count >= total).sum();
    (total > 0 && 5 * in_main_colours >= 3 * total).then(|| mark(&is_drawn))
}

/// If the picture has a line of white text, or of dark text on white, returns 1 for the pixels at
/// the edges of its letters and 0 for the others.
fn text_pixels(image: RgbaView) -> Option<Vec<f32>> {
    const MIN_STROKES: usize = 8;
    const MIN_HEIGHT: usize = 4;
    let width = image.size.0 as usize;
    let mut edges = Vec::with_capacity(image.pixels.len());
    for row in image.rows() {
        edges.extend(row.iter().enumerate().map(|(x, &pixel)| {
            let is_much_darker = |other: &[u8; 4]| luma(pixel).saturating_sub(luma(*other)) >= 120;
            distance(pixel, [u8::MAX; 4]) <= 28
                && row[x.saturating_sub(2)..width.min(x + 3)].iter().any(is_much_darker)
        }));
    }
    let count_strokes =
        |row: &[bool]| row.array_windows().filter(|pair| **pair == [false, true]).count();
    let strokes = Vec::from_iter(edges.chunks_exact(width).map(count_strokes));

    // Unlike branches against the sky, a line of text ends abruptly above and below.
    let is_line = |rows: &Range<usize>| {
        let mean = strokes[rows.clone()].iter().sum::<usize>() / rows.len();
        let is_gap = |near: &[usize]| near.len() < 3 || near.iter().any(|count| 5 * count <= mean);
        (MIN_HEIGHT..=OVERVIEW_SIDE as usize / 4).contains(&rows.len())
            && 2 * mean >= 3 * MIN_STROKES
            && is_gap(&strokes[rows.start.saturating_sub(3)..rows.start])
            && is_gap(&strokes[rows.end..strokes.len().min(rows.end + 3)])
    };
    let (mut text, mut top) = (None, 0);
    for band in strokes.chunk_by(|above, below| (*above >= MIN_STROKES) == (*below >= MIN_STROKES))
    {
        let rows = top..top + band.len();
        top = rows.end;
        if is_line(&rows) {
            let text = text.get_or_insert_with(|| vec![0.0; edges.len()]);
            (rows.start * width..rows.end * width).for_each(|at| text[at] = f32::from(edges[at]));
        }
    }
    text
}

/// Whether the colour has the hue and saturation of skin, whatever its lightness.
fn is_skin([red, green, blue, _]: [u8; 4]) -> bool {
    let percent_of_red = |value: u8| 100 * u32::from(value) / u32::from(red);
    red >= 70
        && green > blue
        && (60..=85).contains(&percent_of_red(green))
        && (42..=78).contains(&percent_of_red(blue))
}

/// Scores each pixel of a photograph by how likely it is to be part of the subject: how sharp it
/// is, and how far its colour is from the picture's mean.
fn interest(image: RgbaView) -> Vec<f32> {
    let mean_of = |channel: usize| {
        (image.pixels.iter().map(|pixel| usize::from(pixel[channel])).sum::<usize>()
            / image.pixels.len()) as u8
    };
    let (mean, width) = ([0, 1, 2, 3].map(mean_of), image.size.0 as usize);
    let score = |(at, &pixel): (usize, &[u8; 4])| {
        let left = image.pixels[at - usize::from(at % width > 0)];
        let above = image.pixels[at.checked_sub(width).unwrap_or(at)];
        // The cap keeps a few hard edges, such as a window frame's, from outweighing a face.
        let sharpness = distance(pixel, left).max(distance(pixel, above)).min(32);
        // Skin is smooth, but a face is what a crop must least cut.
        let sharpness = if is_skin(pixel) { sharpness.max(20) } else { sharpness };
        f32::from(sharpness) * (48.0 + f32::from(distance(pixel, mean)))
    };
    image.pixels.iter().enumerate().map(score).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDE: Pixels = (240, 120);
    const SQUARE: Pixels = (64, 64);

    fn window(size: Pixels, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Area {
        let rgba =
            Vec::from_iter((0..size.0 * size.1).flat_map(|at| pixel(at % size.0, at / size.0)));
        choose_window(RgbaView::new(size, &rgba), size, SQUARE)
    }

    /// Returns a colour like a photograph's, with grain of the given strength.
    fn grain(x: u32, y: u32, strength: u32) -> [u8; 4] {
        let noise = ((x * 7919 + y * 104_729).wrapping_mul(2_654_435_761) >> 16) % strength;
        [40 + noise, 60 + x / 4, 40 + y / 2 + noise, 255].map(|value| value as u8)
    }

    #[test]
    fn a_wide_logo_is_fitted_on_transparency_and_on_white() {
        for background in [[0; 4], [255; 4]] {
            let is_logo = |x, y| (10..230).contains(&x) && (40..80).contains(&y);
            let chosen =
                window(WIDE, |x, y| if is_logo(x, y) { [50, 100, 160, 255] } else { background });
            assert_eq!(chosen, Area::around(WIDE, SQUARE));
        }
    }

    #[test]
    fn a_drawing_that_fits_the_crop_fills_it() {
        for (drawn, x) in [(70..170, 60.0), (150..230, 115.0)] {
            let chosen =
                window(WIDE, |x, y| [if drawn.contains(&x) && y > 20 { 255 } else { 0 }; 4]);
            assert_eq!(chosen, Area { x, y: 0.0, width: 120.0, height: 120.0 });
        }
    }

    #[test]
    fn a_photograph_with_text_at_its_edges_is_fitted() {
        let meme = |x, y| match (y, x % 8) {
            (6..20, 0..4) => [255; 4],
            _ => grain(x, y, 12),
        };
        assert_eq!(window(WIDE, meme), Area::around(WIDE, SQUARE));
        assert_eq!(window((120, 240), meme), Area::around((120, 240), SQUARE));
    }

    #[test]
    fn a_photograph_is_cropped_towards_its_subject_or_else_in_the_centre() {
        let chosen =
            window(WIDE, |x, y| grain(x, y, if (170..230).contains(&x) { 120 } else { 3 }));
        assert!(chosen.x >= 110.0 && chosen.width == 120.0, "{chosen:?}");
        assert_eq!(window(WIDE, |x, y| grain(x, y, 40)), Area::centred(WIDE, SQUARE));
    }

    #[test]
    fn a_picture_of_one_line_of_pixels_gets_a_window() {
        for size in [(1, 1), (1, 256), (256, 1)] {
            let chosen = window(size, |_, _| [9, 9, 9, 255]);
            assert_eq!(chosen, chosen.whole_pixels_of(size));
            assert_eq!((chosen.width, chosen.height), (1.0, 1.0));
        }
    }

    #[test]
    fn a_narrow_band_of_an_upright_photograph_is_above_its_centre() {
        assert_eq!(window((100, 250), |x, y| grain(x, y, 40)).y, 45.0);
    }
}
