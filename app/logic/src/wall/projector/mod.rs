//! The projector's logic: which picture is next, when each scene ends, and where a picture lands.

pub mod arrivals;
pub mod framing;
pub mod schedule;
