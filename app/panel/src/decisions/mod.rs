//! Moderation actions on a single picture, shared by the wall, the review sheet and the lists.

mod correction;
pub mod landmark;
pub mod outcome_text;
mod placed;
mod quick;
mod resolution;
mod unconfirmed;
mod uploader;

pub use correction::CorrectionDialog;
pub use placed::{PlacedActions, QuarantineButton};
pub use quick::{QuickActions, erase};
pub use resolution::{Resolution, ResolutionButtons, undo};
pub use unconfirmed::UnconfirmedNotice;
pub use uploader::{UploaderButton, UploaderDialog};
