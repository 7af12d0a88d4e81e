//! The camera, which maps between the wall and the screen.
//!
//! `public/opening.js` computes the first view before this code has loaded. It reads the same
//! [`FRAMING`] numbers, but has its own copy of the formulas for poses and levels.

use tilewall_shared::{
    api::Wall,
    framing::FRAMING,
    grid::{ChunkId, Rect, Size, TilePos},
};

use super::geometry::{ScreenPoint, WallArea, WallPoint};

/// The largest canvas that iOS allows, in pixels.
pub const MAX_CANVAS_PIXELS: f64 = 4096.0 * 4096.0;

/// Returns the zoom at which the wall's pictures are large enough to recognise.
pub fn legible_zoom(wall: Wall) -> f64 {
    let has_large_pictures = wall.tiles > FRAMING.large_picture_tiles * wall.pictures;
    if has_large_pictures { FRAMING.large_legible_zoom } else { FRAMING.legible_zoom }
}

/// The position of the camera: the part of its state that panning and zooming change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub centre: WallPoint,
    /// The size of a tile in CSS pixels.
    pub zoom: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub pose: Pose,
    /// The size of the canvas in CSS pixels.
    pub screen: ScreenPoint,
    /// Device pixels per CSS pixel.
    pub pixel_ratio: f64,
    /// The size of the area that holds placed pictures. Chunks exist only within this area.
    pub extent: Size,
    /// The wall's fixed shape, or 0×0 if the wall grows freely.
    pub shape: Size,
    pub max_zoom: f64,
}

impl Default for Camera {
    fn default() -> Self {
        let pose = Pose { centre: WallPoint::default(), zoom: FRAMING.actual_size };
        Self {
            pose,
            screen: ScreenPoint::new(1.0, 1.0),
            pixel_ratio: 1.0,
            extent: Size::default(),
            shape: Size::default(),
            max_zoom: FRAMING.max_zoom,
        }
    }
}

impl Camera {
    /// Returns the rectangle of the whole wall, including any empty part of its fixed shape.
    pub fn bounds(self) -> Rect {
        self.extent.max(self.shape).at_origin()
    }

    pub fn screen_centre(self) -> ScreenPoint {
        self.screen * 0.5
    }

    pub fn to_wall(self, point: ScreenPoint) -> WallPoint {
        let offset = (point - self.screen_centre()) * self.pose.zoom.recip();
        self.pose.centre + WallPoint::new(offset.x, offset.y)
    }

    pub fn to_screen(self, point: WallPoint) -> ScreenPoint {
        let offset = (point - self.pose.centre) * self.pose.zoom;
        self.screen_centre() + ScreenPoint::new(offset.x, offset.y)
    }

    pub fn visible_area(self) -> WallArea {
        let size = WallPoint::new(self.screen.x, self.screen.y) * self.pose.zoom.recip();
        WallArea { origin: self.pose.centre - size * 0.5, size }
    }

    pub fn shows_whole_wall(self) -> bool {
        self.visible_area().contains(self.bounds().into())
    }

    pub fn tile_at(self, point: ScreenPoint) -> Option<TilePos> {
        self.to_wall(point).tile().filter(|&tile| self.bounds().contains(tile))
    }

    /// Returns the camera moved to the nearest allowed pose. The centre is clamped to the wall, so
    /// any tile can be centred and the wall never leaves the screen.
    pub fn with_pose(self, Pose { centre, zoom }: Pose) -> Self {
        let end = WallArea::from(self.bounds()).end();
        let centre = WallPoint::new(centre.x.max(0.0).min(end.x), centre.y.max(0.0).min(end.y));
        Self { pose: Pose { centre, zoom: self.clamp_zoom(zoom) }, ..self }
    }

    fn clamp_zoom(self, zoom: f64) -> f64 {
        zoom.max(self.whole_wall_pose().zoom * FRAMING.min_zoom_factor).min(self.max_zoom)
    }

    /// Returns the camera after the wall has been dragged by `offset`.
    pub fn panned(self, offset: ScreenPoint) -> Self {
        self.with_pose(Pose { centre: self.to_wall(self.screen_centre() - offset), ..self.pose })
    }

    /// Returns the camera zoomed by `factor`, with the point under `about` fixed on the screen.
    pub fn zoomed(self, factor: f64, about: ScreenPoint) -> Self {
        let (fixed, zoom) = (self.to_wall(about), self.clamp_zoom(self.pose.zoom * factor));
        self.with_pose(Pose {
            centre: fixed + (self.pose.centre - fixed) * (self.pose.zoom / zoom),
            zoom,
        })
    }

