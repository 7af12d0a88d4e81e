//! The draft: the pictures that have been chosen but not yet uploaded, with their crops and text.
//! The cropper and the guest's page are two views of it.
//!
//! The draft lives in the browser's storage, and every tab shows and edits that one copy. In each
//! tab, one worker opens files and uploads pictures, so at most one picture is kept decoded.
//! The draft is loaded before any page has started the executor of Leptos, so its tasks are spawned
//! with `wasm_bindgen_futures`.
//!
//! `state` defines [`Draft`]. `arrival`, `edits`, `open`, `send` and `worker` add methods to it,
//! each using only the modules before it.

mod arrival;
mod edits;
mod files;
mod open;
mod saved;
mod send;
mod state;
mod upload_form;
mod wake_lock;
mod worker;

pub use self::{
    files::thumbnail,
    open::max_pictures,
    state::{Draft, DraftActivity, DraftCommand, RetryWait, TextField, is_on_hold},
};
