//! Signals that follow an element's size and visibility.

use leptos::{html, prelude::*};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{IntersectionObserver, IntersectionObserverEntry, ResizeObserver};

/// Keeps an observer's callback alive, and disconnects the observer before dropping it.
struct Observation {
    disconnect: Box<dyn Fn()>,
    _callback: Closure<dyn Fn(js_sys::Array)>,
}

impl Drop for Observation {
    fn drop(&mut self) {
        (self.disconnect)();
    }
}

/// Returns the element's size in CSS pixels, which is `None` until it is first displayed.
pub fn displayed_size(node: NodeRef<html::Span>) -> Signal<Option<(f64, f64)>> {
    let size = RwSignal::new(None);
    Effect::new(move |_: Option<Option<Observation>>| {
        let element = node.get()?;
        let measured = element.clone();
        let callback = Closure::<dyn Fn(js_sys::Array)>::new(move |_| {
            let (width, height) = (measured.offset_width(), measured.offset_height());
            if width > 0 && height > 0 {
                size.try_set(Some((width.into(), height.into())));
            }
        });
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        Some(Observation {
            disconnect: Box::new(move || observer.disconnect()),
            _callback: callback,
        })
    });
    size.into()
}

/// Returns whether any part of the element is on screen.
pub fn is_on_screen(node: NodeRef<html::Span>) -> Signal<bool> {
    let is_on_screen = RwSignal::new(false);
    Effect::new(move |_: Option<Option<Observation>>| {
        let element = node.get()?;
        let callback = Closure::<dyn Fn(js_sys::Array)>::new(move |entries: js_sys::Array| {
            let latest: IntersectionObserverEntry = entries.at(-1).unchecked_into();
            is_on_screen.try_set(latest.is_intersecting());
        });
        let observer = IntersectionObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        Some(Observation {
            disconnect: Box::new(move || observer.disconnect()),
            _callback: callback,
        })
    });
    is_on_screen.into()
}
