//! Works out from a file's header which of its pixels are needed and at what sizes, and then makes
//! the tiles and the full picture from them.

use tilewall_shared::{
    crop::{Area, CropMode, Pixels, RotateFlip, automatic, reduced_to},
    full::FullPicture,
    grid::{Size, TILE_PX},
    limits::MAX_FULL_SIDE,
    settings::CellFit,
};

use super::{
    bitmap::Bitmap,
    cut::Cut,
    error::Error,
    request::{Cropping, Decoded, PictureRequest, Target},
    scale::scale,
};
use crate::{EncodedFull, Raster, digest};

/// The memory that lossless encoding needs for each pixel.
const LOSSLESS_BYTES_PER_PIXEL: u64 = 12;
/// Lossless encoding is budgeted for at most this many pixels. A larger picture is nearly always a
/// photograph, which needs none of it, and a child process has room for twice its budget.
const MAX_BUDGETED_LOSSLESS_PIXELS: u64 = 1 << 24;
/// The most pixels in all frames of a stored animation, which bounds its size and encoding time.
const MAX_ANIMATION_PIXELS: f64 = 60e6;
/// An animation that is kept at its tiles' resolution may be this many times as long as they are.
const MAX_ANIMATION_OVERHANG: u32 = 4;

/// What the file holds, which decides how its full picture is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SourceKind {
    /// Pixels that have been through lossy compression, so that lossless storage would be wasted.
    Lossy,
    Exact,
    Vector,
    /// An animation with this many frames.
    Animation(usize),
}

#[derive(Clone, Copy)]
pub(crate) struct DecodePlan {
    kind: SourceKind,
    turn: RotateFlip,
    /// The image's size after `turn`. The areas below are in these pixels.
    turned: Pixels,
    /// The part that the tiles show, unless `is_automatic` lets the pixels decide.
    window: Area,
    is_automatic: bool,
    /// Whether the automatic choice may leave margins, rather than cut a drawing or a text.
    allows_margins: bool,
    tiles: Cut,
    /// The part that becomes the full picture, if one is kept.
    kept: Option<(Area, Cut)>,
}

impl Target {
    /// Makes the plan for an image of size `stored`, which `orientation` turns upright.
    pub(crate) fn plan(
        self,
        stored: Pixels,
        orientation: RotateFlip,
        kind: SourceKind,
    ) -> Result<DecodePlan, Error> {
        match self {
            Self::Picture(request) => DecodePlan::for_picture(request, stored, orientation, kind),
            Self::Whole(side) => {
                let (turn, turned) = (orientation, orientation.apply_to_size(stored));
                let window = Area::all(turned);
                let tiles = Cut::new(turned, turn, window, reduced_to(turned, side))?;
                Ok(DecodePlan {
                    kind,
                    turn,
                    turned,
                    window,
                    is_automatic: false,
                    allows_margins: true,
                    tiles,
                    kept: None,
                })
            }
        }
    }

    /// Returns an upper bound on the bytes of the results' pixels, for a file with this many pixels.
    pub(crate) fn result_bytes(self, file_pixels: u64) -> u64 {
        let square = |side: u32| u64::from(side).pow(2);
        4 * match self {
            Self::Picture(request) => {
                request.size.largest().tiles() * square(TILE_PX)
                    + square(request.keep.pixels).min(file_pixels)
            }
            Self::Whole(side) => square(side),
        }
    }
}

fn size_in_pixels(size: Size) -> Pixels {
    (size.width * TILE_PX, size.height * TILE_PX)
}

impl DecodePlan {
    fn for_picture(
        PictureRequest { size, cropping, keep, cell_fit }: PictureRequest,
        stored: Pixels,
        orientation: RotateFlip,
        kind: SourceKind,
    ) -> Result<Self, Error> {
        let cropping = match (cropping, cell_fit) {
            (Cropping::Mode(CropMode::Auto), Some(CellFit::Fit)) => Cropping::Mode(CropMode::Fit),
            _ => cropping,
        };
        let turn = match cropping {
            Cropping::Mode(_) => orientation,
            Cropping::Window(crop) | Cropping::Deliberate(crop) => orientation.then(crop.turn),
        };
        let turned = turn.apply_to_size(stored);
        let result = size_in_pixels(size.for_image(turned));
        let window = match cropping {
            Cropping::Mode(CropMode::Auto | CropMode::Centre) => Area::centred(turned, result),
            Cropping::Mode(CropMode::Fit) => Area::around(turned, result),
            Cropping::Window(crop) | Cropping::Deliberate(crop) => match cell_fit {
                Some(_) => crop.window_in(turned).middle_square(),
                None => crop.window_in(turned),
            },
        };
        let is_automatic = matches!(cropping, Cropping::Mode(CropMode::Auto))
            && automatic::needs_choice(turned, result);
        let tiles = Cut::new(turned, turn, window, result)?;

        let area = match cropping {
            Cropping::Deliberate(crop) => crop.window_in(turned).whole_pixels_of(turned),
            _ => Area::all(turned),
        };
        let side = match kind {
            SourceKind::Animation(frames) if keep.animations => {
                let long_side = area.width.max(area.height);
                let as_sharp_as_tiles =
                    (long_side / window.width * f64::from(result.0)).ceil() as u32;
                let wanted = as_sharp_as_tiles
                    .min(MAX_ANIMATION_OVERHANG * result.0.max(result.1))
                    .max(keep.pixels);
                let affordable = MAX_ANIMATION_PIXELS / frames as f64 / (area.width * area.height);
                wanted.min((long_side * affordable.sqrt()) as u32).min(MAX_FULL_SIDE)
            }
            _ => keep.pixels,
        };
        let kept_size = reduced_to((area.width as u32, area.height as u32), side);
        let kept = (side > 0).then_some((area, Cut::new(turned, turn, area, kept_size)?));
        Ok(Self {
            kind,
            turn,
            turned,
            window,
            is_automatic,
            allows_margins: cell_fit.is_none(),
            tiles,
            kept,
        })
    }