    pub fn pose_fitting(self, area: WallArea) -> Pose {
        let zoom = (self.screen.x / area.size.x).min(self.screen.y / area.size.y);
        Pose { centre: area.centre(), zoom }
    }

    pub fn whole_wall_pose(self) -> Pose {
        let Pose { centre, zoom } = self.pose_fitting(self.bounds().into());
        Pose { centre, zoom: (zoom * FRAMING.whole_wall_fill).min(FRAMING.max_fit_zoom) }
    }

    /// Returns the initial pose: the whole wall if its pictures are legible at that zoom, and
    /// otherwise the middle of the filled area at the legible zoom.
    pub fn home_pose(self, wall: Wall) -> Pose {
        let (whole, zoom) = (self.whole_wall_pose(), legible_zoom(wall));
        // A growing wall fills as a square from its corner, so its extent's middle may be empty.
        let square = (wall.tiles as f64).sqrt().floor() / 2.0;
        let middle = if self.shape.tiles() == 0 { square } else { f64::INFINITY };
        let centre = WallPoint::new(middle.min(whole.centre.x), middle.min(whole.centre.y));
        if whole.zoom >= FRAMING.nearly_legible * zoom { whole } else { Pose { centre, zoom } }
    }

    /// Returns the pose that shows a picture as large as it can be beside the details panel.
    pub fn full_picture_pose(self, picture: Rect) -> Pose {
        let ([across, down], screen) = (FRAMING.picture_fill, self.screen);
        let has_card = screen.x > FRAMING.min_width_for_card;
        let width = if has_card { screen.x - 2.0 * FRAMING.card_margin } else { screen.x * across };
        Self { screen: ScreenPoint::new(width, screen.y * down), ..self }
            .pose_fitting(picture.into())
    }

    /// Like [`Self::full_picture_pose`], for a picture that is only its tiles, and so is not blown up.
    /// A magnification of two or more is rounded down, so that all pixels are equally wide, unless the
    /// picture is too large to be an icon.
    pub fn picture_pose(self, picture: Rect) -> Pose {
        let Pose { centre, zoom } = self.full_picture_pose(picture);
        let max_zoom = self.screen.x.max(self.screen.y) / FRAMING.min_tiles_across;
        let zoom = zoom.min(max_zoom.clamp(FRAMING.actual_size, FRAMING.max_fit_zoom));
        let step = FRAMING.actual_size / self.pixel_ratio;
        let is_icon = picture.size().tiles() <= FRAMING.large_picture_tiles;
        Pose {
            centre,
            zoom: if is_icon && zoom >= 2.0 * step { (zoom / step).floor() * step } else { zoom },
        }
    }

    /// Returns the number of device pixels per picture pixel, along one axis.
    pub fn magnification(self) -> f64 {
        self.pose.zoom * self.pixel_ratio / FRAMING.actual_size
    }

    /// Returns the coarsest pyramid level that still has a pixel for each device pixel.
    pub fn level(self) -> u8 {
        let level = (FRAMING.max_stretch / self.magnification()).log2() as u8;
        level.min(self.extent.levels() - 1)
    }

    /// Returns the visible chunks of a level, nearest to the centre first.
    pub fn visible_chunks(self, level: u8) -> Vec<ChunkId> {
        let visible = self.visible_area().tiles().intersection(self.extent.at_origin());
        let distance =
            |chunk: ChunkId| (WallArea::from(chunk.rect()).centre() - self.pose.centre).length();
        let mut chunks: Vec<_> =
            visible.into_iter().flat_map(|visible| visible.chunks(level)).collect();
        chunks.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        chunks
    }

    /// Returns the one chunk that covers the whole wall: the minimap, and the last fallback.
    pub fn overview_chunk(self) -> ChunkId {
        ChunkId { level: self.extent.levels() - 1, col: 0, row: 0 }
    }

    /// Returns the visible tiles within a square of `side` tiles around the centre of the view.
    pub fn central_tiles(self, side: u32) -> Option<Rect> {
        let TilePos { x, y } = self.pose.centre.tile()?;
        let start = |centre: u32| centre.saturating_sub(side / 2);
        let square = Rect { x: start(x), y: start(y), width: side, height: side };
        square.intersection(self.visible_area().tiles())
    }

