//! What kernels ask of a target, and its implementation by a compiled formula or a trained model.

use super::Target;
use super::expression::Expression;
use crate::Result;
use crate::graph::{Compiler, Evaluator, Id, Program, Term};

/// Makes a program from the unknowns and the gradient in each, which is to be repeated this many times.
pub type Recurrence = for<'g> fn(&[Term<'g>], &[Term<'g>], usize) -> Program;

/// An unnormalised log-density, evaluated on a batch. Points and gradients are rows of a flat array.
pub trait LogDensity {
    fn values(&mut self, points: &[f64], logp: &mut [f64]);
    fn values_and_gradients(&mut self, points: &[f64], logp: &mut [f64], gradients: &mut [f64]);

    /// A loop of the caller's, compiled around the gradient, if that can be done. It will be used on `points`
    /// points, and counts as `repeats` evaluations of each. A caller must always ask for the same loop.
    fn fused(&mut self, _: Recurrence, _repeats: usize, _points: usize) -> Option<&mut dyn Evaluator> {
        None
    }
}

/// A density on the plane that has no formula.
pub trait Trained {
    /// `power` × the log-density, and its gradient.
    fn evaluator(&self, power: f64) -> Box<dyn Evaluator>;
    /// Cuts each axis into a given number of panels that cover the mass of p^`power`.
    fn panels(&self, power: f64) -> Box<dyn Fn(usize) -> [Vec<f64>; 2] + '_>;
    /// Roughly the operations in one evaluation with its gradient.
    fn cost(&self) -> usize;
}

/// A target on the sampler's scale.
pub struct Formula {
    expression: Expression,
    compile: Compiler,
    batch: usize,
    value_and_gradient: Box<dyn Evaluator>,
    /// These two are compiled at their first use, which for most samplers never comes.
    value: Option<Box<dyn Evaluator>>,
    fused: Option<Box<dyn Evaluator>>,
    /// The gradient's nodes. `None` where a gradient takes too long for fusing to matter.
    slopes: Option<Vec<Id>>,
    /// Points evaluated so far.
    pub evaluations: u64,
}

impl Formula {
    pub fn new(target: &Target, compile: Compiler, batch: usize) -> Result<Formula> {
        let expression = target.sampler_expression();
        let (value, value_and_gradient, slopes) = match target.trained() {
            Some(model) => (Some(model.evaluator(1.0)), model.evaluator(1.0), None),
            None => {
                let program = expression.program(true);
                let slopes = (crate::IS_WHOLE && !program.over_rows).then(|| program.outputs[1].clone());
                (None, compile(program, batch)?, slopes)
            }
        };
        Ok(Formula {
            expression,
            compile,
            batch,
            value_and_gradient,
            value,
            fused: None,
            slopes,
            evaluations: 0,
        })
    }
}

impl LogDensity for Formula {
    fn values(&mut self, points: &[f64], logp: &mut [f64]) {
        self.evaluations += logp.len() as u64;
        let compiled = || {
            (self.compile)(self.expression.program(false), self.batch)
                .expect("it has been compiled already, with its gradient")
        };
        self.value.get_or_insert_with(compiled).evaluate(points, logp, &mut []);
    }

    fn values_and_gradients(&mut self, points: &[f64], logp: &mut [f64], gradients: &mut [f64]) {
        self.evaluations += logp.len() as u64;
        self.value_and_gradient.evaluate(points, logp, gradients);
    }

    fn fused(&mut self, recurrence: Recurrence, repeats: usize, points: usize) -> Option<&mut dyn Evaluator> {
        if let Some(slopes) = self.slopes.take() {
            let slopes: Vec<Term> = slopes.into_iter().map(|id| self.expression.graph.term(id)).collect();
            self.fused =
                (self.compile)(recurrence(&self.expression.inputs(), &slopes, repeats), self.batch).ok();
        }
        let fused = self.fused.as_deref_mut()?;
        self.evaluations += (repeats * points) as u64;
        Some(fused)
    }
}
