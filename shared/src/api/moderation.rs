//! What moderators send and receive.
