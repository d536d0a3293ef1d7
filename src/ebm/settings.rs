//! A recipe and its overrides, checked against their description.

use super::data::Data;
use super::model::Normal;
use super::options::{RECIPES, SETTINGS, TrainingForm};
use super::smoothing::{self, Smoothing};
use super::{Activation, Shape};
use crate::input::Input;
use crate::{Error, Result, limits, words};

/// In the order of the choices that describe it, as [`ACTIVATIONS`] is.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Fresh,
    Persistent,
    Jumps,
    Grid,
}

const METHODS: [Method; 4] = [Method::Fresh, Method::Persistent, Method::Jumps, Method::Grid];
pub const ACTIVATIONS: [Activation; 3] = [Activation::Silu, Activation::Tanh, Activation::Relu];

pub struct Settings {
    pub shape: Shape,
    pub frequency: f64,
    pub normal: Normal,
    pub method: Method,
    pub chains: usize,
    pub step: f64,
    pub steps: usize,
    pub jumps: usize,
    pub adam: bool,
    pub rate: f64,
    pub halving: f64,
    pub batch: usize,
    pub penalty: f64,
    pub decay: f64,
    pub jitter: [f64; 2],
    pub average: bool,
    /// A student's own sampler step and loss.
    pub code: Option<String>,
    pub loss: Option<String>,
    /// Every setting's value by name, those chosen from the data included.
    pub resolved: Input,
}

/// Checks the field `name` of `values`. A choice reads as its index, a flag as 0 or 1, and all but a
/// point as the same number twice.
pub fn pair(values: &Input, name: &str) -> Result<[f64; 2]> {
    let setting = SETTINGS.iter().find(|setting| setting.name == name).expect("a described setting");
    let input = values.get(name);
    let number = match (setting.form, input) {
        (TrainingForm::Point { limits, .. }, Input::Numbers(pair)) if pair.len() == 2 => {
            let coordinate = |axis: usize| Input::Number(pair[axis]).between(name, limits);
            return Ok([coordinate(0)?, coordinate(1)?]);
        }
        (TrainingForm::Point { .. }, Input::Numbers(_)) => return input.refuse(name, "one number or two"),
        (TrainingForm::Number { limits, .. } | TrainingForm::Point { limits, .. }, _) => {
            input.between(name, limits)?
        }
        (TrainingForm::Whole { limits: [least, most], .. }, _) => input.whole(name, least, most)? as f64,
        (TrainingForm::Choice { choices }, _) => {
            input.choice(name, &choices.iter().map(|choice| choice.value).collect::<Vec<_>>())? as f64
        }
        (TrainingForm::Flag, Input::Flag(flag)) => f64::from(*flag),
        (TrainingForm::Flag, _) => return input.refuse(name, "true or false"),
    };
    Ok([number; 2])
}

/// The settings that a model carries with it.
pub const OF_A_MODEL: [&str; 6] = ["width", "depth", "activation", "sine", "mu", "sigma"];

pub fn shape_and_normal(values: &Input) -> Result<(Shape, Normal)> {
    let whole = |name| pair(values, name).map(|[value, _]| value as usize);
    let shape = Shape {
        width: whole("width")?,
        depth: whole("depth")?,
        activation: ACTIVATIONS[whole("activation")?],
        sine: whole("sine")? == 1,
    };
    Ok((shape, Normal { mu: pair(values, "mu")?, sigma: pair(values, "sigma")?[0] }))
}

impl Settings {
    /// A setting that `input` leaves out comes from the `resumed` model, the recipe or the data, in that order.
    pub fn read(input: &Input, resumed: &Input, data: &Data) -> Result<Settings> {
        let recipe = match input.get("recipe") {
            Input::Missing => 0,
            given => given.choice("recipe", &RECIPES.map(|[name, ..]| name))?,
        };
        let mut values = Input::fields(Vec::new());
        for setting in SETTINGS {
            let given = [input, resumed]
                .map(|source| source.get(setting.name))
                .into_iter()
                .find(|value| !value.is_missing());
            values.set(setting.name, given.cloned().unwrap_or_else(|| setting.presets[recipe].input()));
        }
        if values.get("sigma").is_missing() {
            values.set("sigma", Input::Number(smoothing::sigma(data, pair(&values, "mu")?)));
        }
        let smoothed = ["jitter", "decay", "frequency"];
        if smoothed.iter().any(|name| values.get(name).is_missing()) {
            let Smoothing { jitter, decay, frequency } = Smoothing::of(data);
            let chosen = [Input::Numbers(jitter.to_vec()), Input::Number(decay), Input::Number(frequency)];
            for (name, value) in smoothed.into_iter().zip(chosen) {
                if values.get(name).is_missing() {
                    values.set(name, value);
                }
            }
        }
        let number = |name| pair(&values, name).map(|[value, _]| value);
        let text = |name| {
            (!input.get(name).is_missing()).then(|| input.get(name).text(name).map(String::from)).transpose()
        };
        let (shape, normal) = shape_and_normal(&values)?;
        Settings {
            shape,
            frequency: number("frequency")?,
            normal,
            method: METHODS[number("sampler")? as usize],
            chains: number("chains")? as usize,
            step: number("step")?,
            steps: number("steps")? as usize,
            jumps: number("jumps")? as usize,
            adam: number("optimizer")? == 0.0,
            rate: number("rate")?,
            halving: number("halving")?,
            batch: number("batch")? as usize,
            penalty: number("penalty")?,
            decay: number("decay")?,
            jitter: pair(&values, "jitter")?,
            average: number("average")? == 1.0,
            code: text("code")?,
            loss: text("loss")?,
            resolved: values,
        }
        .within_limits()
    }

    fn within_limits(self) -> Result<Settings> {
        let moves = match self.method {
            Method::Grid => 0,
            Method::Jumps => self.steps + self.jumps,
            Method::Fresh | Method::Persistent => self.steps,
        };
        let (points, weights) =
            ((self.chains * (moves + 1) + self.batch) as u64, self.shape.weight_count() as u64);
        if points * weights <= limits::TRAINING_WORK {
            return Ok(self);
        }
        let [points, weights, limit] = [points, weights, limits::TRAINING_WORK].map(words::count);
        Err(Error::new(format!(
            "One iteration would pass {points} points through {weights} weights, and that product is past the limit of {limit}. Use fewer chains or steps, or a smaller network."
        )))
    }
}
