//! Accounts, review and takedowns.
