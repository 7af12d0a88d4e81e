//! Compares pictures by all that they publish. A picture has several views: its tiles and, if it has
//! a full picture, the whole of that and a sample of its frames. Two pictures match if any view of
//! one matches any view of the other.

use std::borrow::Cow;

use tilewall_shared::crop::Area;

use super::{Fingerprint, FingerprintMatcher, Sketch};
use crate::Raster;

/// A view of a full picture is scaled to a square of this side.
const VIEW_SIDE: u32 = 128;
/// The side of a square part, as a share of the picture's short side. The rest allows for an offset.
const PART_SIDE: f64 = 0.86;

/// The images that the machines examine for one picture.
#[derive(Default)]
pub struct ReviewImages {
    /// The picture's tiles, unless there are too many to decode.
    pub footprint: Option<Raster>,
    /// The whole full picture followed by any sample frames, or nothing if only tiles are kept.
    pub full: Vec<Raster>,
}

impl From<Raster> for ReviewImages {
    fn from(footprint: Raster) -> Self {
        Self { footprint: Some(footprint), full: Vec::new() }
    }
}

impl ReviewImages {
    /// An oblong image also gets a view of its central square, which is what a single tile made
    /// from it most often shows.
    pub(super) fn views(&self) -> impl Iterator<Item = Cow<'_, Raster>> {
        let square = (VIEW_SIDE, VIEW_SIDE);
        let of_full = self.full.iter().flat_map(move |image| {
            let (whole, centre) =
                (Area::all(image.view().size), Area::centred(image.view().size, square));
            let areas = [whole].into_iter().chain((centre != whole).then_some(centre));
            areas.map(move |area| Cow::Owned(image.resampled(area, square, true)))
        });
        self.footprint.iter().map(Cow::Borrowed).chain(of_full)
    }

    /// Returns squares from the start, middle and end of an oblong picture that is only its tiles.
    /// If a square crop of the same photograph was blocked, one of them is likely to lie within it.
    pub(super) fn square_parts(&self) -> impl Iterator<Item = Raster> {
        let is_oblong = |tiles: &&Raster| self.full.is_empty() && tiles.width() != tiles.height();
        self.footprint.iter().filter(is_oblong).flat_map(|tiles| {
            let (width, height) = (f64::from(tiles.width()), f64::from(tiles.height()));
            let short = width.min(height);
            let (side, inset) = (PART_SIDE * short, (1.0 - PART_SIDE) / 2.0 * short);
            [0.0, 0.5, 1.0].map(|along| {
                let (x, y) = (inset + along * (width - short), inset + along * (height - short));
                let area = Area { x, y, width: side, height: side };
                tiles.resampled(area, (VIEW_SIDE, VIEW_SIDE), true)
            })
        })
    }
}

/// The fingerprints of a picture's views. A blocklist entry stores them, end to end.
#[derive(Clone)]
pub struct Fingerprints(pub(super) Vec<Fingerprint>);

/// The sketches of a picture's views.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sketches(pub(super) Vec<Sketch>);

/// A picture's views, prepared for comparison with many fingerprints.
pub struct Matchers(Vec<FingerprintMatcher>);

fn non_empty<T>(items: impl Iterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
}

impl Fingerprints {
    /// Returns `None` if every view is one flat colour.
    pub fn of(images: &ReviewImages) -> Option<Self> {
        non_empty(images.views().filter_map(|view| Fingerprint::of(&view))).map(Self)
    }

    pub fn sketches(&self) -> Sketches {
        Sketches(self.0.iter().map(Fingerprint::sketch).collect())
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes
            .chunks(size_of::<Fingerprint>())
            .map(Fingerprint::from_bytes)
            .collect::<Option<_>>()
            .map(Self)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(Fingerprint::as_bytes).copied().collect()
    }
}

impl Sketches {
    /// Returns whether the two pictures could be near-duplicates, as [`Sketch::is_near`] does.
    pub fn is_near(&self, other: &Self) -> bool {
        self.0.iter().any(|one| other.0.iter().any(|other| one.is_near(other)))
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        bytes.chunks(size_of::<Sketch>()).map(Sketch::from_bytes).collect::<Option<_>>().map(Self)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(Sketch::as_bytes).copied().collect()
    }
}

impl Matchers {
    /// Returns `None` if every view is one flat colour.
    pub fn new(images: &ReviewImages) -> Option<Self> {
        non_empty(images.views().filter_map(|view| FingerprintMatcher::new(&view))).map(Self)
    }

    pub fn fingerprints(&self) -> Fingerprints {
        Fingerprints(self.0.iter().map(|matcher| matcher.fingerprint().clone()).collect())
    }

    /// Returns whether this picture is a near-duplicate of the one with the fingerprints `other`.
    pub fn matches(&self, other: &Fingerprints) -> bool {
        self.0.iter().any(|matcher| other.0.iter().any(|other| matcher.matches(other)))
    }
}
