//! Storing receipts, and the pages on which a contributor tracks and withdraws pictures with them.

mod backoff;
mod backup;
mod card;
pub mod list;
pub mod page;
mod placed_notice;
mod requests;
pub mod saved;
mod share;
mod thumbnail;
mod tracker;
pub mod unconfirmed;

pub use self::{share::share_button, thumbnail::Thumbnail, tracker::PictureTracker};
