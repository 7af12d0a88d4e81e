//! Stores small values in local storage. If the browser refuses a write, the value is kept in
//! memory until the page is unloaded.

use std::{cell::RefCell, collections::BTreeMap};

use gloo::{
    events::EventListener,
    utils::{document, window},
};
use leptos::prelude::*;
use serde::{Serialize, de::DeserializeOwned};

use crate::browser::storage;

thread_local! {
    static IN_MEMORY: RefCell<BTreeMap<&'static str, String>> = const { RefCell::new(BTreeMap::new()) };
    static CHANGED: ArcTrigger = watch_other_tabs();
}

/// A tab that a phone has frozen may miss `storage` events, so becoming visible counts as a change.
fn watch_other_tabs() -> ArcTrigger {
    let changed = ArcTrigger::new();
    for (target, name) in [(&*window(), "storage"), (&**document(), "visibilitychange")] {
        let changed = changed.clone();
        EventListener::new(target, name, move |_| changed.notify()).forget();
    }
    changed
}

/// Follows a stored text, whichever tab changes it.
pub fn watch_text(key: &'static str) -> Memo<String> {
    Memo::new(move |_| {
        CHANGED.with(Track::track);
        get_text(key)
    })
}

pub fn watch_list<T>(key: &'static str) -> Memo<Vec<T>>
where
    T: DeserializeOwned + PartialEq + Send + Sync + 'static,
{
    let text = watch_text(key);
    Memo::new(move |_| serde_json::from_str(&text.read()).unwrap_or_default())
}

pub fn get_text(key: &'static str) -> String {
    let in_memory = IN_MEMORY.with_borrow(|in_memory| in_memory.get(key).cloned());
    in_memory.or_else(|| storage::get(key)).unwrap_or_default()
}

/// Returns whether the value reached local storage, and so will survive a reload.
pub fn set_text(key: &'static str, value: String) -> bool {
    let stored = storage::set(key, &value);
    IN_MEMORY.with_borrow_mut(|in_memory| match stored {
        true => in_memory.remove(key),
        false => in_memory.insert(key, value),
    });
    CHANGED.with(Notify::notify);
    stored
}

pub fn get_json<T: DeserializeOwned>(key: &'static str) -> Option<T> {
    serde_json::from_str(&get_text(key)).ok()
}

pub fn set_json(key: &'static str, value: &impl Serialize) {
    set_text(key, serde_json::to_string(value).unwrap_or_default());
}

/// Modifies a stored list, rereading it first because another tab may have changed it. An empty
/// list is stored as an empty string.
pub fn update_list<T: Serialize + DeserializeOwned>(
    key: &'static str,
    change: impl FnOnce(&mut Vec<T>),
) {
    let mut list = get_json(key).unwrap_or_default();
    change(&mut list);
    if list.is_empty() { _ = set_text(key, String::new()) } else { set_json(key, &list) }
}
