//! The data and arithmetic behind the cropper, drafts and receipts.

pub mod downscale;
pub mod draft;
pub mod frame;
pub mod inspect;
pub mod overview;
pub mod plan;
pub mod receipt;
pub mod recovery;
pub mod wait;
