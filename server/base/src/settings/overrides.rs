//! Generates a command-line flag and an environment variable for each of the wall's settings.

use std::{collections::BTreeMap, marker::PhantomData};

use clap::{
    Arg, ArgMatches, Args, Command, FromArgMatches,
    builder::{BoolishValueParser, TypedValueParser},
};
use serde_json::{Value, json};
use tilewall_shared::settings::{Key, SettingGroup, SettingRule, Settings};

use super::validate;

/// Validated values for some of the settings.
pub type SettingValues = BTreeMap<Key, Value>;

/// The groups of settings that a command has flags for.
pub trait SettingGroups {
    const GROUPS: &[SettingGroup];
}

#[derive(Clone, Debug)]
pub struct AllGroups;
#[derive(Clone, Debug)]
pub struct SiteGroup;
#[derive(Clone, Debug)]
pub struct ImportGroups;

impl SettingGroups for AllGroups {
    const GROUPS: &[SettingGroup] = &[
        SettingGroup::Site,
        SettingGroup::Pictures,
        SettingGroup::Limits,
        SettingGroup::Floods,
        SettingGroup::Moderation,
    ];
}

impl SettingGroups for SiteGroup {
    const GROUPS: &[SettingGroup] = &[SettingGroup::Site];
}

impl SettingGroups for ImportGroups {
    const GROUPS: &[SettingGroup] = &[SettingGroup::Pictures, SettingGroup::Limits];
}

/// The settings given on the command line or in the environment, which override the stored ones.
#[derive(Clone, Debug)]
pub struct Overrides<G>(pub SettingValues, PhantomData<G>);

fn keys<G: SettingGroups>() -> impl Iterator<Item = Key> {
    Key::ALL.iter().copied().filter(|key| G::GROUPS.contains(&key.group()))
}

impl<G: SettingGroups> Args for Overrides<G> {
    fn augment_args(command: Command) -> Command {
        let defaults = json!(Settings::default());
        command.args(keys::<G>().map(|key| flag(key, &defaults[key.name()])))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<G: SettingGroups> FromArgMatches for Overrides<G> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |key: Key| Some((key, matches.get_one::<Value>(key.name())?.clone()));
        Ok(Self(keys::<G>().filter_map(given).collect(), PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| self.0.extend(given.0))
    }
}

fn flag(key: Key, default: &Value) -> Arg {
    let rule = key.rule();
    let help = match default {
        Value::String(text) => format!("{} [default: {text}]", key.help()),
        Value::Number(_) | Value::Bool(_) => format!("{} [default: {default}]", key.help()),
        _ => key.help().into(),
    };
    let heading = match key.group() {
        SettingGroup::Site | SettingGroup::Stored => "The site (also in the panel)",
        SettingGroup::Pictures => "Pictures (also in the panel)",
        SettingGroup::Limits => "Limits (also in the panel)",
        SettingGroup::Floods => "Floods (also in the panel)",
        SettingGroup::Moderation => "Moderation (also in the panel)",
    };
    let flag = Arg::new(key.name()).long(key.flag()).env(key.env_var()).help(help);
    let flag = flag.help_heading(heading).value_name(value_name(rule));
    match rule {
        SettingRule::Switch => flag
            .num_args(0..=1)
            .default_missing_value("true")
            .value_parser(BoolishValueParser::new().map(Value::Bool)),
        _ => flag
            .hide_env_values(matches!(rule, SettingRule::Url | SettingRule::Markdown))
            .value_parser(move |text: &str| validate(rule, as_value(rule, text))),
    }
}

fn value_name(rule: SettingRule) -> &'static str {
    match rule {
        SettingRule::RequiredText(_) | SettingRule::Text(_) => "TEXT",
        SettingRule::Markdown => "MARKDOWN",
        SettingRule::Colour => "#RRGGBB",
        SettingRule::Number(..) | SettingRule::NumberChoice(_) => "N",
        SettingRule::Switch => "true|false",
        SettingRule::Choice(_) => "WORD",
        SettingRule::Languages | SettingRule::Phrases(_) => "A,B",
        SettingRule::Url => "URL",
        SettingRule::Shape => "WxH",
    }
}

fn as_value(rule: SettingRule, text: &str) -> Value {
    match rule {
        SettingRule::Number(..) | SettingRule::NumberChoice(_) => {
            text.parse::<u64>().map_or(json!(text), Value::from)
        }
        SettingRule::Languages | SettingRule::Phrases(_) => {
            text.split(',').map(str::trim).collect()
        }
        _ => json!(text),
    }
}
