//! A model as a plain value: in a weights file, and as the target of a run.

use super::health::{HUGE, are_moderate};
use super::settings::{ACTIVATIONS, OF_A_MODEL, shape_and_normal};
use super::{DATASETS, Model, Scaling, Trainer, options};
use crate::input::Input;
use crate::{Error, Result, limits, words};

const FORMAT: &str = "mixwell-weights";
const VERSION: usize = 1;

impl Model {
    fn written(&self) -> Input {
        let Model { shape, normal, scaling, .. } = self;
        let activation = ACTIVATIONS.iter().position(|&known| known == shape.activation).unwrap_or(0);
        Input::fields(vec![
            ("width", Input::Number(shape.width as f64)),
            ("depth", Input::Number(shape.depth as f64)),
            ("activation", Input::Text(options::ACTIVATIONS[activation].value.into())),
            ("sine", Input::Flag(shape.sine)),
            ("mu", Input::Numbers(normal.mu.to_vec())),
            ("sigma", Input::Number(normal.sigma)),
            ("centre", Input::Numbers(scaling.centre.to_vec())),
            ("scale", Input::Numbers(scaling.scale.to_vec())),
            ("span", Input::Numbers(self.span.concat())),
            ("weights", Input::Numbers(self.weights.iter().map(|&weight| weight.into()).collect())),
        ])
    }

    pub(super) fn read(input: &Input) -> Result<Model> {
        input.allow_only("model", &[&OF_A_MODEL[..], &["centre", "scale", "span", "weights"]].concat())?;
        let (shape, normal) = shape_and_normal(input)?;
        let list = |name: &str, length: usize| match input.get(name).finite_numbers(name)? {
            values if values.len() == length => Ok(values),
            values => {
                let [found, length] = [values.len(), length].map(|count| words::count(count as u64));
                Err(Error::new(format!("`{name}` has {found} values, but this model needs {length}.")))
            }
        };
        let (centre, scale, span) = (list("centre", 2)?, list("scale", 2)?, list("span", 4)?);
        let weights = list("weights", shape.weight_count())?;
        for &scale in scale {
            Input::Number(scale).between("scale", [1e-100, 1e100])?;
        }
        if !are_moderate(weights.iter().chain(span).copied()) {
            return Err(Error::new(format!(
                "`weights` and `span` must lie within ±{}.",
                words::count(HUGE as u64)
            )));
        }
        Ok(Model {
            shape,
            weights: weights.iter().map(|&weight| weight as f32).collect(),
            normal,
            scaling: Scaling { centre: [centre[0], centre[1]], scale: [scale[0], scale[1]] },
            span: [[span[0], span[1]], [span[2], span[3]]],
        })
    }

    /// Checks what can be checked of a trained target without training it, and gives its iterations.
    pub fn check_target(input: &Input) -> Result<u64> {
        input.allow_only("target", &["training", "iterations", "model", "engine"])?;
        let training = input.get("training");
        if !matches!(training, Input::Fields(_)) {
            return input.refuse("target", "text or a trained model from `trainer.target()`");
        }
        if !training.get("dataset").is_missing() {
            training
                .get("dataset")
                .choice("dataset", &DATASETS.iter().map(|set| set.name).collect::<Vec<_>>())?;
        }
        let most =
            if input.get("model").is_missing() { limits::REPLAYED_ITERATIONS } else { limits::ITERATIONS };
        Ok(input.get("iterations").whole("target.iterations", 0, most)? as u64)
    }

    /// Reads what [`Trainer::target`] gives. Without its `model`, the training is replayed.
    pub fn of_target(input: &Input) -> Result<Model> {
        let last = Model::check_target(input)?;
        if !input.get("model").is_missing() {
            return Model::read(input.get("model"));
        }
        // A place in the training's code is not a place in the run's.
        let mut trainer =
            Trainer::new(input.get("training")).map_err(|error| Error::new(error.to_string()))?;
        let first = trainer.progress().iteration;
        trainer.step(last.checked_sub(first).ok_or_else(|| {
            Error::new("`target.iterations` is before the iteration at which its training resumes.")
        })?);
        match trainer.progress().stopped {
            Some(message) => Err(Error::new(format!("The target's training cannot be replayed. {message}"))),
            None => Ok(trainer.model().clone()),
        }
    }
}

impl Trainer {
    /// The shown model and how it was trained. A `compact` target leaves the model out.
    pub fn target(&self, compact: bool) -> Input {
        let mut target = Input::fields(vec![
            ("training", self.settings()),
            ("iterations", Input::Number(self.shown().iteration as f64)),
        ]);
        if !compact {
            target.set("model", self.model().written());
        }
        target
    }

    /// The contents of a weights file.
    pub fn save(&self) -> Input {
        let (mut file, mut training) = (self.target(false), self.settings());
        training.set("resume", Input::Missing);
        file.set("training", training);
        file.set("format", Input::Text(FORMAT.into()));
        file.set("version", Input::Number(VERSION as f64));
        file
    }

    pub fn load(file: &Input) -> Result<Trainer> {
        if file.get("format").text("format") != Ok(FORMAT) {
            return Err(Error::new("This is not a Mixwell weights file."));
        }
        let damaged = |error: Error| Error::new(format!("This weights file is damaged. {}", error.message));
        let version = file.get("version").whole("version", 1, u32::MAX as usize).map_err(damaged)?;
        if version > VERSION {
            return Err(Error::new(format!(
                "This weights file has version {version}, from a newer Mixwell. This one reads version {VERSION}."
            )));
        }
        file.get("iterations").whole("iterations", 0, limits::ITERATIONS).map_err(damaged)?;
        let mut training = file.get("training").clone();
        let resume =
            vec![("iteration", file.get("iterations").clone()), ("model", file.get("model").clone())];
        training.set("resume", Input::fields(resume));
        Trainer::new(&training).map_err(damaged)
    }
}
