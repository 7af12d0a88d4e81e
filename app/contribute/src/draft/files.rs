//! Stores the draft's files in IndexedDB. They are read only when they are needed, so a large
//! draft takes little memory. If the browser refuses a file, it is kept only until the next reload.

use std::{cell::RefCell, collections::BTreeMap};

use gloo::timers::callback::Timeout;
use js_sys::{Array, Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Blob;

use crate::source::OriginalFile;

const DATABASE: &str = "tilewall";
const STORE: &str = "draft";
/// Safari sometimes never answers a request to open a database, which must not block the cropper.
const OPEN_TIMEOUT_MS: u32 = 10_000;

thread_local! {
    /// The records that IndexedDB refused. A chosen file stays on disk, so this holds only its handle.
    static IN_MEMORY: RefCell<BTreeMap<String, Vec<Blob>>> = const { RefCell::new(BTreeMap::new()) };
}

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type Request;
    type Database;
    type Transaction;
    type Store;

    #[wasm_bindgen(catch, js_namespace = indexedDB)]
    fn open(name: &str) -> Result<Request, JsValue>;
    #[wasm_bindgen(catch, method, getter)]
    fn result(this: &Request) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = addEventListener)]
    fn on(this: &Request, event: &str, listener: &Function);

    #[wasm_bindgen(method, js_name = createObjectStore)]
    fn create_store(this: &Database, name: &str);
    #[wasm_bindgen(catch, method)]
    fn transaction(this: &Database, store: &str, mode: &str) -> Result<Transaction, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &Database);

    #[wasm_bindgen(method, js_name = objectStore)]
    fn store(this: &Transaction, name: &str) -> Store;
    #[wasm_bindgen(method, js_name = addEventListener)]
    fn on(this: &Transaction, event: &str, listener: &Function);

    #[wasm_bindgen(catch, method)]
    fn get(this: &Store, key: &str) -> Result<Request, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn put(this: &Store, value: &JsValue, key: &str) -> Result<Request, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn delete(this: &Store, key: &str) -> Result<Request, JsValue>;
    #[wasm_bindgen(catch, method)]
    fn clear(this: &Store) -> Result<Request, JsValue>;
}

/// Returns whether the file will outlast this page.
pub async fn put(id: &str, original: &OriginalFile, thumbnail: Option<Blob>) -> bool {
    let blobs = [original.file.clone()].into_iter().chain(original.preview.clone());
    let is_stored = put_record(id.into(), blobs.collect()).await;
    put_record(thumbnail_name(id), Vec::from_iter(thumbnail)).await;
    is_stored
}

/// Returns `None` if the file is gone, and an error if IndexedDB cannot be read now.
pub async fn get(id: &str) -> Result<Option<OriginalFile>, JsValue> {
    let mut blobs = get_record(id).await?.into_iter();
    Ok(blobs.next().map(|file| OriginalFile { file, preview: blobs.next() }))
}

pub async fn thumbnail(id: &str) -> Option<Blob> {
    get_record(&thumbnail_name(id)).await.ok()?.pop()
}

pub fn delete(id: &str) {
    for name in [id.to_owned(), thumbnail_name(id)] {
        IN_MEMORY.with_borrow_mut(|records| records.remove(&name));
        spawn_local(async move { _ = run_request(&|store| store.delete(&name)).await });
    }
}

pub fn clear() {
    spawn_local(async { _ = run_request(&Store::clear).await });
}

fn thumbnail_name(id: &str) -> String {
    format!("{id}.thumbnail")
}

/// Stores blobs as array buffers, because Safari refuses blobs in a private window.
async fn put_record(name: String, blobs: Vec<Blob>) -> bool {
    let stored = async {
        let parts = Array::new();
        for blob in &blobs {
            parts.push(&JsFuture::from(blob.array_buffer()).await?);
        }
        run_request(&|store| store.put(&parts, &name)).await
    };
    let is_stored = stored.await.is_ok();
    if !is_stored {
        IN_MEMORY.with_borrow_mut(|records| records.insert(name, blobs));
    }
    is_stored
}

/// Returns a record's blobs. A missing record has none.
async fn get_record(name: &str) -> Result<Vec<Blob>, JsValue> {
    if let Some(blobs) = IN_MEMORY.with_borrow(|records| records.get(name).cloned()) {
        return Ok(blobs);
    }
    let parts: Array = run_request(&|store| store.get(name)).await?.dyn_into().unwrap_or_default();
    parts.iter().map(|bytes| Blob::new_with_buffer_source_sequence(&Array::of1(&bytes))).collect()
}

/// Runs one request in its own transaction, and returns the result after the commit.
async fn run_request(
    make_request: &dyn Fn(&Store) -> Result<Request, JsValue>,
) -> Result<JsValue, JsValue> {
    let database = open_database().await?;
    let transaction = database.transaction(STORE, "readwrite")?;
    let request = make_request(&transaction.store(STORE))?;
    // The connection stays open until the transaction has ended.
    database.close();
    let ended = Promise::new(&mut |resolve, reject| {
        transaction.on("complete", &resolve);
        transaction.on("abort", &reject);
    });
    JsFuture::from(ended).await?;
    request.result()
}

async fn open_database() -> Result<Database, JsValue> {
    let request = open(DATABASE)?;
    let upgrading = request.clone();
    let create = Closure::once_into_js(move || {
        upgrading.result().map(|database| database.unchecked_ref::<Database>().create_store(STORE))
    });
    request.on("upgradeneeded", create.unchecked_ref());
    let opened = Promise::new(&mut |resolve, reject| {
        request.on("success", &resolve);
        request.on("error", &reject);
        Timeout::new(OPEN_TIMEOUT_MS, move || _ = reject.call0(&JsValue::NULL)).forget();
    });
    JsFuture::from(opened).await?;
    Ok(request.result()?.unchecked_into())
}
