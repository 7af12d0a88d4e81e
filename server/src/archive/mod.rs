//! Backups, and the wall as a static site.
