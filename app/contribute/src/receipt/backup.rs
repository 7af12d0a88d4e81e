//! Lets a contributor email, download or copy receipts, since the browser may lose its storage.

use leptos::prelude::*;

use crate::{
    api::encode,
    parts::{button, download, link},
    router,
    site::site,
    text::Text,
    ui::copy_to_clipboard,
    words,
};

/// The longest `mailto:` URL that is offered. Mail clients truncate longer ones.
const MAX_MAILTO_LENGTH: usize = 2000;

/// Renders one line, which unfolds into ways to back up `path`, the private URL that holds the receipts.
pub fn backup_line(title: Text, path: &str) -> AnyView {
    let url = router::shareable_url(path);
    let select =
        |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    let (shown, copied) = (url.clone(), url.clone());
    let export_links = move || {
        let subject = words::ReceiptFrom { wall: &site().title }.get();
        let note = format!("{}\r\n\r\n{url}", words::KEEP_PRIVATE.get());
        let mail = format!("mailto:?subject={}&body={}", encode(&subject), encode(&note));
        let file = format!(
            "data:text/plain;charset=utf-8,{}",
            encode(&format!("{subject}\r\n{note}\r\n"))
        );
        (
            (mail.len() <= MAX_MAILTO_LENGTH).then(|| link("button", mail, words::EMAIL_IT)),
            download(file, "receipt.txt".into(), words::SAVE_IT),
        )
    };
    view! {
        <details class="keep">
            <summary>{title}</summary>
            <p class="muted">{words::KEEP_WHY}</p>
            <p class="notice warning small">{words::KEEP_PRIVATE}</p>
            <input type="text" readonly aria-label=words::RECEIPT_LINK prop:value=shown on:focus=select />
            <div class="row">
                {export_links}
                {button("button", words::COPY_PRIVATE, Box::new(move || copy_to_clipboard(copied.clone())))}
            </div>
        </details>
    }
    .into_any()
}
