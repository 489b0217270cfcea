//! Caches the JavaScript form of static names, because converting one costs more than a small update.

use std::cell::RefCell;

use bayescope::plain::Names;
use js_sys::Array;
use wasm_bindgen::prelude::*;

/// JavaScript values, keyed by the address of a static.
struct Cache<K: ?Sized + 'static>(RefCell<Vec<(&'static K, &'static JsValue)>>);

impl<K: ?Sized> Cache<K> {
    fn get_or_insert_with(&self, key: &'static K, create_value: impl FnOnce() -> JsValue) -> &'static JsValue {
        let mut entries = self.0.borrow_mut();
        entries.iter().find_map(|&(cached, value)| std::ptr::eq(cached, key).then_some(value)).unwrap_or_else(|| {
            let value = &*Box::leak(Box::new(create_value()));
            entries.push((key, value));
            value
        })
    }
}

/// The JavaScript string for `name`.
pub fn intern_name(name: &'static str) -> &'static JsValue {
    thread_local!(static STRINGS: Cache<str> = const { Cache(RefCell::new(Vec::new())) });
    STRINGS.with(|cache| cache.get_or_insert_with(name, || name.into()))
}

/// The JavaScript array of `names`.
pub fn intern_names(names: Names) -> &'static Array {
    thread_local!(static ARRAYS: Cache<[&'static str]> = const { Cache(RefCell::new(Vec::new())) });
    let create_array = || names.iter().copied().map(intern_name).collect::<Array>().into();
    ARRAYS.with(|cache| cache.get_or_insert_with(names, create_array)).unchecked_ref()
}
