//! Limits how many of the panel's images download at once.
//!
//! Over HTTP/1.1 a browser opens six connections to a server, and a request waits for a free one.
//! A sheet's images would take them all, and a quarantine would wait until they had loaded.

use std::cell::RefCell;

use gloo::{timers::callback::Timeout, utils::window};
use web_sys::HtmlImageElement;

/// This leaves one connection for decisions, and one for polling or another tab's event stream.
const MAX_RUNNING: usize = 4;
/// An image with a longer side than this, in CSS pixels, is an enlarged view.
const MAX_THUMBNAIL_SIDE: f64 = 200.0;

struct Waiting {
    id: u64,
    image: HtmlImageElement,
    start: Box<dyn FnOnce()>,
}

#[derive(Default)]
struct Queue {
    waiting: Vec<Waiting>,
    running: usize,
    last_id: u64,
    is_scheduled: bool,
}

thread_local! {
    static QUEUE: RefCell<Queue> = RefCell::default();
}

/// An image's place in the queue. Dropping it frees the place, and cancels an unfinished download.
pub struct Download {
    id: u64,
    image: HtmlImageElement,
}

impl Download {
    /// Calls `start`, which must set the image's `src`, when it is the image's turn.
    pub fn enqueue(image: HtmlImageElement, start: impl FnOnce() + 'static) -> Self {
        QUEUE.with_borrow_mut(|queue| {
            queue.last_id += 1;
            let id = queue.last_id;
            queue.waiting.push(Waiting { id, image: image.clone(), start: Box::new(start) });
            queue.schedule();
            Self { id, image }
        })
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        QUEUE.with_borrow_mut(|queue| {
            if queue.waiting.extract_if(.., |waiting| waiting.id == self.id).next().is_some() {
                return;
            }
            if !self.image.complete() || self.image.natural_width() == 0 {
                _ = self.image.remove_attribute("src");
            }
            queue.running -= 1;
            queue.schedule();
        });
    }
}

impl Queue {
    /// Starts downloads after the page has been updated, so that all of a new sheet's images compete.
    fn schedule(&mut self) {
        if std::mem::replace(&mut self.is_scheduled, true) {
            return;
        }
        let start_downloads = || {
            QUEUE.with_borrow_mut(|queue| queue.is_scheduled = false);
            while let Some(next) = QUEUE.with_borrow_mut(Self::take_next) {
                (next.start)();
            }
        };
        Timeout::new(0, start_downloads).forget();
    }

    fn take_next(&mut self) -> Option<Waiting> {
        if self.running == MAX_RUNNING {
            return None;
        }
        let window_height = window().inner_height().ok().and_then(|height| height.as_f64());
        let priority = |&index: &usize| {
            Priority::of(&self.waiting[index].image, window_height.unwrap_or_default())
        };
        let index = (0..self.waiting.len()).min_by_key(priority)?;
        self.running += 1;
        Some(self.waiting.remove(index))
    }
}

/// The order in which images are downloaded. Images of equal priority keep the page's order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Enlarged,
    OnScreen,
    OffScreen,
    /// The image is not displayed, because it is on the next sheet.
    Prefetched,
}

impl Priority {
    fn of(image: &HtmlImageElement, window_height: f64) -> Self {
        let rect = image.get_bounding_client_rect();
        match rect.width().max(rect.height()) {
            0.0 => Self::Prefetched,
            _ if rect.bottom() < 0.0 || rect.top() > window_height => Self::OffScreen,
            ..=MAX_THUMBNAIL_SIDE => Self::OnScreen,
            _ => Self::Enlarged,
        }
    }
}
