//! The arithmetic of the panel's Artwork page.

pub mod cells;
pub mod paper;
pub mod seams;
