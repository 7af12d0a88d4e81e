//! The wall's canvas, and the elements placed over it.

use gloo::{events::EventListener, timers::callback::Timeout, utils::window};
use leptos::prelude::*;
use tilewall_shared::{api::Picture, grid::Rect};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Element, HtmlCanvasElement, KeyboardEvent, ResizeObserver};

use super::{image::place_element, overlays::overlays};
use crate::{
    address::format_region,
    browser::listen,
    effect,
    gestures::{hover, keys, pointers, wheel},
    logic::{
        camera::MAX_CANVAS_PIXELS,
        geometry::{ScreenPoint, WallArea},
    },
    navigation::Navigation,
    text::common,
    ui::{reactive_flag, reactive_view},
    viewer::{SLOW_MS, Viewer, set_if_changed},
    words,
};

/// Renders the wall without input handling. Once the view is still and fully loaded, the canvas's
/// `data-view` attribute holds the visible region.
pub fn viewport(
    viewer: Viewer,
    open: RwSignal<Option<Picture>>,
    embedded: bool,
    overlay: AnyView,
) -> AnyView {
    crate::live_updates::start(viewer, !embedded);
    effect(move || {
        if let Some(canvas) = viewer.canvas.get() {
            watch_size(viewer, &canvas);
        }
    });
    viewer.follow_site();
    viewer.follow_landmarks();
    let view =
        move || viewer.is_settled.get().then(|| format_region(viewer.camera.get().visible_area()));
    let has_response = move || viewer.wall.read().is_some() || viewer.is_unreachable.get();
    let is_stalled = is_stalled(viewer);
    let notice = move || match viewer.is_unreachable.get() {
        true => Some(view! { <p class="notice warning">{words::UNREACHABLE}</p> }.into_any()),
        false => (is_stalled.get() || viewer.slow_requests.get() > 0).then(|| {
            view! { <p class="slow floating"><span class="spinner"></span>{words::SLOW}</p> }
                .into_any()
        }),
    };
    view! {
        <div class="viewport">
            <canvas class="canvas" role="img" aria-label=words::CANVAS data-view=view node_ref=viewer.canvas></canvas>
            {overlays(viewer, open)}
            <div class="state loading" hidden=reactive_flag(has_response)><span class="spinner"></span>{common::LOADING}</div>
            {overlay}
            <div class="connection" role="status">
                {reactive_view(notice)}
            </div>
        </div>
    }
    .into_any()
}

/// Returns a signal of whether the camera has long been still without its view having loaded.
fn is_stalled(viewer: Viewer) -> RwSignal<bool> {
    let (is_stalled, timer) = (RwSignal::new(false), StoredValue::new_local(None));
    effect(move || {
        viewer.camera.track();
        let is_waiting = !viewer.is_settled.get() && viewer.wall.read_untracked().is_some();
        set_if_changed(is_stalled, false);
        timer.set_value(is_waiting.then(|| Timeout::new(SLOW_MS, move || is_stalled.set(true))));
    });
    is_stalled
}

pub fn interactive_viewport(navigation: Navigation, embedded: bool, overlay: AnyView) -> AnyView {
    let (viewer, hovered) = (navigation.viewer, RwSignal::new(None));
    keys::attach(viewer);
    effect(move || {
        let Some(canvas) = viewer.canvas.get() else { return };
        canvas.set_tab_index(0);
        // This role makes a screen reader pass the arrow keys on to the page.
        _ = canvas.set_attribute("role", "application");
        _ = canvas.set_attribute("aria-describedby", "wall-keys");
        pointers::attach(viewer, &canvas, Callback::new(move |point| navigation.open_at(point)));
        wheel::attach(viewer, &canvas, embedded);
        hover::attach(viewer, &canvas, hovered);
        listen(&canvas, "keydown", move |event: &KeyboardEvent| {
            if event.key() == "Enter" {
                navigation.open_at(viewer.current_camera().screen_centre());
            }
        });
    });
    let open = Signal::derive(move || navigation.open.read().as_ref().and_then(Picture::rect));
    let overlay = view! {
        <span class="crosshair"></span>
        {outline(viewer, "outline hovered", hovered.into())}
        {outline(viewer, "outline open", open)}
        <p id="wall-keys" class="key-hints">{words::KEYS}</p>
        {overlay}
    };
    viewport(viewer, navigation.open, embedded, overlay.into_any())
}

