//! Translated text in the pages that the server renders.

use askama::filters::{Html, Safe, escape};
use tilewall_shared::{api::Site, language::Language, messages::Message};

/// The languages in which a page is rendered. If there are several, each text appears once for
/// each, and the stylesheet hides every `.translation` that is not in the visitor's language.
pub struct PageLanguages(Vec<Language>);

impl PageLanguages {
    /// Chooses the one offered language that best fits an `Accept-Language` value.
    pub fn negotiated(site: &Site, accepted: &str) -> Self {
        Self(vec![Language::negotiate(accepted, &site.languages).unwrap_or(site.languages[0])])
    }

    /// Uses every offered language. A static export needs this, since it cannot negotiate.
    pub fn all(site: &Site) -> Self {
        Self(site.languages.clone())
    }

    /// Returns the language for text that can appear only once, such as the page's title.
    pub fn first(&self) -> Language {
        self.0[0]
    }

    /// Renders a message as HTML.
    pub fn say(&self, message: impl Into<Message>) -> Safe<String> {
        let message = message.into();
        self.spans(|language| language.format(&message))
    }

    /// Renders a message whose variables are all counts, with thousands separators.
    pub fn say_counts(&self, message: &Message) -> Safe<String> {
        self.spans(|it| group_digits(&it.format(message), it.thousands_separator()))
    }

    fn spans(&self, text_in: impl Fn(Language) -> String) -> Safe<String> {
        let class = if self.0.len() > 1 { r#" class="translation""# } else { "" };
        let span = |&language: &Language| {
            let Ok(text) = escape(text_in(language), Html);
            format!(r#"<span{class} lang="{}">{text}</span>"#, language.tag())
        };
        Safe(self.0.iter().map(span).collect())
    }
}

pub(super) fn group_digits(text: &str, separator: &str) -> String {
    let mut grouped = String::new();
    for (index, character) in text.char_indices() {
        grouped.push(character);
        let digits_left = text[index..].bytes().take_while(u8::is_ascii_digit).count();
        if digits_left > 1 && digits_left % 3 == 1 {
            grouped.push_str(separator);
        }
    }
    grouped
}

#[test]
fn every_number_in_a_text_is_grouped() {
    assert_eq!(
        group_digits("已用 999 / 10000000 格, 1000", ","),
        "已用 999 / 10,000,000 格, 1,000"
    );
}
