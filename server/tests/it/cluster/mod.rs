//! Remote stores, and several nodes.
