//! The draft's records in local storage.

use js_sys::Date;
use leptos::prelude::{Memo, Read};
use tilewall_app_logic::contribute::draft::{AcceptedTerms, DraftPicture, DraftState};
use tilewall_shared::{api::PictureId, grid::TilePos};

use super::files;
use crate::persist;

const PICTURES_KEY: &str = "draft";
const SENT_KEY: &str = "sent";
const TERMS_KEY: &str = "terms";
const NEAR_KEY: &str = "near";
const SENDER_KEY: &str = "sender";
const UNOPENED_KEY: &str = "unopened";

/// Deletes what earlier page loads left behind and nobody will send.
pub fn clean_up() {
    delete(&|picture| picture.state == DraftState::Removed || !picture.is_recent(Date::now()));
    if pictures().is_empty() {
        files::clear();
        clear_sent();
    }
}

pub fn watch_pictures() -> Memo<Vec<DraftPicture>> {
    persist::watch_list(PICTURES_KEY)
}

pub fn pictures() -> Vec<DraftPicture> {
    persist::get_json(PICTURES_KEY).unwrap_or_default()
}

pub fn picture(id: &str) -> Option<DraftPicture> {
    pictures().into_iter().find(|picture| picture.id == id)
}

pub fn update(change: impl FnOnce(&mut Vec<DraftPicture>)) {
    persist::update_list(PICTURES_KEY, change);
}

/// Changes a picture, unless it has left the draft.
pub fn edit(id: &str, change: impl FnOnce(&mut DraftPicture)) {
    update(|pictures| _ = pictures.iter_mut().find(|picture| picture.id == id).map(change));
}

pub fn change_state(from: DraftState, to: DraftState) {
    update(|all| all.iter_mut().filter(|it| it.state == from).for_each(|it| it.state = to));
}

/// Deletes the matching pictures and their files.
pub fn delete(matches: &dyn Fn(&DraftPicture) -> bool) {
    update(|all| all.extract_if(.., |it| matches(it)).for_each(|it| files::delete(&it.id)));
}

pub fn watch_sent() -> Memo<Vec<PictureId>> {
    persist::watch_list(SENT_KEY)
}

pub fn add_sent(id: PictureId) {
    persist::update_list(SENT_KEY, |ids: &mut Vec<PictureId>| {
        ids.retain(|other| *other != id);
        ids.push(id);
    });
}

pub fn clear_sent() {
    persist::set_text(SENT_KEY, String::new());
}

pub fn terms() -> Option<AcceptedTerms> {
    persist::get_json(TERMS_KEY)
}

pub fn set_terms(terms: &AcceptedTerms) {
    persist::set_json(TERMS_KEY, terms);
}

pub fn clear_terms() {
    persist::set_text(TERMS_KEY, String::new());
}

pub fn watch_near() -> Memo<Option<TilePos>> {
    let text = persist::watch_text(NEAR_KEY);
    Memo::new(move |_| text.read().parse().ok())
}

pub fn set_near(tile: Option<TilePos>) {
    persist::set_text(NEAR_KEY, tile.map(|tile| tile.to_string()).unwrap_or_default());
}

/// Returns the id of the tab that sends the queued pictures.
pub fn sender() -> String {
    persist::get_text(SENDER_KEY)
}

pub fn set_sender(tab: String) {
    persist::set_text(SENDER_KEY, tab);
}

/// Returns how many chosen files had not been stored when a page was last closed.
pub fn unopened() -> usize {
    persist::get_json(UNOPENED_KEY).unwrap_or(0)
}

pub fn set_unopened(files: usize) {
    if files != unopened() {
        persist::set_json(UNOPENED_KEY, &files);
    }
}
