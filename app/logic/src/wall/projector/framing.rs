//! Where the projector's camera looks, and how a whole picture ends up exactly over its tiles.

use tilewall_shared::{api::Picture, grid::Rect};

use crate::wall::{
    camera::{Camera, Pose},
    geometry::{ScreenPoint, WallArea, WallPoint},
};

/// The usual and the largest share of the screen's width or height that a close-up gives a picture.
const PICTURE_SHARE: (f64, f64) = (0.28, 0.6);
/// A close-up usually shows at least this many tiles each way, so that icons are not blown up.
const MIN_TILES_ACROSS: f64 = 9.0;
/// On a small wall, a close-up is this much closer than the whole wall, so the camera still moves.
const MIN_APPROACH: f64 = 1.5;
/// The share of the screen by which a close-up may reach past the wall's edge.
const EDGE_MARGIN: f64 = 0.03;

/// Returns a pose that shows a picture as near the middle as it can, without looking past the wall.
pub fn close_up_pose(camera: Camera, picture: Rect) -> Pose {
    let Pose { centre, zoom: filling } = camera.pose_fitting(picture.into());
    let usual =
        (filling * PICTURE_SHARE.0).min(camera.screen.x.min(camera.screen.y) / MIN_TILES_ACROSS);
    let zoom =
        usual.max(camera.whole_wall_pose().zoom * MIN_APPROACH).min(filling * PICTURE_SHARE.1);
    let within = |at: f64, wall: f64, screen: f64| {
        let reach = (screen / zoom * (0.5 - EDGE_MARGIN)).min(wall / 2.0);
        at.clamp(reach, wall - reach)
    };
    let (wall, screen) = (WallArea::from(camera.bounds()).size, camera.screen);
    let (x, y) = (within(centre.x, wall.x, screen.x), within(centre.y, wall.y, screen.y));
    Pose { centre: WallPoint::new(x, y), zoom }
}

/// The move that lays the image of a whole picture over the picture's tiles.
#[derive(Debug, PartialEq)]
pub struct Landing {
    /// How far the image's top-left corner moves. The image is scaled about that corner.
    pub offset: ScreenPoint,
    pub scale: f64,
    /// The percentages of the image that its tiles leave out, at the top, right, bottom and left.
    pub inset: [f64; 4],
}

impl Landing {
    /// `shown` is the box of the whole image and `tiles` that of its tiles, as `[x, y, width, height]`.
    pub fn new(picture: &Picture, shown: [f64; 4], tiles: [f64; 4]) -> Self {
        let (width, height) = picture.image_size();
        let (width, height) = (f64::from(width), f64::from(height));
        let [x, y, across, down] =
            picture.full.map_or([0.0, 0.0, width, height], |full| full.window.map(f64::from));
        let zoom = tiles[2] / across;
        let margins =
            [y / height, 1.0 - (x + across) / width, 1.0 - (y + down) / height, x / width];
        Self {
            offset: ScreenPoint::new(
                tiles[0] - x * zoom - shown[0],
                tiles[1] - y * zoom - shown[1],
            ),
            scale: width * zoom / shown[2],
            inset: margins.map(|share| 100.0 * share.max(0.0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use tilewall_shared::grid::{Size, TilePos};

    use super::*;
    use crate::wall::{camera::tests::camera, overlays::tests::photo};

    #[test]
    fn a_close_up_shows_all_of_a_corner_picture_and_little_beyond_the_wall() {
        for (side, cell) in [(4, 4), (8, 4), (60, 4), (3163, 1), (3163, 100)] {
            let camera = Camera { extent: Size::new(side, side), ..camera(0.0, 0.0, 1.0) };
            let place = Size::new(cell, cell).at(TilePos { x: side - cell, y: 0 });
            let view = camera.with_pose(close_up_pose(camera, place)).visible_area();
            assert!(view.contains(place.into()), "{side}");
            assert!(side < 60 || -view.origin.y < 0.05 * view.size.y, "{side}");
        }
    }

    #[test]
    fn a_cropped_photo_loses_its_sides_and_a_fitted_one_lands_between_its_margins() {
        let (shown, tiles) = ([200.0, 0.0, 1600.0, 1200.0], [700.0, 100.0, 300.0, 300.0]);
        let mut photo = photo(1, false);
        let offset = ScreenPoint::new(450.0, 100.0);
        let cropped = Landing { offset, scale: 0.25, inset: [0.0, 12.5, 0.0, 12.5] };
        assert_eq!(Landing::new(&photo, shown, tiles), cropped);

        photo.full.as_mut().unwrap().window = [0, -500, 4000, 4000];
        let fitted =
            Landing { offset: ScreenPoint::new(500.0, 137.5), scale: 0.1875, inset: [0.0; 4] };
        assert_eq!(Landing::new(&photo, shown, tiles), fitted);
    }
}
