//! The saved settings, and the admin's unsaved edits to them.

use std::collections::{BTreeMap, BTreeSet};

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tilewall_app_common::{
    api::{self, ApiError},
    browser::storage,
    site,
};
use tilewall_shared::settings::{Key, SettingRule, Settings, WallKind};

use crate::{
    server::{overview, remote::RemoteData, request, session},
    words,
};

pub const SETTINGS: &str = "/api/admin/settings";
const POLL_MS: u32 = 5000;

/// Fetches the settings that a flag or an environment variable has locked.
pub fn locked_settings() -> RemoteData<Vec<Key>> {
    RemoteData::new().subscribe(format!("{SETTINGS}/locked"), None)
}

fn chosen_by_kind() -> impl Iterator<Item = Key> {
    WallKind::PRESET_KEYS.iter().copied().filter(|key| *key != Key::Kind)
}

type Edits = BTreeMap<Key, SettingEdit>;

/// An unsaved edit to one setting. Both values are in the text form that the field shows.
#[derive(Clone, Serialize, Deserialize)]
struct SettingEdit {
    text: String,
    /// The saved value when editing began, used to detect another admin's concurrent change.
    base: String,
    /// Whether the wall had pictures at the time, which decides what a change of kind brings.
    #[serde(default)]
    had_pictures: bool,
}

#[derive(Clone, Copy)]
pub struct SettingsDraft {
    saved: RemoteData<Map<String, Value>>,
    locked: RemoteData<Vec<Key>>,
    edits: RwSignal<Edits>,
    /// The setting that last failed to save, and the error message.
    refused: RwSignal<Option<(Key, String)>>,
}

impl SettingsDraft {
    /// Loads unsaved edits of the named form from browser storage and keeps storing them, so that
    /// they survive navigation and reloads. The webhook URL is a secret, so it is never stored.
    pub fn restore(form: &str) -> Self {
        let storage_key = session::storage_key(form);
        let edits = RwSignal::<Edits>::new(storage::get_json(&storage_key));
        Effect::new(move || {
            let mut stored = edits.get();
            stored.remove(&Key::WebhookUrl);
            storage::set(&storage_key, &json!(stored).to_string());
        });
        let draft = Self {
            saved: RemoteData::new().subscribe(SETTINGS.into(), Some(POLL_MS)),
            locked: locked_settings(),
            edits,
            refused: RwSignal::new(None),
        };
        // A kind that was chosen for an empty wall must not loosen the wall once it has pictures.
        Effect::new(move || {
            let kind = edits.read().get(&Key::Kind).cloned();
            if let Some(kind) =
                kind.filter(|it| draft.is_loaded() && it.had_pictures != has_pictures())
            {
                draft.discard_kind();
                draft.set(Key::Kind, kind.text);
            }
        });
        draft
    }

    pub fn is_loaded(self) -> bool {
        self.saved.value.read().is_some()
            && self.locked.value.read().is_some()
            && overview::remote().value.read().is_some()
    }

    /// Returns the error of a request that the form needs, if one has failed.
    pub fn load_error(self) -> Signal<Option<ApiError>> {
        Signal::derive(move || {
            self.saved.error.get().or(self.locked.error.get()).or(overview::remote().error.get())
        })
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

    /// Edits a setting, and the settings that follow from it.
    pub fn set(self, key: Key, text: String) {
        if key == Key::Kind {
            untrack(|| self.apply_preset(&text));
        }
        self.edit(key, text);
        // Only a private wall can review afterwards.
        if matches!(key, Key::Kind | Key::Access) && untrack(|| self.text(Key::Access)) == "public"
        {
            self.edit(Key::Review, "before".into());
        }
    }

    /// Fills in the settings of another kind of wall, except those that the admin has edited.
    fn apply_preset(self, kind: &str) {
        let (old, new) = (self.values_for_kind(&self.text(Key::Kind)), self.values_for_kind(kind));
        for key in chosen_by_kind() {
            if self.text(key) == value_to_text(&old[key.name()]) {
                self.edit(key, value_to_text(&new[key.name()]));
            }
        }
    }

    /// Returns the settings that the server would hold after saving only this kind.
    fn values_for_kind(self, kind: &str) -> Value {
        let saved = json!(self.saved.value.get());
        match (Settings::deserialize(&saved), WallKind::deserialize(json!(kind))) {
            (Ok(now), Ok(kind)) if kind != now.kind => {
                json!(preset_for(kind, &now))
            }
            _ => saved,
        }
    }

    /// Returns the other settings that change together with the kind, if the kind is being changed.
    pub fn changed_with_kind(self) -> Vec<Key> {
        let changed = self.changed();
        chosen_by_kind()
            .filter(|key| changed.contains_key(&Key::Kind) && changed.contains_key(key))
            .collect()
    }

    /// Drops the edits of the kind and of the settings that it chooses.
    pub fn discard_kind(self) {
        self.edits.write().retain(|key, _| !WallKind::PRESET_KEYS.contains(key));
    }

    fn edit(self, key: Key, text: String) {
        // Drop an edit that equals the saved value, so that the field tracks other admins' changes.
        let (saved, had_pictures) = untrack(|| (self.saved_text(key), has_pictures()));
        self.edits.update(|edits| {
            let base = edits.remove(&key).map_or(saved.clone(), |edit| edit.base);
            edits
                .extend((text != saved).then_some((key, SettingEdit { text, base, had_pictures })));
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
        let sent = untrack(|| self.changed());
        let changes = untrack(|| self.changes_to_send());
        if let Some(key) = self.find_conflict(&sent, request::json(api::get(SETTINGS)).await?) {
            return Ok(Some(key));
        }
        match request::json(api::patch(SETTINGS).body(&changes)).await {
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

    /// Returns only the changed settings, so as not to overwrite another admin's changes to the
    /// rest. The server writes a new kind's preset itself, so only departures from it are included.
    fn changes_to_send(self) -> Map<String, Value> {
        let mut keys = BTreeSet::from_iter(self.changed().into_keys());
        if keys.contains(&Key::Kind) {
            let preset = self.values_for_kind(&self.text(Key::Kind));
            for key in chosen_by_kind().filter(|key| !self.is_locked(*key)) {
                if self.text(key) == value_to_text(&preset[key.name()]) {
                    keys.remove(&key);
                } else {
                    keys.insert(key);
                }
            }
        }
        keys.into_iter()
            .map(|key| (key.name().into(), text_to_value(key, &self.text(key))))
            .collect()
    }

    /// Finds an edited setting that someone else has saved since editing began, and shows an error
    /// on it. Each conflict is reported once, so saving again overwrites the other value.
    fn find_conflict(self, edits: &Edits, saved: Map<String, Value>) -> Option<Key> {
        let (key, current) = edits.iter().find_map(|(key, edit)| {
            let current = value_to_text(saved.get(key.name())?);
            (current != edit.base && current != edit.text).then_some((*key, current))
        })?;
        self.refused.try_set(Some((
            key,
            words::SettingOvertaken { value: words::setting_value(key, &current) }.get(),
        )));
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

/// Whether any picture is on the wall or on its way there.
pub fn has_pictures() -> bool {
    overview::select(|overview| overview.tiles + overview.pending > 0)
}

fn preset_for(kind: WallKind, now: &Settings) -> Settings {
    if has_pictures() { kind.preset_after(now) } else { kind.preset() }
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
        SettingRule::Languages | SettingRule::Phrases(_) => text.lines().collect(),
        _ => json!(text),
    }
}
