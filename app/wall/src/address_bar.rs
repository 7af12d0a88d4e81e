//! Keeps the address bar and the browser's history in sync with the page.
//!
//! Opening a picture, a list or the timeline pushes a history entry, so that Back closes it.
//! Closing it in any other way also goes back, so that no entry remains in which Back would do
//! nothing.

use gloo::{timers::future::TimeoutFuture, utils::history};
use leptos::prelude::*;

use crate::{
    address::WallAddress,
    effect,
    logic::{anchor::Anchor, geometry::WallArea},
    router,
    viewer::Viewer,
};

/// The minimum time between URL updates while the camera moves. Browsers throttle faster updates.
const UPDATE_INTERVAL_MS: u32 = 520;

#[derive(Clone, Copy)]
pub struct AddressBar {
    viewer: Viewer,
    /// Whether the app has called `history.back()` and the browser has not yet navigated.
    is_going_back: StoredValue<bool>,
}

impl AddressBar {
    pub fn new(viewer: Viewer) -> Self {
        let (this, is_scheduled) =
            (Self { viewer, is_going_back: StoredValue::new(false) }, StoredValue::new(false));
        effect(move || {
            viewer.camera.track();
            viewer.moment.track();
            if !std::mem::replace(&mut *is_scheduled.write_value(), true) {
                viewer.spawn(async move {
                    TimeoutFuture::new(UPDATE_INTERVAL_MS).await;
                    is_scheduled.set_value(false);
                    this.save_view();
                });
            }
        });
        this
    }

    /// Returns whether the latest navigation was the app's `history.back()`, and clears the flag.
    pub fn take_went_back(self) -> bool {
        std::mem::take(&mut *self.is_going_back.write_value())
    }

    /// Writes the visible region and the moment into the current history entry.
    pub fn save_view(self) {
        let current = WallAddress::current();
        let url = self.with_view(current.clone()).url();
        let loaded = self.viewer.wall.read_untracked().is_some();
        if loaded && !self.is_going_back.get_value() && url != current.url() {
            router::replace(&url);
        }
    }

    /// Updates the history to match the open panels. With `force_push`, a new entry is pushed even
    /// if no further panel has opened, so that Back returns to the previous picture.
    pub fn record(self, open: WallAddress, force_push: bool) {
        let (open, current) = (open.open_panels(), WallAddress::current().open_panels());
        if self.is_going_back.get_value() || open.url() == current.url() {
            return;
        }
        // Otherwise the region would be refitted when a panel resizes the canvas.
        if matches!(self.viewer.anchor(), Anchor::Region(_)) {
            self.viewer.set_anchor(Anchor::Free);
        }
        let panel_count = |it: &WallAddress| {
            u8::from(it.target.is_some())
                + u8::from(it.list.is_some())
                + u8::from(it.target.is_some() && it.is_full_screen)
                + u8::from(it.moment.is_some())
        };
        let url = self.with_view(open.clone()).url();
        // Replacing the entry that the visitor arrived on would make Back leave the site.
        let leaves_arrival = router::entry_state().is_none()
            && open.target.is_some()
            && open.target != current.target;
        // An entry's state is the URL of the panels that were open in the previous entry.
        if panel_count(&open) <= panel_count(&current) && router::entry_state() == Some(open.url())
        {
            self.is_going_back.set_value(history().back().is_ok());
        } else if panel_count(&open) > panel_count(&current) || force_push || leaves_arrival {
            router::push(&url, &current.url());
        } else {
            // After a step in the full-screen view, closing it must still go back.
            let closed =
                |it: &WallAddress| WallAddress { is_full_screen: false, ..it.clone() }.url();
            if open.is_full_screen && router::entry_state() == Some(closed(&current)) {
                router::set_entry_state(&closed(&open));
            }
            router::replace(&url);
        }
    }

    fn with_view(self, open: WallAddress) -> WallAddress {
        WallAddress { region: self.region(), moment: self.viewer.moment.get_untracked(), ..open }
    }

    /// Returns the visible region, or `None` if the rest of the URL already implies it.
    fn region(self) -> Option<WallArea> {
        let viewer = self.viewer;
        match viewer.anchor() {
            Anchor::Home | Anchor::Target(_) | Anchor::FullPicture(_) | Anchor::Pending => None,
            Anchor::WholeWall
                if viewer.pose_for(Anchor::WholeWall) == viewer.pose_for(Anchor::Home) =>
            {
                None
            }
            Anchor::Region(area) => Some(area),
            Anchor::WholeWall | Anchor::CloseUp(_) | Anchor::Free => {
                Some(viewer.final_camera().visible_area())
            }
        }
    }
}
