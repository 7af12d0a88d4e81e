//! An animated file, in a form that an `<img>` can play.

use tilewall_shared::crop::{RotateFlip, Timeline};
use web_sys::{Blob, Url};

pub struct Animation {
    /// An object URL for the file.
    pub url: String,
    /// The transform that makes the frames upright.
    pub orientation: RotateFlip,
    /// Whether the animation is longer than a wall keeps.
    pub is_cut: bool,
}

impl Animation {
    pub fn new(file: &Blob, orientation: RotateFlip, timeline: &Timeline) -> Option<Self> {
        let url = Url::create_object_url_with_blob(file).ok()?;
        Some(Self { url, orientation, is_cut: timeline.is_cut })
    }
}

impl Drop for Animation {
    fn drop(&mut self) {
        _ = Url::revoke_object_url(&self.url);
    }
}
