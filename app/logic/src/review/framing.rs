//! The geometry of the panel's pictures: which rendition to request, and what the tiles show.

use tilewall_shared::{
    api::Picture,
    appearance::RgbaView,
    crop::{Area, CropMode, Pixels, automatic, reduced_to},
    full::{FullPicture, SAMPLE_FRAME_SIDE},
    grid::TILE_PX,
};

/// Denser screens get the renditions of a 2× screen, which look as sharp and are half the bytes.
const MAX_PIXEL_RATIO: f64 = 2.0;
/// A one-tile card may reduce a picture by this factor. A larger picture gets a large card.
const MAX_REDUCTION_ON_SMALL_CARD: u32 = 2;

/// Returns the long side of the rendition that fills a box, whose size is in CSS pixels.
pub fn side_to_fill((width, height): Pixels, frame: (f64, f64), pixel_ratio: f64) -> u32 {
    let scale = (frame.0 / f64::from(width)).min(frame.1 / f64::from(height));
    let shown = scale * f64::from(width.max(height));
    ((shown * pixel_ratio.min(MAX_PIXEL_RATIO)).round() as u32).max(1)
}

/// Whether the picture has too much detail to be reviewed at the size of one tile.
pub fn needs_large_card(picture: &Picture) -> bool {
    let (width, height) = picture.image_size();
    picture.width.max(picture.height) > 1
        || width.max(height) > MAX_REDUCTION_ON_SMALL_CARD * TILE_PX
}

/// Returns the part of the picture that its tiles show, in fractions of its width and height, or
/// `None` if they show practically all of it.
pub fn part_in_tiles(full: FullPicture) -> Option<Area> {
    let part = full.window().whole_pixels_of(full.size());
    let part = part.scaled(1.0 / f64::from(full.width), 1.0 / f64::from(full.height));
    (part.width * part.height < 0.98).then_some(part)
}

/// Returns the number of frames in an animation's strip of sample frames.
pub fn sample_frame_count(animation: Pixels, strip_width: u32) -> u32 {
    (strip_width / reduced_to(animation, SAMPLE_FRAME_SIDE).0).max(1)
}

/// Returns where the server will put a picture within tiles of the size `shape`, in fractions of
/// that size. `overview` is the picture at up to [`automatic::OVERVIEW_SIDE`], if it is readable.
pub fn position_in_tiles(
    mode: CropMode,
    overview: Option<RgbaView>,
    picture: Pixels,
    shape: Pixels,
) -> Area {
    let window = match (mode, overview) {
        (CropMode::Fit, _) => Area::around(picture, shape),
        (CropMode::Auto, Some(overview)) if automatic::needs_choice(picture, shape) => {
            automatic::choose_window(overview, picture, shape)
        }
        _ => Area::centred(picture, shape),
    };
    Area { x: -window.x, y: -window.y, ..Area::all(picture) }
        .scaled(1.0 / window.width, 1.0 / window.height)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wide(window: [i32; 4]) -> FullPicture {
        FullPicture { width: 512, height: 256, animated: false, lossless: false, window }
    }

    #[test]
    fn a_rendition_has_the_size_that_it_is_shown_at_on_up_to_a_2x_screen() {
        let sides = [1.0, 2.0, 3.0].map(|ratio| side_to_fill((4000, 3000), (150.0, 150.0), ratio));
        assert_eq!(sides, [150, 300, 300]);
        assert_eq!(side_to_fill((3000, 4000), (1200.0, 600.0), 1.0), 600);
        assert_eq!(side_to_fill((3000, 4000), (0.0, 0.0), 1.0), 1);
    }

    #[test]
    fn only_a_cropped_picture_has_a_part_to_outline() {
        let part = Area { x: 0.25, y: 0.0, width: 0.5, height: 1.0 };
        assert_eq!(part_in_tiles(wide([128, 0, 256, 256])), Some(part));
        assert_eq!(part_in_tiles(wide([0, -128, 512, 512])), None);
        assert_eq!(part_in_tiles(wide([1, 0, 510, 256])), None);
    }

    #[test]
    fn sample_frames_are_counted_at_their_reduced_width() {
        assert_eq!(sample_frame_count((300, 600), 8 * 128), 8);
        assert_eq!(sample_frame_count((64, 64), 3 * 64), 3);
    }

    #[test]
    fn a_wide_drawing_is_fitted_unless_it_is_cropped_in_the_centre() {
        let is_drawn = |at: usize| (48..80).contains(&(at / 256));
        let rgba = Vec::from_iter((0..256 * 128).flat_map(|at| [255 * u8::from(is_drawn(at)); 4]));
        let overview = Some(RgbaView::new((256, 128), &rgba));
        let position = |mode| position_in_tiles(mode, overview, (512, 256), (64, 64));
        let fitted = Area { x: 0.0, y: 0.25, width: 1.0, height: 0.5 };
        assert_eq!([CropMode::Fit, CropMode::Auto].map(position), [fitted; 2]);
        assert_eq!(position(CropMode::Centre), Area { x: -0.5, y: 0.0, width: 2.0, height: 1.0 });
    }
}
