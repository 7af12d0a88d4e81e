//! The notice for a link to a picture that is not public yet.

use leptos::prelude::*;

use crate::{
    navigation::Navigation,
    text::common,
    ui::{icon, icon_button, reactive_view},
    words,
};

pub fn awaited_notice(navigation: Navigation) -> AnyView {
    let is_waiting = Memo::new(move |_| navigation.awaited().is_some());
    let notice = move || {
        view! {
            <div class="floating">
                {icon(icon::CLOCK)}
                <div><h2>{words::ON_ITS_WAY}</h2><p class="muted small">{words::ON_ITS_WAY_HINT}</p></div>
                {icon_button(icon::CLOSE, common::CLOSE, move || navigation.close())}
            </div>
        }
    };
    view! { <div class="awaited" aria-live="polite">{reactive_view(move || is_waiting.get().then(notice))}</div> }
        .into_any()
}
