//! Contributing a picture, and following it with its receipt.

mod add;
mod choose;
mod crop;
mod form;
mod parts;
mod receipt;
mod send;
mod source;
mod transfer;

use leptos::prelude::AnyView;

/// The page at `/add`, `/mine` or `/r/{id}`.
pub fn page(path: &str) -> AnyView {
    let mut segments = path.split('/').skip(1);
    match segments.next() {
        Some("mine") => receipt::list::page(),
        Some("r") => receipt::page::page(segments.next().unwrap_or_default()),
        _ => add::page(),
    }
}
