//! The description of a sampler's settings, and their values checked against it.

use super::{SAMPLERS, Sampler, Tuning};
use crate::input::Input;
use crate::{Error, Result, words};

#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Setting {
    pub name: &'static str,
    pub label: &'static str,
    /// In LaTeX.
    pub symbol: &'static str,
    pub form: Form,
    /// The ends of the page's slider. Values beyond them are used as given.
    pub range: [f64; 2],
    pub fallback: Fallback,
    /// The page folds it away.
    pub rare: bool,
}

#[derive(Clone, Copy, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Form {
    Positive,
    /// One positive number for all unknowns, or one for each.
    PerUnknown,
    Whole {
        most: usize,
    },
    /// From 0 to 1.
    Fraction,
    /// Between 0 and 1, without the ends.
    Probability,
    /// One line, such as a distribution.
    Text,
    /// A program in the formula language.
    Code,
}

/// What happens when a setting is left out.
#[derive(Clone, Copy, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Fallback {
    Value {
        value: f64,
    },
    /// The run tunes each chain's step.
    Tuned(Tuning),
    /// The kernel finds a value, and gives it in its report.
    Adapted,
    /// An error. The page starts from the suggested value.
    Required {
        suggested: f64,
    },
    /// The kernel decides what to do without the text. The page starts from the suggested one, unless it is empty.
    Text {
        suggested: &'static str,
    },
}

/// A sampler with its settings, in the order of its description.
#[derive(Clone)]
pub struct Settings {
    pub sampler: &'static Sampler,
    /// Empty for text, and for a setting that is to be tuned.
    values: Vec<Vec<f64>>,
    input: Input,
}

impl Settings {
    pub fn read(input: &Input) -> Result<Settings> {
        if !matches!(input, Input::Fields(_)) {
            return input.refuse("sampler", "an object such as { kind: \"mala\" }");
        }
        let kind = input.get("kind").text("sampler.kind")?;
        let kinds = || SAMPLERS.iter().map(|sampler| sampler.kind);
        let sampler = SAMPLERS.iter().find(|sampler| sampler.kind == kind).ok_or_else(|| {
            let (hint, all) = (words::suggestion(kind, kinds()), words::list(kinds()));
            Error::new(format!("There is no sampler called `{kind}`.{hint} The samplers are {all}."))
        })?;
        let fields: Vec<&str> =
            ["kind"].into_iter().chain(sampler.settings.iter().map(|setting| setting.name)).collect();
        input.allow_only(kind, &fields)?;
        let values = sampler
            .settings
            .iter()
            .map(|setting| setting.read(kind, input.get(setting.name)))
            .collect::<Result<_>>()?;
        Ok(Settings { sampler, values, input: input.clone() })
    }

    fn described(&self, name: &str) -> Option<(&Setting, &[f64])> {
        let index = self.sampler.settings.iter().position(|setting| setting.name == name)?;
        Some((&self.sampler.settings[index], &self.values[index]))
    }

    fn find(&self, name: &str) -> (&Setting, &[f64]) {
        self.described(name).expect("a described setting")
    }

    pub fn is_given(&self, name: &str) -> bool {
        !self.input.get(name).is_missing()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.input.get(name).text(name).ok()
    }

    /// The sampler aims at the target raised to this power: its `beta`, if it has one.
    pub fn power(&self) -> f64 {
        self.input.get("beta").finite("beta").unwrap_or(1.0)
    }

    pub fn number(&self, name: &str) -> f64 {
        self.find(name).1[0]
    }

    /// The fewest evaluations that an iteration of one chain takes, for each unknown if it [`Settings::sweeps`].
    pub fn least_evaluations(&self) -> u64 {
        let counts = ["leapfrogs", "rungs"].into_iter().filter_map(|name| self.described(name)?.1.first());
        counts.product::<f64>() as u64
    }

    /// Whether an iteration evaluates the target for each unknown in turn.
    pub fn sweeps(&self) -> bool {
        matches!(self.sampler.kind, "componentwise" | "slice" | "gibbs") && !self.is_given("code")
    }

    pub fn per_unknown(&self, name: &str, dimension: usize) -> Result<Vec<f64>> {
        match self.find(name).1 {
            [one] => Ok(vec![*one; dimension]),
            each if each.len() == dimension => Ok(each.to_vec()),
            each => Err(Error::new(format!(
                "`{name}` has {} values, but needs one for each unknown: {dimension}.",
                each.len()
            ))),
        }
    }

    /// The chains' step, or how to tune it. With no step, or one per unknown, it is 1: see [`Settings::step_shape`].
    pub fn step(&self) -> std::result::Result<f64, Tuning> {
        match self.described("step") {
            Some((Setting { fallback: Fallback::Tuned(tuning), .. }, [])) => Err(*tuning),
            Some((_, [one])) => Ok(*one),
            _ => Ok(1.0),
        }
    }

    /// Each unknown's step as a multiple of [`Settings::step`].
    pub fn step_shape(&self, dimension: usize) -> Result<Vec<f64>> {
        if self.find("step").1.len() > 1 {
            self.per_unknown("step", dimension)
        } else {
            Ok(vec![1.0; dimension])
        }
    }
}

impl Setting {
    fn read(&self, kind: &str, input: &Input) -> Result<Vec<f64>> {
        let name = self.name;
        let positive = |input: &Input| match *input {
            Input::Number(value) if value > 0.0 && value.is_finite() => Ok(value),
            _ => input.refuse(name, "a finite, positive number"),
        };
        Ok(match (self.form, input) {
            (_, Input::Missing) => match self.fallback {
                Fallback::Value { value } => vec![value],
                Fallback::Tuned(_) | Fallback::Adapted | Fallback::Text { .. } => Vec::new(),
                Fallback::Required { .. } => {
                    return Err(Error::new(format!("`{kind}` needs a `{name}`: it cannot be tuned.")));
                }
            },
            (Form::PerUnknown, Input::Numbers(values)) if !values.is_empty() => {
                values.iter().map(|&value| positive(&Input::Number(value))).collect::<Result<_>>()?
            }
            (Form::Positive | Form::PerUnknown, _) => vec![positive(input)?],
            (Form::Whole { most }, _) => vec![input.whole(name, 1, most)? as f64],
            (Form::Fraction, Input::Number(value)) if (0.0..=1.0).contains(value) => vec![*value],
            (Form::Fraction, _) => return input.refuse(name, "a number from 0 to 1"),
            (Form::Probability, Input::Number(value)) if *value > 0.0 && *value < 1.0 => vec![*value],
            (Form::Probability, _) => return input.refuse(name, "a number above 0 and below 1"),
            (Form::Text | Form::Code, _) => input.text(name).map(|_| Vec::new())?,
        })
    }
}
