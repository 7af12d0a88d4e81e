//! What moderators send and receive.

mod accounts;
mod decisions;
mod oversight;
mod review;

pub use accounts::*;
pub use decisions::*;
pub use oversight::*;
pub use review::*;
