//! How settings depend on each other, and on what the wall holds.

use anyhow::{Result, ensure};
use serde_json::Value;
use tilewall_base::{
    db::Tx,
    settings::{SettingValues, preset_values},
};
use tilewall_shared::{
    refusal::Refusal,
    settings::{Key, ReviewTime, Settings, WallKind},
    shape::Shape,
};
use tilewall_wall::{pictures::by_status, placement::shape};

/// A change to the settings, made while the counters are locked so that no picture arrives.
pub(super) struct SettingsChange {
    pub before: Settings,
    /// Whether any picture is on the wall or on its way there.
    pub has_pictures: bool,
}

impl SettingsChange {
    /// Adds a new kind's preset to the requested values, and replaces each null with the value
    /// that the wall's kind starts with.
    pub(super) fn with_preset(&self, mut requested: SettingValues) -> Result<SettingValues> {
        let kind = match requested.get(&Key::Kind) {
            Some(kind) => {
                serde_json::from_value::<Option<WallKind>>(kind.clone())?.unwrap_or_default()
            }
            None => self.before.kind,
        };
        let mut preset = preset_values(&kind.preset());
        for (key, value) in requested.iter_mut().filter(|(_, value)| value.is_null()) {
            *value = preset.get(key).cloned().unwrap_or_default();
        }
        if kind == self.before.kind {
            return Ok(requested);
        }
        if self.has_pictures {
            preset = preset_values(&kind.preset_after(&self.before));
        }
        if requested.get(&Key::Access).is_some_and(|access| access == "public") {
            preset.insert(Key::Review, Value::Null);
        }
        preset.extend(requested);
        Ok(preset)
    }

    /// Refuses `after` if the changed `values` contradict each other or what the wall holds.
    pub(super) async fn check(
        &self,
        tx: &mut Tx,
        values: &SettingValues,
        after: &Settings,
    ) -> Result<()> {
        let has = |key| values.contains_key(&key);
        ensure!(
            !has(Key::DefaultSide) || after.default_side <= after.max_side,
            Refusal::DefaultAboveLargest { side: after.max_side }.about(Key::DefaultSide.name())
        );
        ensure!(
            after.cell == self.before.cell || !self.has_pictures,
            Refusal::CellIsFixed.about(Key::Cell.name())
        );
        if self.before.is_private() && !after.is_private() {
            let pictures = by_status::count_unreviewed(&mut *tx).await?;
            ensure!(pictures == 0, Refusal::UnreviewedOnWall { pictures });
        }
        ensure!(
            after.is_private() || after.review == ReviewTime::Before,
            Refusal::ReviewAfterNeedsLink.about(Key::Review.name())
        );
        if has(Key::Shape) || has(Key::Capacity) || has(Key::Cell) {
            check_shape(tx, after).await?;
        }
        Ok(())
    }
}

async fn check_shape(tx: &mut Tx, settings: &Settings) -> Result<()> {
    let Some(Shape(shape)) = settings.shape else { return Ok(()) };
    let (tiles, capacity, key) = (shape.tiles(), settings.capacity, Key::Shape.name());
    ensure!(tiles <= capacity, Refusal::ShapeAboveCapacity { tiles, capacity }.about(key));
    settings.ensure_whole_cells(shape.at_origin()).map_err(|cause| cause.about(key))?;
    let least = shape::smallest_allowed(tx).await?;
    ensure!(shape.max(least) == shape, Refusal::ShapeCutsOff { least }.about(key));
    Ok(())
}