/// Renders an outline around a picture as an element, so that the canvas holds only the wall.
pub fn outline(viewer: Viewer, class: &'static str, place: Signal<Option<Rect>>) -> AnyView {
    positioned_box(class, move || {
        let (area, camera) = (WallArea::from(place.get()?), viewer.camera.get());
        // The outline is clamped near the screen's edges, however large or distant the picture is.
        let clamp_to_screen = |at: f64, side: f64| at.max(-16.0).min(side + 16.0);
        Some([area.origin, area.end()].map(|corner| {
            let at = camera.to_screen(corner);
            ScreenPoint::new(
                clamp_to_screen(at.x, camera.screen.x),
                clamp_to_screen(at.y, camera.screen.y),
            )
        }))
    })
}

/// Renders a `<div>` that spans two corners, and is hidden while `corners` returns `None`.
pub fn positioned_box(
    class: &'static str,
    corners: impl Fn() -> Option<[ScreenPoint; 2]> + 'static,
) -> AnyView {
    let node = NodeRef::<leptos::html::Div>::new();
    effect(move || {
        let (Some(element), corners) = (node.get(), corners()) else { return };
        element.set_hidden(corners.is_none());
        let Some([from, to]) = corners else { return };
        let (x, y) = (from.x.round(), from.y.round());
        place_element(&element, [x, y, (to.x - x).round(), (to.y - y).round()], "px");
    });
    view! { <div class=class hidden node_ref=node></div> }.into_any()
}

struct ObserverGuard(ResizeObserver);

impl Drop for ObserverGuard {
    fn drop(&mut self) {
        self.0.disconnect();
    }
}

/// Calls `action` whenever the element's size changes, until the current component is removed.
pub fn on_resize(element: &Element, action: impl Fn() + 'static) {
    let action: Closure<dyn Fn()> = Closure::new(action);
    if let Ok(observer) = ResizeObserver::new(action.as_ref().unchecked_ref()) {
        observer.observe(element);
        StoredValue::new_local((ObserverGuard(observer), action));
    }
}

fn watch_size(viewer: Viewer, canvas: &HtmlCanvasElement) {
    on_resize(canvas, move || measure(viewer));
    untrack(|| measure(viewer));
    // A canvas is blank after the computer has slept, or its graphics driver has restarted.
    listen(canvas, "contextrestored", move |_: &web_sys::Event| measure(viewer));
    // Moving the window to another screen can change the pixel ratio without causing a resize.
    let pixel_ratio = Memo::new(move |_| viewer.camera.read().pixel_ratio);
    Effect::new(move |_| {
        pixel_ratio.with(|_| ());
        let current = window().device_pixel_ratio();
        let (min, max) = (current - 0.01, current + 0.01);
        let query = format!("(min-resolution: {min}dppx) and (max-resolution: {max}dppx)");
        let query = window().match_media(&query);
        query
            .ok()
            .flatten()
            .map(|query| EventListener::new(&query, "change", move |_| measure(viewer)))
    });
}

/// Measures the canvas and resizes the viewer. The browser snaps each edge of the canvas to a
/// device pixel, so the size is rounded in the same way. An error of one pixel would blur the
/// canvas.
fn measure(viewer: Viewer) {
    let Some(canvas) = viewer.canvas.get_untracked() else { return };
    let bounds = canvas.get_bounding_client_rect();
    // The limit leaves a margin of one pixel on each side for rounding.
    let max_ratio = (MAX_CANVAS_PIXELS / ((bounds.width() + 2.0) * (bounds.height() + 2.0))).sqrt();
    let pixel_ratio = window().device_pixel_ratio().min(max_ratio);
    let side = |from: f64, to: f64| {
        ((to * pixel_ratio).round() - (from * pixel_ratio).round()).max(1.0) / pixel_ratio
    };
    let screen =
        ScreenPoint::new(side(bounds.left(), bounds.right()), side(bounds.top(), bounds.bottom()));
    viewer.resize(screen, pixel_ratio);
}
