//! The server's Unicode tables, for splitting text into words.

use tilewall_shared::terms::Unicode;
use unicode_normalization::UnicodeNormalization;

pub(crate) struct UnicodeTables;

impl Unicode for UnicodeTables {
    fn decompose(text: &str) -> String {
        text.nfkd().collect()
    }

    fn compose(text: &str) -> String {
        text.nfc().collect()
    }

    fn fold_case(text: &str) -> String {
        text.to_uppercase().to_lowercase()
    }

    fn is_alphanumeric(character: char) -> bool {
        character.is_alphanumeric()
    }

    fn is_lowercase(character: char) -> bool {
        character.is_lowercase()
    }

    fn is_uppercase(character: char) -> bool {
        character.is_uppercase()
    }
}
