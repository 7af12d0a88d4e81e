//! Uploads and their limits.
