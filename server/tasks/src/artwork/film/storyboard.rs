//! Plans each frame of a film: how many pictures it shows, and which area of the wall. No I/O.

use tilewall_shared::{
    crop::{Area, Pixels},
    grid::{Rect, Size},
};

/// The minimum width of a shot, in tiles.
const MIN_SHOT_TILES: f64 = 5.0;
/// A camera that rests moves during the first `MOVE_FRAMES` of every `CYCLE_FRAMES` frames.
const MOVE_FRAMES: usize = 6;
const CYCLE_FRAMES: usize = 20;

/// Returns the video's size in pixels: the wall's aspect ratio, clamped to between 9:16 and 21:9,
/// within the given maximum. Both sides are even, as video codecs require.
pub(crate) fn screen(frame: Size, (max_width, max_height): Pixels) -> Pixels {
    let ratio = (f64::from(frame.width) / f64::from(frame.height)).clamp(9.0 / 16.0, 21.0 / 9.0);
    let down = f64::from(max_height).min(f64::from(max_width) / ratio);
    let even = |px: f64| (px / 2.0).round() as u32 * 2;
    (even(down * ratio), even(down))
}

/// Returns how many pictures each frame shows. With many pictures the count grows up to
/// quadratically, so that the wall's width grows at a steady rate.
pub(crate) fn counts(pictures: u64, frames: u32) -> Vec<u64> {
    let (all, frames) = (pictures as f64, f64::from(frames));
    let power = all.log(frames).clamp(1.0, 2.0);
    let count = |frame: u32| (all * (f64::from(frame) / frames).powf(power) - 1e-6).ceil() as u64;
    (1..=frames as u32).map(count).collect()
}

/// Returns the area that each frame shows. Each area contains that frame's `bounds`, and the last
/// contains the whole wall (`frame`). The camera starts to zoom out about `ahead` frames early.
pub(crate) fn shots(bounds: &[Rect], frame: Size, screen: Pixels, ahead: usize) -> Vec<Area> {
    let edges = |it: Rect| [it.x, it.y, it.right(), it.bottom()].map(f64::from);
    let whole = edges(frame.at_origin());
    let mut path = Vec::from_iter(bounds.iter().copied().map(edges));
    path.iter_mut().rev().take(1).for_each(|last| *last = whole);
    // Smooth the path with two forward moving averages. The bounds only grow, so an average of
    // later bounds still contains the current ones.
    for _ in 0..2 {
        let later = |step: usize| path.get(step).unwrap_or(&whole);
        let mean = |step: usize, edge: usize| {
            (step..step + ahead).map(|step| later(step)[edge]).sum::<f64>() / ahead as f64
        };
        path = (0..path.len()).map(|step| std::array::from_fn(|edge| mean(step, edge))).collect();
    }
    let ratio = f64::from(screen.0) / f64::from(screen.1);
    let min_width = MIN_SHOT_TILES.min(whole[2]);
    let shot = |[left, top, right, bottom]: [f64; 4]| {
        let width = (right - left).max((bottom - top) * ratio).max(min_width);
        let height = width / ratio;
        Area { x: (left + right - width) / 2.0, y: (top + bottom - height) / 2.0, width, height }
    };
    path.into_iter().map(shot).collect()
}

/// Makes the camera hurry along its path and then rest, in turns. A GIF stores only the pixels that
/// change, so a frame is almost free while the camera rests, and costs a whole image while it moves.
pub(crate) fn with_rests(shots: &[Area]) -> Vec<Area> {
    let shot = |frame: usize| {
        let start = frame - frame % CYCLE_FRAMES;
        let moved = ((frame - start + 1) as f64 / MOVE_FRAMES as f64).min(1.0);
        let eased = moved * moved * (3.0 - 2.0 * moved);
        // The camera is never behind its path, so it cuts off no picture.
        let ahead = start + (eased * CYCLE_FRAMES as f64).ceil() as usize - 1;
        shots[ahead.min(shots.len() - 1)]
    };
    (0..shots.len()).map(shot).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_adds_pictures_while_there_are_enough_and_the_last_has_all() {
        for pictures in [120, 500, 14_400, 8_902_278] {
            let counts = counts(pictures, 120);
            assert!(counts[0] >= 1 && counts.is_sorted_by(|a, b| a < b), "{counts:?}");
            assert_eq!(counts[119], pictures);
        }
        assert_eq!(counts(3, 6), [1, 1, 2, 2, 3, 3]);
    }

    #[test]
    fn the_camera_only_zooms_out_and_never_cuts_off_a_picture() {
        let frame = Size::new(400, 300);
        let square =
            |side: u32| Rect { x: 200 - side, y: 150 - side, width: 2 * side, height: 2 * side };
        let bounds = Vec::from_iter((1..=120).map(|step| square(step / 7 * 7 + 1)));
        let smooth = shots(&bounds, frame, screen(frame, (720, 540)), 10);
        for shots in [with_rests(&smooth), smooth] {
            assert!(shots.is_sorted_by(|a, b| a.width <= b.width + 1e-9));
            for (shot, bounds) in shots.iter().zip(&bounds) {
                assert!(
                    shot.y <= f64::from(bounds.y) && shot.y + shot.height >= bounds.bottom().into()
                );
            }
            assert!(shots[0].width < 40.0);
            assert_eq!(shots[119], Area::all((400, 300)));
        }
    }
}
