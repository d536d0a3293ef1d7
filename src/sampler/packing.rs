//! State as bytes, so that chains can move to another worker and back. Nothing stores these bytes.

use crate::{Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn pack<T: Serialize>(value: &T) -> Vec<u8> {
    postcard::to_vec(value).expect("plain data can be written")
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| Error::new("These bytes are not chains that a run has lent."))
}
