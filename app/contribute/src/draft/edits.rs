//! The edits that apply immediately. They are ignored while the draft is being sent.

use leptos::prelude::*;
use tilewall_app_logic::contribute::{
    draft::{DraftPicture, DraftState},
    frame::{CropFrame, CropSizing},
};
use tilewall_shared::grid::TilePos;

use super::{
    saved,
    state::{AUTHOR_KEY, Draft, LINK_KEY, TextField},
};
use crate::{guest::is_event, persist, site::site};

const SIZING_KEY: &str = "size";

impl Draft {
    pub fn select(self, id: String) {
        self.last_selected.set(id);
    }

    /// Selects the picture `step` places after the selected one. Returns whether there is one.
    pub fn select_neighbour(self, step: isize) -> bool {
        let index = (untrack(|| self.selected_number()) - 1).checked_add_signed(step);
        let id = index.and_then(|at| Some(self.pictures.read_untracked().get(at)?.id.clone()));
        id.map(|id| self.select(id)).is_some()
    }

    /// Sets a text field. All pictures share the author and link, which are kept for later visits.
    pub fn set_text(self, field: TextField, text: String) {
        match field {
            TextField::Caption => self.edit(self.selected.get_untracked(), |it| it.caption = text),
            TextField::Author => _ = persist::set_text(AUTHOR_KEY, text),
            TextField::Link => _ = persist::set_text(LINK_KEY, text),
        }
    }

    /// Sets the tile that the pictures should be near. It applies from the next press of Send.
    pub fn set_near(self, tile: Option<TilePos>) {
        saved::set_near(tile);
    }

    /// Changes the crop of the picture in the cropper, and chooses it again if it is automatic.
    pub fn update_frame(self, change: impl FnOnce(CropFrame) -> CropFrame) {
        let Some(decoded) = self.decoded.get_untracked() else { return };
        self.edit(Some(decoded.id), |picture| {
            picture.frame = picture.frame.map(|it| change(it).arranged(&decoded.source.overview));
        });
    }

    /// Sets the long side of the picture in the cropper, of those not yet viewed, and of later ones.
    /// Each keeps its own shape.
    pub fn set_side(self, side: u32) {
        let resize = |frame: CropFrame| frame.resized(CropSizing { side, ..frame.sizing });
        self.update_frame(resize);
        persist::set_json(SIZING_KEY, &CropSizing::with_own_aspect(side));
        saved::update(|pictures| {
            for picture in pictures.iter_mut().filter(|picture| !picture.seen) {
                picture.frame = picture.frame.map(resize);
            }
        });
    }

    pub fn remove_selected(self) {
        delete_removed();
        self.edit(self.selected.get_untracked(), |picture| picture.state = DraftState::Removed);
        self.find_lost_replies();
    }

    pub fn remove_all(self) {
        delete_removed();
        saved::change_state(DraftState::Editable, DraftState::Removed);
        self.find_lost_replies();
    }

    pub fn undo_removal(self) {
        let removed = saved::pictures().into_iter().find(|it| it.state == DraftState::Removed);
        saved::change_state(DraftState::Removed, DraftState::Editable);
        removed.into_iter().for_each(|picture| self.select(picture.id));
    }

    /// Forgets the result of the last batch, which the contributor has seen.
    pub fn clear_sent(self) {
        saved::clear_sent();
    }

    fn edit(self, id: Option<String>, change: impl FnOnce(&mut DraftPicture)) {
        if let Some(id) = id.filter(|_| !untrack(|| self.is_sending())) {
            saved::edit(&id, change);
        }
    }
}

/// Makes the last removal final.
pub(super) fn delete_removed() {
    saved::delete(&|picture| picture.state == DraftState::Removed);
}

/// Returns the long side that was last chosen, or else the wall's default, within the wall's limit.
pub(super) fn initial_side() -> u32 {
    let site = site();
    let chosen = persist::get_json::<CropSizing>(SIZING_KEY).filter(|_| !is_event());
    chosen.map_or(site.default_side, |sizing| sizing.side).min(site.limits.side)
}
