//! The decoded chunks at hand, and which to fetch next. Times are in milliseconds.

use tilewall_shared::grid::{ChunkId, Rect};

/// A decoded chunk is 1 MiB. More are kept only if one screen needs more.
const KEPT: usize = 96;
/// Few enough that the middle of the view arrives first, and enough to keep the network busy while
/// half of them are being decoded.
const AT_ONCE: usize = 12;
/// However fast the wall changes, a chunk is refetched no more often than this.
const REFRESH_MS: f64 = 700.0;

/// How long to wait after so many failures in a row.
pub fn back_off(failures: u32) -> f64 {
    f64::from(250 << failures.min(5))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Want {
    pub chunk: ChunkId,
    pub lossless: bool,
}

struct Slot<Image, Request> {
    chunk: ChunkId,
    image: Option<Image>,
    /// What `image` is, if the chunk has not changed since it was asked for.
    current: Option<Want>,
    /// Whether `image` is only good enough to stand in.
    draft: bool,
    /// One at a time, so that an older reply can never overtake a newer.
    request: Option<Request>,
    /// What `request` will bring, if the chunk has not changed since it was asked for.
    coming: Option<Want>,
    failures: u32,
    not_before: f64,
    last_used: f64,
    wanted: bool,
}

impl<Image, Request> Slot<Image, Request> {
    fn satisfies(&self, want: Want) -> bool {
        !self.draft && self.current.is_some_and(|has| has.lossless || !want.lossless)
    }
}

/// Dropping an `Image` frees it, and dropping a `Request` cancels it.
pub struct Cache<Image, Request> {
    slots: Vec<Slot<Image, Request>>,
}

impl<Image, Request> Cache<Image, Request> {
    pub fn new() -> Self {
        Self { slots: Vec::new() }
    }

    fn slot(&self, chunk: ChunkId) -> Option<&Slot<Image, Request>> {
        self.slots.iter().find(|slot| slot.chunk == chunk)
    }

    fn slot_mut(&mut self, chunk: ChunkId) -> Option<&mut Slot<Image, Request>> {
        self.slots.iter_mut().find(|slot| slot.chunk == chunk)
    }

    pub fn image(&self, chunk: ChunkId) -> Option<&Image> {
        self.slot(chunk)?.image.as_ref()
    }

    pub fn satisfies(&self, want: Want) -> bool {
        self.slot(want.chunk).is_some_and(|slot| slot.satisfies(want))
    }

    pub fn is_asked_for(&self, chunk: ChunkId) -> bool {
        self.slot(chunk).is_some_and(|slot| slot.request.is_some())
    }

    /// Keeps a chunk that is standing in for another from being the next to go.
    pub fn touch(&mut self, chunk: ChunkId, now: f64) {
        if let Some(slot) = self.slot_mut(chunk) {
            slot.last_used = now;
        }
    }

    /// Fetches what is wanted, in that order, and cancels the rest. Returns when to ask again, if
    /// some chunk has to wait.
    pub fn want(
        &mut self,
        wants: &[Want],
        now: f64,
        mut fetch: impl FnMut(Want) -> Request,
    ) -> Option<f64> {
        self.keep(wants, now);
        let mut busy = self.slots.iter().filter(|slot| slot.request.is_some()).count();
        let mut again: Option<f64> = None;
        for &want in wants {
            let Some(slot) = self.slot_mut(want.chunk) else { continue };
            if slot.request.is_some() || slot.satisfies(want) {
                continue;
            }
            if now < slot.not_before && (slot.current.is_none() || slot.failures > 0) {
                again = Some(again.map_or(slot.not_before, |time| time.min(slot.not_before)));
            } else if busy < AT_ONCE {
                (slot.request, slot.coming) = (Some(fetch(want)), Some(want));
                busy += 1;
            }
        }
        again
    }

    fn keep(&mut self, wants: &[Want], now: f64) {
        self.slots.iter_mut().for_each(|slot| slot.wanted = false);
        for &Want { chunk, .. } in wants {
            match self.slot_mut(chunk) {
                Some(slot) => (slot.wanted, slot.last_used) = (true, now),
                None => self.slots.push(Slot {
                    chunk,
                    image: None,
                    current: None,
                    draft: false,
                    request: None,
                    coming: None,
                    failures: 0,
                    not_before: now,
                    last_used: now,
                    wanted: true,
                }),
            }
        }
        // What has changed may show a picture that was taken down, so it may not stand in later.
        self.slots.retain(|slot| slot.wanted || slot.current.is_some());
        self.slots.iter_mut().filter(|slot| !slot.wanted).for_each(|slot| slot.request = None);
        while self.slots.len() > KEPT {
            let spare = self.slots.iter().enumerate().filter(|(_, slot)| !slot.wanted);
            let oldest = spare.min_by(|a, b| a.1.last_used.total_cmp(&b.1.last_used));
            let Some((index, _)) = oldest else { break };
            self.slots.swap_remove(index);
        }
    }

    /// Takes in a JPEG that was fetched before there was a cache.
    pub fn adopt(&mut self, chunk: ChunkId, image: Image, draft: bool, now: f64) {
        let want = Want { chunk, lossless: false };
        self.keep(&[want], now);
        if let Some(slot) = self.slot_mut(chunk) {
            (slot.image, slot.current, slot.draft) = (Some(image), Some(want), draft);
        }
    }

    /// Ends the chunk's request, with `None` if it failed.
    pub fn finish(&mut self, chunk: ChunkId, image: Option<Image>, now: f64) {
        let Some(slot) = self.slot_mut(chunk) else { return };
        slot.request = None;
        if image.is_some() {
            (slot.image, slot.current, slot.failures) = (image, slot.coming, 0);
            (slot.draft, slot.not_before) = (false, now + REFRESH_MS);
        } else {
            slot.failures += 1;
            slot.not_before = now + back_off(slot.failures);
        }
    }

    /// The old image is shown until the new one has come. A request under way is left to finish:
    /// on a wall that changes all the time, none would otherwise.
    pub fn changed(&mut self, area: Rect) {
        for slot in &mut self.slots {
            if slot.chunk.rect().intersection(area).is_some() {
                (slot.current, slot.coming) = (None, None);
            }
        }
    }

    /// The server is back, so what failed need wait no longer.
    pub fn forgive(&mut self) {
        self.slots.iter_mut().for_each(|slot| (slot.failures, slot.not_before) = (0, 0.0));
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;

    type TestCache = Cache<&'static str, Rc<()>>;

    fn wants(cols: std::ops::Range<u32>) -> Vec<Want> {
        cols.map(|col| Want { chunk: ChunkId { level: 0, col, row: 0 }, lossless: false }).collect()
    }

    fn fetched(cache: &mut TestCache, wants: &[Want], now: f64) -> Vec<Want> {
        let mut fetched = Vec::new();
        cache.want(wants, now, |want| {
            fetched.push(want);
            Rc::new(())
        });
        fetched
    }

    fn load(cache: &mut TestCache, wants: &[Want], now: f64) {
        for _ in wants {
            for want in fetched(cache, wants, now) {
                cache.finish(want.chunk, Some("old"), now);
            }
        }
    }

    #[test]
    fn the_first_wanted_are_fetched_first_and_once() {
        let (mut cache, view) = (TestCache::new(), wants(0..20));
        assert_eq!(fetched(&mut cache, &view, 0.0), view[..AT_ONCE]);
        cache.finish(view[0].chunk, Some("image"), 1.0);
        assert_eq!(fetched(&mut cache, &view, 1.0), [view[AT_ONCE]]);
    }

    #[test]
    fn an_adopted_chunk_is_not_fetched_again_but_a_draft_is() {
        let (mut cache, view) = (TestCache::new(), wants(0..2));
        cache.adopt(view[0].chunk, "fine", false, 0.0);
        cache.adopt(view[1].chunk, "draft", true, 0.0);
        assert_eq!(fetched(&mut cache, &view, 0.0), [view[1]]);
        assert_eq!(cache.image(view[1].chunk), Some(&"draft"));
        cache.finish(view[1].chunk, Some("fine"), 1.0);
        assert!(cache.satisfies(view[1]));
    }

    #[test]
    fn what_leaves_the_view_is_cancelled() {
        let (mut cache, requests) = (TestCache::new(), Rc::new(()));
        cache.want(&wants(0..4), 0.0, |_| requests.clone());
        cache.want(&wants(3..4), 1.0, |_| requests.clone());
        assert_eq!(Rc::strong_count(&requests) - 1, 1);
    }

    #[test]
    fn a_long_visit_keeps_the_latest_and_a_huge_screen_keeps_its_own() {
        let mut cache = TestCache::new();
        (0..500).for_each(|col| load(&mut cache, &wants(col..col + 10), col.into()));
        assert_eq!(cache.slots.len(), KEPT);
        assert!(wants(420..509).iter().all(|&want| cache.satisfies(want)));
        load(&mut cache, &wants(0..200), 600.0);
        assert!(wants(0..200).iter().all(|&want| cache.satisfies(want)));
        assert_eq!(cache.slots.len(), 200);
    }

    #[test]
    fn a_change_refetches_what_is_in_view_and_drops_the_rest() {
        let (mut cache, all) = (TestCache::new(), wants(0..3));
        load(&mut cache, &all, 0.0);
        cache.changed(all[1].chunk.rect().union(all[2].chunk.rect()));
        assert_eq!(fetched(&mut cache, &all[..2], 5000.0), [all[1]]);
        assert_eq!((cache.image(all[1].chunk), cache.image(all[2].chunk)), (Some(&"old"), None));
    }

    #[test]
    fn a_reply_that_a_change_overtook_is_fetched_again() {
        let (mut cache, view) = (TestCache::new(), wants(0..1));
        fetched(&mut cache, &view, 0.0);
        cache.changed(view[0].chunk.rect());
        assert_eq!(fetched(&mut cache, &view, 1.0), []);
        cache.finish(view[0].chunk, Some("old"), 2.0);
        assert_eq!(fetched(&mut cache, &view, 2.0 + REFRESH_MS), view);
    }

    #[test]
    fn lossless_replaces_lossy_at_once_and_never_the_reverse() {
        let (mut cache, lossy) = (TestCache::new(), wants(0..1));
        let lossless = [Want { lossless: true, ..lossy[0] }];
        load(&mut cache, &lossy, 0.0);
        assert_eq!(fetched(&mut cache, &lossless, 1.0), lossless);
        cache.finish(lossy[0].chunk, Some("exact"), 2.0);
        assert_eq!(fetched(&mut cache, &lossy, 5000.0), []);
    }

    #[test]
    fn failures_wait_longer_each_time_up_to_a_limit() {
        let (mut cache, view, mut now) = (TestCache::new(), wants(0..1), 0.0);
        for wait in [500.0, 1000.0, 2000.0, 4000.0, 8000.0, 8000.0] {
            assert_eq!(fetched(&mut cache, &view, now), view);
            cache.finish(view[0].chunk, None, now);
            assert_eq!(cache.want(&view, now, |_| unreachable!()), Some(now + wait));
            now += wait;
        }
    }
}