    /// Returns the position of `rect` on the canvas, as `[x, y, width, height]` in device pixels.
    ///
    /// Adjacent rectangles round their shared edge identically, so no seam shows. The edges and the
    /// camera's offset are rounded separately, so sizes do not jitter while the wall is dragged.
    pub fn device_rect(self, rect: Rect) -> [f64; 4] {
        let (scale, origin) = (self.pose.zoom * self.pixel_ratio, self.visible_area().origin);
        let edge =
            |tile: u32, origin: f64| (f64::from(tile) * scale).round() - (origin * scale).round();
        let (x, y) = (edge(rect.x, origin.x), edge(rect.y, origin.y));
        [x, y, edge(rect.right(), origin.x) - x, edge(rect.bottom(), origin.y) - y]
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    /// Returns a camera with a laptop's screen on a wall of ten million tiles.
    pub fn camera(x: f64, y: f64, zoom: f64) -> Camera {
        let (screen, extent) = (ScreenPoint::new(1440.0, 900.0), Size::new(3163, 3163));
        Camera {
            pose: Pose { centre: WallPoint::new(x, y), zoom },
            screen,
            extent,
            ..Camera::default()
        }
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer_even_at_the_limit() {
        let (before, pointer) = (camera(3000.0, 3100.0, 50.0), ScreenPoint::new(200.0, 700.0));
        for factor in [0.3, 1.7, 1e9] {
            let after = before.zoomed(factor, pointer);
            assert!((after.to_screen(before.to_wall(pointer)) - pointer).length() < 1e-6);
        }
    }

    #[test]
    fn the_wall_never_leaves_the_screen() {
        let lost = camera(5.0, 5.0, 64.0).panned(ScreenPoint::new(1e9, -1e9));
        assert_eq!(lost.pose.centre, WallPoint::new(0.0, 3163.0));
        assert!(lost.zoomed(1e-9, lost.screen_centre()).pose.zoom * 3163.0 > 400.0);
    }

    #[test]
    fn a_denser_screen_gets_a_finer_level() {
        let plain = camera(100.0, 100.0, 16.0);
        assert_eq!(plain.level(), 2);
        assert_eq!(Camera { pixel_ratio: 1.25, ..plain }.level(), 1);
        assert_eq!(Camera { pixel_ratio: 3.0, ..plain }.level(), 0);
    }

    #[test]
    fn any_view_is_a_few_dozen_chunks_with_the_middle_first() {
        for step in 0..120 {
            let camera = camera(1500.5, 1700.5, 0.15 * 1.08_f64.powi(step));
            let chunks = camera.visible_chunks(camera.level());
            assert!(chunks.len() <= 35);
            assert_eq!(chunks[0], TilePos { x: 1500, y: 1700 }.chunk(camera.level()));
        }
    }

    #[test]
    fn adjacent_chunks_have_no_seam_and_keep_their_size_far_from_the_origin() {
        let [left, right] = [390, 391].map(|col| ChunkId { level: 0, col, row: 390 }.rect());
        for pixel_ratio in [1.0, 1.1, 1.25, 2.625] {
            let start = Camera { pixel_ratio, ..camera(3128.3, 3125.7, 47.31) };
            for step in 0..200 {
                let camera = start.panned(ScreenPoint::new(f64::from(step) * 0.37, 0.0));
                let [x, _, width, _] = camera.device_rect(left);
                assert_eq!(x + width, camera.device_rect(right)[0]);
                assert_eq!(width, start.device_rect(left)[2]);
            }
        }
    }

    #[test]
    fn a_small_wall_opens_whole_and_a_large_one_where_it_is_filled() {
        let home = |width, height, tiles| {
            let wall = Wall { width, height, tiles, pictures: tiles, ..Wall::default() };
            let camera = Camera { extent: wall.extent(), ..camera(0.0, 0.0, 1.0) };
            (camera.home_pose(wall), camera.whole_wall_pose())
        };
        let (small, whole) = home(30, 30, 900);
        assert_eq!(small, whole);
        let in_second_block = home(105, 100, 10_020).0;
        assert_eq!(in_second_block, Pose { centre: WallPoint::new(50.0, 50.0), zoom: 32.0 });
    }

    #[test]
    fn an_empty_wall_has_no_chunks() {
        let camera = Camera::default();
        assert_eq!(camera.with_pose(camera.whole_wall_pose()).visible_chunks(camera.level()), []);
    }
}
