//! One picture to a tile.

mod geometry;
mod near;
mod near_geometry;
mod shapes;
mod workers;
