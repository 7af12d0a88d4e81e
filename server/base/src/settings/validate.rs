//! Validates and normalises the values of settings.

use std::fmt::Display;

use serde_json::{Value, from_value, json};
use tilewall_shared::{
    colour::Colour, language::Language, refusal::Refusal, settings::SettingRule, shape::Shape,
};
use url::Url;

/// The longest Markdown document, which is about fifteen printed pages.
const MARKDOWN_CHARACTERS: usize = 50_000;
const URL_CHARACTERS: usize = 2000;
const PHRASE_CHARACTERS: usize = 100;

/// Returns the normalised value, or the reason why `rule` refuses it. Null means the default.
pub fn validate(rule: SettingRule, value: Value) -> Result<Value, Refusal> {
    if value.is_null() {
        return Ok(value);
    }
    Ok(match rule {
        SettingRule::RequiredText(limit) => {
            json!(text(&value, limit)?.ok_or(Refusal::SettingIsEmpty)?)
        }
        // Empty text is kept, since it unsets a setting whose default is not empty.
        SettingRule::Text(limit) => json!(text(&value, limit)?.unwrap_or_default()),
        SettingRule::Markdown => json!(text(&value, MARKDOWN_CHARACTERS)?),
        SettingRule::Colour => {
            let digits = value.as_str().ok_or(Refusal::BadColour)?.trim();
            json!((!digits.is_empty()).then(|| digits.parse::<Colour>()).transpose()?)
        }
        SettingRule::Number(least, most) => {
            let number = value.as_u64().filter(|number| (least..=most).contains(number));
            json!(number.ok_or(Refusal::BadNumber { least, most })?)
        }
        SettingRule::Switch => json!(value.as_bool().ok_or(Refusal::BadSwitch)?),
        SettingRule::Choice(words) => choice(value, words)?,
        SettingRule::NumberChoice(numbers) => choice(value, numbers)?,
        SettingRule::Languages => json!(languages(value)?),
        SettingRule::Phrases(limit) => json!(phrases(&value, limit)?),
        SettingRule::Url => json!(text(&value, URL_CHARACTERS)?.map(web_address).transpose()?),
        SettingRule::Shape => {
            let sides = value.as_str().ok_or(Shape::MALFORMED)?.trim();
            json!((!sides.is_empty()).then(|| sides.parse::<Shape>()).transpose()?)
        }
    })
}

fn text(value: &Value, limit: usize) -> Result<Option<String>, Refusal> {
    let text = value.as_str().ok_or(Refusal::SettingIsNotText)?.trim().replace("\r\n", "\n");
    if text.contains('\0') {
        return Err(Refusal::SettingIsNotText);
    }
    match text.chars().count() {
        0 => Ok(None),
        length if length > limit => Err(Refusal::SettingTooLong { length, limit }),
        _ => Ok(Some(text)),
    }
}

fn choice<T: Display + PartialEq<Value>>(value: Value, choices: &[T]) -> Result<Value, Refusal> {
    if choices.iter().any(|choice| *choice == value) {
        return Ok(value);
    }
    let choices = Vec::from_iter(choices.iter().map(T::to_string)).join(", ");
    Err(Refusal::BadChoice { choices })
}

fn languages(value: Value) -> Result<Vec<Language>, Refusal> {
    let (all, given) = (Language::all(), from_value::<Vec<Language>>(value).unwrap_or_default());
    if given.is_empty() {
        let available = Vec::from_iter(all.iter().map(|language| language.code())).join(", ");
        return Err(Refusal::BadLanguages { available });
    }
    Ok(all.into_iter().filter(|language| given.contains(language)).collect())
}

fn phrases(value: &Value, limit: usize) -> Result<Vec<String>, Refusal> {
    let given = value.as_array().filter(|given| given.len() <= limit);
    let mut phrases = Vec::new();
    for phrase in given.ok_or(Refusal::BadPhrases { limit })? {
        let phrase = text(phrase, PHRASE_CHARACTERS)?;
        phrases.extend(phrase.filter(|phrase| !phrases.contains(phrase)));
    }
    Ok(phrases)
}

fn web_address(text: String) -> Result<String, Refusal> {
    let url = Url::parse(&text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.map(String::from).ok_or(Refusal::BadUrl)
}
