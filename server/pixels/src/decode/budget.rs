//! The memory that all decoding shares.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// A need this small is less than the stack of the thread that has it. It does not queue, so the
/// cropper's small uploads never wait behind photographs.
const UNCOUNTED_BYTES: u64 = 2 << 20;

pub struct Budget {
    total: u64,
    queue: Mutex<Queue>,
    changed: Condvar,
}

/// First come, first served: otherwise a stream of middling files would starve a large one.
#[derive(Default)]
struct Queue {
    taken: u64,
    next_ticket: u64,
    serving: u64,
}

/// Memory that is returned when this is dropped.
pub struct Share<'a> {
    budget: &'a Budget,
    bytes: u64,
}

impl Budget {
    pub fn new(total: u64) -> Self {
        Self { total, queue: Mutex::default(), changed: Condvar::new() }
    }

    /// Waits until that much is free, or all of it.
    pub fn take(&self, bytes: u64) -> Option<Share<'_>> {
        if bytes <= UNCOUNTED_BYTES {
            return None;
        }
        let bytes = bytes.min(self.total);
        let mut queue = self.lock();
        let ticket = queue.next_ticket;
        queue.next_ticket += 1;
        let must_wait = |q: &mut Queue| q.serving != ticket || q.taken + bytes > self.total;
        queue = self.changed.wait_while(queue, must_wait).unwrap_or_else(PoisonError::into_inner);
        queue.serving += 1;
        queue.taken += bytes;
        self.changed.notify_all();
        Some(Share { budget: self, bytes })
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Share<'_> {
    fn drop(&mut self) {
        self.budget.lock().taken -= self.bytes;
        self.budget.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::{
        sync::atomic::{AtomicU64, Ordering::SeqCst},
        thread,
    };

    use super::*;

    #[test]
    fn many_threads_never_hold_more_than_the_total() {
        let (budget, held) = (Budget::new(100 << 20), AtomicU64::new(0));
        thread::scope(|scope| {
            for bytes in (3..=100).map(|megabytes| megabytes << 20) {
                let (budget, held) = (&budget, &held);
                scope.spawn(move || {
                    let _share = budget.take(bytes).unwrap();
                    assert!(held.fetch_add(bytes, SeqCst) + bytes <= budget.total);
                    thread::yield_now();
                    held.fetch_sub(bytes, SeqCst);
                });
            }
        });
        assert_eq!(budget.lock().taken, 0);
    }
}
