//! Backups, exports, and what other software reads.
