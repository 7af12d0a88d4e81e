//! Finds the entries of the `flag_words` setting in a picture's caption, author and link.

use std::collections::HashMap;

use tilewall_shared::{api::Picture, terms::folded_words};
use unicode_normalization::UnicodeNormalization;
use url::Host;

use super::UnicodeTables;

/// The setting's entries, prepared for matching.
#[derive(Default)]
pub struct FlagWords<'a> {
    /// The entries that are words or phrases, each with its words, by the first of them.
    phrases: HashMap<String, Vec<(Vec<String>, &'a str)>>,
    /// The entries that name a domain, by that domain.
    domains: HashMap<String, &'a str>,
    /// The entries that have symbols, such as `a$$` or `t.me/name`, each after the text to look for.
    literals: Vec<(String, &'a str)>,
}

impl<'a> FlagWords<'a> {
    pub fn new(entries: &'a [String]) -> Self {
        let mut all = Self::default();
        // People also write several entries on one line, as the command line does.
        let entries = entries.iter().flat_map(|line| line.split([',', '，'])).map(str::trim);
        for entry in entries.filter(|entry| !entry.is_empty()) {
            let bare = without_url_affixes(entry);
            let has_symbols =
                bare.contains(|it: char| it.is_ascii_punctuation() && !".-'".contains(it));
            let words = folded_words::<UnicodeTables>(entry);
            if has_symbols || words.is_empty() {
                all.literals.push((bare, entry));
            } else if let Some(domain) = domain_of(&bare) {
                all.domains.insert(domain, entry);
            } else {
                all.phrases.entry(words[0].clone()).or_default().push((words, entry));
            }
        }
        all
    }

    /// Returns an entry that the picture's text contains. Words match whole words in any case, and a
    /// domain also matches its subdomains.
    pub fn find(&self, picture: &Picture) -> Option<&'a str> {
        [&picture.caption, &picture.author, &picture.link].into_iter().flatten().find_map(|text| {
            self.find_phrase(text)
                .or_else(|| self.find_domain(text))
                .or_else(|| self.find_literal(text))
        })
    }

    fn find_literal(&self, text: &str) -> Option<&'a str> {
        let text = text.to_lowercase();
        self.literals.iter().find(|(literal, _)| text.contains(literal)).map(|it| it.1)
    }

    fn find_phrase(&self, text: &str) -> Option<&'a str> {
        let words = folded_words::<UnicodeTables>(text);
        (0..words.len()).find_map(|start| {
            let mut candidates = self.phrases.get(&words[start])?.iter();
            candidates.find(|(phrase, _)| words[start..].starts_with(phrase)).map(|it| it.1)
        })
    }

    fn find_domain(&self, text: &str) -> Option<&'a str> {
        let text = String::from_iter(text.nfkc());
        // Chinese and Japanese put no space around a domain, so names are also sought in ASCII alone.
        let in_any_script = text.split(|it: char| !it.is_alphanumeric() && !".-".contains(it));
        let in_ascii = text.split(|it: char| !it.is_ascii_alphanumeric() && !".-".contains(it));
        in_any_script.chain(in_ascii).filter_map(domain_of).find_map(|name| {
            let parents = name.match_indices('.').map(|(dot, _)| &name[dot + 1..]);
            parents.chain([&*name]).find_map(|domain| self.domains.get(domain).copied())
        })
    }
}

/// Returns an entry in lower case, without the parts that do not tell one web address from another.
fn without_url_affixes(entry: &str) -> String {
    let lower = entry.to_lowercase();
    let mut bare = lower.as_str();
    for prefix in ["https://", "http://", "*.", "www."] {
        bare = bare.strip_prefix(prefix).filter(|rest| rest.contains('.')).unwrap_or(bare);
    }
    bare.strip_suffix('/').filter(|rest| rest.contains('.')).unwrap_or(bare).into()
}

/// Returns a name that has a dot as a domain in lower-case ASCII, if it can be one.
fn domain_of(name: &str) -> Option<String> {
    let name = Some(name.trim_matches('.')).filter(|name| name.contains('.'))?;
    Some(Host::parse(name).ok()?.to_string())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::FlagWords;

    fn flagged(field: &str, text: &str) -> Option<String> {
        let entries = [
            "casino, Free Money,",
            "https://www.Spam.example/",
            "chat.example/Spammer",
            "a$$",
            "ann@mail.example",
            "*.bücher.example",
            "赌场",
            "$$$",
            "Mr. Big",
        ]
        .map(String::from);
        let picture = json!({
            "id": 1, "status": "pending", "width": 1, "height": 1, "created_at": 0, field: text,
        });
        FlagWords::new(&entries).find(&serde_json::from_value(picture).unwrap()).map(String::from)
    }

    #[test]
    fn words_match_whole_words_however_they_are_written() {
        for text in ["CASINO!", "a casíno", "ｃａｓｉｎｏ", "ca\u{200b}sino", "#casino"] {
            assert_eq!(flagged("caption", text).as_deref(), Some("casino"), "{text}");
        }
        assert_eq!(flagged("author", "free\nmoney").as_deref(), Some("Free Money"));
        assert_eq!(flagged("author", "mr big").as_deref(), Some("Mr. Big"));
        assert_eq!(flagged("caption", "最好的赌场在这里").as_deref(), Some("赌场"));
        assert_eq!(flagged("caption", "win$$$").as_deref(), Some("$$$"));
        assert_eq!(flagged("link", "https://best-casino.example/").as_deref(), Some("casino"));
        assert_eq!(flagged("link", "https://links.example/casino").as_deref(), Some("casino"));
        assert_eq!(flagged("caption", "Kick A$$").as_deref(), Some("a$$"));
        assert!(flagged("caption", "Write to Ann@mail.example").is_some());
        for text in [
            "a cat",
            "bob@mail.example",
            "occasional",
            "Montecasino",
            "money is free",
            "free",
            "spam example",
        ] {
            assert_eq!(flagged("caption", text), None, "{text}");
        }
    }

    #[test]
    fn a_domain_matches_itself_and_its_subdomains_in_links_and_in_text() {
        for link in ["https://spam.example", "http://a.b.SPAM.example.:8080/x"] {
            assert!(flagged("link", link).is_some(), "{link}");
        }
        assert!(flagged("link", "https://chat.example/spammer?x").is_some());
        assert!(flagged("link", "https://xn--bcher-kva.example/").is_some());
        for text in
            ["See Spam.example.", "(www.spam.example/a)", "请看spam.example吧", "bücher.example"]
        {
            assert!(flagged("caption", text).is_some(), "{text}");
        }
        for link in [
            "https://notspam.example",
            "https://not-spam.example",
            "https://spam.example.org",
            "https://chat.example/friend",
        ] {
            assert_eq!(flagged("link", link), None, "{link}");
        }
    }
}
