//! Keeps the viewer up to date through server-sent events, and falls back to polling.

use gloo::{
    events::EventListener,
    timers::callback::Timeout,
    utils::{document, window},
};
use js_sys::Math;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, EventSource, MessageEvent};

use super::{
    logic::retry::retry_delay_ms,
    source::DataSource,
    viewer::{Viewer, now},
};
use crate::{browser::listen, site};

/// The polling interval without a stream, short enough for a change to show within three seconds.
const POLL_MS: f64 = 1500.0;
/// The polling interval while a stream is open, since a stream can fail silently. It is also the
/// delay before a refused stream is tried again.
const SLOW_POLL_MS: f64 = 30_000.0;

struct EventStream {
    events: EventSource,
    _listeners: [EventListener; 2],
}

impl Drop for EventStream {
    fn drop(&mut self) {
        self.events.close();
    }
}

#[derive(Default)]
struct UpdaterState {
    stream: Option<EventStream>,
    next_stream_at: f64,
    next_poll: Option<Timeout>,
    failures: u32,
}

#[derive(Clone, Copy)]
struct Updater {
    viewer: Viewer,
    may_stream: bool,
    state: StoredValue<UpdaterState, LocalStorage>,
}

/// Loads the wall, and applies updates for as long as the viewer is on the page.
///
/// Embeds pass `may_stream = false`: over HTTP/1.1, six streams would use up all the connections
/// that a browser allows for one site.
pub fn start(viewer: Viewer, may_stream: bool) {
    let updater =
        Updater { viewer, may_stream, state: StoredValue::new_local(UpdaterState::default()) };
    updater.poll();
    // A hidden tab closes its stream, because all tabs share the limit of six connections.
    let restart = move |_: &Event| {
        updater.state.set_value(UpdaterState::default());
        if !document().hidden() {
            updater.poll();
        }
    };
    listen(&document(), "visibilitychange", restart);
    listen(&window(), "online", restart);
    listen(&window(), "offline", restart);
}

impl Updater {
    fn poll(self) {
        let Self { viewer, state, .. } = self;
        viewer.spawn(async move {
            let since = viewer.version();
            let update = viewer.source.update(since).await;
            // The access link was replaced. The settings say so, which closes the page.
            if update.as_ref().is_err_and(|error| error.status == 401) {
                _ = site::reload().await;
            }
            viewer.set_reachable(update.is_ok());
            let Ok(update) = update else {
                let failures = state.read_value().failures + 1;
                state.set_value(UpdaterState { failures, ..UpdaterState::default() });
                return self.poll_in(retry_delay_ms(failures.min(4)));
            };
            state.write_value().failures = 0;
            // If the stream delivered an update during the request, this response may be stale.
            if viewer.version() == since {
                if since != Some(update.wall.version) {
                    state.write_value().stream = None;
                }
                viewer.apply_update(update);
            }
            if document().hidden() {
                return;
            }
            if viewer.source == DataSource::Export {
                // An export's captions are always revalidated, so its chunks must follow a new
                // export too.
                self.poll_in(SLOW_POLL_MS);
            } else {
                self.open_stream();
                self.poll_in(if state.read_value().stream.is_some() {
                    SLOW_POLL_MS
                } else {
                    POLL_MS
                });
            }
        });
    }

    /// Schedules the next poll with jitter, so that browsers do not all reconnect at the same time.
    fn poll_in(self, delay: f64) {
        let delay = delay * (1.0 - Math::random() / 4.0);
        self.state.write_value().next_poll = Some(Timeout::new(delay as u32, move || self.poll()));
    }

    fn open_stream(self) {
        let mut state = self.state.write_value();
        if !self.may_stream || state.stream.is_some() || now() < state.next_stream_at {
            return;
        }
        let url = format!("/api/events?since={}", self.viewer.version().unwrap_or(0));
        let Ok(events) = EventSource::new(&url) else { return };
        let message = EventListener::new(&events, "message", move |event| {
            self.state.write_value().next_stream_at = 0.0;
            let data = event.unchecked_ref::<MessageEvent>().data().as_string();
            if let Ok(update) = serde_json::from_str(&data.unwrap_or_default()) {
                self.viewer.apply_update(update);
            }
        });
        let error = EventListener::new(&events, "error", move |_| {
            self.state.write_value().stream = None;
            self.poll_in(POLL_MS / 2.0);
        });
        state.stream = Some(EventStream { events, _listeners: [message, error] });
        state.next_stream_at = now() + SLOW_POLL_MS;
    }
}
