//! The dialogs that open over the review sheet.

use leptos::prelude::*;
use tilewall_shared::api::{Picture, PictureId};

use super::{
    commands::ReviewContext,
    keys::KeyList,
    pane::{FocusedPicture, OtherCommands},
};
use crate::{
    components::{FullPictureDialog, LazyDialog},
    decisions::{CorrectionDialog, UploaderDialog},
    words,
};

#[component]
pub fn Dialogs(review: ReviewContext) -> impl IntoView {
    view! {
        <For each=move || review.dialog_picture.get() key=|id| *id let:id><PictureDialogs review id /></For>
        <LazyDialog open=review.help_open title=words::KEYS><KeyList /></LazyDialog>
        <LazyDialog open=review.more_open title=words::THIS_PICTURE>
            <div class="review-more">
                <FocusedPicture review />
                <OtherCommands review />
            </div>
        </LazyDialog>
        <FullPictureDialog viewer=review.viewer />
    }
    .into_any()
}

#[component]
fn PictureDialogs(review: ReviewContext, id: PictureId) -> impl IntoView {
    let state = review.client.state;
    let current = move || state.read().slot(id).map(|slot| slot.picture.clone());
    let Some(initial) = untrack(current) else { return ().into_any() };
    // Keep the last known picture, which may leave the sheet while its text is being edited.
    let picture = Memo::new(move |last: Option<&Picture>| {
        current().unwrap_or_else(|| last.unwrap_or(&initial).clone())
    });
    let on_saved = Callback::new(move |saved| state.write().apply_correction(saved));
    view! {
        <UploaderDialog open=review.uploader_open id />
        <CorrectionDialog open=review.edit_open picture on_saved />
    }
    .into_any()
}
