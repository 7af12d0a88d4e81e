//! The draft: the pictures that have been chosen but not yet uploaded, with their crops and text.
//!
//! Every change is saved immediately. Only one task at a time opens files or uploads pictures, and
//! the draft cannot be edited during an upload. Only the selected picture is kept decoded.
//!
//! `state` defines [`Draft`]. `arrival`, `commands` and `send` add methods to it, each using only
//! the modules before it.

mod arrival;
mod commands;
mod files;
mod saved;
mod send;
mod state;
mod upload_form;

pub use self::state::{Draft, DraftActivity, DraftCommand, DraftEntry, TextField};
