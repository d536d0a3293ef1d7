//! Students' code for JavaScript. `www/api/code.ts` documents each call.

use super::convert::{read, to_js};
use crate::code::Code;
use crate::input::Input;
use crate::run::{Source, read_given};
use crate::sampler::starters;
use crate::sampler::{Script, Style};
use crate::target::{Given, Slider, Target};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsValue>;

#[derive(serde::Serialize, tsify::Tsify)]
pub struct CodeDescription {
    sliders: Vec<Slider>,
}

fn target_of(experiment: &Input) -> crate::Result<(Target, Given)> {
    let given = read_given(experiment)?;
    Ok((Source::outline(experiment.get("target"), &given)?, given))
}

fn script(sampler: &Input) -> Script<'_> {
    let by_name = sampler.get("kind").text("kind") == Ok("gibbs");
    Script::new(
        sampler.get("code").text("code").unwrap_or(""),
        if by_name { Style::ByName } else { Style::Whole },
    )
}

#[wasm_bindgen(js_name = codeVocabulary, unchecked_return_type = "Vocabulary")]
pub fn code_vocabulary(experiment: &JsValue) -> Result<JsValue> {
    let experiment = read(experiment)?;
    let (target, given) = target_of(&experiment)?;
    to_js(&script(experiment.get("sampler")).context(&target, &given).vocabulary())
}

#[wasm_bindgen(js_name = describeCode, unchecked_return_type = "CodeDescription")]
pub fn describe_code(experiment: &JsValue) -> Result<JsValue> {
    let experiment = read(experiment)?;
    let ((target, given), script) = (target_of(&experiment)?, script(experiment.get("sampler")));
    let code =
        Code::compile(script.text, &script.context(&target, &given)).map_err(|error| error.about("code"))?;
    to_js(&CodeDescription { sliders: code.sliders.clone() })
}

#[wasm_bindgen(js_name = samplerCode)]
pub fn sampler_code(sampler: &JsValue, experiment: &JsValue) -> Result<String> {
    let (target, _) = target_of(&read(experiment)?)?;
    let unknowns: Vec<&str> = target.unknowns().iter().map(|unknown| &*unknown.name).collect();
    let taken: Vec<&str> = target.description.sliders.iter().map(|slider| &*slider.name).collect();
    Ok(starters::write(&read(sampler)?, &unknowns, &taken)?)
}
