//! What an experiment's `target` may be: text, or a trained energy-based model.

use crate::Result;
use crate::ebm::Model;
use crate::input::Input;
use crate::target::{Given, Target, TargetDescription};

/// Declares a trained model's unknowns. The model stands in for this text's density.
const UNKNOWNS: &str = "param x, y\nlogp = x + y";
const FORMULAS: [&str; 2] = [
    r"\log p(x, y) = \operatorname{network}(z) - \dfrac{\lVert z - \mu \rVert^2}{2\sigma^2}",
    r"z = (x, y) \text{ in standardised units}",
];

#[derive(Clone)]
pub enum Source {
    Text(String),
    Trained(Model),
}

impl Source {
    /// A target that holds only its training is trained here.
    pub fn read(input: &Input) -> Result<Source> {
        match input {
            Input::Fields(_) if !crate::IS_WHOLE => crate::left_out(),
            Input::Fields(_) => Model::of_target(input).map(Source::Trained),
            _ => Ok(Source::Text(input.text("target")?.into())),
        }
    }

    pub fn target(&self, given: &Given) -> Result<Target> {
        match self {
            Source::Text(text) => Target::new(text, given),
            Source::Trained(_) if !crate::IS_WHOLE => crate::left_out(),
            Source::Trained(model) => Ok(plane()?.with_trained(model.clone())),
        }
    }

    /// The target's unknowns and values. It takes no training, so a model's density is not there.
    pub fn outline(input: &Input, given: &Given) -> Result<Target> {
        match input {
            Input::Fields(_) if !crate::IS_WHOLE => crate::left_out(),
            Input::Fields(_) => Model::check_target(input).and_then(|_| plane()),
            _ => Source::read(input)?.target(given),
        }
    }

    pub fn describe(input: &Input, given: &Given) -> Result<TargetDescription> {
        let target = Source::outline(input, given)?;
        target.check_sliders(given, &[])?;
        Ok(target.description)
    }
}

fn plane() -> Result<Target> {
    let mut target = Target::new(UNKNOWNS, &Given::default())?;
    target.description.formulas = FORMULAS.map(String::from).into();
    Ok(target)
}
