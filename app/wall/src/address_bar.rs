//! Keeps the address bar and the browser's history in step with the page.
//!
//! Opening a picture, a list or the timeline adds an entry, so that Back closes it. Closing it in
//! another way goes back too, so that no entry is left in which Back would do nothing.

use gloo::{timers::future::TimeoutFuture, utils::history};
use leptos::prelude::*;

use crate::{
    address::Address,
    effect,
    model::geometry::Area,
    router,
    viewer::{Hold, Viewer},
};

/// Browsers refuse a page that rewrites its address much more often than this.
const ADDRESS_MS: u32 = 520;

#[derive(Clone, Copy)]
pub struct AddressBar {
    viewer: Viewer,
    /// Whether we have asked to go back, and the browser has yet to do it.
    returning: StoredValue<bool>,
}

impl AddressBar {
    pub fn new(viewer: Viewer) -> Self {
        let (this, due) =
            (Self { viewer, returning: StoredValue::new(false) }, StoredValue::new(false));
        effect(move || {
            viewer.camera.track();
            viewer.moment.track();
            if !std::mem::replace(&mut *due.write_value(), true) {
                viewer.spawn(async move {
                    TimeoutFuture::new(ADDRESS_MS).await;
                    due.set_value(false);
                    this.note_view();
                });
            }
        });
        this
    }

    /// Whether the move through the history that has just happened was our own. It says so once.
    pub fn has_returned(self) -> bool {
        std::mem::take(&mut *self.returning.write_value())
    }

    /// Writes the view into the current entry.
    pub fn note_view(self) {
        let here = Address::current();
        let url = self.with_view(here.clone()).url();
        let loaded = self.viewer.wall.read_untracked().is_some();
        if loaded && !self.returning.get_value() && url != here.url() {
            router::replace(&url);
        }
    }

    /// Records what is open. After a `journey`, Back leads to the picture that was open before.
    pub fn record(self, open: Address, journey: bool) {
        let (open, here) = (open.opened(), Address::current().opened());
        if self.returning.get_value() || open == here {
            return;
        }
        // Or it would be framed anew in the room that a sheet takes or leaves.
        if matches!(self.viewer.hold(), Hold::Region(_)) {
            self.viewer.set_hold(Hold::Free);
        }
        let layers = |it: &Address| {
            u8::from(it.target.is_some())
                + u8::from(it.list.is_some())
                + u8::from(it.moment.is_some())
        };
        let url = self.with_view(open.clone()).url();
        // An entry's note is what was open in the one before it.
        if layers(&open) <= layers(&here) && router::note() == Some(open.url()) {
            self.returning.set_value(history().back().is_ok());
        } else if layers(&open) > layers(&here) || journey {
            router::push(&url, &here.url());
        } else {
            router::replace(&url);
        }
    }

    fn with_view(self, open: Address) -> Address {
        Address { region: self.region(), moment: self.viewer.moment.get_untracked(), ..open }
    }

    /// The view, unless the rest of the address implies it.
    fn region(self) -> Option<Area> {
        let viewer = self.viewer;
        match viewer.hold() {
            Hold::Home | Hold::Target(_) | Hold::Waiting => None,
            Hold::Wall if viewer.pose_for(Hold::Wall) == viewer.pose_for(Hold::Home) => None,
            Hold::Region(area) => Some(area),
            Hold::Wall | Hold::Free => Some(viewer.destination().area()),
        }
    }
}
