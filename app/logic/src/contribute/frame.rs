//! The cropper's geometry: the position, zoom and rotation of a picture under the crop frame.

use serde::{Deserialize, Serialize};
use tilewall_shared::{
    crop::{Area, Crop, Pixels, RotateFlip, size_for_aspect_ratio},
    grid::{Size, TILE_PX},
    settings::CellFit,
};

use super::overview::Overview;

/// The fraction of the stage that the frame may fill. The rest shows what lies just outside it.
const FRAME_FRACTION: f64 = 0.84;

/// The size that a contributor chose, in a form that also applies to a picture of another shape.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CropSizing {
    /// The length of the long side, in tiles.
    pub side: u32,
    /// The chosen aspect ratio, or `None` to keep the picture's own.
    pub shape: Option<Size>,
}

impl CropSizing {
    pub fn with_own_aspect(side: u32) -> Self {
        Self { side, shape: None }
    }

    pub fn exactly(size: Size) -> Self {
        Self { side: size.width.max(size.height), shape: Some(size) }
    }
}

/// What decides the picture's position and zoom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Framing {
    Automatic,
    Fill,
    Fit,
    /// The contributor has moved or zoomed the picture. This is the default for a draft saved by
    /// version 0.2.0, whose contributor was told that only the crop would be kept.
    #[default]
    Deliberate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CropFrame {
    /// The picture's size in pixels, after `turn` is applied.
    picture: Pixels,
    pub turn: RotateFlip,
    pub sizing: CropSizing,
    /// The point of the rotated picture, in pixels, that is at the centre of the frame.
    centre: (f64, f64),
    /// The zoom factor. At 1 the picture just fills the frame.
    zoom: f64,
    #[serde(default)]
    framing: Framing,
}

impl CropFrame {
    /// Starts with a centred crop, which [`Self::arranged`] replaces with the automatic one.
    pub fn new(picture: Pixels, sizing: CropSizing) -> Self {
        let (turn, framing) = (RotateFlip::NONE, Framing::Automatic);
        Self { picture, turn, sizing, centre: (0.0, 0.0), zoom: 1.0, framing }.centred_at(1.0)
    }

    /// Applies the automatic crop, unless the contributor has positioned the picture. After Fill,
    /// an automatic crop that has margins is ignored.
    pub fn arranged(self, overview: &Overview) -> Self {
        if matches!(self.framing, Framing::Fit | Framing::Deliberate) {
            return self;
        }
        let window = overview.choose_window(self.turn, self.picture, self.output_size());
        let zoom = self.fill_window().width / window.width;
        if self.framing == Framing::Fill && zoom < 1.0 {
            return self.filled();
        }
        let centre = (window.x + window.width / 2.0, window.y + window.height / 2.0);
        Self { centre, zoom, ..self }
    }

    /// Whether the contributor has moved or zoomed the picture since the last Fill or Fit.
    pub fn is_deliberate(self) -> bool {
        self.framing == Framing::Deliberate
    }

    /// Returns the part of the rotated picture that may be published. Only a deliberate crop trims it.
    pub fn kept_area(self) -> Area {
        if self.is_deliberate() {
            self.crop().window_in(self.picture).whole_pixels_of(self.picture)
        } else {
            Area::all(self.picture)
        }
    }

    pub fn is_trimmed(self) -> bool {
        self.kept_area() != Area::all(self.picture)
    }

    pub fn picture_size(self) -> Pixels {
        self.picture
    }

    /// Returns the size of the cropped picture in tiles.
    pub fn size(self) -> Size {
        let shape = self.sizing.shape.map_or(self.picture, |shape| (shape.width, shape.height));
        size_for_aspect_ratio(shape, self.sizing.side)
    }

    /// Returns the size of the cropped picture in pixels.
    pub fn output_size(self) -> Pixels {
        (self.size().width * TILE_PX, self.size().height * TILE_PX)
    }

    /// Returns the area inside the frame, in pixels of the rotated picture. Inside the picture, its
    /// origin is rounded down to a whole pixel, so that pixel art scales evenly.
    pub fn window(self) -> Area {
        let (width, height) = self.window_size();
        let start = |centre: f64, length: f64| match centre - length / 2.0 + 1e-6 {
            start @ 0.0.. => start.floor(),
            _ => centre - length / 2.0,
        };
        Area { x: start(self.centre.0, width), y: start(self.centre.1, height), width, height }
    }

    pub fn crop(self) -> Crop {
        let all = Area::all(self.picture);
        Crop { turn: self.turn, window: self.window().scaled(1.0 / all.width, 1.0 / all.height) }
    }

    /// Centres the picture and zooms so that it just fills the frame.
    pub fn filled(self) -> Self {
        Self { framing: Framing::Fill, ..self }.centred_at(1.0)
    }

    /// Zooms out until the whole picture is in the frame, with transparent margins.
    pub fn fitted(self) -> Self {
        Self { framing: Framing::Fit, ..self }.centred_at(self.zoom_range().0)
    }

    /// Pans the picture. The distances are fractions of the frame's width and height.
    pub fn moved(self, dx: f64, dy: f64) -> Self {
        self.adjusted_to(self.panned(dx, dy))
    }

    /// Zooms about a point, given as an offset from the frame's centre in fractions of its size.
    pub fn zoomed(self, factor: f64, point: (f64, f64)) -> Self {
        self.adjusted_to(self.scaled(factor, point))
    }

