//! Finds the picture that the projector shows next, and loads its image in advance.

use gloo::{timers::future::TimeoutFuture, utils::window};
use leptos::prelude::*;
use tilewall_shared::api::{Order, Picture, PictureId};

use crate::{
    api::ApiError,
    logic::{
        overlays::ImageChoice,
        projector::arrivals::{Arrivals, Backlog, LOOKAHEAD},
        retry::retry_delay_ms,
    },
    viewer::Viewer,
    views::Image,
};

/// A picture whose image has failed this often loses its turn, if the next one's image loads.
const MAX_IMAGE_FAILURES: u32 = 4;

#[derive(Default)]
struct QueueState {
    /// `None` until the wall's newest picture is known.
    arrivals: Option<Arrivals>,
    waiting: usize,
    next: Option<(Picture, Image)>,
    /// The wall's version when the list was requested. After any change, `next` may have been taken
    /// down, so it is not shown until the list has been fetched again.
    listed_at: Option<u64>,
    is_refreshing: bool,
    failures: u32,
    /// The last picture whose image failed to load, and how often it has failed.
    failing: Option<(PictureId, u32)>,
}

#[derive(Clone, Copy)]
pub struct Queue {
    viewer: Viewer,
    state: StoredValue<QueueState, LocalStorage>,
}

impl Queue {
    pub fn new(viewer: Viewer) -> Self {
        Self { viewer, state: StoredValue::new_local(QueueState::default()) }
    }

    /// Returns how many pictures wait. The count stops at about [`LOOKAHEAD`].
    pub fn waiting(self) -> usize {
        self.state.read_value().waiting
    }

    /// Returns whether the next picture has loaded, and is known to be on the wall still.
    pub fn is_ready(self) -> bool {
        let state = self.state.read_value();
        state.next.is_some()
            && state.listed_at == self.viewer.version()
            && !self.viewer.is_unreachable.get_untracked()
    }

    pub fn take(self) -> Option<(Picture, Image)> {
        let state = &mut *self.state.write_value();
        let next = state.next.take()?;
        state.arrivals.as_mut()?.mark_shown(&next.0);
        (state.waiting, state.listed_at) = (state.waiting.saturating_sub(1), None);
        Some(next)
    }

    /// Fetches the list if it is out of date. `on_confirmed` is called as soon as a response confirms
    /// the loaded picture, since on a busy wall the list may never be fully up to date.
    pub fn refresh_if_stale(self, on_confirmed: impl FnOnce() + 'static) {
        let (mut state, version) = (self.state.write_value(), self.viewer.version());
        if state.listed_at == version || std::mem::replace(&mut state.is_refreshing, true) {
            return;
        }
        self.viewer.spawn(async move {
            if self.refresh(on_confirmed).await.is_ok() {
                self.state.write_value().failures = 0;
            } else {
                let failures = self.state.read_value().failures + 1;
                self.state.update_value(|it| (it.failures, it.listed_at) = (failures, None));
                TimeoutFuture::new(retry_delay_ms(failures.min(3)) as u32).await;
            }
            self.state.write_value().is_refreshing = false;
        });
    }

    async fn refresh(self, on_confirmed: impl FnOnce()) -> Result<(), ApiError> {
        let version = self.viewer.version();
        let waiting = self.fetch_waiting().await?;
        let loaded = self.state.write_value().next.take();
        self.state.update_value(|it| (it.waiting, it.listed_at) = (waiting.len(), version));
        let mut waiting = waiting.into_iter();
        let Some(first) = waiting.next() else { return Ok(()) };
        if let Some((_, image)) = loaded.filter(|(picture, _)| picture.id == first.id) {
            self.state.write_value().next = Some((first, image));
            on_confirmed();
            return Ok(());
        }
        let Some(image) = self.load(&first).await else {
            // If no image loads, the fault is an outage, and nothing may be skipped.
            if self.count_failure(&first) >= MAX_IMAGE_FAILURES
                && let Some(second) = waiting.next()
                && self.load(&second).await.is_some()
            {
                self.state.write_value().arrivals.iter_mut().for_each(|it| it.mark_shown(&first));
            }
            return Err(ApiError::unreachable());
        };
        self.state.write_value().next = Some((first, image));
        Ok(())
    }

    async fn fetch_waiting(self) -> Result<Vec<Picture>, ApiError> {
        let source = self.viewer.source;
        let total = move || self.viewer.wall.get_untracked().unwrap_or_default().pictures;
        loop {
            let request = self.state.read_value().arrivals.as_ref().map(Arrivals::request);
            if let Some((after, limit)) = request {
                let page = source.by_placement(Order::Oldest, Some(&after), limit).await?;
                let arrivals = &mut self.state.write_value().arrivals;
                if let Some(Backlog::Waiting(waiting)) =
                    arrivals.as_mut().map(|arrivals| arrivals.backlog(page, total()))
                {
                    return Ok(waiting);
                }
            }
            let newest = source.by_placement(Order::Newest, None, LOOKAHEAD).await?;
            match &mut self.state.write_value().arrivals {
                Some(arrivals) => arrivals.skip_import(&newest, total()),
                unknown => *unknown = Some(Arrivals::starting_after(&newest, total())),
            }
        }
    }

    async fn load(self, picture: &Picture) -> Option<Image> {
        Image::load(self.viewer, picture, self.image_choice(picture)).await
    }

    fn image_choice(self, picture: &Picture) -> ImageChoice {
        if picture.is_animated() && self.viewer.is_playing.get_untracked() {
            return ImageChoice::Animation;
        }
        let [across, down] = [window().inner_width(), window().inner_height()]
            .map(|side| side.ok().and_then(|side| side.as_f64()).unwrap_or(1.0));
        let (width, height) = picture.image_size();
        let scale = (across / f64::from(width)).min(down / f64::from(height));
        ImageChoice::still(f64::from(width.max(height)) * scale * window().device_pixel_ratio())
    }

    /// Returns how often the picture's image has now failed in a row.
    fn count_failure(self, picture: &Picture) -> u32 {
        let state = &mut *self.state.write_value();
        let before = state.failing.filter(|(id, _)| *id == picture.id);
        let failures = before.map_or(0, |(_, failures)| failures) + 1;
        state.failing = Some((picture.id, failures));
        failures
    }
}
