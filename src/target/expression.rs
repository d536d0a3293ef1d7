//! A log-density in its graph, from which programs are made as they are needed.

use crate::graph::{Graph, Id, Program, Term, gradient, rows};
use std::rc::Rc;

#[derive(Clone)]
pub struct Expression {
    pub graph: Rc<Graph>,
    pub logp: Id,
    /// The unknowns, a block at a time.
    pub inputs: Vec<Id>,
    /// Whether it goes through [`rows`].
    pub is_rearranged: bool,
}

impl Expression {
    pub fn inputs(&self) -> Vec<Term<'_>> {
        self.inputs.iter().map(|&id| self.graph.term(id)).collect()
    }

    pub fn program(&self, with_gradient: bool) -> Program {
        let (logp, inputs) = (self.graph.term(self.logp), self.inputs());
        let dimension = inputs.iter().map(|input| input.length()).sum();
        match (crate::IS_WHOLE && self.is_rearranged, with_gradient) {
            (true, true) => rows::program(dimension, logp, &inputs),
            (true, false) => rows::program(dimension, logp, &[]),
            (false, true) => Program::new(dimension, &[logp], &gradient(logp, &inputs)),
            (false, false) => Program::new(dimension, &[logp], &[]),
        }
    }
}
