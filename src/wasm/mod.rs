//! The boundary with JavaScript. No other module knows about it.

#[cfg(feature = "whole")]
mod check;
#[cfg(feature = "whole")]
mod code;
mod convert;
#[cfg(feature = "whole")]
mod draws;
mod link;
mod memory;
mod plot;
mod run;
#[cfg(feature = "whole")]
mod sheet;
#[cfg(feature = "whole")]
mod trainer;

use crate::input::Input;
use crate::run::Source;
use crate::sampler::SAMPLERS;
use convert::{read, to_js};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(unchecked_return_type = "Sampler[]")]
pub fn samplers() -> Result<JsValue, JsValue> {
    to_js(&SAMPLERS)
}

#[wasm_bindgen(js_name = describeTarget, unchecked_return_type = "TargetDescription")]
pub fn describe_target(experiment: &JsValue) -> Result<JsValue, JsValue> {
    let experiment = read(experiment)?;
    let given = crate::run::read_given(&experiment)?;
    to_js(&Source::describe(experiment.get("target"), &given)?)
}

#[wasm_bindgen(unchecked_return_type = "Diagnostics")]
pub fn diagnose(chains: &JsValue) -> Result<JsValue, JsValue> {
    let chains: Input = read(chains)?;
    let chains = chains.rows("chains", "a list of chains, each a list of draws")?;
    if chains.iter().any(|chain| chain.len() != chains[0].len()) {
        return Err(crate::Error::new("The chains must all have the same length.").into());
    }
    to_js(&crate::diagnostics::diagnose(&chains))
}
