//! Keeps the screen on while pictures are sent, since a phone that sleeps suspends the page.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

#[wasm_bindgen]
extern "C" {
    type Sentinel;

    #[wasm_bindgen(catch, js_namespace = ["navigator", "wakeLock"], js_name = request)]
    fn request_lock(kind: &str) -> Result<Promise, JsValue>;
    #[wasm_bindgen(method)]
    fn release(this: &Sentinel);
}

/// Holds the lock until it is dropped. It does nothing in a browser that lacks or refuses the lock.
pub struct WakeLock(Option<JsFuture>);

impl WakeLock {
    pub fn request() -> Self {
        Self(request_lock("screen").ok().map(JsFuture::from))
    }
}

impl Drop for WakeLock {
    fn drop(&mut self) {
        let Some(request) = self.0.take() else { return };
        spawn_local(async {
            _ = request.await.map(|lock| lock.unchecked_into::<Sentinel>().release())
        });
    }
}
