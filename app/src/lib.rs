//! The browser app: the wall, the cropper and the moderator panel.

pub mod api;
pub mod browser;
pub mod moderate;
mod pages;
pub mod router;
pub mod site;
pub mod text;
pub mod ui;
pub mod upload;
mod wall;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(start)]
fn start() {
    // In place of the shell's message, which is for those whom the app does not reach.
    gloo::utils::body().set_text_content(None);
    leptos::mount::mount_to_body(pages::App);
}
