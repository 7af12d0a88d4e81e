//! The sketches of pictures that this process has just added. They were made while it had the
//! pixels, and spare the job that stores them a read and a decode.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Mutex,
};

use tilewall_pixels::Sketch;
use tilewall_shared::api::PictureId;

/// More than an import's batch. The oldest go, since another process may have done the job.
const KEPT: usize = 50_000;

/// A picture's id and digest. After a database has lost commits, an id alone may mean another picture.
type Key = (PictureId, i64);

#[derive(Default)]
pub struct Sketches(Mutex<BTreeMap<Key, Option<Sketch>>>);

impl Sketches {
    pub fn keep(&self, sketches: impl IntoIterator<Item = (Key, Option<Sketch>)>) {
        let mut kept = self.0.lock().unwrap();
        kept.extend(sketches);
        while kept.len() > KEPT {
            kept.pop_first();
        }
    }

    /// Those that are at hand. `None` is a picture that has no sketch.
    pub fn take(&self, pictures: impl Iterator<Item = Key>) -> HashMap<PictureId, Option<Sketch>> {
        let mut kept = self.0.lock().unwrap();
        pictures.filter_map(|key| Some((key.0, kept.remove(&key)?))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sketch_is_given_once_and_only_for_its_own_pixels() {
        let (sketches, id) = (Sketches::default(), PictureId(7));
        let sketch = Sketch::from_bytes(&[9; 20]);
        sketches.keep([((id, 1), sketch)]);
        assert!(sketches.take([(id, 2)].into_iter()).is_empty());
        assert_eq!(sketches.take([(id, 1)].into_iter()), HashMap::from([(id, sketch)]));
        assert!(sketches.take([(id, 1)].into_iter()).is_empty());
    }
}
