//! Decides what is uploaded for a picture, and what the wall will publish beside its tiles. The
//! previews and the upload follow the same plan, so they cannot disagree.

use serde::{Deserialize, Serialize};
use tilewall_shared::{
    api::Site,
    crop::{Area, Pixels, reduced_to},
};

use super::frame::CropFrame;

/// The longest side of a canvas, in pixels. Mobile Safari leaves a larger canvas blank.
pub const MAX_CANVAS_SIDE: u32 = 4096;

pub fn fits_canvas((width, height): Pixels) -> bool {
    width.max(height) <= MAX_CANVAS_SIDE
}

/// The wall's settings for what it keeps beside the tiles.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct KeepSettings {
    /// The long side of a full picture, or 0 to keep none of a still picture.
    pub pixels: u32,
    pub animations: bool,
}

impl KeepSettings {
    pub fn of(site: &Site) -> Self {
        Self { pixels: site.keep_pixels, animations: site.animations }
    }
}

/// What the browser has of a chosen file.
#[derive(Clone, Copy)]
pub struct SourceTraits {
    pub is_animation: bool,
    /// Whether the browser has only the server's reduced preview of the file.
    pub is_preview: bool,
    /// Whether the browser returns a canvas's pixels unaltered.
    pub can_read_pixels: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UploadPlan {
    /// The part of the rotated picture that is published as the full picture, if one is.
    pub full: Option<Area>,
    pub payload: Payload,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Payload {
    /// The pixels of the tiles.
    Tiles,
    /// A copy of `area` at `size`. The tiles show `window`, which is in fractions of the copy.
    Copy { area: Area, size: Pixels, window: Area },
    /// The file itself, for the server to cut.
    File(FileReason),
}

/// Why the browser cannot make the upload itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileReason {
    Animation,
    /// The server's preview must not become the full picture.
    OnlyPreview,
    UnreadableCanvas,
    TooLargeForCanvas,
}

impl UploadPlan {
    pub fn new(frame: CropFrame, source: SourceTraits, keep: KeepSettings) -> Self {
        let stays_animated = source.is_animation && keep.animations;
        let full = (keep.pixels > 0 || stays_animated).then(|| frame.kept_area());
        let size = full.map_or(frame.output_size(), |area| copy_size(frame, area, keep.pixels));
        let payload = match full {
            Some(_) if source.is_animation => Payload::File(FileReason::Animation),
            Some(_) if source.is_preview => Payload::File(FileReason::OnlyPreview),
            _ if !source.can_read_pixels => Payload::File(FileReason::UnreadableCanvas),
            _ if !fits_canvas(size) => Payload::File(FileReason::TooLargeForCanvas),
            Some(area) => Payload::Copy { area, size, window: window_in_copy(frame, area) },
            None => Payload::Tiles,
        };
        Self { full, payload }
    }
}

/// Reduces `area` to the size that the wall keeps, but not so far that the server would have to
/// enlarge it again to make the tiles.
fn copy_size(frame: CropFrame, area: Area, keep_pixels: u32) -> Pixels {
    let tile_scale = f64::from(frame.output_size().0) / frame.window().width;
    let side_for_tiles = (area.width.max(area.height) * tile_scale).round() as u32;
    reduced_to((area.width as u32, area.height as u32), keep_pixels.max(side_for_tiles))
}

/// Returns the frame's window in fractions of `area`. A trimmed copy has only whole pixels, so the
/// window's edges move inwards with it. Otherwise the tiles would get a thin transparent margin.
fn window_in_copy(frame: CropFrame, area: Area) -> Area {
    let (window, picture) = (frame.window(), Area::all(frame.picture_size()));
    let axis = |start: f64, length: f64, kept_start: f64, kept_length: f64, side: f64| {
        let place = |edge: f64| {
            let fraction = (edge - kept_start) / kept_length;
            if (0.0..=side).contains(&edge) { fraction.clamp(0.0, 1.0) } else { fraction }
        };
        (place(start), place(start + length) - place(start))
    };
    let (x, width) = axis(window.x, window.width, area.x, area.width, picture.width);
    let (y, height) = axis(window.y, window.height, area.y, area.height, picture.height);
    Area { x, y, width, height }
}

#[cfg(test)]
mod tests {
    use super::{super::frame::CropSizing, *};

    const STILL: SourceTraits =
        SourceTraits { is_animation: false, is_preview: false, can_read_pixels: true };
    const ANIMATION: SourceTraits = SourceTraits { is_animation: true, is_preview: true, ..STILL };

    fn frame(picture: Pixels) -> CropFrame {
        CropFrame::new(picture, CropSizing::with_own_aspect(1))
    }

    fn plan(frame: CropFrame, source: SourceTraits, pixels: u32) -> UploadPlan {
        UploadPlan::new(frame, source, KeepSettings { pixels, animations: true })
    }

    fn copy(frame: CropFrame, pixels: u32) -> (Pixels, Area) {
        match plan(frame, STILL, pixels).payload {
            Payload::Copy { size, window, .. } => (size, window),
            other => panic!("{other:?} is not a copy"),
        }
    }

    #[test]
    fn a_wall_that_keeps_tiles_only_gets_the_tiles() {
        for source in [STILL, SourceTraits { is_preview: true, ..STILL }] {
            let expected = UploadPlan { full: None, payload: Payload::Tiles };
            assert_eq!(plan(frame((4000, 2000)), source, 0), expected);
        }
    }

    #[test]
    fn an_untouched_picture_is_sent_whole_and_is_never_enlarged() {
        let middle = Area { x: 0.25, y: 0.0, width: 0.5, height: 1.0 };
        assert_eq!(copy(frame((4000, 2000)), 1000), ((1000, 500), middle));
        assert_eq!(copy(frame((40, 20)), 1000), ((40, 20), middle));
    }

    #[test]
    fn a_deliberate_crop_is_sent_alone_and_fills_its_tiles() {
        assert_eq!(
            copy(frame((400, 200)).zoomed(3.0, (0.0, 0.0)), 1000),
            ((66, 66), Area::all((1, 1)))
        );
    }

    #[test]
    fn margins_are_described_by_the_window_instead_of_being_sent() {
        let around = Area { x: 0.0, y: -0.5, width: 1.0, height: 2.0 };
        assert_eq!(copy(frame((400, 200)).with_zoom_fraction(0.0), 1000), ((400, 200), around));
    }

    #[test]
    fn a_panorama_is_sent_large_enough_for_its_tiles() {
        assert_eq!(copy(frame((8000, 400)), 500).0, (1280, 64));
    }

    #[test]
    fn the_file_is_sent_when_the_browser_cannot_make_the_full_picture() {
        for (source, pixels, reason) in [
            (ANIMATION, 0, FileReason::Animation),
            (SourceTraits { is_preview: true, ..STILL }, 1000, FileReason::OnlyPreview),
            (SourceTraits { can_read_pixels: false, ..STILL }, 1000, FileReason::UnreadableCanvas),
            (STILL, 5000, FileReason::TooLargeForCanvas),
        ] {
            let expected =
                UploadPlan { full: Some(Area::all((6000, 4000))), payload: Payload::File(reason) };
            assert_eq!(plan(frame((6000, 4000)), source, pixels), expected);
        }
    }

    #[test]
    fn an_animation_is_a_still_picture_on_a_wall_without_animations() {
        let keep = KeepSettings { pixels: 0, animations: false };
        assert_eq!(UploadPlan::new(frame((400, 200)), ANIMATION, keep).payload, Payload::Tiles);
    }
}
