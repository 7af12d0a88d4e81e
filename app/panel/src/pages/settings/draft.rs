//! The saved settings, and the admin's unsaved edits to them.

use std::collections::BTreeMap;

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tilewall_app_common::{
    api::{self, ApiError},
    browser::storage,
    site,
};
use tilewall_shared::settings::{Key, SettingRule};

use crate::{
    server::{remote::RemoteData, request, session},
    words,
};

pub const SETTINGS: &str = "/api/admin/settings";
const POLL_MS: u32 = 5000;

type Edits = BTreeMap<Key, SettingEdit>;

/// An unsaved edit to one setting. Both values are in the text form that the field shows.
#[derive(Clone, Serialize, Deserialize)]
struct SettingEdit {
    text: String,
    /// The saved value when editing began, used to detect another admin's concurrent change.
    base: String,
}

#[derive(Clone, Copy)]
pub struct SettingsDraft {
    pub saved: RemoteData<Map<String, Value>>,
    pub locked: RemoteData<Vec<Key>>,
    edits: RwSignal<Edits>,
    /// The setting that last failed to save, and the error message.
    refused: RwSignal<Option<(Key, String)>>,
}

impl SettingsDraft {
    /// Loads unsaved edits from browser storage and keeps storing them, so that they survive
    /// navigation and reloads. The webhook URL is a secret, so it is never stored.
    pub fn restore() -> Self {
        let storage_key = session::storage_key("settings");
        let edits = RwSignal::<Edits>::new(storage::get_json(&storage_key));
        Effect::new(move || {
            let mut stored = edits.get();
            stored.remove(&Key::WebhookUrl);
            storage::set(&storage_key, &json!(stored).to_string());
        });
        Self {
            saved: RemoteData::new().subscribe(SETTINGS.into(), Some(POLL_MS)),
            locked: RemoteData::new().subscribe(format!("{SETTINGS}/locked"), None),
            edits,
            refused: RwSignal::new(None),
        }
    }

    pub fn is_loaded(self) -> bool {
        self.saved.value.read().is_some() && self.locked.value.read().is_some()
    }

    pub fn is_locked(self, key: Key) -> bool {
        self.locked.value.read().as_ref().is_some_and(|locked| locked.contains(&key))
    }

    pub fn change_count(self) -> usize {
        self.changed().len()
    }

    pub fn text(self, key: Key) -> String {
        let edit = self.edits.read().get(&key).filter(|_| !self.is_locked(key)).cloned();
        edit.map_or_else(|| self.saved_text(key), |edit| edit.text)
    }

    pub fn set(self, key: Key, text: String) {
        // Drop an edit that equals the saved value, so that the field tracks other admins' changes.
        let saved = untrack(|| self.saved_text(key));
        self.edits.update(|edits| {
            let base = edits.remove(&key).map_or(saved.clone(), |edit| edit.base);
            edits.extend((text != saved).then_some((key, SettingEdit { text, base })));
        });
        self.refused.maybe_update(|refused| {
            refused.take_if(|(refused_key, _)| *refused_key == key).is_some()
        });
    }

    pub fn refusal(self, key: Key) -> Option<String> {
        let (refused_key, message) = self.refused.get()?;
        (refused_key == key).then_some(message)
    }

    pub fn discard(self) {
        self.edits.set(Edits::new());
        self.refused.set(None);
    }

    /// Saves the edits. If a setting is refused or in conflict, saves nothing and returns its key.
    pub async fn save(self) -> Result<Option<Key>, ApiError> {
        // Send only changed settings, so as not to overwrite another admin's changes to the rest.
        let sent = untrack(|| self.changed());
        if let Some(key) = self.find_conflict(&sent, request::json(api::get(SETTINGS)).await?) {
            return Ok(Some(key));
        }
        let values =
            sent.iter().map(|(key, edit)| (key.name().to_owned(), text_to_value(*key, &edit.text)));
        match request::json(api::patch(SETTINGS).body(&Map::from_iter(values))).await {
            Ok(saved) => {
                self.saved.replace(saved);
                self.edits.try_update(|edits| {
                    // Keep edits made during the request, rebased on the value just saved.
                    edits.retain(|key, edit| {
                        let Some(sent) = sent.get(key) else { return true };
                        edit.base = sent.text.clone();
                        edit.text != sent.text
                    })
                });
                self.refused.try_set(None);
                _ = site::reload().await;
                Ok(None)
            }
            Err(error) => {
                let Some(key) = error.body.field.as_deref().and_then(Key::from_name) else {
                    return Err(error);
                };
                self.refused.try_set(Some((key, strip_key_prefix(key, &error.body.message))));
                Ok(Some(key))
            }
        }
    }

    /// Finds an edited setting that someone else has saved since editing began, and shows an error
    /// on it. Each conflict is reported once, so saving again overwrites the other value.
    fn find_conflict(self, edits: &Edits, saved: Map<String, Value>) -> Option<Key> {
        let (key, current) = edits.iter().find_map(|(key, edit)| {
            let current = value_to_text(saved.get(key.name())?);
            (current != edit.base && current != edit.text).then_some((*key, current))
        })?;
        self.refused.try_set(Some((key, words::SettingOvertaken { value: &current }.get())));
        self.edits.try_update(|edits| edits.get_mut(&key).map(|edit| edit.base = current));
        Some(key)
    }

    fn changed(self) -> Edits {
        let mut edits = self.edits.get();
        edits.retain(|key, edit| !self.is_locked(*key) && edit.text != self.saved_text(*key));
        edits
    }

    fn saved_text(self, key: Key) -> String {
        let saved = self.saved.value.read();
        saved.as_ref().and_then(|all| all.get(key.name())).map(value_to_text).unwrap_or_default()
    }
}

/// Removes the setting's key from the start of an error message, for display beside its field.
pub fn strip_key_prefix(key: Key, refusal: &str) -> String {
    let is_separator = |it: char| it.is_whitespace() || [':', '：'].contains(&it);
    refusal.trim_start_matches(key.name()).trim_start_matches(is_separator).into()
}

fn value_to_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(value_to_text)).join("\n"),
        number_or_switch => number_or_switch.to_string(),
    }
}

/// Converts a field's text to JSON. Text that does not parse is sent as a string, so that the
/// server can explain what is wrong with it.
fn text_to_value(key: Key, text: &str) -> Value {
    match key.rule() {
        SettingRule::Number(..) | SettingRule::NumberChoice(_) => {
            text.trim().parse::<u64>().map_or(json!(text), Value::from)
        }
        SettingRule::Switch => json!(text == "true"),
        SettingRule::Languages | SettingRule::Phrases => text.lines().collect(),
        _ => json!(text),
    }
}
