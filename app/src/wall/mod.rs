//! The wall: a camera over a pyramid of chunks, and the pages built around it.
//!
//! `model` is pure. `viewer` joins it to a canvas and a `source`; `gestures`, `live` and
//! `navigation` drive the viewer; `views` put them on a page.

mod address;
mod chunks;
mod gestures;
mod live;
mod model;
mod navigation;
mod painter;
mod source;
mod viewer;
mod views;

pub use views::{display, embed, explorer};
