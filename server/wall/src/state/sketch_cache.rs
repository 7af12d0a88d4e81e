//! A cache of the sketches of pictures that this process has just added. They were computed while
//! the pixels were in memory, which saves the job that stores them from reading and decoding each
//! picture again.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Mutex,
};

use tilewall_pixels::Sketches;
use tilewall_shared::api::PictureId;

/// The cache holds more than one import batch. The oldest entries are dropped, because another
/// process may have run the job and so never takes them.
const CAPACITY: usize = 50_000;

/// A picture's id and digest. The digest is included because an id may be reused after a database
/// has lost commits.
type Key = (PictureId, i64);

#[derive(Default)]
pub struct SketchCache(Mutex<BTreeMap<Key, Option<Sketches>>>);

impl SketchCache {
    pub fn insert(&self, sketches: impl IntoIterator<Item = (Key, Option<Sketches>)>) {
        let mut kept = self.0.lock().unwrap();
        kept.extend(sketches);
        while kept.len() > CAPACITY {
            kept.pop_first();
        }
    }

    /// Removes and returns the cached sketches of these pictures. A value of `None` means that the
    /// picture has no sketch.
    pub(crate) fn take(
        &self,
        pictures: impl Iterator<Item = Key>,
    ) -> HashMap<PictureId, Option<Sketches>> {
        let mut kept = self.0.lock().unwrap();
        pictures.filter_map(|key| Some((key.0, kept.remove(&key)?))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sketch_is_given_once_and_only_for_its_own_pixels() {
        let (sketches, id) = (SketchCache::default(), PictureId(7));
        let sketch = Sketches::from_bytes(&[9; 20]);
        sketches.insert([((id, 1), sketch.clone())]);
        assert!(sketches.take([(id, 2)].into_iter()).is_empty());
        assert_eq!(sketches.take([(id, 1)].into_iter()), HashMap::from([(id, sketch)]));
        assert!(sketches.take([(id, 1)].into_iter()).is_empty());
    }
}
