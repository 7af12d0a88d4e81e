//! Code shared by the app's three bundles. Each bundle contains its own copy of the parts it uses.

pub mod access;
pub mod api;
pub mod browser;
pub mod bundle;
pub mod router;
pub mod site;
pub mod text;
pub mod ui;
