//! A law typed as a setting, such as `laplace(0, 1)`: a standard distribution for each unknown, independently.

use super::distributions::{self, Distribution};
use super::scope::Scope;
use super::{Given, Target};
use crate::error::Span;
use crate::graph::{Graph, Program, Term};
use crate::language::syntax::{Expr, Head, Statement};
use crate::random::Random;
use crate::{Error, Result, language, words};

pub struct Product {
    factors: Vec<(&'static Distribution, Vec<f64>)>,
}

impl Product {
    /// `text` has one distribution for all unknowns, or one for each with commas between. It may read the
    /// target's sliders and data.
    pub fn read(setting: &'static str, text: &str, target: &Target, given: &Given) -> Result<Product> {
        let factors = read_factors(text, target, given).map_err(|Error { message, span, .. }| Error {
            message: format!("In `{setting}`: {message}"),
            field: Some(setting),
            span: span.filter(|span| span.line > 1).map(|span| Span { line: span.line - 1, ..span }),
        })?;
        match (factors.len(), target.dimension()) {
            (1, dimension) => Ok(Product { factors: vec![factors[0].clone(); dimension] }),
            (count, dimension) if count == dimension => Ok(Product { factors }),
            (count, dimension) => Err(Error::new(format!(
                "`{setting}` has {count} distributions, but needs one for all unknowns or one for each: {dimension}."
            ))),
        }
    }

    /// On the user's scale, whatever the target's bounds.
    pub fn draw(&self, random: &mut Random, point: &mut [f64]) {
        point.iter_mut().enumerate().for_each(|(axis, value)| *value = self.draw_one(axis, random));
    }

    pub fn draw_one(&self, axis: usize, random: &mut Random) -> f64 {
        let (distribution, parameters) = &self.factors[axis];
        distribution.draw(random, parameters)
    }

    /// The log-density on the scale of the target's samplers, with its gradient.
    pub fn differentiable(&self, target: &Target) -> Result<Program> {
        let (graph, unknowns) = (Graph::default(), target.unknowns());
        let (mut sum, mut inputs, mut first) = (graph.number(0.0), Vec::new(), 0);
        while let Some((distribution, parameters)) = self.factors.get(first) {
            // Unknowns that are alike make one vector, since a thousand separate terms are slow to compile.
            let is_alike = |at: &usize| {
                let (other, others) = &self.factors[*at];
                std::ptr::eq(*other, *distribution)
                    && others == parameters
                    && unknowns[*at].bounds == unknowns[first].bounds
            };
            let length = (first..unknowns.len()).take_while(is_alike).count();
            let input = graph.input(first, length);
            let (value, log_jacobian) = unknowns[first].bounds.constrain(input);
            let parameters: Vec<Term> = parameters.iter().map(|&value| graph.number(value)).collect();
            sum = sum + (distribution.log_density(value, &parameters)? + log_jacobian).sum();
            inputs.push(input);
            first += length;
        }
        Ok(Program::new(unknowns.len(), &[sum], &crate::graph::gradient(sum, &inputs)))
    }

    /// The parameters for one unknown, which include any ends of its support but 0 and 1.
    pub fn parameters(&self, axis: usize) -> &[f64] {
        &self.factors[axis].1
    }

    /// The normalised log-density on the user's scale or, given a target, on the scale of its samplers.
    pub fn log_density(&self, sampling: Option<&Target>) -> Result<Program> {
        let graph = Graph::default();
        let mut sum = graph.number(0.0);
        for (axis, (distribution, parameters)) in self.factors.iter().enumerate() {
            let bounds = sampling.map_or(super::Bounds::FREE, |target| target.unknowns()[axis].bounds);
            let (value, log_jacobian) = bounds.constrain(graph.input(axis, 1));
            let parameters: Vec<Term> = parameters.iter().map(|&value| graph.number(value)).collect();
            sum = sum + distribution.log_density(value, &parameters)? + log_jacobian;
        }
        Ok(Program::new(self.factors.len(), &[sum], &[]))
    }
}

const EXPECTED: &str = "Write a distribution with its parameters, such as `laplace(0, 1)`.";

fn read_factors(
    text: &str,
    target: &Target,
    given: &Given,
) -> Result<Vec<(&'static Distribution, Vec<f64>)>> {
    // As the elements of a vector, the text is parsed as usual, and keeps its columns.
    let balanced = text.matches('(').count() == text.matches(')').count();
    if text.trim().is_empty() || text.contains('~') || !balanced {
        return Err(Error::new(EXPECTED));
    }
    let statements = language::parse(&format!("q = [\n{text}\n]"))?;
    let [Statement::Define { value: Expr { head: Head::Vector, operands, .. }, .. }] = &statements[..] else {
        return Err(Error::new(EXPECTED));
    };
    let graph = Graph::default();
    let mut scope = Scope::new(&graph, given);
    for slider in &target.description.sliders {
        let value = given.sliders.get(&slider.name).unwrap_or(&slider.written);
        scope.values.insert(&slider.name, graph.number(*value));
    }
    let mut factors = Vec::new();
    for call in operands {
        let Head::Call(name) = &call.head else { return Err(Error::at(call.span, EXPECTED)) };
        let distribution = distributions::named(&name.text).ok_or_else(|| {
            let hint = words::suggestion(&name.text, distributions::names());
            let hint = if hint.is_empty() { format!(" {EXPECTED}") } else { hint };
            Error::at(name.span, format!("There is no distribution called `{}`.{hint}", name.text))
        })?;
        let mut parameters = Vec::new();
        for argument in &call.operands {
            parameters.push(scope.number(argument, "A parameter")?);
        }
        let terms: Vec<Term> = parameters.iter().map(|&value| graph.number(value)).collect();
        let unknown = graph.input(0, 1);
        distribution.log_density(unknown, &terms).map_err(|error| error.or_at(call.span))?;
        if distribution.check_observed(unknown).is_err() {
            return Err(Error::at(
                name.span,
                format!("`{}` is for whole numbers, but unknowns are continuous.", name.text),
            ));
        }
        if !parameters.iter().all(|value| value.is_finite()) {
            return Err(Error::at(call.span, "The parameters must be finite."));
        }
        factors.push((distribution, parameters));
    }
    Ok(factors)
}
