//! Splits text into search terms, for the server's index and for searching a static export.
//!
//! Any change to the terms that a text yields needs a new version of the server's search recipe.

mod plurals;
mod scripts;

use std::iter::once;

use self::scripts::{CharClass, classify, plain_spelling};

/// The most words in a query. Extra words are dropped, which can only widen the results.
const MAX_QUERY_WORDS: usize = 16;
/// The longest word prefix that is indexed, in characters.
const MAX_PREFIX_CHARS: usize = 20;

/// The operations that need large Unicode tables. The app uses the browser's, to stay small.
pub trait Unicode {
    /// Normalises to NFKD.
    fn decompose(text: &str) -> String;
    /// Normalises to NFC.
    fn compose(text: &str) -> String;
    /// Converts to upper case and then to lower case, which also makes ß equal to ss.
    fn fold_case(text: &str) -> String;
    // The predicates below behave like the `char` methods of the same names.
    fn is_alphanumeric(character: char) -> bool;
    fn is_lowercase(character: char) -> bool;
    fn is_uppercase(character: char) -> bool;
}

/// A parsed query: groups of alternative terms. A text matches if it has a term from every group.
pub struct TermQuery(pub Vec<Vec<String>>);

impl TermQuery {
    pub fn parse<U: Unicode>(text: &str) -> Self {
        let (runs, mut groups) = (split_into_runs::<U>(text), Vec::new());
        for (index, (kind, run)) in runs.iter().enumerate() {
            match kind {
                CharClass::Letter => {
                    let word = fold::<U>(run);
                    let mut group = plurals::forms(&word);
                    if index + 1 == runs.len() {
                        group.extend(prefixes(&word).last());
                    }
                    groups.push(group);
                }
                CharClass::Unspaced if run.len() > 1 => {
                    groups.extend(bigrams(run).map(|it| vec![it]))
                }
                _ => groups.push(vec![String::from_iter(run)]),
            }
        }
        groups.truncate(MAX_QUERY_WORDS);
        Self(groups)
    }

    pub fn matches(&self, terms: &[String]) -> bool {
        !self.0.is_empty() && self.0.iter().all(|group| group.iter().any(|it| terms.contains(it)))
    }
}

/// Returns a text's terms, possibly with duplicates: words, their prefixes and symbols. Scripts
/// without spaces between words yield each character and each pair of adjacent characters.
pub fn extract_terms<U: Unicode>(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for (kind, run) in split_into_runs::<U>(text) {
        match kind {
            CharClass::Letter => {
                for word in words_within::<U>(&run).into_iter().map(fold::<U>) {
                    // The prefix that is the whole word is omitted, since the word itself matches.
                    let shorter = prefixes(&word).filter(|it| it.len() <= word.len());
                    terms.extend(shorter.chain(once(word.clone())));
                }
            }
            CharClass::Unspaced => {
                terms.extend(run.iter().map(char::to_string).chain(bigrams(&run)))
            }
            _ => terms.push(String::from_iter(run)),
        }
    }
    terms
}

/// Returns a text's words in order, without case or accents. In scripts without spaces between
/// words, each character counts as a word.
pub fn folded_words<U: Unicode>(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for (kind, run) in split_into_runs::<U>(text) {
        match kind {
            CharClass::Letter => words.push(fold::<U>(&run)),
            CharClass::Unspaced => words.extend(run.iter().map(char::to_string)),
            _ => words.push(String::from_iter(run)),
        }
    }
    words
}

/// Returns the 32-bit FNV-1a hash that identifies a term in a static export's index.
pub fn short_hash(term: &str) -> u32 {
    term.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Removes accents, and splits the text into runs of characters of the same class.
fn split_into_runs<U: Unicode>(text: &str) -> Vec<(CharClass, Vec<char>)> {
    let bare = String::from_iter(
        U::decompose(text).chars().filter(|&it| classify::<U>(it) != CharClass::Mark),
    );
    let mut runs: Vec<(CharClass, Vec<char>)> = Vec::new();
    for character in U::compose(&bare).chars() {
        let kind = classify::<U>(character);
        let longest = match kind {
            CharClass::Symbol => 1,
            CharClass::RegionalIndicator => 2,
            _ => usize::MAX,
        };
        match runs.last_mut() {
            Some((last, run)) if *last == kind && run.len() < longest => {
                run.push(character);
            }
            _ => runs.push((kind, vec![character])),
        }
    }
    runs.retain(|(kind, _)| *kind != CharClass::Space);
    runs
}

fn fold<U: Unicode>(word: &[char]) -> String {
    let mut folded = String::new();
    for letter in U::fold_case(&String::from_iter(word)).chars() {
        match plain_spelling(letter) {
            Some(spelling) => folded.push_str(spelling),
            None => folded.push(letter),
        }
    }
    folded
}

/// Returns a word and its parts: `SummerFest2026`, `SummerFest`, `Summer`, `Fest` and `2026`.
fn words_within<U: Unicode>(run: &[char]) -> Vec<&[char]> {
    let mut words = vec![run];
    for part in run.chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit()) {
        words.push(part);
        words.extend(part.chunk_by(|&one, &next| !(U::is_lowercase(one) && U::is_uppercase(next))));
    }
    words.dedup();
    words
}

/// Returns a word's prefix terms: `c*`, `ca*` and `cat*` for `cat`.
fn prefixes(word: &str) -> impl Iterator<Item = String> {
    let ends = word.char_indices().map(|(at, letter)| at + letter.len_utf8());
    ends.take(MAX_PREFIX_CHARS).map(|end| [&word[..end], "*"].concat())
}

fn bigrams(run: &[char]) -> impl Iterator<Item = String> {
    run.windows(2).map(String::from_iter)
}
