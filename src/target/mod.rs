//! Targets: a typed log-density with its unknowns, bounds and sliders, and its exact answer.

mod borders;
mod bounds;
pub(crate) mod builtins;
mod density;
mod derived;
pub mod distributions;
mod draws;
pub mod exact;
mod exposed;
mod expression;
mod landmarks;
mod model;
pub(crate) mod names;
pub mod points;
mod product;
pub(crate) mod scope;
mod slider;

pub use bounds::Bounds;
pub use density::{Formula, LogDensity, Trained};
pub use product::Product;

use crate::graph::{Compiler, Evaluator, Graph, Program, Term, rows};
use crate::language::{self, canonical_name};
use crate::{Error, Result, words};
use expression::Expression;
use model::{Model, Scale};
use std::collections::BTreeMap;
use std::rc::Rc;

/// What an experiment supplies to a target's text, by canonical name.
#[derive(Clone, Default)]
pub struct Given {
    pub data: BTreeMap<String, Vec<f64>>,
    pub sliders: BTreeMap<String, f64>,
}

/// One coordinate of the target: `tau`, or `z[3]`.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Unknown {
    pub name: String,
    pub bounds: Bounds,
}

#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Slider {
    pub name: String,
    /// The name in LaTeX.
    pub symbol: String,
    /// The value written in the text, which the experiment may override.
    pub written: f64,
    pub low: f64,
    pub high: f64,
    /// Whether code counts with it, so that it is best moved in whole steps.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub whole: bool,
}

/// What the page shows of a target.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct TargetDescription {
    pub unknowns: Vec<Unknown>,
    pub sliders: Vec<Slider>,
    /// The statements in LaTeX.
    pub formulas: Vec<String>,
}

pub struct Target {
    graph: Rc<Graph>,
    /// The same text read twice: with the unknowns themselves as inputs, and as samplers see them.
    user: Model,
    sampler: Model,
    /// If there is one, it gives the density, and the text gives only the unknowns.
    trained: Option<Box<dyn Trained>>,
    is_rearranged: bool,
    pub description: TargetDescription,
}

impl Target {
    pub fn new(text: &str, given: &Given) -> Result<Target> {
        let statements = language::parse(text)?;
        let graph = Rc::new(Graph::default());
        let user = Model::build(&graph, &statements, given, Scale::User)?;
        let bounded = user.blocks.iter().any(|block| !block.bounds.is_free());
        let sampler =
            if bounded { Model::build(&graph, &statements, given, Scale::Sampler)? } else { user.clone() };
        let block_names: Vec<&str> = user.blocks.iter().map(|block| &*block.name).collect();
        let description = TargetDescription {
            unknowns: user.blocks.iter().flat_map(|block| block.unknowns()).collect(),
            sliders: user.sliders.clone(),
            formulas: language::typeset(&statements, &block_names),
        };
        let blocks = user.blocks.iter().map(|block| graph.term(block.input).length());
        let is_rearranged =
            given.data.values().map(Vec::len).chain(blocks).any(|length| length >= rows::LONG);
        if is_rearranged && !crate::IS_WHOLE {
            return crate::left_out();
        }
        Ok(Target { graph, user, sampler, trained: None, is_rearranged, description })
    }

    /// Refuses a value for a slider that neither the target nor the sampler's code declares.
    pub fn check_sliders(&self, given: &Given, in_code: &[Slider]) -> Result<()> {
        let names = || self.description.sliders.iter().chain(in_code).map(|slider| &*slider.name);
        match given.sliders.keys().find(|name| names().all(|slider| slider != *name)) {
            Some(stray) => Err(Error::new(format!(
                "{} no slider called `{stray}`.{}",
                if in_code.is_empty() { "The target has" } else { "The target and the code have" },
                words::suggestion(stray, names())
            ))),
            None => Ok(()),
        }
    }

    /// The same unknowns, with this density in place of the text's.
    pub fn with_trained(self, density: impl Trained + 'static) -> Target {
        Target { trained: Some(Box::new(density)), ..self }
    }

    fn trained(&self) -> Option<&dyn Trained> {
        self.trained.as_deref().filter(|_| crate::IS_WHOLE)
    }

    pub fn unknowns(&self) -> &[Unknown] {
        &self.description.unknowns
    }

    pub fn dimension(&self) -> usize {
        self.unknowns().len()
    }

    pub fn is_bounded(&self) -> bool {
        self.unknowns().iter().any(|unknown| !unknown.bounds.is_free())
    }

