//! Numeric buffers that serialize to JavaScript typed arrays with a single copy.

use serde::{Serialize, Serializer};

macro_rules! typed_array {
    ($name:ident, $item:ty, $array:ident, $typescript:literal) => {
        #[derive(Clone, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "js", derive(tsify::Tsify))]
        pub struct $name(#[cfg_attr(feature = "js", tsify(type = $typescript))] pub Vec<$item>);

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                #[cfg(all(feature = "js", target_arch = "wasm32"))]
                return serde_wasm_bindgen::preserve::serialize(&js_sys::$array::from(&self.0[..]), serializer);
                #[cfg(not(all(feature = "js", target_arch = "wasm32")))]
                self.0.serialize(serializer)
            }
        }
    };
}

typed_array!(Float64Buffer, f64, Float64Array, "Float64Array<ArrayBuffer>");
typed_array!(ByteBuffer, u8, Uint8Array, "Uint8Array<ArrayBuffer>");
