//! Plays an animation on the stage and in the previews. A canvas cannot draw an animation's frames,
//! so an `<img>` is positioned and rotated with CSS to show the same part as the canvas would.

use js_sys::Number;
use leptos::{html, prelude::*};
use tilewall_app_logic::contribute::frame::CropFrame;
use tilewall_shared::crop::{Area, RotateFlip};
use web_sys::HtmlElement;

use crate::{browser::prefers_reduced_motion, draft::Draft, site::site, source::SourceImage};

pub fn is_playing(source: &SourceImage) -> bool {
    source.animation.is_some() && site().animations && !prefers_reduced_motion()
}

/// Renders the decoded animation, if it is playing, so that its parent element shows the area
/// `shown` of the rotated picture.
pub fn player(draft: Draft, shown: Signal<Area>) -> AnyView {
    let playing = Memo::new(move |_| {
        // The stage checks for reduced motion whenever it is painted, so check as often here.
        shown.track();
        let source = draft.decoded.get()?.source;
        let animation = source.animation.as_ref().filter(|_| is_playing(&source))?;
        Some((animation.url.clone(), animation.orientation))
    });
    let node = NodeRef::<html::Img>::new();
    Effect::new(move || {
        if let Some((image, (_, orientation))) = node.get().zip(playing.get()) {
            position(&image, orientation, draft.frame.get(), shown.get());
        }
    });
    let image =
        move |(url, _)| view! { <img class="player positioned" src=url alt="" node_ref=node /> };
    (move || playing.get().map(image)).into_any()
}

/// Sets the variables of the `.positioned` style. Lengths are fractions of the parent element.
pub fn position(image: &HtmlElement, orientation: RotateFlip, frame: CropFrame, shown: Area) {
    let (turn, picture) = (orientation.then(frame.turn), Area::all(frame.picture_size()));
    let (width, height) = turn.apply_to_size((picture.width, picture.height));
    let set = |name: &str, value: f64| {
        let number = Number::from(value).to_fixed(6).unwrap_or_default();
        _ = image.style().set_property(name, &String::from(number));
    };
    set("--x", (picture.width / 2.0 - shown.x) / shown.width);
    set("--y", (picture.height / 2.0 - shown.y) / shown.height);
    set("--width", width / shown.width);
    set("--height", height / shown.height);
    set("--quarter-turns", turn.quarter_turns().into());
    set("--mirror", if turn.is_mirrored() { -1.0 } else { 1.0 });
}
