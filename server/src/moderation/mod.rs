//! What moderators decide, and what makes their decisions stick.

use std::sync::Arc;

use crate::{core::Core, jobs::Job};

pub fn jobs(_core: &Arc<Core>) -> Vec<Job> {
    Vec::new()
}
