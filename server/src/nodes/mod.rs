//! The processes that serve the wall, and how their work is going.
