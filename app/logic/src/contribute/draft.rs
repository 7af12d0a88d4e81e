//! A picture that has been chosen but not yet uploaded, in the form that the browser stores.

use serde::{Deserialize, Serialize};
use tilewall_shared::grid::TilePos;

use super::{frame::CropFrame, plan::KeepSettings};

/// How long a draft picture is kept. The server remembers an idempotency key for a week, so with
/// six days a retry can never create a duplicate.
const MAX_AGE_MS: f64 = 6.0 * 24.0 * 3600.0 * 1000.0;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DraftPicture {
    /// A random id, which is also the key of the picture's files in IndexedDB.
    pub id: String,
    /// The upload's idempotency key. It is generated when the file is chosen, so that two tabs
    /// with the same draft add only one picture.
    pub key: String,
    /// The crop. It is `None` for a file that only the server can decode, until someone crops it.
    pub frame: Option<CropFrame>,
    pub caption: String,
    /// Whether the picture has been open in the cropper. Until then, the size slider of any other
    /// picture applies to this one too.
    pub seen: bool,
    /// What was last uploaded with `key`. The upload may have arrived even if it seemed to fail.
    pub attempt: Option<Submission>,
    /// When the file was chosen, in Unix milliseconds.
    pub chosen_at: f64,
    #[serde(default)]
    pub state: DraftState,
    /// Whether the wall already has this picture as it was before its latest changes.
    #[serde(default)]
    pub arrived_before_change: bool,
    /// Whether the browser refused to store the file, so that a reload loses it.
    #[serde(default)]
    pub is_only_in_memory: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum DraftState {
    #[default]
    Editable,
    /// The contributor has pressed Send. The picture is sent on this visit or a later one.
    Queued,
    /// The contributor has removed the picture, and can still undo that.
    Removed,
}

impl DraftPicture {
    pub fn is_recent(&self, now_ms: f64) -> bool {
        now_ms - self.chosen_at < MAX_AGE_MS
    }
}

/// The crop and text that are uploaded with a picture.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    pub frame: Option<CropFrame>,
    pub caption: String,
    pub author: String,
    pub link: String,
}

/// What the page showed when the contributor pressed Send. It applies however late a picture goes.
#[derive(Serialize, Deserialize)]
pub struct AcceptedTerms {
    pub licence: Option<String>,
    pub keep: KeepSettings,
    /// The tile near which the pictures should go.
    pub near: Option<TilePos>,
    /// The random value by which the server keeps the pictures together, if there are several.
    pub batch: Option<String>,
}