    /// Returns the zoom on the slider's logarithmic scale: 0 fits the picture and 1 is the maximum.
    pub fn zoom_fraction(self) -> f64 {
        let (min, max) = self.zoom_range();
        (self.zoom / min).ln() / (max / min).ln()
    }

    pub fn with_zoom_fraction(self, zoom_fraction: f64) -> Self {
        let (min, max) = self.zoom_range();
        self.zoomed(((zoom_fraction - self.zoom_fraction()) * (max / min).ln()).exp(), (0.0, 0.0))
    }

    /// Rotates or flips the picture about the centre of the frame.
    pub fn turned(self, turn: RotateFlip) -> Self {
        let point = Area { x: self.centre.0, y: self.centre.1, width: 0.0, height: 0.0 };
        let point = turn.apply_to_area(point, self.picture);
        let (picture, turn) = (turn.apply_to_size(self.picture), self.turn.then(turn));
        self.refit(Self { picture, turn, centre: (point.x, point.y), ..self })
    }

    pub fn resized(self, sizing: CropSizing) -> Self {
        self.refit(Self { sizing, ..self })
    }

    /// Gives the picture the square footprint of a wall's cell. Unless the contributor has
    /// positioned the picture, it is fitted as the wall's owner chose.
    pub fn in_cell(self, cell: u32, fit: CellFit) -> Self {
        let sizing = CropSizing::exactly(Size::new(cell, cell));
        let frame = if self.sizing == sizing { self } else { self.resized(sizing) };
        match (frame.framing, fit) {
            (Framing::Automatic, CellFit::Fill) => frame.filled(),
            (Framing::Automatic, CellFit::Fit) => frame.fitted(),
            _ => frame,
        }
    }

    /// Brings `next` back within the zoom and pan limits. A fitted picture stays fitted.
    fn refit(self, next: Self) -> Self {
        let was_fitted = self.zoom < 1.0 && self.zoom <= self.zoom_range().0;
        if was_fitted || self.framing == Framing::Fit {
            next.centred_at(next.zoom_range().0)
        } else {
            next.scaled(1.0, (0.0, 0.0))
        }
    }

    /// Returns `next` as a deliberate crop, unless the gesture that led to it changed nothing.
    fn adjusted_to(self, next: Self) -> Self {
        let changes =
            [next.centre.0 - self.centre.0, next.centre.1 - self.centre.1, next.zoom - self.zoom];
        if changes.iter().all(|change| change.abs() < 1e-6) {
            return self;
        }
        Self { framing: Framing::Deliberate, ..next }
    }

    fn centred_at(self, zoom: f64) -> Self {
        let all = Area::all(self.picture);
        Self { centre: (all.width / 2.0, all.height / 2.0), zoom, ..self }
    }

    fn panned(self, dx: f64, dy: f64) -> Self {
        let (width, height) = self.window_size();
        let centre = (self.centre.0 - dx * width, self.centre.1 - dy * height);
        Self { centre, ..self }.clamped()
    }

    fn scaled(self, factor: f64, (x, y): (f64, f64)) -> Self {
        let (min, max) = self.zoom_range();
        let zoom = (self.zoom * factor).max(min).min(max);
        let growth = zoom / self.zoom - 1.0;
        Self { zoom, ..self }.panned(-x * growth, -y * growth)
    }

    /// Returns the area inside the frame when the picture is centred at zoom 1.
    fn fill_window(self) -> Area {
        Area::centred(self.picture, self.output_size())
    }

    fn window_size(self) -> (f64, f64) {
        (self.fill_window().width / self.zoom, self.fill_window().height / self.zoom)
    }

    /// Returns the minimum and maximum zoom. The minimum fits the whole picture. The maximum leaves
    /// 16 picture pixels on the frame's short side, but is kept between 4 and 64.
    fn zoom_range(self) -> (f64, f64) {
        let (all, fill_window) = (Area::all(self.picture), self.fill_window());
        let min = (fill_window.width / all.width).min(fill_window.height / all.height);
        (min, (fill_window.width.min(fill_window.height) / 16.0).clamp(4.0, 64.0))
    }

    /// Limits panning: on each axis, either the picture covers the frame or the frame contains it.
    fn clamped(self) -> Self {
        let clamp = |centre: f64, frame: f64, picture: u32| {
            let (near, far) = (frame / 2.0, f64::from(picture) - frame / 2.0);
            centre.max(near.min(far)).min(near.max(far))
        };
        let ((x, y), (width, height)) = (self.centre, self.window_size());
        Self { centre: (clamp(x, width, self.picture.0), clamp(y, height, self.picture.1)), ..self }
    }
}

/// Returns the rectangle of a frame of `size` tiles, centred on a stage (the cropper's canvas).
pub fn frame_bounds((stage_width, stage_height): (f64, f64), size: Size) -> Area {
    let shape = Area::all((size.width, size.height));
    let largest_tile = (stage_width / shape.width).min(stage_height / shape.height);
    let tile = (largest_tile * FRAME_FRACTION).floor().max(1.0);
    let Area { width, height, .. } = shape.scaled(tile, tile);
    let (x, y) = (((stage_width - width) / 2.0).floor(), ((stage_height - height) / 2.0).floor());
    Area { x, y, width, height }
}

#[cfg(test)]
mod tests;
