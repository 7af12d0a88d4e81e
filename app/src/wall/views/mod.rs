//! The wall's three pages, and their parts.

mod controls;
mod display;
mod embed;
mod explorer;
mod finder;
mod go_to;
mod listing;
mod minimap;
mod panel;
mod picture;
mod stage;

pub use display::display;
pub use embed::embed;
pub use explorer::explorer;
