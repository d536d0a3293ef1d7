//! Samplers that draw from a typed proposal distribution, wherever their chains are.

mod envelope;
mod metropolised;
mod rejection;
mod supremum;

pub use envelope::{Chances, Envelope, EnvelopeView};
pub use metropolised::INDEPENDENCE;
pub use rejection::REJECTION;

use super::{Fallback, Form, Proposal, Random, Setting, Setup};
use crate::finding::{Finding, FindingKind};
use crate::graph::Evaluator;
use crate::target::{Bounds, Product};
use crate::{Error, Result};
use std::cell::RefCell;

const PROPOSAL: Setting = Setting {
    name: "proposal",
    label: "proposal",
    symbol: "q",
    form: Form::Text,
    range: [0.0; 2],
    fallback: Fallback::Text { suggested: "cauchy(0, 1)" },
    rare: false,
};

const HEAVIER_TAILS: &str =
    "Try a proposal that covers the target and has heavier tails, such as `cauchy` or `student_t`.";

/// The typed proposal, as kernels see it. A draw outside the target's bounds has no place on their scale, and is NaN.
struct Typed {
    law: Product,
    bounds: Vec<Bounds>,
    density: RefCell<Box<dyn Evaluator>>,
    /// The first coordinate of each draw on the user's scale, until it is taken for the plots.
    drawn: RefCell<Vec<f64>>,
}

impl Typed {
    fn new(setup: &Setup) -> Result<Typed> {
        let text = setup.settings.text("proposal").ok_or_else(|| {
            let kind = setup.settings.sampler.kind;
            Error::new(format!("`{kind}` needs a `proposal`, such as \"laplace(0, 1)\"."))
        })?;
        let law = Product::read("proposal", text, setup.target, setup.given)?;
        Ok(Typed {
            bounds: setup.target.unknowns().iter().map(|unknown| unknown.bounds).collect(),
            density: RefCell::new((setup.compile)(law.log_density(Some(setup.target))?, setup.chains)?),
            drawn: RefCell::default(),
            law,
        })
    }
}

impl Proposal for Typed {
    fn draw(&self, random: &mut Random, point: &mut [f64]) {
        self.law.draw(random, point);
        self.drawn.borrow_mut().push(point[0]);
        for (value, bounds) in point.iter_mut().zip(&self.bounds) {
            *value = if bounds.contains(*value) { bounds.to_sampler_scale(*value) } else { f64::NAN };
        }
    }

    /// NaN, which no test accepts, wherever the proposal has no density to divide by.
    fn log_densities(&self, points: &[f64]) -> Vec<f64> {
        let mut logs = vec![0.0; points.len() / self.bounds.len()];
        self.density.borrow_mut().evaluate(points, &mut logs, &mut []);
        for (value, point) in logs.iter_mut().zip(points.chunks(self.bounds.len())) {
            if !value.is_finite() || is_outside(point) {
                *value = f64::NAN;
            }
        }
        logs
    }
}

fn is_outside(point: &[f64]) -> bool {
    point.iter().any(|value| value.is_nan())
}

fn no_envelope(message: Option<String>) -> Vec<Finding> {
    message.map(|message| Finding { kind: FindingKind::NoEnvelope, message }).into_iter().collect()
}
