//! The moderator panel, and the moderation actions shown in a picture's details on the wall.
//!
//! The panel only displays state; the server enforces every rule. Each module depends only on those
//! after it in this list: `start`, `shell` and `picture_actions`, `pages` and `review`, `sign_in`,
//! `decisions`, `components`, `server`, `words`.

mod address_warning;
mod components;
mod decisions;
mod global;
mod pages;
mod password_reset;
mod picture_actions;
mod review;
mod server;
mod shell;
mod sign_in;
mod start;
mod words;
