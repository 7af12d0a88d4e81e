//! DOM helpers for the review sheet: card visibility, keyboard focus and card positions.

use gloo::utils::{document, window};
use leptos::prelude::*;
use tilewall_app_logic::review::SheetState;
use tilewall_shared::api::PictureId;
use wasm_bindgen::JsCast;
use web_sys::{DomRect, Element, HtmlElement, HtmlImageElement};

pub const SHEET_ID: &str = "sheet";

/// The number of pixels by which a fully visible card may be clipped, to allow for rounding.
const CLIP_TOLERANCE_PX: f64 = 2.0;

pub fn card_id(id: PictureId) -> String {
    format!("card-{id}")
}

fn card(id: PictureId) -> Option<Element> {
    document().get_element_by_id(&card_id(id))
}

pub fn has_dialog() -> bool {
    matches!(document().query_selector("dialog[open]"), Ok(Some(_)))
}

pub fn record_visibility(state: RwSignal<SheetState>) {
    let Some(sheet) = document().get_element_by_id(SHEET_ID) else { return };
    let frame = sheet.get_bounding_client_rect();
    let covered = document().hidden() || has_dialog();
    let is_in_view = |id| !covered && card(id).is_some_and(|card| is_visible(&card, &frame));
    state.maybe_update(|state| state.record_visibility(is_in_view));
}

/// Whether the card's images have loaded, and the whole card is inside both `frame` and the window.
/// A card too tall to fit counts as visible once it is scrolled to its end.
fn is_visible(card: &Element, frame: &DomRect) -> bool {
    let height =
        window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default();
    let (top, bottom) = (frame.top().max(0.0), frame.bottom().min(height));
    let rect = card.get_bounding_client_rect();
    let too_tall = rect.height() > bottom - top;
    has_loaded(card)
        && rect.height() > 0.0
        && if too_tall { rect.bottom() > top } else { rect.top() + CLIP_TOLERANCE_PX >= top }
        && rect.bottom() - CLIP_TOLERANCE_PX <= bottom
}

/// Whether the card has all its images. An animation's include its frames, and itself if it plays.
fn has_loaded(card: &Element) -> bool {
    let Ok(images) = card.query_selector_all("img") else { return false };
    let is_loaded = |index| {
        let image = images.get(index).map(JsCast::unchecked_into::<HtmlImageElement>);
        image.is_some_and(|image| image.complete() && image.natural_width() > 0)
    };
    images.length() > 0 && (0..images.length()).all(is_loaded)
}

/// Moves keyboard focus to the sheet's focused card, which also scrolls the card into view.
pub fn focus_current_card(state: RwSignal<SheetState>) {
    let before = document().active_element();
    request_animation_frame(move || {
        // Leave focus in an input that has just gained it, or typed text would run as commands.
        let now = document().active_element();
        if now != before && now.is_some_and(|now| now.tag_name() == "INPUT") {
            return;
        }
        let focused = state.with_untracked(|state| card(state.focused()?.id()));
        if let Some(card) = focused.filter(|_| !has_dialog()) {
            _ = card.unchecked_into::<HtmlElement>().focus();
        }
    });
}

pub fn focus_reason() {
    if let Ok(Some(field)) = document().query_selector(".pane input") {
        _ = field.unchecked_into::<HtmlElement>().focus();
    }
}

#[derive(Clone, Copy)]
pub enum Direction {
    Up,
    Down,
}

/// Returns the index of the nearest card above or below the focused one.
pub fn neighbour(state: &SheetState, direction: Direction) -> Option<usize> {
    let rect = |id| card(id).map(|card| card.get_bounding_client_rect());
    let from = rect(state.focused()?.id())?;
    let distance = |to: DomRect| {
        let along = match direction {
            Direction::Up => from.top() - to.top(),
            Direction::Down => to.top() - from.top(),
        };
        (along > 1.0).then(|| (along as u32, (to.left() - from.left()).abs() as u32))
    };
    let cards = state.sheet().iter().enumerate();
    let distances = cards.filter_map(|(index, slot)| Some((distance(rect(slot.id())?)?, index)));
    distances.min().map(|(_, index)| index)
}