    /// The text's log-density on the sampler's scale, Jacobian included, and its gradient if asked.
    pub fn sampler_density(&self, with_gradient: bool) -> Program {
        self.sampler_expression().program(with_gradient)
    }

    fn sampler_expression(&self) -> Expression {
        self.expression(self.graph.term(self.sampler.logp))
    }

    fn expression(&self, logp: Term) -> Expression {
        let inputs = self.user.blocks.iter().map(|block| block.input).collect();
        Expression { graph: self.graph.clone(), logp: logp.id, inputs, is_rearranged: self.is_rearranged }
    }

    /// From the sampler's scale to the user's.
    pub fn to_user_scale(&self) -> Program {
        let values: Vec<Term> =
            self.sampler.blocks.iter().map(|block| self.graph.term(block.value)).collect();
        Program::new(self.dimension(), &values, &[])
    }

    /// The log-density, on the user's scale, of the law that is p^`power` on the sampler's scale.
    pub fn user_evaluator(
        &self,
        power: f64,
        with_gradient: bool,
        compile: Compiler,
    ) -> Result<Box<dyn Evaluator>> {
        match self.trained() {
            Some(model) => Ok(model.evaluator(power)),
            None => compile(self.user_density(power, with_gradient), 64),
        }
    }

    fn user_density(&self, power: f64, with_gradient: bool) -> Program {
        let mut logp = power * self.graph.term(self.user.logp);
        for block in self.user.blocks.iter().filter(|block| !block.bounds.is_free()) {
            let value = self.graph.term(block.value);
            if power != 1.0 {
                logp = logp + (power - 1.0) * block.bounds.log_jacobian_at(value).sum();
            }
            logp = logp + block.bounds.admits(value).choose(0.0, f64::NEG_INFINITY).sum();
        }
        self.expression(logp).program(with_gradient)
    }

    /// Functions whose zeros may border the support, if there are any. See [`borders::of`].
    fn borders(&self, domains: bool) -> Option<Program> {
        let functions = borders::of(self.graph.term(self.user.logp), domains);
        (!functions.is_empty()).then(|| Program::new(self.dimension(), &functions, &[]))
    }

    /// An unknown with no bound on one side that the density does not depend on.
    pub fn unused_unknown(&self) -> Option<&str> {
        let needed = self.graph.needed_for(&[self.user.logp]);
        let is_unused = |block: &&model::Block| {
            !(block.bounds.high - block.bounds.low).is_finite() && !needed.contains(&block.input)
        };
        self.user.blocks.iter().find(is_unused).map(|block| &*block.name)
    }

    /// Whether the density depends on this coordinate's unknown at all.
    fn involves(&self, coordinate: usize) -> bool {
        let input = self.user.blocks[coordinate.min(self.user.blocks.len() - 1)].input;
        self.graph.needed_for(&[self.user.logp]).contains(&input)
    }

    /// Places along one coordinate where the formula suggests that something happens.
    pub fn landmarks(&self, coordinate: usize) -> Vec<f64> {
        landmarks::along(self.graph.term(self.user.logp), coordinate)
    }

    /// Computes an unknown or a defined value, such as `theta[3]`, from rows of `width` numbers
    /// that begin with a point on the user's scale.
    pub fn quantity(&self, name: &str, width: usize) -> Result<Program> {
        let name = canonical_name(name.trim());
        let (stem, index) = match name.strip_suffix(']').and_then(|name| name.split_once('[')) {
            Some((stem, index)) => (stem, Some(index.trim().parse::<usize>().unwrap_or(0))),
            None => (&*name, None),
        };
        let Some(&id) = self.user.values.get(stem) else {
            let hint = words::suggestion(stem, self.user.values.keys().map(|name| &**name));
            return Err(Error::new(format!(
                "The target has no unknown or defined value called `{stem}`.{hint}"
            )));
        };
        let value = self.graph.term(id);
        let length = value.length();
        match index.or((length == 1).then_some(1)) {
            _ if value.is_constant() => {
                Err(Error::new(format!("`{stem}` does not depend on any unknown, so it has no draws.")))
            }
            Some(index) if (1..=length).contains(&index) => {
                Ok(Program::new(width, &[value.gather([index as u32 - 1].into())], &[]))
            }
            _ => Err(Error::new(format!(
                "Ask for one element of `{stem}`, from `{stem}[1]` to `{stem}[{length}]`."
            ))),
        }
    }
}
