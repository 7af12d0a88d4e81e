//! Searches many fingerprints, such as a blocklist's, for those that a picture matches.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Fingerprint, FingerprintMatcher, Fingerprints, ReviewImages, Sketch, Sketches,
    outline::{self, Outline, Probe, Similarity},
    photograph::{self, Photograph},
};

/// A stored sketch is worth a look if its outline is this similar to that of a window of a
/// fingerprint. About one unrelated photograph in 150 is.
const MIN_SKETCH_SIMILARITY: Similarity = outline::similarity(0.9);

/// How closely a picture matches a fingerprint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closeness {
    /// It differs only as a resized or re-encoded copy would.
    Close,
    /// It is a photograph that may also have been flipped, turned, zoomed or recoloured.
    Loose,
}

/// The fingerprints of many pictures, each under a key. It holds about 500 bytes for each view.
pub struct FingerprintIndex<K> {
    views: Vec<(K, Fingerprint)>,
    /// The views' sketches and outlines are stored apart, because a search reads all of them.
    sketches: Vec<Sketch>,
    outlines: Vec<Outline>,
    /// The positions in `views` of each outline. Identical views share one, so that many blocks of
    /// one picture count as one candidate. A view that repeats another of its picture has none.
    outlined: Vec<Vec<usize>>,
}

impl<K: Copy + Ord> FingerprintIndex<K> {
    pub fn new(pictures: impl IntoIterator<Item = (K, Fingerprints)>) -> Self {
        let (mut views, mut outlined) = (Vec::<(K, Fingerprint)>::new(), Vec::new());
        for (key, Fingerprints(all)) in pictures {
            let is_new = |at: &usize| !all[..*at].iter().any(|it| it.is_same_view(&all[*at]));
            outlined.extend((0..all.len()).filter(is_new).map(|at| views.len() + at));
            views.extend(all.into_iter().map(|view| (key, view)));
        }
        views.shrink_to_fit();
        outlined.sort_by(|one, other| views[*one].1.cmp(&views[*other].1));
        let identical = outlined.chunk_by(|one, other| views[*one].1 == views[*other].1);
        let outlined = Vec::from_iter(identical.map(<[usize]>::to_vec));
        let sketches = views.iter().map(|(_, view)| view.sketch()).collect();
        let outline = |at: &Vec<usize>| photograph::central_outline(&views[at[0]].1.luma());
        let outlines = outlined.iter().map(outline).collect();
        Self { views, sketches, outlines, outlined }
    }

    pub fn is_empty(&self) -> bool {
        self.views.is_empty()
    }

    /// Returns whether a picture with these sketches could be a close match. `false` rules it out.
    pub fn may_match_closely(&self, sketches: &Sketches) -> bool {
        sketches.0.iter().any(|one| self.sketches.iter().any(|other| one.is_near(other)))
    }

    /// Returns the positions of the `pictures` that could be loose matches, so that only those need
    /// to be read.
    pub fn likely_loose_matches<'a>(
        &self,
        pictures: impl Iterator<Item = &'a Sketches>,
    ) -> BTreeSet<usize> {
        let outlines = pictures
            .enumerate()
            .flat_map(|(at, all)| all.0.iter().map(move |it| (at, Outline::of_means(it.luma()))));
        let (mut unmatched, mut likely) = (Vec::from_iter(outlines), BTreeSet::new());
        for views in &self.outlined {
            if unmatched.is_empty() {
                break;
            }
            let luma = self.views[views[0]].1.luma();
            let probe = Probe::new(|shown| Outline::of(&luma, shown));
            let is_similar = |(_, outline): &mut (usize, Outline)| {
                probe.best_similarity(outline) >= MIN_SKETCH_SIMILARITY
            };
            likely.extend(unmatched.extract_if(.., is_similar).map(|(at, _)| at));
        }
        likely
    }

    /// Returns the keys that a picture matches at least as closely as `threshold`.
    pub fn matches(&self, images: &ReviewImages, threshold: Closeness) -> BTreeMap<K, Closeness> {
        let (mut found, mut photographs, mut seen) = (BTreeMap::new(), Vec::new(), Vec::new());
        for view in images.views() {
            let Some((fingerprint, background)) = Fingerprint::with_background(&view) else {
                continue;
            };
            let sketch = fingerprint.sketch();
            let near = self.sketches.iter().zip(&self.views).filter(|it| it.0.is_near(&sketch));
            let near = Vec::from_iter(near.map(|(_, view)| view));
            if !near.is_empty()
                && let Some(matcher) = FingerprintMatcher::new(&view)
            {
                let close = near.into_iter().filter(|(_, other)| matcher.matches(other));
                found.extend(close.map(|(key, _)| (*key, Closeness::Close)));
            }
            if threshold == Closeness::Loose && !seen.iter().any(|it| fingerprint.is_same_view(it))
            {
                photographs.extend(Photograph::new(&view, &fingerprint, background));
                seen.push(fingerprint);
            }
        }
        if threshold == Closeness::Loose && !photographs.is_empty() {
            photographs.extend(images.square_parts().filter_map(|part| {
                let (fingerprint, background) = Fingerprint::with_background(&part)?;
                Photograph::new(&part, &fingerprint, background)
            }));
        }
        let original = |at: usize| &self.views[self.outlined[at][0]].1;
        let originals = photograph::find_originals(&photographs, &self.outlines, original);
        for &view in originals.into_iter().flat_map(|at| &self.outlined[at]) {
            found.entry(self.views[view].0).or_insert(Closeness::Loose);
        }
        found
    }
}

#[cfg(test)]
mod tests;
