//! Changes to the settings, logo and cover. Each change is atomic and recorded in the audit log.

use anyhow::Result;
use serde_json::{Map, Value, json};
use tilewall_base::{
    db::Tx,
    jobs::task::run_blocking,
    secret,
    settings::{SettingValues, store, validate},
};
use tilewall_shared::{
    api::moderation::LogKind,
    refusal::Refusal,
    settings::{Key, SettingRule},
};
use tilewall_wall::{
    OpenWall, audit, notices, pictures::counters::PictureCounts, state::live_settings,
};

use super::rules::SettingsChange;
use crate::{
    Staff, begin_moderation,
    intake::decoding::{self, SpooledFile},
};

/// The longest value that the audit log quotes. For a longer one, it records only the name.
const MAX_LOGGED_CHARS: usize = 60;

#[derive(Clone, Copy)]
pub enum SiteImageKind {
    Logo,
    Cover,
}

impl SiteImageKind {
    /// Returns the image's name in the database, and the limit on its longer side in pixels.
    fn name_and_max_side(self) -> (&'static str, u32) {
        match self {
            // Large enough to look sharp in the header and as a phone's icon.
            Self::Logo => ("logo", 384),
            // Kept small, because every visitor downloads it and the tiles supply the detail.
            Self::Cover => ("cover", 1280),
        }
    }
}

/// Applies changes to the settings. A null value resets a setting to the default of the wall's kind.
pub async fn update_settings(
    wall: &OpenWall,
    admin: &Staff,
    requested: Map<String, Value>,
) -> Result<()> {
    let requested = validate_all(wall, requested)?;
    let mut tx = begin_moderation(wall.db()).await?;
    let counts = PictureCounts::lock(&mut tx).await?;
    let change = SettingsChange {
        before: wall.live_settings.read_in(&mut tx).await?,
        has_pictures: counts.held_tiles > 0 || counts.pending > 0,
    };
    let values = change.with_preset(requested)?;
    store(&mut tx, &values).await?;
    let settings = wall.live_settings.read_in(&mut tx).await?;
    change.check(&mut tx, &values, &settings).await?;
    let before = json!(change.before);
    let after = json!(settings);
    let changed = values.keys().filter(|key| before[key.name()] != after[key.name()]);
    let notes = Vec::from_iter(changed.map(|key| audit_note(*key, &after[key.name()])));
    if notes.is_empty() {
        return Ok(());
    }
    if values.contains_key(&Key::WebhookUrl) {
        notices::reset_delays(&mut tx).await?;
    }
    commit(wall, tx, admin, &notes.join(", ")).await
}

/// Replaces the access link, which locks out everyone who had the old one.
pub async fn replace_access_link(wall: &OpenWall, admin: &Staff) -> Result<()> {
    let mut tx = begin_moderation(wall.db()).await?;
    live_settings::set_access_nonce(&mut tx, &secret::generate()).await?;
    commit(wall, tx, admin, "access link").await
}

/// Sets the logo or cover, or removes it if `file` is `None`. The image is re-encoded as PNG,
/// because the original could be an SVG with a script.
pub async fn set_image(
    wall: &OpenWall,
    admin: &Staff,
    image: SiteImageKind,
    file: Option<SpooledFile>,
) -> Result<()> {
    let (decoder, (name, side)) = (decoding::decoder(wall), image.name_and_max_side());
    let as_png = move |mut file: SpooledFile| {
        anyhow::Ok(decoder.decode_whole(file.load()?, side).map_err(Refusal::from)?.to_png())
    };
    let png = run_blocking(move || file.map(as_png).transpose()).await??;
    let mut tx = begin_moderation(wall.db()).await?;
    live_settings::store_image(&mut tx, name, png).await?;
    commit(wall, tx, admin, name).await
}

fn validate_all(wall: &OpenWall, requested: Map<String, Value>) -> Result<SettingValues, Refusal> {
    let validate_one = |(name, value): (String, Value)| {
        let key = Key::from_name(&name).ok_or_else(|| Refusal::NoSuchSetting.about(&name))?;
        if wall.live_settings.locked().any(|locked| locked == key) {
            let (flag, variable) = (key.flag(), key.env_var());
            return Err(Refusal::SettingLocked { key: name, flag, variable });
        }
        Ok((key, validate(key.rule(), value).map_err(|cause| cause.about(&name))?))
    };
    requested.into_iter().map(validate_one).collect()
}

/// Describes a changed setting for the audit log. URLs are omitted, because moderators can read the
/// log and a webhook's URL is a secret.
fn audit_note(key: Key, value: &Value) -> String {
    let value = value.to_string();
    if key.rule() == SettingRule::Url || value.chars().count() > MAX_LOGGED_CHARS {
        key.name().into()
    } else {
        format!("{} = {value}", key.name())
    }
}

async fn commit(wall: &OpenWall, mut tx: Tx, admin: &Staff, note: &str) -> Result<()> {
    live_settings::increment_version(&mut tx).await?;
    audit::write(&mut tx, &admin.name, LogKind::Settings, Some(note), &[]).await?;
    tx.commit().await?;
    wall.live_settings.refresh(wall.db()).await
}
