//! Moves between a list, its pictures and the wall.

use leptos::prelude::*;
use tilewall_shared::api::Picture;

use super::Navigation;
use crate::{address::PictureList, viewer::set_if_changed};

impl Navigation {
    /// Returns whether the open list is shown as a gallery, and subscribes to changes.
    pub fn is_gallery(self) -> bool {
        !self.is_on_wall.get()
            && self.list.read().as_ref().is_some_and(|list| *list != PictureList::InView)
    }

    /// Replaces the open picture with a list. Back returns to the picture.
    pub fn show_list(self, list: PictureList) {
        self.begin_visit();
        self.close();
        self.is_on_wall.set(false);
        self.list.set(Some(list));
    }

    /// Switches the open list between the gallery and the wall.
    pub fn switch_view(self) {
        self.begin_visit();
        self.is_on_wall.update(|is_on_wall| *is_on_wall = !*is_on_wall);
    }

    /// Opens a listed picture: full screen from the gallery, and otherwise on the wall.
    pub fn open_from_list(self, picture: Picture) {
        if untrack(|| self.is_gallery()) {
            self.is_full_screen.set(true);
            self.step_to(picture);
        } else {
            self.visit(picture);
        }
    }

    /// Leaves the full-screen view and the gallery, and flies to the open picture.
    pub fn show_open_on_wall(self) {
        self.is_on_wall.set(true);
        self.is_full_screen.set(false);
        if let Some(picture) = self.open.get_untracked() {
            self.visit(picture);
        }
    }

    /// Returns from the full-screen view to the gallery, or to the picture on the wall.
    pub fn leave_full_screen(self) {
        if untrack(|| self.is_gallery()) {
            self.close()
        } else {
            set_if_changed(self.is_full_screen, false)
        }
    }
}