    /// Returns the cut that makes the full picture, or each of its frames.
    pub(crate) fn full_cut(&self) -> Option<Cut> {
        self.kept.map(|(_, cut)| cut)
    }

    /// Returns the cut that shows everything that may be published, at up to `side` pixels.
    pub(crate) fn survey_cut(&self, side: u32) -> Result<Cut, Error> {
        let area = match self.kept {
            Some((area, _)) => area,
            None if self.is_automatic => Area::all(self.turned),
            None => self.window.whole_pixels_of(self.turned),
        };
        let size = reduced_to((area.width as u32, area.height as u32), side);
        Cut::new(self.turned, self.turn, area, size)
    }

    /// Returns the least factor by which any result is reduced.
    pub(crate) fn reduction(&self) -> f64 {
        self.full_cut().map_or(f64::MAX, |cut| cut.reduction()).min(self.tiles.reduction())
    }

    /// Returns the memory that [`Self::apply`] needs in addition to the decoded bitmap.
    pub(crate) fn working_bytes(&self) -> u64 {
        let full = self.full_cut().map_or(0, |cut| {
            let pixels = u64::from(cut.result.0) * u64::from(cut.result.1);
            let encoding = match self.kind {
                SourceKind::Lossy => 0,
                _ => LOSSLESS_BYTES_PER_PIXEL * pixels.min(MAX_BUDGETED_LOSSLESS_PIXELS),
            };
            cut.working_bytes().max(4 * pixels + encoding)
        });
        let overview = self.overview_cut().map_or(0, |cut| cut.working_bytes());
        self.tiles.working_bytes() + full.max(overview)
    }

    fn overview_cut(&self) -> Option<Cut> {
        let size = reduced_to(self.turned, automatic::OVERVIEW_SIDE);
        Cut::new(self.turned, self.turn, Area::all(self.turned), size)
            .ok()
            .filter(|_| self.is_automatic)
    }

    /// Makes the results from a decoded bitmap.
    pub(crate) fn apply(&self, bitmap: Bitmap) -> Result<Decoded, Error> {
        self.draw(move |cut| Ok(scale(&bitmap, cut.from, cut.scaled)))
    }

    /// Makes the results from a function that returns a cut's `from`, scaled to its `scaled`. The
    /// function is dropped before encoding begins, which frees the bitmap that it owns.
    pub(crate) fn draw(
        &self,
        scale: impl Fn(&Cut) -> Result<Vec<u8>, Error>,
    ) -> Result<Decoded, Error> {
        let render = move |cut: Cut| Ok::<_, Error>(cut.finish(scale(&cut)?));
        let window = match self.overview_cut() {
            Some(cut) => {
                let chosen =
                    automatic::choose_window(render(cut)?.view(), self.turned, self.tiles.result);
                let has_margins = chosen.x < 0.0 || chosen.y < 0.0;
                if has_margins && !self.allows_margins { self.window } else { chosen }
            }
            None => self.window,
        };
        let is_centred = self.window == Area::centred(self.turned, self.tiles.result);
        let mut pixels = render(self.tiles)?;
        let centred_digest = is_centred.then(|| digest(&pixels, None));
        if window != self.window {
            drop(pixels);
            pixels = render(Cut::new(self.turned, self.turn, window, self.tiles.result)?)?;
        }
        let still =
            self.kept.map(|(area, cut)| render(cut).map(|still| (area, still))).transpose()?;
        drop(render);

        let is_animation = matches!(self.kind, SourceKind::Animation(_));
        // A file that is exactly its tiles, such as a 64×64 icon, has nothing more to keep.
        let still = still.filter(|(_, still)| is_animation || *still != pixels);
        let full = still
            .map(|(area, still)| EncodedFull::of_still(self.describe(&still, area, window), still));
        let original_size = (self.kind != SourceKind::Vector).then_some(self.turned);
        Ok(Decoded { pixels, full: full.transpose()?, original_size, centred_digest })
    }

    /// Describes the full picture `still`, which shows `area`, of a picture whose tiles show `window`.
    fn describe(&self, still: &Raster, area: Area, window: Area) -> FullPicture {
        let (width, height) = (still.width(), still.height());
        let window = Area { x: window.x - area.x, y: window.y - area.y, ..window };
        let window = window.scaled(f64::from(width) / area.width, f64::from(height) / area.height);
        let sides = [window.x, window.y, window.width.max(1.0), window.height.max(1.0)];
        let lossless = !still.view().is_opaque()
            || self.kind != SourceKind::Lossy && still.view().is_flat_art();
        FullPicture {
            width,
            height,
            animated: false,
            lossless,
            window: sides.map(|side| side.round() as i32),
        }
    }
}
