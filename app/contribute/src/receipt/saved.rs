//! The receipts saved in this browser, and which of their pictures still await placement.

use std::cmp::Reverse;

use leptos::prelude::*;
use tilewall_app_logic::contribute::receipt::Receipt;
use tilewall_shared::api::PictureId;

use crate::persist;

const RECEIPTS_KEY: &str = "receipts";
/// The storage key for the ids of pictures that the contributor has not yet seen placed. While
/// there are any, `public/start.js` also loads this bundle on the wall's page.
const AWAITED_KEY: &str = "awaited";

/// Returns the saved receipts, newest first.
pub fn all() -> Vec<Receipt> {
    let lines = persist::get_text(RECEIPTS_KEY);
    let mut all: Vec<_> = lines.split('\n').filter_map(|line| Receipt::parse(line, ' ')).collect();
    all.sort_by_key(|receipt| Reverse(receipt.id));
    all
}

/// Follows the saved receipts, whichever tab adds or forgets one.
pub fn watch() -> Memo<Vec<Receipt>> {
    let text = persist::watch_text(RECEIPTS_KEY);
    Memo::new(move |_| text.with(|_| all()))
}

pub fn find(id: PictureId) -> Option<Receipt> {
    all().into_iter().find(|receipt| receipt.id == id)
}

/// Saves the receipt, and returns whether it will survive a reload.
pub fn remember(receipt: &Receipt) -> bool {
    persist::set_text(RECEIPTS_KEY, to_line(receipt) + &lines_without(receipt))
}

pub fn forget(receipt: &Receipt) {
    persist::set_text(RECEIPTS_KEY, lines_without(receipt));
    set_awaited(receipt.id, false);
}

pub fn awaited() -> Vec<PictureId> {
    persist::get_json(AWAITED_KEY).unwrap_or_default()
}

pub fn set_awaited(id: PictureId, is_awaited: bool) {
    persist::update_list(AWAITED_KEY, |ids: &mut Vec<PictureId>| {
        ids.retain(|other| *other != id);
        ids.extend(is_awaited.then_some(id));
    });
}

fn to_line(receipt: &Receipt) -> String {
    format!("{} {}\n", receipt.id, receipt.secret)
}

fn lines_without(receipt: &Receipt) -> String {
    all().iter().filter(|other| other.secret != receipt.secret).map(to_line).collect()
}
