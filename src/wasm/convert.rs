//! Values and errors, to and from JavaScript.

use crate::input::Input;
use crate::{Error, Result, limits};
use js_sys::{Array, ArrayBuffer, Float64Array, Object, Reflect};
use wasm_bindgen::prelude::*;

/// No experiment is nested this deeply, but a cyclic object is.
const DEEPEST: usize = 8;

impl From<Error> for JsValue {
    fn from(error: Error) -> JsValue {
        let thrown: JsValue = js_sys::Error::new(&error.to_string()).into();
        if let Some(span) = error.span {
            for (field, value) in [("line", span.line), ("column", span.column), ("length", span.length)] {
                // Setting a field of a fresh object cannot fail.
                let _ = Reflect::set(&thrown, &field.into(), &(value as f64).into());
            }
        }
        if let Some(field) = error.field {
            let _ = Reflect::set(&thrown, &"field".into(), &field.into());
        }
        thrown
    }
}

pub fn to_js(value: &impl serde::Serialize) -> std::result::Result<JsValue, JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true))?)
}

pub fn read(value: &JsValue) -> Result<Input> {
    read_within(value, DEEPEST)
}

#[wasm_bindgen]
extern "C" {
    type List;

    #[wasm_bindgen(method)]
    fn every(this: &List, test: &JsValue) -> bool;

    #[wasm_bindgen(thread_local_v2, js_namespace = Number, js_name = isFinite)]
    static IS_FINITE: JsValue;
}

/// A column of data crosses the boundary in a few calls, where item by item it would take several for each row.
fn finite_numbers(items: &Array) -> Option<Vec<f64>> {
    let are_finite = IS_FINITE.with(|test| items.unchecked_ref::<List>().every(test));
    // `every` skips an array's holes.
    are_finite
        .then(|| Float64Array::new(items).to_vec())
        .filter(|numbers| !numbers.iter().any(|number| number.is_nan()))
}

fn read_within(value: &JsValue, depth: usize) -> Result<Input> {
    let inner = |value: JsValue| read_within(&value, depth - 1);
    Ok(if depth == 0 {
        return Err(Error::new("The input is nested too deeply."));
    } else if let Some(number) = value.as_f64() {
        Input::Number(number)
    } else if value.is_null_or_undefined() {
        Input::Missing
    } else if let Some(flag) = value.as_bool() {
        Input::Flag(flag)
    } else if let Some(text) = value.as_string() {
        Input::Text(text)
    } else if ArrayBuffer::is_view(value)
        && !value.is_instance_of::<js_sys::BigInt64Array>()
        && !value.is_instance_of::<js_sys::BigUint64Array>()
    {
        Input::Numbers(Float64Array::new(value).to_vec())
    } else if let Some(items) = value.dyn_ref::<Array>() {
        match finite_numbers(items).or_else(|| items.iter().map(|item| item.as_f64()).collect()) {
            Some(numbers) => Input::Numbers(numbers),
            None => Input::List(items.iter().map(inner).collect::<Result<_>>()?),
        }
    } else if value.is_object() && !value.is_instance_of::<js_sys::Map>() {
        // Collecting into a map would bring in a sort, and with it several kilobytes of download.
        let mut fields = Input::fields(Vec::new());
        for entry in Object::entries(value.unchecked_ref::<Object>()).iter() {
            let entry: Array = entry.unchecked_into();
            let name = entry.get(0).as_string().unwrap_or_default();
            if name.chars().count() > limits::NAME_LENGTH {
                let limit = limits::NAME_LENGTH;
                return Err(Error::new(format!(
                    "The name `{name}` is past the limit of {limit} characters."
                )));
            }
            fields.set(&name, inner(entry.get(1))?);
        }
        fields
    } else {
        return Err(Error::new("The input may hold only numbers, text, arrays and plain objects."));
    })
}
