//! Writes the `settings` table.

use anyhow::Result;
use serde_json::{Value, json};
use tilewall_shared::settings::{Key, Settings, WallKind};

use super::SettingValues;
use crate::db::{Tx, sql};

/// Stores settings. A null value resets a setting to its default.
pub async fn store(tx: &mut Tx, values: &SettingValues) -> Result<()> {
    for (key, value) in values {
        sql("DELETE FROM settings WHERE name = ?").bind(key.name()).run(&mut *tx).await?;
        if !value.is_null() {
            let query = sql("INSERT INTO settings VALUES (?, ?)").bind(key.name());
            query.bind(value.to_string()).run(&mut *tx).await?;
        }
    }
    Ok(())
}

/// Returns the values to store for the preset of a kind of wall.
pub fn preset_values(preset: &Settings) -> SettingValues {
    let (preset, default) = (json!(preset), json!(Settings::default()));
    let value = |key: Key| match &preset[key.name()] {
        value if *value == default[key.name()] => Value::Null,
        // A stored null would mean the default, so empty text stands for an unset setting.
        Value::Null => json!(""),
        value => value.clone(),
    };
    WallKind::PRESET_KEYS.iter().map(|&key| (key, value(key))).collect()
}
