//! Turns text into the hashed terms of the index. After any change here, increase the version of
//! `Recipe::Search`.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};
use tilewall_shared::terms::{self, TermQuery};

use crate::pictures::text::{PictureText, UnicodeTables};

/// Returns the unhashed terms of a caption and an author.
pub fn plain(caption: Option<&str>, author: Option<&str>) -> BTreeSet<String> {
    caption.into_iter().chain(author).flat_map(terms::extract_terms::<UnicodeTables>).collect()
}

/// Returns all hashed terms under which a text is indexed, separated by spaces.
pub(crate) fn document(text: &PictureText) -> String {
    let words = plain(text.caption.as_deref(), text.author.as_deref());
    let author = text.clone().sanitised().author;
    let all = words.iter().map(|term| hash(term)).chain(author.as_deref().map(author_term));
    Vec::from_iter(BTreeSet::from_iter(all)).join(" ")
}

/// Parses a query into groups of hashed terms. A text matches if it has a term from every group.
pub(crate) fn query(words: &str) -> Vec<Vec<String>> {
    let TermQuery(groups) = TermQuery::parse::<UnicodeTables>(words);
    groups.iter().map(|group| group.iter().map(|term| hash(term)).collect()).collect()
}

/// Returns the term for an exact author name. No word query matches it, since words have no colon.
pub(crate) fn author_term(author: &str) -> String {
    hash(&format!("by:{author}"))
}

fn hash(term: &str) -> String {
    Sha256::digest(term)[..10].iter().map(|byte| char::from(b'a' + byte % 26)).collect()
}

#[test]
fn people_find_a_text_by_what_they_would_type() {
    let finds = |words, text| {
        TermQuery::parse::<UnicodeTables>(words)
            .matches(&terms::extract_terms::<UnicodeTables>(text))
    };
    #[rustfmt::skip]
    let found = [
        ("cats", "my cat"), ("cat naps", "Cats nap"), ("puppies at", "a puppy at home"),
        ("box of", "boxes of"), ("leaves", "leaf"), ("knife x", "knives x"), ("mice", "mouse"),
        ("women", "a woman"), ("sunfl", "Sunflowers"), ("red s", "red sunflowers"),
        ("cafe", "Café"), ("café", "cafe"), ("pho", "Phở"), ("da nang", "Đà Nẵng"),
        ("istanbul", "İstanbul"), ("diyarbakir", "Diyarbakır"), ("елка", "Ёлка"), ("lodz", "Łódź"),
        ("οδοσ", "Οδός"), ("محمد", "مُحَمَّد"), ("احمد", "أَحْمَد"), ("שלום", "שָׁלוֹם"),
        ("summerfest x", "#SummerFest2026 x"), ("fest 2026", "#SummerFest2026"),
        ("summerfest2026", "#SummerFest2026"), ("កម្ពុជា", "ប្រទេសកម្ពុជាស្អាត"),
        ("မြန်မာ", "ကျွန်တော်မြန်မာပြည်"), ("🇫🇷", "🇩🇪🇫🇷"), ("⭐", "five⭐️"), ("👍", "👍🏽"),
        ("서울", "서울에서"), ("ガス", "ｶﾞｽ会社"), ("नमस्ते", "नमस्ते।"),
    ];
    for (words, text) in found {
        assert!(finds(words, text), "{words} misses {text}");
    }
    #[rustfmt::skip]
    let missed = [
        ("sunfl red", "red sunflowers"), ("flowers", "sunflowers"), ("cares", "car"), ("his x", "hi x"),
        ("🇪🇫", "🇩🇪🇫🇷"), ("京北", "北京"), ("カス", "ガス"), ("", "cat"), ("*", "cat"),
    ];
    for (words, text) in missed {
        assert!(!finds(words, text), "{words} finds {text}");
    }
}
