//! The fonts of the server's own text: a bundled one for Latin, Greek and Cyrillic, and the
//! system's for other scripts. The system's are not read until a text needs one.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex},
};

use resvg::usvg::{
    Font, FontData, FontKey, FontResolver, FontdbResolver,
    fontdb::{Database, FaceInfo, Style},
};

const BUNDLED_FILE: &[u8] = include_bytes!("../../fonts/Inter-SemiBold.otf");
/// The bundled font comes first in the database, and `FontdbResolver` numbers faces in order.
const BUNDLED: FontKey = FontKey(0);
const BUNDLED_WEIGHT: u16 = 600;

pub(super) static FONTS: LazyLock<Fonts> = LazyLock::new(|| Fonts {
    system: FontdbResolver::new(all_fonts),
    fallbacks: Mutex::default(),
    files: Mutex::default(),
});

/// Remembers the answers of a `FontdbResolver`, which would search and copy font files again for
/// each text. Only the wall's name and its messages are drawn, so the maps stay small.
pub(super) struct Fonts {
    system: FontdbResolver,
    fallbacks: Mutex<HashMap<char, Option<FontKey>>>,
    files: Mutex<HashMap<FontKey, Option<FontData>>>,
}

impl FontResolver for Fonts {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(BUNDLED)
    }

    fn select_fallback(&self, character: char, font: &Font, _: &[FontKey]) -> Option<FontKey> {
        let search = || self.system.select_fallback(character, font, &[BUNDLED]);
        *self.fallbacks.lock().ok()?.entry(character).or_insert_with(search)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        if key == BUNDLED {
            return Some(FontData::new(BUNDLED_FILE, 0));
        }
        self.files.lock().ok()?.entry(key).or_insert_with(|| self.system.load(key)).clone()
    }
}

/// Returns the bundled font, and then the system's, with those that resemble it first.
fn all_fonts() -> Database {
    let mut system = Database::new();
    system.load_system_fonts();
    // These fonts have a placeholder box for every character.
    let is_real = |face: &&FaceInfo| !face.post_script_name.contains("LastResort");
    let mut faces = Vec::from_iter(system.faces().filter(is_real));
    faces.sort_by_key(|face| {
        let name = &face.post_script_name;
        let is_sans = name.contains("Sans") && !name.contains("Mono");
        // Noto's fonts for China, Japan and Korea have the same characters in regional forms.
        let is_other_region = name.contains("CJK") && !name.contains("CJKsc");
        let weight = face.weight.0.abs_diff(BUNDLED_WEIGHT);
        (face.style != Style::Normal, !is_sans, weight, is_other_region, name.clone())
    });
    let mut fonts = Database::new();
    fonts.load_font_data(BUNDLED_FILE.to_vec());
    for face in faces {
        fonts.push_face_info(face.clone());
    }
    fonts
}
