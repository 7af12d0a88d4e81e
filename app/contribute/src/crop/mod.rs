//! The cropper: a canvas (the stage) to pan and zoom the picture on, its controls, and previews.

mod gestures;
mod notes;
mod paint;
mod player;
mod preview;
mod stage;
mod tools;

pub use self::{
    notes::{animation_note, trimming_note, whole_file_note},
    player::position,
    preview::previews,
    stage::stage,
    tools::tools,
};
