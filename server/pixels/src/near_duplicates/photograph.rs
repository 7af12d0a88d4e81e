//! Finds the originals from which a photograph may have been cut, in any orientation and tone.
//!
//! Outlines select a fixed number of candidates, each with an orientation and a window, and their
//! detail decides. So only the scan of the outlines costs more as the originals become more.

use std::cell::OnceCell;

use super::{
    Fingerprint,
    detail::{self, DetailMap},
    drawing,
    fingerprint::{cell_means, flatten_to_ycbcr},
    framing::{self, Plane, Window},
    outline::{self, Outline, Probe, Similarity},
};
use crate::Raster;

/// The part of an original that every copy is expected to show.
const CENTRE: Window = Window::centred(0.62);
const MIN_OUTLINE_SIMILARITY: Similarity = outline::similarity(0.75);
/// How many originals are tried in every orientation, and how many of those are then aligned. Both
/// are doubled for a picture with several views, which compete for them.
const ORIENTED: usize = 48;
const ALIGNED: usize = 32;
/// The least correlation of detail in a loose match. Against 10,000 originals, 0.7 flags five times
/// as many unrelated photographs, and 0.8 starts to miss copies that were brightened a lot.
const MIN_CORRELATION: f32 = 0.75;

/// Returns the outline by which an original is found.
pub(super) fn central_outline(original: &Plane) -> Outline {
    Outline::of(original, CENTRE)
}

/// One view of a picture, prepared for loose matching.
pub(super) struct Photograph {
    probe: Probe,
    luma: Vec<f32>,
    /// Its detail at the scale of an original of the same size, and of one that it is a zoom of.
    details: [OnceCell<DetailMap>; 2],
}

impl Photograph {
    /// Returns `None` for a drawing. `background` is the grey level that the fingerprint was made on.
    pub(super) fn new(view: &Raster, fingerprint: &Fingerprint, background: f32) -> Option<Self> {
        let cells = cell_means(view, detail::SIDE);
        let colours = flatten_to_ycbcr(&cells, background);
        let luma = Vec::from_iter(colours.into_iter().map(|[luma, ..]| luma));
        if drawing::is_drawing(&cells, &luma) {
            return None;
        }
        let plane = fingerprint.luma();
        let probe = Probe::new(|shown| Outline::of(&plane, CENTRE.seen_through(shown)));
        Some(Self { probe, luma, details: Default::default() })
    }

    fn is_cut_from(&self, original: &Plane, shown: Window) -> bool {
        let zoomed = usize::from(shown.side < 0.9);
        let details =
            self.details[zoomed].get_or_init(|| DetailMap::new(&self.luma, detail::CELL + zoomed));
        details.best_correlation(original, shown) >= MIN_CORRELATION
    }
}

/// Returns the indices of the originals that any of the `views` matches, possibly with repeats.
/// `outlines` has the [`central_outline`] of each original.
pub(super) fn find_originals<'a>(
    views: &[Photograph],
    outlines: &[Outline],
    original: impl Fn(usize) -> &'a Fingerprint,
) -> Vec<usize> {
    let mut similar = Vec::new();
    for view in views {
        let found = view.probe.search(outlines, MIN_OUTLINE_SIMILARITY, ORIENTED);
        similar.extend(found.into_iter().map(|(similarity, at)| (similarity, (view, at))));
    }
    let factor = views.len().min(2);
    outline::keep_best(&mut similar, factor * ORIENTED);
    let mut candidates = Vec::new();
    for (_, (view, at)) in similar {
        for plane in framing::orientations(&original(at).luma()) {
            let (similarity, shown) = view.probe.best_window(&central_outline(&plane));
            if similarity >= MIN_OUTLINE_SIMILARITY {
                candidates.push((similarity, (view, at, plane, shown)));
            }
        }
    }
    outline::keep_best(&mut candidates, factor * ALIGNED);
    candidates.retain(|(_, (view, _, plane, shown))| view.is_cut_from(plane, *shown));
    candidates.into_iter().map(|(_, (_, at, ..))| at).collect()
}
